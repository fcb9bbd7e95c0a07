//! Graph files, in every format.
#![no_main]

use grundy::{Budget, GraphReader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let budget = Budget::new().memory(16 << 20);
    for ending in ["txt", "csv", "dot"] {
        if let Ok((graph, _)) = GraphReader::new().ending(ending).read(bytes, &budget)
            && let Ok(values) = graph.values(&budget)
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
