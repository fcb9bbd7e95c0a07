//! Graph files, in every format.
#![no_main]

use grundy::{Budget, Component, Game, GraphFormat, GraphReader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let budget = Budget::new().memory(16 << 20);
    let by_ending = ["txt", "csv", "dot", "json", "adjlist"].map(|ending| GraphReader::new().ending(ending));
    let by_setting = [
        GraphReader::new().format(GraphFormat::Edges),
        GraphReader::new().edge_columns("2", "3"),
        GraphReader::new().edge_columns("a", "b"),
    ];
    let game = Game::named("node-kayles").unwrap();
    for reader in by_ending.iter().chain(&by_setting) {
        // Whatever the names are, a position reads back as it is spelt.
        if let Ok((game, _)) = reader.read_parameter(bytes, &game, "G", &budget)
            && let Ok(Some(start)) = game.start(&budget)
        {
            let spelt = Component::new(&game, &start).to_string();
            assert_eq!(Component::parse(&game, &spelt).unwrap().position(), Some(&start));
        }
        if let Ok((graph, _)) = reader.read(bytes, &budget)
            && let Ok(values) = graph.values(&budget)
            // DOT cannot spell every name that has both.
            && !(bytes.contains(&b'\\') && bytes.iter().any(|byte| b"<>".contains(byte)))
        {
            let mut dot = Vec::new();
            values.write_dot(&mut dot).unwrap();
            let (again, _) = GraphReader::new().ending("dot").read(&dot[..], &Budget::new()).unwrap();
            assert_eq!(
                (again.vertex_count(), again.edge_count()),
                (graph.vertex_count(), graph.edge_count())
            );
        }
    }
});
