//! `--graph` and `plot`, from the command line.

mod common;

use std::fs;
use std::path::Path;

use common::{Run, grundy, root};
use serde_json::{Value, json};

fn run(folder: &Path, line: &str, stdin: &str) -> Run {
    grundy(folder, &shlex::split(line).unwrap(), stdin.as_bytes())
}

fn answer(line: &str, stdin: &str) -> Value {
    let run = run(&root(), line, stdin);
    serde_json::from_str(&run.out).unwrap_or_else(|_| panic!("{line}: {}", run.err))
}

#[test]
fn any_name_is_a_vertex_and_stays_text_in_json() {
    let edges = "+ 7:3\n7:3 a\\\"b\nb=6 +\n";
    let solved = answer("solve --json --graph - --graph-format edges -- + 7:3 b=6", edges);
    assert_eq!((&solved["winner"], &solved["value"]), (&json!("second"), &json!("0")));
    let row = json!({"position": "a\\\"b", "value": "0", "winner": "second"});
    assert_eq!(answer("table --json --graph -", edges)["rows"][2], row);
}

#[test]
fn the_header_flag_decides_and_a_guess_is_told() {
    let table = |flags: &str| run(&root(), &format!("table --graph - --format csv {flags}"), "2 1\n1 2\n");
    assert!(table("").err.contains("read as a header"));
    assert_eq!(table("").out, "vertex,value\n1,1\n2,0\n");
    assert_eq!((table("--header yes").out, table("--header yes").err), (table("").out, String::new()));
    assert_eq!(table("--header no").out, "vertex,value\n2,inf{}\n1,inf{}\n");
}

#[test]
fn a_refusal_names_the_flag_that_picks_a_reading() {
    let table = |flags: &str| run(&root(), &format!("table --graph - --format csv {flags}"), ",x,y\n0,a,b\n");
    assert_eq!((table("").code, table("--edge-columns x").code), (2, 2));
    assert!(table("").err.contains("--edge-columns 2,3"));
    assert_eq!(table("--edge-columns 2,3").out, "vertex,value\na,1\nb,0\n");
    assert_eq!(table("--edge-columns y,x").out, "vertex,value\nb,1\na,0\n");
}

#[test]
fn a_graphs_table_can_be_narrowed_summed_up_or_misere() {
    let summary = answer("table --graph examples/roundabout.dot --summary --json", "");
    assert_eq!((&summary["drawn"], &summary["histogram"]), (&json!("1"), &json!(["2", "1", "1"])));
    assert_eq!(run(&root(), "table --graph examples/cave.txt --losing", "").out, "mouth\nwell\n");
    assert_eq!(run(&root(), "table --graph examples/cave.txt --losing --misere", "").out, "hall\npool\n");
    assert_eq!(
        run(&root(), "table --graph examples/cave.txt ledge --format csv", "").out,
        "vertex,value\nledge,2\n"
    );
}

#[test]
fn a_picture_is_written_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let plot = |words: &str| run(folder.path(), &format!("plot {words}"), "");
    let file = |name: &str| fs::read(folder.path().join(name)).unwrap();
    assert_eq!((plot("halving --to 99 -o a.PNG").code, plot("halving --to 99 -o a.svg").code), (0, 0));
    assert!(file("a.PNG").starts_with(b"\x89PNG") && file("a.svg").ends_with(b"</svg>\n"));

    let before = file("a.svg");
    fs::create_dir(folder.path().join("folder.svg")).unwrap();
    // This table fails for want of memory, so exit code 2 shows a refusal that came before the work.
    for (path, code) in [("a.svg", 3), ("a.jpg", 2), ("a", 2), ("no/a.svg", 2), ("folder.svg", 2)] {
        assert_eq!(plot(&format!("halving --to 1e9 --memory 1M -o {path}")).code, code, "{path}");
    }
    assert_eq!(file("a.svg"), before);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
}
