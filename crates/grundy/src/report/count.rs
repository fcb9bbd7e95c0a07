//! How many members of a family are lost and won.

use std::io::Write;

use super::Report;
use super::json::Text;
use super::page::Column::{Left, Right};
use crate::{Count, Status};

impl<'a> Report<'a> {
    /// What [`Game::count`](crate::Game::count) found, with its methods if `explain` is true.
    pub fn count(count: &'a Count, explain: bool) -> Report<'a> {
        let Count { losing, winning, losing_sum, winning_sum, status, modulus, methods, laws } = count;
        let json = object! {
            losing => Text(losing), winning => Text(winning), status => Text(status),
            losing_sum if losing_sum.is_some() => losing_sum.as_ref().map(Text),
            winning_sum if winning_sum.is_some() => winning_sum.as_ref().map(Text),
            explanation if explain => [&methods[..], laws].concat(),
        };
        let report = Report::new(json, move |page| {
            let modulo = modulus.as_ref().map_or(String::new(), |modulus| format!(", modulo {modulus}"));
            let doubt = if *status == Status::Conjectured { ", if a conjectured pattern holds" } else { "" };
            writeln!(page, "The player to move loses {losing} and wins {winning}{modulo}{doubt}.\n")?;
            if let Some((losing_sum, winning_sum)) = losing_sum.as_ref().zip(winning_sum.as_ref()) {
                page.table([Left(2), Right(2), Right(2)], usize::MAX, |row| {
                    row(&[&"", &"count", &"sum"])?;
                    row(&[&"losing", losing, losing_sum])?;
                    row(&[&"winning", winning, winning_sum])
                })?;
                writeln!(page)?;
            }
            if laws.is_empty() {
                writeln!(page, "{status}: from the definition")?;
            }
            laws.iter().try_for_each(|law| writeln!(page, "{law}"))?;
            let steps = methods.iter().filter(|_| explain).zip(1..);
            steps.into_iter().try_for_each(|(method, at)| {
                writeln!(page, "{}{at}. By {method}.", if at == 1 { "\n" } else { "" })
            })
        });
        Report {
            methods: methods.iter().map(|method| format!("it is counted by {method}")).collect(),
            ..report
        }
    }
}
