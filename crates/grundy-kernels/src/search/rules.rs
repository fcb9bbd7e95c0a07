//! The search of a game given by rules.

use std::sync::Arc;

use smallvec::SmallVec;

use super::keys::Keys;
use super::memo::{CLAIM_STEP, Memo, Sink, Space, spell_cycle};
use super::outcomes::Outcomes;
use grundy_compiler::{ListMoves, Moves, Recall, Recalled, Search, Tier};
use grundy_core::analysis;
use grundy_core::error::Span;
use grundy_core::{Entries, Error, GO_ON, Int, Meter, Mover, Position, Result, Rules, STOP};

/// Look-ups are paid for afterwards, so the clock is read after so many, which is about a millisecond.
const PARTS_PER_CHECK: usize = 1 << 14;

/// Values that are known from elsewhere, and need no search.
pub(crate) type Known<'k> = &'k dyn Fn(&[Int]) -> Option<u32>;

/// A search that keeps what it learns from one question to the next.
pub struct RuleSearch {
    rules: Arc<Rules>,
    is_numeric: bool,
    moves: (Moves, ListMoves),
    recall: Recall,
    keys: Keys,
    memo: Memo,
    outcomes: Outcomes,
    misere_outcomes: Outcomes,
}

struct RuleSpace<'s> {
    rules: &'s Rules,
    keys: &'s mut Keys,
    known: Option<Known<'s>>,
    /// Only rules with lists keep these, since for those it takes far longer to list the options again.
    listed: Option<Listed>,
    quick: Option<Quick<'s>>,
}

/// A faster way to list the options than the definition.
enum Quick<'q> {
    Words(&'q mut Recall),
    Lists(&'q ListMoves),
}

/// The options of the positions that wait for some of theirs.
#[derive(Default)]
struct Listed {
    /// Each position, with where its parts begin.
    open: Vec<(u64, usize)>,
    /// Each part and whether it counts, with `None` at the end of an option.
    parts: Vec<Option<(u64, bool)>>,
}

impl Listed {
    /// Tells the parts from `first` on. With nothing between the look-ups, their waits for memory overlap.
    fn tell(&self, first: usize, sink: &mut Sink, meter: &Meter) -> Result<()> {
        for (batch, parts) in self.parts[first..].chunks(PARTS_PER_CHECK).enumerate() {
            (batch > 0).then(|| meter.check()).transpose()?;
            for &part in parts {
                match part {
                    Some((key, counts)) => sink.part(key, counts),
                    None => sink.end_option(),
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn bytes(&self) -> u64 {
        2 * size_of_val(&self.parts[..]) as u64
    }
}

impl RuleSearch {
    /// The parameters of `rules` must be bound.
    pub fn new(rules: Arc<Rules>, meter: &Meter) -> Result<Self> {
        Self::with_tier(rules, Tier::default(), meter)
    }

    pub(super) fn with_tier(rules: Arc<Rules>, tier: Tier, meter: &Meter) -> Result<Self> {
        let keys = Keys::new(rules.arity(), rules.has_tuples());
        Ok(RuleSearch {
            is_numeric: rules.is_numeric(),
            moves: (Moves::new(tier), ListMoves::new(tier)),
            recall: Recall::new(tier),
            rules,
            memo: Memo::scattered(keys.scattered(), meter)?,
            outcomes: Outcomes::new(false, meter)?,
            misere_outcomes: Outcomes::new(true, meter)?,
            keys,
        })
    }

    /// The value of a legal position.
    pub fn value(&mut self, position: &(impl Entries + ?Sized), meter: &Meter) -> Result<u32> {
        let (key, listed) = (self.keys.key(position), (!self.is_numeric).then(Listed::default));
        let (rules, keys, quick) = (
            &self.rules,
            &mut self.keys,
            Some(if self.rules.has_tuples() {
                Quick::Words(&mut self.recall)
            } else {
                Quick::Lists(&self.moves.1)
            }),
        );
        self.memo.value(&mut RuleSpace { rules, keys, known: None, listed, quick }, key, true, meter)
    }

    /// The value of a legal position for a caller that keeps it, and gives such values back as `known`. Unless it
    /// `is_quick` it takes no short cut, since every kernel is tested against it.
    pub fn next_value(
        &mut self,
        position: &Position,
        known: Known,
        is_quick: bool,
        meter: &Meter,
    ) -> Result<u32> {
        let (key, rules, keys) = (self.keys.key(position), &self.rules, &mut self.keys);
        let quick = is_quick.then_some(Quick::Words(&mut self.recall));
        self.memo.value(
            &mut RuleSpace { rules, keys, known: Some(known), listed: None, quick },
            key,
            false,
            meter,
        )
    }

    /// Whether the player to move wins a legal position. Where no move splits, that takes less than its value.
    pub fn wins(&mut self, position: &Position, meter: &Meter) -> Result<bool> {
        let key = self.keys.key(position);
        let pruned = (!self.rules.splits())
            .then(|| self.outcomes.wins(&self.rules, &self.moves, &mut self.keys, key, meter));
        pruned.transpose()?.flatten().map_or_else(|| Ok(self.value(position, meter)? != 0), Ok)
    }

    /// The same in misère play, for a position that is played alone. `None` if a move splits, or play may not end.
    pub fn wins_misere(&mut self, position: &Position, meter: &Meter) -> Result<Option<bool>> {
        if self.rules.splits() {
            return Ok(None);
        }
        let key = self.keys.key(position);
        self.misere_outcomes.wins(&self.rules, &self.moves, &mut self.keys, key, meter)
    }

    /// Who wins, if a search for that alone has been there.
    pub fn outcome(&self, position: &Position) -> Option<bool> {
        self.outcomes.get(self.keys.get(position)?)
    }

    /// After a search was stopped: about how many times its work was still waiting, at the least.
    pub fn backlog(&self) -> f64 {
        self.memo.backlog
    }

    /// The value, if the search has been there.
    pub fn get(&self, position: &(impl Entries + ?Sized)) -> Option<u32> {
        self.memo.get(self.keys.get(position)?)
    }
}

/// Asks whether the budget has room for `held` bytes, once they are a step beyond those last `checked`.
#[inline]
fn check_room(held: u64, checked: &mut u64, meter: &Meter) -> Result<()> {
    if held > *checked + CLAIM_STEP {
        *checked = meter.lease(held).map(|_| held)?;
    }
    Ok(())
}

/// The search as a program sees it.
struct Asked<'a> {
    sink: &'a mut Sink,
    keys: &'a mut Keys,
    known: Option<Known<'a>>,
    held_before: u64,
    checked: u64,
    meter: &'a Meter,
}

impl Asked<'_> {
    fn pay(&mut self) -> Result<()> {
        check_room(
            (self.sink.bytes() + self.keys.bytes()).saturating_sub(self.held_before),
            &mut self.checked,
            self.meter,
        )?;
        self.meter.tick(self.sink.look_up_work())
    }
}

impl Search for Asked<'_> {
    fn get(&mut self, position: &[i64]) -> Result<Option<u32>> {
        let numbers = || position.iter().map(|&number| number.into()).collect::<SmallVec<[Int; 4]>>();
        let value = self.sink.get(self.keys.key_of_words(position)).or_else(|| self.known?(&numbers()));
        self.pay().map(|()| value)
    }

    fn set(&mut self, position: &[i64], value: u32) -> Result<()> {
        self.sink.set(self.keys.key_of_words(position), value);
        self.pay()
    }

    fn need(&mut self, position: &[i64]) -> Result<()> {
        self.sink.part(self.keys.key_of_words(position), false);
        Ok(())
    }
}

impl RuleSpace<'_> {
    /// Says whether it has told `sink` the value, or all the parts that are not known. It does no harm to tell it some twice.
    fn options_on_words(&mut self, key: u64, sink: &mut Sink, meter: &Meter) -> Result<bool> {
        let (Some(Quick::Words(recall)), Some(position)) = (&mut self.quick, self.keys.words(key)) else {
            return Ok(false);
        };
        let (held_before, keys, known) = (sink.bytes() + self.keys.bytes(), &mut *self.keys, self.known);
        let recalled = recall.value(
            self.rules,
            &position,
            &mut Asked { sink, keys, known, held_before, checked: 0, meter },
            meter,
        )?;
        if let Recalled::Value(value) = recalled {
            sink.settled = Some(value);
        }
        Ok(recalled != Recalled::Doubted)
    }

    /// Says whether it has told `sink` the options of a position with lists. If not, it has told it none.
    fn options_on_lists(&mut self, key: u64, sink: &mut Sink, meter: &Meter) -> Result<bool> {
        let RuleSpace { rules, keys, listed: Some(listed), quick: Some(Quick::Lists(moves)), .. } = self
        else {
            return Ok(false);
        };
        let Some((layout, position)) = keys.list(key) else { return Ok(false) };
        let (first, held_before, mut checked) = (listed.parts.len(), keys.bytes() + listed.bytes(), 0);
        let walk = moves.for_each((rules, &layout), &position, meter, |parts| {
            for (words, counts) in parts {
                listed.parts.push(Some((keys.key_of_list(words), counts)));
                meter.tick(10 + words.len() as u64)?;
            }
            listed.parts.push(None);
            // The sink may come to hold as much again.
            check_room(2 * (keys.bytes() + listed.bytes() - held_before), &mut checked, meter).map(|()| GO_ON)
        })?;
        listed.parts.truncate(walk.map_or(first, |_| usize::MAX));
        listed.tell(first, sink, meter).map(|()| walk.is_some())
    }

    fn options_by_definition(&mut self, position: &Position, sink: &mut Sink, meter: &Meter) -> Result<()> {
        let (mut checked, listed_before) = (0, self.bytes());
        let walk = Mover::new(self.rules, meter).for_each(position, &mut |parts| {
            for part in parts {
                match Some(&part.position[..])
                    .filter(|tuple| !tuple.is_empty())
                    .and_then(|tuple| self.known?(tuple))
                {
                    Some(value) => sink.known_part(value, part.copies.is_odd()),
                    None => {
                        let (key, counts) = (self.keys.key(&part.position), part.copies.is_odd());
                        sink.part(key, counts);
                        self.listed.iter_mut().for_each(|listed| listed.parts.push(Some((key, counts))));
                    }
                }
                // One option may have millions of parts, and one part millions of digits.
                check_room(sink.waiting_bytes() + self.bytes() - listed_before, &mut checked, meter)?;
                meter.tick(10 + part.position.heap_bytes() / 4)?;
            }
            sink.end_option();
            self.listed.iter_mut().for_each(|listed| listed.parts.push(None));
            Ok(GO_ON)
        });
        walk.map(drop)
    }
}

impl Space for RuleSpace<'_> {
    fn options(&mut self, key: u64, sink: &mut Sink, meter: &Meter) -> Result<()> {
        if let Some(listed) = &mut self.listed
            && let Some((_, first)) = listed.open.pop_if(|open| open.0 == key)
        {
            listed.tell(first, sink, meter)?;
            listed.parts.truncate(first);
            return Ok(());
        }
        if self.options_on_words(key, sink, meter)? {
            return Ok(());
        }
        let first = self.listed.as_ref().map_or(0, |listed| listed.parts.len());
        let walk = self.options_on_lists(key, sink, meter).and_then(|is_done| match is_done {
            true => Ok(()),
            false => self.options_by_definition(&self.keys.position(key), sink, meter),
        });
        match &mut self.listed {
            Some(listed) if sink.waiting_bytes() > 0 => listed.open.push((key, first)),
            Some(listed) => listed.parts.truncate(first),
            None => {}
        }
        walk
    }

    fn cycle(&mut self, keys: &[u64], meter: &Meter) -> Error {
        let (rules, position) = (self.rules, |index: usize| self.keys.position(keys[index]));
        let (first, last, mover) = (position(0), position(keys.len() - 1), Mover::new(rules, meter));
        let mut span = Span::NONE;
        // The search has just listed these options, and without the place the error is still of use.
        let _ = mover.for_each_candidate(&last, &rules.rules, &mut |rule, _, parts| {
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

    #[inline]
    fn bytes(&self) -> u64 {
        self.keys.bytes() + self.listed.as_ref().map_or(0, Listed::bytes)
    }

    fn check_ending(&mut self, key: u64, meter: &Meter) -> Result<()> {
        let (rules, position) = (self.rules, self.keys.position(key));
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
