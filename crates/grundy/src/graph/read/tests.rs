use fastrand::Rng;

use super::*;
use grundy_core::ErrorKind;

/// The graph as `a>b,c b> c>`, and the notes; or the error.
fn outcome(reader: &GraphReader, bytes: &[u8]) -> Result<(String, String)> {
    let (graph, notes) = reader.read(bytes, &Budget::new().memory(8 << 20))?;
    let list = |vertex| {
        let options: Vec<&str> = graph.options(vertex).map(|option| graph.name(option)).collect();
        format!("{}>{}", graph.name(vertex), options.join(","))
    };
    let lists: Vec<String> = (0..graph.vertex_count()).map(list).collect();
    Ok((lists.join(" "), notes.iter().map(|note| format!("{note}\n")).collect()))
}

/// An empty `note` means that there must be none.
#[track_caller]
fn reads_with(reader: &GraphReader, text: &str, graph: &str, note: &str) {
    let (found, notes) = outcome(reader, text.as_bytes()).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    assert_eq!(found, graph, "{text:?}");
    assert!(notes.contains(note) && notes.is_empty() == note.is_empty(), "{text:?}: {notes:?}");
}

#[track_caller]
fn reads(text: &str, graph: &str, note: &str) {
    reads_with(&GraphReader::new(), text, graph, note);
}

const ABC: &str = "a>b,c b>c c> z>";
const ABC_FORMS: &[&str] = &[
    "a b\na c\nb c\nz\n",
    "# moves\n\n  a   b  # first\na\tc\n// more\nb c\na b\nz",
    "a -> b\na->c;\nb → c\nz\n",
    "a -> b -> c\na --> c\n\"z\"\n",
    "a\u{A0}b\n\u{FEFF}a c {}\nb c {'weight': 1}\nz\n\x1A",
    "from to\na b\na c\nb c\nz\n",
    "a: b c\nb: c\nc:\nz:\n",
    "a : b, c\nb:c # last\nz\n",
    "a: [b, \"c\"]\nb: [c]\nz: []\n",
    "a: ['b', 'c']  # first\n'b': {\"c\"},\nc: []\nz: [ ]\n",
    "'a' 'b'\n‘a’ -> “c”\nb c\nz\n",
    "#make.py\n# GMT Mon Jan  1 00:00:00 2024\n# \na b c\nb c\nc\nz\n",
    "a 2\nb {}\nc {'weight': 2}\nb 1\nc {}\nc 0\nz 0\n",
    r#"{"a": ["b", "\u0063"], "b": ["c"], "c": null, "z": []}"#,
    "# moves\ngame = {'a': ('b', '\\x63'),\n 'b': {'c'},\n 'c': set(),\n 'z': [],\n}\n",
    "defaultdict(<class 'list'>, {'a': ['b', 'c'], 'b': ['c'], 'z': []})",
    "{'a': {'b': {'weight': 1e-5}, 'c': {}}, 'b': {'c': {}}, 'c': {}, 'z': {}}",
    r#"{"edges": [{"source": "a", "target": "b", "key": 0}, {"target": "c", "source": "a"}, {"from": "b", "to": "c"}],
        "nodes": [{"id": "a", "at": [0, 1]}, {"id": "b"}, {"id": "c"}, {"id": "z"}], "graph": {}, "directed": true}"#,
    r#"{"directed": true, "nodes": [{"id": "a"}, {"id": "b"}, {"id": "c"}, {"id": "z"}],
        "adjacency": [[{"id": "b"}, {"id": "c"}], [{"id": "c"}], [], []]}"#,
    "Source,Target,Type,Weight\n'a','b',Directed,1\na,c,Directed,1\nb,c,Directed,1\nz,,,\n",
    "a,b,{'weight': 1.5, 'x': 2}\na,c,{'weight': 1}\nb,c,{}\nz\n",
    "a,b\na,c\nb,c\nz\n",
    "from,to\na,b\n\n,\na, c\nfrom,to\n\"b\",\"c\"\nz,\n",
    "Source;Target;Note\na;b;\"x;\ny\"\na;c;1,5\nb;c;\nz;;\n",
    "sep=;\na;b\na;c\nb;c\nz;\n",
    "id,to,from\n1,b,a\n2,c,a\n3,c,b\n4,,z\n",
    ",from,to\n0,a,b\n1,a,c\n2,b,c\n3,z,\n",
    ",,\n,a,b\n,a,c\n,b,c\n,z,\n",
    "from\tto\tremark\na\tb\tthe first\na\tc\nb\tc\nz\t\t\n",
    "digraph { a -> b; a -> c; b -> c; z }",
    "/* x */ strict DiGraph \"my\" + \"game\" {\n# 1\nrankdir=LR node [shape=box]\na -> {b c} [label=<<b>x</b>>, w=-1.5][x]\n\
     \"b\":p:n -> \"\\\nc\" // }\nsubgraph cluster { z } }\n",
    "digraph { a; subgraph s { b } a, b -> c; a -> subgraph s {} z; a -> c }",
];

fn resaved(text: &str) -> Vec<Vec<u8>> {
    let crlf = text.replace('\n', "\r\n");
    let wide = |mark: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("{mark}{crlf}").encode_utf16().flat_map(bytes).collect()
    };
    vec![
        crlf.clone().into(),
        text.replace('\n', "\r").into(),
        format!("\u{FEFF}{text}").into(),
        wide("\u{FEFF}", u16::to_le_bytes),
        wide("\u{FEFF}", u16::to_be_bytes),
        wide("", u16::to_le_bytes),
    ]
}

#[test]
fn every_form_gives_the_same_graph_however_it_is_saved() {
    for &text in ABC_FORMS {
        // The last form names the edges of `a` in another order.
        let graph = if text.contains("subgraph s") { "a>c,b b>c c> z>" } else { ABC };
        reads(text, graph, "");
        for bytes in resaved(text) {
            assert_eq!(
                outcome(&GraphReader::new(), &bytes).unwrap(),
                (graph.into(), String::new()),
                "{text:?}"
            );
        }
    }
}

#[test]
fn a_second_reading_is_never_silent() {
    reads("My game\n\nfrom,to\na,b\n", "a>b b>", "line 1, `My game`, is skipped as a title");
    reads("Moves,\nSaved:,today\nfrom,to\na,b\nb,c\n", "a>b b>c c>", "lines 1 to 2 are skipped");
    reads("My game;\na;b\nb;c\n", "a>b b>c c>", "title");
    reads("parent,child\na,b\n", "a>b b>", "is read as a header");
    reads("von,nach\n1,2\n2,3\n", "1>2 2>3 3>", "is read as a header");
    reads("von,nach,Zahl\na,b,1\nb,c,2\n", "a>b b>c c>", "is read as a header");
    reads("von,nach\na,b\nb,c\n", "von>nach nach> a>b b>c c>", "`header = yes`");
    reads("from,to\nto,x\n", "from>to to>x x>", "is read as an edge");
    reads("vertex,options\na,\"b,c\"\nb,c\nz,\n", ABC, "is read as a header");
    reads("vertex,options\na,\"['b', 'c']\"\nb,[c]\nc,[]\nz,\n", ABC, "is read as a header");
    reads("vertex,options\na,b,c\nb,c\nz\n", ABC, "is read as a header");
    reads("position,move1,move2\na,b,c\nb,,c\nz,,\n", ABC, "is read as a header");
    reads("0,1\na,b\n", "a>b b>", "is read as a header");
    reads("a,b,x\nb,c\n", "a>b b>c c>", "line 1: `x` is ignored");
    reads("1,2,3\n2,3,1\n", "1>2 2>3 3>", "line 1: `3` is ignored");
    reads("3,5 2,5\n2,5 end\n", "3,5>2,5 2,5>end end>", "`graph_format = csv`");
    reads("New York,Rome\nRome,Oslo\n", "New York>Rome Rome>Oslo Oslo>", "`graph_format = edges`");
    reads("3,5;2,5;x y z\n", "3,5>2,5 2,5>", "sep=,");
    reads("a:b c\n", "a>b,c b> c>", "`graph_format = edges`");
    reads("a b\nb c\nc,d\n", "a>b b>c c> c,d>", "`c,d` is read as one vertex");
    reads("a b\nb #1\n", "a>b b>", "line 2: `#1` is read as a comment");
    reads("from,to\n1,2.0\n2,\n", "1>2.0 2.0> 2>", "`2.0` and `2` are read as different");
    reads("a Start\nstart. a\n", "a>Start Start> start.>a", "`Start` and `start.`");
    reads("a é\ne\u{301} a\n", "a>é é> e\u{301}>a", "different vertices");
    reads("from,to\na,NA\n", "a>NA NA>", "`NA` is read as the name");
    reads("digraph { a -> b [dir=both] }", "a>b b>", "`dir=both`");
}

#[test]
fn names_hold_anything_but_separators() {
    reads("1+1 C#\nC# é\"\né\" -5\n", "1+1>C# C#>é\" é\">-5 -5>", "");
    reads("(3,5) -> (2,5)\n\"New York\" -> \"#1\"\n", "(3,5)>(2,5) (2,5)> New York>#1 #1>", "");
    reads("3,5: 2,5, 3,4\n", "3,5>2,5,3,4 2,5> 3,4>", "");
    reads("(1, 1) (0, 1) {}\n(0, 1) (0, 0) {}\n", "(1, 1)>(0, 1) (0, 1)>(0, 0) (0, 0)>", "");
    reads("(1, 1): [(0, 1), (1, 0)]\n", "(1, 1)>(0, 1),(1, 0) (0, 1)> (1, 0)>", "");
    reads("{(1, 1): [(0, 1)], (0, 1): []}", "(1, 1)>(0, 1) (0, 1)>", "");
    reads("[[[1, 1], [0, 1]]]", "(1, 1)>(0, 1) (0, 1)>", "");
    reads(
        r#"{"nodes": ["links"], "links": ["directed"], "directed": []}"#,
        "nodes>links links>directed directed>",
        "",
    );
    reads(
        r#"{'it\'s': ["\"\ud83d\ude00\\", 100000000000000000001]}"#,
        "it's>\"😀\\,100000000000000000001 \"😀\\> 100000000000000000001>",
        "",
    );
    reads("{1,2} {1}\n{1} {}\n", "{1,2}>{1} {1}>{} {}>", "");
    reads("(() ())\n()) x'\n", "(()>()) ())>x' x'>", "");
    reads("a: -\n-:\nb: \"none\"\n", "a>- -> b>none none>", "");
    reads("12:30 13:00\ngraph 12:30\n", "12:30>13:00 13:00> graph>12:30", "");
    reads("start end\nend x\n", "start>end end>x x>", "");
    reads("from,to\n\"a,\"\"b\",#1\n#1,x\n", "a,\"b>#1 #1>x x>", "");
    assert_eq!(outcome(&GraphReader::new(), b"caf\xE9 b\n").unwrap().0, "café>b b>");
}

#[test]
fn a_contests_header_is_taken_only_when_the_counts_fit() {
    reads("4 2\n3 1\n4 3\n", "1> 2> 3>1 4>3", "4 vertices, 1 to 4, and 2 edges");
    reads("3 2\n0 1\n0 1\n", "0>1 1> 2>", "0 to 2");
    reads("3 1\n1 2\n", "1>2 2> 3>", "no edge has 0 or 3");
    reads("3 1\n1 2\n0\n", "0> 1>2 2>", "0 to 2");
    reads("2,1\n1,2\n", "1>2 2>", "header");
    reads("3 3\n1 2\n2 3\n", "3>3 1>2 2>3", "2 edges follow, not 3");
    reads("3 2\n0 1\n1 3\n", "3>2 2> 0>1 1>3", "not 3 numbered from 0 or 1");
    reads("1 2\n2 3\n3 4\n", "1>2 2>3 3>4 4>", "");
    reads("2 1 {}\n1 2 {}\n", "2>1 1>2", "");
    reads("2 -> 1\n1 -> 2\n", "2>1 1>2", "");
    let (yes, no) = (GraphReader::new().header(true), GraphReader::new().header(false));
    reads_with(&no, "2 1\n1 2\n", "2>1 1>2", "");
    reads_with(&no, "from,to\na,b\n", "from>to to> a>b b>", "");
    reads_with(&yes, "3 3\n1 2\n2 3\n", "1>2 2>3 3>", "2 edges follow");
    reads_with(&yes, "3 1 7\n2 3\n", "1> 2>3 3>", "");
    reads_with(&yes, "von,nach\na,b\n", "a>b b>", "");
    assert_eq!(outcome(&yes, b"999999999 0").unwrap_err().kind(), ErrorKind::Memory);
}

#[test]
fn the_flag_overrides_the_ending_and_the_ending_the_content() {
    reads_with(&GraphReader::new().ending("CSV"), "a b,c d\n", "a b>c d c d>", "");
    reads_with(&GraphReader::new().ending("csv"), "a b\n", "a>b b>", "");
    reads_with(&GraphReader::new().ending("csv").format(GraphFormat::Edges), "a: b\n", "a:>b b>", "");
    reads_with(
        &GraphReader::new().format(GraphFormat::Csv),
        "a  b 5\nb c 7\n",
        "a>b b>c c>",
        "`5` is ignored",
    );
}

#[test]
fn two_readings_are_refused_with_the_setting_that_picks_one() {
    let named = |format| GraphReader::new().format(format);
    let (lists, columns) =
        (named(GraphFormat::Adjacency), |from, to| GraphReader::new().edge_columns(from, to));
    let cases = [
        ("a b c\nb c\n", "graph_format = adjacency", &lists, "a>b,c b>c c>"),
        ("a,b,c\nb,c\n", "graph_format = adjacency", &lists, "a>b,c b>c c>"),
        ("a -> b,c\nb -> c\n", "graph_format = adjacency", &lists, "a>b,c b>c c>"),
        ("a -> b, c\n", "graph_format = adjacency", &lists, "a>b,c b> c>"),
        ("a -> [b]\n", "graph_format = adjacency", &lists, "a>b b>"),
        ("a -> b,c\n", "graph_format = edges", &named(GraphFormat::Edges), "a>b,c b,c>"),
        ("a,\"b;c\"\nb,d\n", "graph_format = csv", &named(GraphFormat::Csv), "a>b;c b;c> b>d d>"),
        ("a b 1.5\nb c 2\n", "edge_columns = 1,2", &columns("1", "2"), "a>b b>c c>"),
        ("3 1\n2 3 9\n", "edge_columns = 1,2", &columns("1", "2"), "1> 2>3 3>"),
        (",x,y\n0,a,b\n", "edge_columns = 2,3", &columns("2", "3"), "a>b b>"),
        (",0,1\n0,7,8\n", "edge_columns = 2,3", &columns("0", "1"), "7>8 8>"),
        ("0,a,b\n1,b,c\n", "edge_columns = 2,3", &columns("2", "3"), "a>b b>c c>"),
        ("id,x,y\n1,a,b\n2,b,c\n", "edge_columns = 2,3", &columns("y", "X"), "b>a a> c>b"),
        ("[(1, 2, 0.5)]", "edge_columns", &columns("1", "2"), "1>2 2>"),
        (r#"[{"u": 1, "v": 2}]"#, "edge_columns", &columns("u", "v"), "1>2 2>"),
        (r#"{"links": [[1, 2]]}"#, "graph_format = json", &named(GraphFormat::Json), "1>2 2>"),
        (
            r#"{"from": [1], "to": [2]}"#,
            "graph_format = json",
            &named(GraphFormat::Json),
            "from>1 1> to>2 2>",
        ),
    ];
    for (text, setting, reader, graph) in cases {
        let error = outcome(&GraphReader::new(), text.as_bytes()).expect_err(text);
        assert!(error.help().unwrap().contains(setting), "{text:?}: {error}");
        assert_eq!(outcome(reader, text.as_bytes()).expect(text).0, graph, "{text:?}");
    }
    for reader in [columns("x", "z"), columns("1", "3"), columns("0", "1"), columns("2", "2")] {
        assert!(outcome(&reader, b"x,y\na,b\n").unwrap_err().message().contains("lacks the two columns"));
    }
    let late = "# a long preface\n".repeat(200) + "a b\n";
    assert!(outcome(&columns("2", "1"), late.as_bytes()).unwrap_err().message().contains("lacks the two"));
}

/// The edges are those that `dot -Tcanon` prints.
#[test]
fn dot_is_read_as_graphviz_reads_it() {
    reads(
        "digraph { subgraph p { subgraph s { a } } subgraph q { subgraph s { b } -> c } }",
        "a> b>c c>",
        "",
    );
    reads("digraph { subgraph s { a } { subgraph s { b } } subgraph s {} -> c }", "a>c b> c>", "");
    reads("digraph { subgraph s { a } -> subgraph s { b } }", "a>a,b b>a,b", "");
    reads(r#"digraph { "a\\b" -> "a\b" -> "c\\" -> "\\\"" }"#, r#"a\\b>a\b a\b>c\\ c\\>\\" \\">"#, "");
}

#[test]
fn bad_input_is_named_by_its_line() {
    let deep = format!("digraph {}", "{".repeat(5000));
    let late = format!("é x\n{}", "a b\n".repeat(99_999)).into_bytes();
    let cases: &[(&[u8], &str)] = &[
        (b"", "empty"),
        (b"# nothing\n\n", "empty"),
        (b"from,to\n", "empty"),
        (b"digraph {}", "empty"),
        (b"a b\n\nb c d\n", "line 3: `b c d` has 3 names"),
        (b"a b\r\nb ->\r\n", "line 2: `b ->` needs one name"),
        (b"a -- b\n", "line 1: `a -- b` is an undirected"),
        (b"a<->b\n", "undirected"),
        (b"a b\nb c\nc: d\n", "line 3: `c: d` is an adjacency list"),
        (b"a: b\nb: c\nc d\n", "line 3"),
        (b"a: b c: d\n", "line 1: `c:`"),
        (b"a,b\nb,\"c\nc,d\n", "line 2: a quote is never closed"),
        (b"a,b\n\"x\ny\",c\n\"b\"x,c\n", "line 4: a cell goes on"),
        (b"a,b\n,c\n", "line 2: the edge to `c`"),
        (b"\ngraph G { a -- b }", "line 2: the graph is undirected"),
        (b"digraph {\n a -- b }", "line 2: `--`"),
        (b"digraph {\n a -> b\n", "line 1: this `{` is never closed"),
        (b"digraph {\n a -> \"b }\n", "line 2: this string"),
        (b"digraph { a-1 -> b }", "runs on"),
        (b"digraph { a } digraph { b }", "nothing after the graph"),
        (deep.as_bytes(), "200 deep"),
        (b"a: b\nb: -\n", "`-`, after `b`, means no options"),
        (b"a: b\nb: None\n", "means no options"),
        (b"a: (b, c)\n", "is a list of vertices"),
        (b"a: [b,\n c]\n", "piece of a tuple"),
        (b"('a', 'b')\n('b', 'c')\n", "is an edge, or one vertex"),
        (b"(1,2),(0,3)\n", "piece of a tuple"),
        (b"from,to,type\na,b,directed\nb,c,UNDIRECTED\n", "line 3: `UNDIRECTED` marks"),
        (b"from,to,directed\na,b,False\n", "undirected"),
        (b"a 2\nb {}\nb 0\n", "line 3: `b 0` does not fit"),
        (b"a 2\nb {}\n", "fewer options"),
        (b"graph [\n directed 1\n]\n", "GML"),
        (br#"{"directed": false, "nodes": [], "links": []}"#, "undirected"),
        (br#"{"directed": true, "nodes": [{"id": "a"}], "links": [[0, 0]]}"#, "not among the nodes"),
        (b"{'a': ['b'],\n 'a': ['c']}", "line 2: `a` is a key twice"),
        (b"{'a': [('b', 3)]}", "with a weight"),
        (b"{'a': 'bc'}", "not a list"),
        (b"{'a': {'moves': ['b']}}", "other than options"),
        (b"{'a': [None]}", "line 1"),
        (b"{'a': ['b']", "the end of the file"),
        (b"[[1, 2], [2], []]", "neither a pair"),
        (&[b'['; 5000], "200 deep"),
        (b"\x1F\x8B\x08\0", "gzip"),
        (b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1\0\0", "workbook"),
        (b"PK\x03\x04", "workbook"),
        (&[&late[..], b"\xE9 y\n"].concat(), "line 100001: the text is not valid UTF-8"),
    ];
    for &(bytes, cause) in cases {
        let error = outcome(&GraphReader::new(), bytes).unwrap_err();
        assert!(error.message().contains(cause) && error.help().is_some(), "{cause}: {error}");
        assert_eq!(error.kind(), ErrorKind::Input);
    }
}

#[test]
fn endless_input_meets_the_budget() {
    let read =
        |byte| GraphReader::new().read(std::io::repeat(byte), &Budget::new().memory(1 << 20)).unwrap_err();
    assert_eq!((read(b'a').kind(), read(0).kind()), (ErrorKind::Memory, ErrorKind::Input));

    struct Cycle(std::iter::Cycle<std::str::Bytes<'static>>);
    impl Read for Cycle {
        fn read(&mut self, into: &mut [u8]) -> std::io::Result<usize> {
            into.fill_with(|| self.0.next().unwrap());
            Ok(into.len())
        }
    }
    for (head, body) in [
        ("a: ", "b "),
        ("a,b\n\"", "x\n"),
        ("{'a': [", "[],"),
        ("digraph {", "a -> "),
        ("digraph {", "{} -> "),
        ("digraph {", "subgraph s {}\n"),
        ("digraph {", "\"long\" + "),
    ] {
        let input = head.as_bytes().chain(Cycle(body.bytes().cycle()));
        let error = GraphReader::new().read(input, &Budget::new().memory(1 << 20)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Memory, "{head}{body}");
    }
    let side: String = (0..2000).map(|vertex| format!("{vertex} ")).collect();
    let product = format!("digraph {{ {{ {side} }} -> {{ {side} }} }}");
    assert_eq!(outcome(&GraphReader::new(), product.as_bytes()).unwrap_err().kind(), ErrorKind::Memory);
}

#[test]
fn long_files_read_alike_in_every_format() {
    let mut rng = Rng::with_seed(5);
    for round in 0..12 {
        let mut name = || format!("{}{}", ["", "é", "vertex_"][round % 3], rng.u32(..150));
        let edges: Vec<(String, String)> = (0..700).map(|_| (name(), name())).collect();
        let lines = |shape: &str| -> String {
            edges.iter().map(|(a, b)| shape.replace('A', a).replace('B', b)).collect()
        };
        let reader = GraphReader::new().header(false);
        let expected = outcome(&reader, lines("A  B\n").as_bytes()).unwrap().0;
        assert_eq!(expected.matches('>').count(), Graph::from_edges(edges.clone()).unwrap().vertex_count());
        let dot = format!("digraph {{\n{}}}", lines("\"A\" -> B /* \n */ [label=\"\n\"]\n"));
        let json = format!("[{}]", lines("('A', \"B\"), "));
        for text in [lines("A B\n"), lines("A -> B\n"), lines("A: B\n"), lines("A,B,\"x\ny\"\n"), dot, json] {
            for bytes in resaved(&text) {
                assert_eq!(outcome(&reader, &bytes).unwrap().0, expected);
            }
        }
    }
}

#[test]
fn mutated_files_give_a_graph_or_a_reason() {
    let mut rng = Rng::with_seed(6);
    let formats =
        [GraphFormat::Edges, GraphFormat::Adjacency, GraphFormat::Csv, GraphFormat::Dot, GraphFormat::Json];
    let scraps: Vec<&str> =
        "\"|\\|\n|\r|\t| |,|;|:|->|--|#|{|}|[|]|<|>|/*|é|→|\u{A0}|0|3 2\n|from,to\n|sep=|subgraph|'|(|)|-|{}|null"
            .split('|')
            .collect();
    let (mut graphs, mut errors) = (0, 0);
    for _ in 0..15_000 {
        let mut bytes = rng
            .choice(ABC_FORMS.iter().chain(&["4 3\n1 2\n2 3\n1 4\n"]).collect::<Vec<_>>())
            .unwrap()
            .as_bytes()
            .to_vec();
        for _ in 0..rng.u32(1..5) {
            let start = rng.usize(..=bytes.len());
            let end = (start + rng.usize(..4)).min(bytes.len());
            let scrap =
                if rng.u8(..8) == 0 { &[rng.u8(..)] } else { rng.choice(&scraps).unwrap().as_bytes() };
            bytes.splice(start..end, scrap.iter().copied());
        }
        let format = formats.get(rng.usize(..12)).copied();
        let reader = GraphReader {
            format,
            header: (rng.u8(..4) == 0).then(|| rng.bool()),
            columns: (rng.u8(..8) == 0)
                .then(|| [(); 2].map(|()| rng.choice(["1", "2", "3", "to"]).unwrap().into())),
            ..GraphReader::new()
        };
        match outcome(&reader, &bytes) {
            Ok(_) => graphs += 1,
            Err(error) => {
                let whole_file = error.message().starts_with("the ")
                    || error.message().starts_with('`')
                    || error.kind() == ErrorKind::Memory;
                assert!(error.message().starts_with("line ") || whole_file, "{error}");
                errors += 1;
            }
        }
    }
    assert!(graphs > 2000 && errors > 2000);
}
