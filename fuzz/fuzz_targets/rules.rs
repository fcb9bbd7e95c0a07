//! Rules: parsing, and then the table, which must agree with the options of its positions.
#![no_main]

use std::time::Duration;

use grundy::{Budget, Component, Game, Nimber, Position, Sum};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(game) = Game::parse(&grundy::decode(bytes)).map_err(|error| error.to_string()) else { return };
    let budget = Budget::new().timeout(Duration::from_millis(20)).memory(16 << 20).threads(1);
    game.warnings();
    if let Ok(Some(start)) = game.start(&budget) {
        drop(game.solve([start], &budget).map_err(|error| error.to_string()));
    }
    let corner: Position =
        game.position_names().iter().enumerate().map(|(axis, _)| 9 >> (2 * axis)).collect();
    let Ok(table) = game.table(&corner, &budget) else { return };
    let Ok(moves) = Sum::new([Component::new(&game, &corner)]).moves(0, 1000, &budget) else { return };
    let of_part =
        |part: &Component| Some(part.position()?).filter(|_| *part.copies() == 1).and_then(|p| table.get(p));
    let values: Option<Vec<Nimber>> = moves.iter().map(|made| made.to.iter().map(of_part).sum()).collect();
    if let Some(values) = values.filter(|_| moves.len() < 1000 && !game.text().contains("misere")) {
        assert_eq!(table.get(&corner), (0..).map(Nimber::from).find(|value| !values.contains(value)));
    }
});
