//! Chomp, as a game with a position type of its own: `cargo run --example chomp`.
//!
//! A move eats a square of a chocolate bar, with all that lies above it and to its right.
//! The square at the lower left is poisoned, so whoever is left with it has no move.

use grundy::{Budget, Impartial, Options, Search};

struct Chomp;

impl Impartial for Chomp {
    /// The length of each row, from the bottom.
    type Position = Vec<u8>;

    fn options(&self, rows: &Vec<u8>, options: &mut Options<Vec<u8>>) {
        for (row, &length) in rows.iter().enumerate() {
            for column in u8::from(row == 0)..length {
                let mut rest = rows.clone();
                rest[row..].iter_mut().for_each(|length| *length = column.min(*length));
                options.push(rest);
            }
        }
    }
}

fn main() -> grundy::Result<()> {
    let (mut search, budget) = (Search::new(Chomp), Budget::new());
    for (rows, columns) in [(2, 3), (3, 4), (4, 7), (6, 9)] {
        let bar = vec![columns; rows];
        let value = search.value(&bar, &budget)?;
        for rest in search.winning_move(&bar, &budget)?.into_iter().flatten() {
            println!("{rows} x {columns} has the value {value}: leave rows of {rest:?}");
        }
    }
    Ok(())
}
