//! The search of a game given by rules.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::memo::{CLAIM_STEP, Memo, Sink, Space, spell_cycle};
use grundy_core::analysis;
use grundy_core::error::Span;
use grundy_core::{Error, GO_ON, Int, Meter, Mover, Position, Result, Rules, STOP};

/// The top bit marks the number of a position that is too large to be packed into the rest.
const LISTED: u64 = 1 << 63;

/// Values that are known from elsewhere, and need no search.
pub(crate) type Known<'k> = &'k dyn Fn(&[Int]) -> Option<u32>;

/// A search that keeps what it learns from one question to the next.
pub struct RuleSearch {
    numbering: Numbering,
    memo: Memo,
}

struct Numbering {
    rules: Arc<Rules>,
    listed: IndexSet<Position, FxBuildHasher>,
    listed_bytes: u64,
}

struct RuleSpace<'s> {
    numbering: &'s mut Numbering,
    known: Known<'s>,
}

impl RuleSearch {
    /// The parameters of `rules` must be bound.
    pub fn new(rules: Arc<Rules>, meter: &Meter) -> Result<Self> {
        let numbering = Numbering { rules, listed: IndexSet::default(), listed_bytes: 0 };
        Ok(RuleSearch { numbering, memo: Memo::new(meter)? })
    }

    /// The value of a legal position.
    pub fn value(&mut self, position: &[Int], meter: &Meter) -> Result<u32> {
        let key = self.numbering.key(position);
        self.memo.value(&mut RuleSpace { numbering: &mut self.numbering, known: &|_| None }, key, true, meter)
    }

    /// The value of a legal position for a caller that keeps it, and gives such values back as `known`.
    pub fn next_value(&mut self, position: &[Int], known: Known, meter: &Meter) -> Result<u32> {
        let key = self.numbering.key(position);
        self.memo.value(&mut RuleSpace { numbering: &mut self.numbering, known }, key, false, meter)
    }

    /// After a search was stopped: about how many times its work was still waiting, at the least.
    pub fn backlog(&self) -> f64 {
        self.memo.backlog
    }

    /// The value, if the search has been there.
    pub fn get(&self, position: &[Int]) -> Option<u32> {
        let listed = || {
            self.numbering
                .listed
                .get_index_of(&Position::from_iter(position))
                .map(|index| LISTED | index as u64)
        };
        self.memo.get(pack(position).or_else(listed)?)
    }
}

#[inline]
fn pack(position: &[Int]) -> Option<u64> {
    let bits = 63 / position.len();
    position.iter().try_fold(0, |key, number| Some(key << bits | number.to_u64().filter(|n| n >> bits == 0)?))
}

impl Numbering {
    #[inline]
    fn key(&mut self, position: &[Int]) -> u64 {
        pack(position).unwrap_or_else(|| {
            let (index, is_new) = self.listed.insert_full(position.iter().collect());
            let heap = |number: &Int| if number.bits() < 64 { 24 } else { 96 + number.bits() / 8 };
            self.listed_bytes += u64::from(is_new) * (120 + position.iter().map(heap).sum::<u64>());
            LISTED | index as u64
        })
    }

    fn position(&self, key: u64) -> Position {
        if key & LISTED != 0 {
            return self.listed[(key ^ LISTED) as usize].clone();
        }
        let (arity, bits) = (self.rules.arity(), 63 / self.rules.arity());
        (0..arity).rev().map(|place| (key >> (place * bits) & ((1 << bits) - 1)) as i64).collect()
    }
}

impl Space for RuleSpace<'_> {
    fn options(&mut self, key: u64, sink: &mut Sink, meter: &Meter) -> Result<()> {
        let (rules, position) = (self.numbering.rules.clone(), self.numbering.position(key));
        let (mut checked, listed_before) = (0, self.numbering.listed_bytes);
        let walk = Mover::new(&rules, meter).for_each(&position, &mut |parts| {
            for part in parts {
                match (self.known)(&part.position) {
                    Some(value) => sink.known_part(value, part.copies.is_odd()),
                    None => sink.part(self.numbering.key(&part.position), part.copies.is_odd()),
                }
                // One option may have millions of parts, and one part millions of digits.
                let held = sink.waiting_bytes() + self.numbering.listed_bytes - listed_before;
                if held > checked + CLAIM_STEP {
                    checked = meter.lease(held).map(|_| held)?;
                }
                meter.tick(10)?;
            }
            sink.end_option();
            Ok(GO_ON)
        });
        walk.map(drop)
    }

    fn cycle(&mut self, keys: &[u64], meter: &Meter) -> Error {
        let (rules, position) = (&self.numbering.rules, |index: usize| self.numbering.position(keys[index]));
        let (first, last, mover) = (position(0), position(keys.len() - 1), Mover::new(rules, meter));
        let mut span = Span::NONE;
        // The search has just listed these options, and without the place the error is still of use.
        let _ = mover.for_each_candidate(&last, &mut |rule, parts| {
            let closes = parts.iter().any(|part| part.position == first) && mover.all_legal(parts)?;
            span = if closes { rule.span } else { span };
            Ok(if closes { STOP } else { GO_ON })
        });
        let help = match (&first[..], keys.len()) {
            ([heap], 1) if *heap <= 1 => format!("add the guard `if {} > {heap}`", rules.names[0]),
            (_, 1) => "add a guard, so that every move changes the position".to_owned(),
            _ => "guard a rule so that play ends, or list the moves as a graph, where endless play is a draw"
                .to_owned(),
        };
        let cycle = spell_cycle(keys.len(), |index| position(index).to_string());
        Error::input(format!("play can go round for ever: {cycle}"))
            .at(span)
            .in_text(&rules.text)
            .with_help(help)
    }

    fn bytes(&self) -> u64 {
        self.numbering.listed_bytes
    }

    fn check_ending(&mut self, key: u64, meter: &Meter) -> Result<()> {
        let (rules, position) = (&self.numbering.rules, self.numbering.position(key));
        let Some(rule) = analysis::endless_rule(rules, &position, meter) else { return Ok(()) };
        let message = format!(
            "play never ends: from {}, this move can be made again and again",
            rules.describe(&position)
        );
        let help =
            format!("bound it with a guard, such as `if {} < 1000`, or with `require`", rules.names[0]);
        Err(Error::input(message).at(rule.span).in_text(&rules.text).with_help(help))
    }
}
