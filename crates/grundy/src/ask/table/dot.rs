//! The positions of a game that is given by rules, and the moves between them, as Graphviz DOT.

use std::collections::BTreeSet;
use std::fmt::{self, Display};

use super::Table;
use crate::graph::{DOT_OPENING, DotEdge, DotVertex};
use crate::outcome::Winner;
use grundy_core::{Budget, Error, GO_ON, Int, Lease, Mover, Nimber, Part, Position, Result};
use grundy_kernels::search::RuleSearch;

/// Graphviz gives up long before this.
const MOST_MOVES: usize = 1_000_000;
/// The bytes that a move may hold for each part, and for each of its numbers.
const COST_OF_A_PART: usize = 64;

impl Table {
    /// The positions and their moves as a Graphviz graph, in the style of
    /// [`GraphValues::write_dot`](crate::GraphValues::write_dot).
    ///
    /// A move that leaves several parts, or none, leads to a vertex without a box, named like `1 + 2` or
    /// `nothing`, from which dotted lines lead to the parts. A position outside the table that a move leaves is
    /// shown with its value, but not its moves.
    ///
    /// ```
    /// use grundy::{Budget, Game};
    ///
    /// let dot = Game::parse("octal 0.77")?.table(4, &Budget::new())?.dot(&Budget::new())?;
    /// assert!(dot.contains(r#""4" -> "1 + 2";"#));
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the game is misère, there are over a million moves, or the budget runs out.
    pub fn dot(&self, budget: &Budget) -> Result<String> {
        if self.is_misere {
            return Err(Error::input("a DOT graph has no misère form").with_help("choose another format"));
        } else if self.is_of_starts {
            return Err(Error::input("a DOT graph shows moves, and none joins two settings")
                .with_help("choose another format"));
        }
        let meter = budget.start();
        let (mover, mut search) =
            (Mover::new(&self.rules, &meter), RuleSearch::new(self.rules.clone(), &meter)?);
        let mut value_of = |position: &Position| match self.get(position) {
            Some(value) => Ok(value),
            None => search.value(position, &meter).map(|value| u64::from(value).into()),
        };
        let mut dot = Text { text: DOT_OPENING.to_owned(), lease: meter.lease(0)? };
        // What moves leave, other than one position of the table.
        let mut others = BTreeSet::new();
        let (mut moves, mut held, mut lease) = (0, 0, meter.lease(0)?);
        for (position, value) in self.iter() {
            let mut options = BTreeSet::new();
            let _ = mover.for_each(&position, &mut |parts| {
                let option = Sum(Part::canonical(parts));
                let bytes =
                    COST_OF_A_PART * option.0.iter().map(|part| 1 + part.position.len()).sum::<usize>();
                if options.insert(option) {
                    (moves, held) = (moves + 1, held + bytes as u64);
                    lease.resize(held)?;
                }
                if moves > MOST_MOVES {
                    let message = format!("a DOT graph is limited to {MOST_MOVES} moves");
                    return Err(Error::input(message).with_help("choose a smaller corner, or another format"));
                }
                Ok(GO_ON)
            })?;
            let name = position.to_string();
            dot.push(vertex(&name, value, true))?;
            for option in options {
                meter.tick(500 * option.0.len() as u64)?;
                let wins = option.value(&mut value_of)?.is_zero();
                dot.push(DotEdge { from: &name, to: &option.to_string(), wins })?;
                let outside = option.0.iter().filter(|part| self.get(&part.position).is_none());
                others.extend(outside.map(|part| Sum(vec![Part::single(&part.position)])));
                if !option.is_position() {
                    others.insert(option);
                }
            }
        }
        for other in others {
            meter.tick(500 * other.0.len() as u64)?;
            let name = other.to_string();
            dot.push(vertex(&name, other.value(&mut value_of)?, other.is_position()))?;
            for Part { position, .. } in other.0.iter().filter(|_| !other.is_position()) {
                dot.push(format_args!("  \"{name}\" -> \"{position}\" [style=dotted, arrowhead=none];\n"))?;
            }
        }
        Ok(dot.text + "}\n")
    }
}

fn vertex(name: &str, value: Nimber, boxed: bool) -> DotVertex<'_, Nimber> {
    DotVertex { name, winner: if value.is_zero() { Winner::Second } else { Winner::First }, value, boxed }
}

struct Text {
    text: String,
    lease: Lease,
}

impl Text {
    fn push(&mut self, line: impl Display) -> Result<()> {
        self.text += &line.to_string();
        self.lease.resize(2 * self.text.len() as u64)
    }
}

/// The parts that a move leaves, in their canonical order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Sum(Vec<Part>);

impl Sum {
    fn is_position(&self) -> bool {
        matches!(&self.0[..], [part] if part.copies == Int::ONE)
    }

    fn value(&self, mut value_of: impl FnMut(&Position) -> Result<Nimber>) -> Result<Nimber> {
        self.0.iter().filter(|part| part.copies.is_odd()).map(|part| value_of(&part.position)).sum()
    }
}

impl Display for Sum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spelt = |part: &Part| match part.copies.to_usize() {
            Some(copies @ ..=3) => vec![part.position.to_string(); copies].join(" + "),
            _ => part.to_string(),
        };
        let parts: Vec<String> = self.0.iter().map(spelt).collect();
        if parts.is_empty() { f.write_str("nothing") } else { f.write_str(&parts.join(" + ")) }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Budget, Game, GraphReader, Value};
    use grundy_kernels::testing::{naive, rules};

    fn dot(rules: &str, corner: u32) -> String {
        Game::parse(rules).unwrap().table(corner, &Budget::new()).unwrap().dot(&Budget::new()).unwrap()
    }

    #[test]
    fn the_graph_of_a_game_without_splits_has_the_games_values() {
        let (graph, _) = GraphReader::new().read(dot("take 1..n/2", 40).as_bytes(), &Budget::new()).unwrap();
        let values = graph.values(&Budget::new()).unwrap();
        for (heap, value) in naive(&rules("take 1..n/2"), &[40]).into_iter().enumerate() {
            let found = values.value(graph.vertex(&heap.to_string()).unwrap());
            assert_eq!(found, Value::Finite(u64::from(value).into()));
        }
    }

    #[test]
    fn a_split_is_a_vertex_joined_to_its_parts() {
        let kayles = dot("octal 0.77", 4);
        for line in [
            r#""4" -> "1 + 1" [color="#,
            r#""4" -> "1 + 2";"#,
            r#"label="1 + 2\ng = 3""#,
            r#""1 + 2" -> "2" [style=dotted"#,
        ] {
            assert_eq!(kayles.matches(line).count(), 1, "{line} in {kayles}");
        }
    }
}
