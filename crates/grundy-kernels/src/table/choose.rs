//! Picks the kernel for a game.

use std::sync::Arc;

use super::breaking::Breaking;
use super::general::General;
use super::rays::Rays;
use super::simd::Simd;
use super::subtraction::Subtraction;
use super::window::Windows;
use super::{Grid, Kernel, options_at};
use crate::shape::{self, Heap};
use grundy_core::analysis::rise;
use grundy_core::budget::Meter;
use grundy_core::error::Result;
use grundy_core::int::Int;
use grundy_core::lang::Rules;

/// Past this many windows of fixed amounts, sifting by bitmaps beats sliding them.
const MOST_FIXED_WINDOWS: usize = 4;

/// Up to this many options, listing them beats a window that moves back and forth.
const MOST_LISTED: f64 = 100.0;

type Choice = (Box<dyn Kernel>, String);

/// The fastest kernel that fits the rules, and a sentence that says which and why.
pub(super) fn kernel(rules: &Arc<Rules>, grid: &Grid, meter: &Meter) -> Result<Choice> {
    if let Some(choice) = by_shape(rules, grid, meter)? {
        return Ok(choice);
    }
    meter.check()?;
    let simd = Simd::best();
    let reason = format!("the general evaluator ({}), since no kernel fits the rules' shape", simd.name());
    Ok((Box::new(General::new(rules, grid, simd, meter)?), reason))
}

/// Whether no end of a window ever moves back.
fn is_steady(heap: &Heap) -> bool {
    let mut ends = heap.windows.iter().flat_map(|window| window.high.iter().chain([&window.low]));
    ends.all(|end| rise(end, &heap.facts).high.is_some_and(|most| most <= 1))
}

fn by_shape(rules: &Rules, grid: &Grid, meter: &Meter) -> Result<Option<Choice>> {
    let simd = Simd::best();
    let choice = |kernel: Box<dyn Kernel>, name: &str, cause: &str| {
        Ok(Some((kernel, format!("the {name} kernel ({}), since {cause}", simd.name()))))
    };
    if let Some(heap) = if rules.splits() { None } else { Heap::of(rules, meter) } {
        let slides = heap.sets.is_empty() && heap.windows.iter().any(|w| w.high.as_ref() != Some(&w.low));
        match heap.subtraction_sets() {
            Some(sets) if !slides || heap.windows.len() > MOST_FIXED_WINDOWS => {
                let largest = heap.largest_amount(meter)?.and_then(|largest| largest.to_usize());
                let source = move |limit: usize, meter: &Meter, visit: &mut dyn FnMut(usize)| {
                    sets.iter().try_for_each(|set| set.each(limit, meter, visit))
                };
                let kernel = Subtraction::new(Box::new(source), largest, simd, meter)?;
                return choice(
                    Box::new(kernel),
                    "subtraction",
                    "the amounts that may be taken do not depend on the heap",
                );
            }
            _ if slides
                && (is_steady(&heap) || options_at(rules, &[Int::small(10_000)], meter) > MOST_LISTED) =>
            {
                let reason = "the sliding-window kernel, since the options of a heap are a few intervals";
                return Ok(Some((Box::new(Windows::new(&heap.windows, meter)?), reason.to_owned())));
            }
            _ => {}
        }
    }
    if let Some(game) = shape::take_and_break(rules, meter) {
        let cause = match game.code() {
            Some(code) => format!("the rules are those of the code {code}"),
            None => "a move takes a bounded amount, and splits the rest with only fixed limits on the parts"
                .to_owned(),
        };
        return choice(Box::new(Breaking::new(game, simd)), "take-and-break", &cause);
    }
    match shape::rays(rules, meter).filter(|rays| rays.iter().any(|ray| ray.step != [0, 0])) {
        Some(rays) => {
            let cause = "the options of a position lie on a few straight lines";
            choice(Box::new(Rays::new(rays, grid.row(), simd)), "ray", cause)
        }
        None => Ok(None),
    }
}
