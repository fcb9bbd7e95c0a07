//! Laws with a long period, such as `n % (k + 1)`: the equation is decided on a window of a few periods, where the
//! quotient has few values, and a theorem carries it to every heap. `docs/proofs.md` has both theorems.

use super::Decision;
use super::argument::Evidence;
use super::claim::Claim;
use super::game::Translated;
use super::repetition::{common_unit, long_divisors, rise};
use super::subtractions::Subtractions;
use super::translator::Translator;
use grundy_automata::{Logic, Relation, Sum};
use grundy_core::analysis::{Linear, is_condition};
use grundy_core::eval::fold;
use grundy_core::{Binary, Error, Expr, Int, Node, Result};

/// The period is at most this many times the unit of the long divisors, since it must be a multiple of the short ones too.
const MAX_PERIOD: i64 = 36;
/// How many units the amounts, and the heaps before the period, may span.
const REACHES: [i64; 5] = [1, 2, 4, 8, 16];
/// The parameters are split by an expression of at most so many values, and at most so many times.
const MAX_CASES: usize = 12;
const MAX_SPLITS: usize = 4;

/// The evidence for each case of the parameters, with a sentence on its window, or else the decision that ends the proof.
pub(super) type Cases = std::result::Result<Vec<(Evidence, Option<String>)>, Decision>;

fn replaced(expr: &Expr, old: &Expr, new: &Int) -> Expr {
    if expr == old { Expr::int(new) } else { expr.map_children(&mut |child| replaced(child, old, new)) }
}

/// The parts of `expr` that pass `test`, the smallest first.
fn parts(expr: &Expr, test: impl Fn(&Expr) -> bool) -> Vec<Expr> {
    let mut found = Vec::new();
    expr.walk(&mut |part| found.extend((test(part) && !found.contains(part)).then(|| part.clone())));
    found.sort_by_key(Expr::size);
    found
}

impl Claim<'_> {
    /// The formula, if it is one that needs windows.
    pub(super) fn with_long_period(&self) -> Option<&Expr> {
        let formula =
            self.formula.as_ref().filter(|formula| !formula.is_recursive() && self.rules.arity() == 1)?;
        let divisors = long_divisors(&formula.expr);
        (!divisors.is_empty() && divisors.iter().all(|divisor| divisor.expr().is_fixed()))
            .then_some(&formula.expr)
    }

    /// Decides the claim where `conditions` hold. There, the law is `formula`.
    pub(super) fn by_windows(
        &self,
        formula: &Expr,
        conditions: &[Expr],
        splits: usize,
        logic: Logic,
    ) -> Result<Cases> {
        let (mut game, divisors) = (Translated::new(self.rules, conditions, logic)?, long_divisors(formula));
        let window = match common_unit(&divisors) {
            Some(unit) => self.window(&mut game, formula, &unit)?.map(|(window, why)| (window, Some(why))),
            None => divisors.is_empty().then(|| (game.legal.clone(), None)),
        };
        if let Some((window, why)) = window {
            let place = Expr::join(Binary::And, conditions).filter(|_| splits > 0);
            let opening =
                place.map_or("The".to_owned(), |place| format!("Where {}, the", game.t.names.show(&place)));
            let decided = self.restricted(formula).equation(game, &window, conditions)?;
            return Ok(decided.map(|evidence| vec![(evidence, why.map(|why| format!("{opening} {why}.")))]));
        }
        // The period may turn on a remainder of the parameters, or on their order.
        let Translated { t, legal, faults, .. } = &mut game;
        for part in parts(formula, |part| part.is_fixed() && !part.params().is_empty() && splits < MAX_SPLITS)
        {
            let number = t.assuming(legal, |t| t.number(&part))?;
            let Some(values) =
                t.assuming(legal, |t| t.few_values(&number))?.filter(|all| all.len() <= MAX_CASES)
            else {
                continue;
            };
            if !t.take_faults()?.is_empty() || !faults.is_empty() {
                break;
            }
            let mut all = Vec::new();
            for value in values {
                let narrower = [conditions, &[part.clone().binary(Binary::Eq, Expr::int(&value))]].concat();
                match self.by_windows(
                    &fold(&replaced(formula, &part, &value)),
                    &narrower,
                    splits + 1,
                    logic,
                )? {
                    Ok(cases) => all.extend(cases),
                    ended => return Ok(ended),
                }
            }
            return Ok(Ok(all));
        }
        Err(Error::no_answer("no theorem on long periods fits the formula and the rules"))
    }

    /// The legal heaps on which the equation must hold for it to hold everywhere, and why.
    fn window(
        &self,
        game: &mut Translated,
        formula: &Expr,
        unit: &Linear,
    ) -> Result<Option<(Relation, String)>> {
        let Some(moves) = Subtractions::of(game)? else { return Ok(None) };
        let Translated { t, legal, .. } = game;
        let (heap, meter, name, names) = (Sum::atom(0), t.meter, &self.rules.names[0], self.rules.printer());
        let length = t.assuming(legal, |t| t.number(&unit.expr()))?;
        if !t.take_faults()?.is_empty() || !legal.and(&t.less(&length, &Sum::int(1))?, meter)?.is_empty() {
            return Ok(None);
        }
        let spell = |units: i64| names.show(&unit.times(units).expr());
        for reach in REACHES {
            let m = length.times(reach);
            let late = game.legal.and(&game.t.at_most(&m, &heap)?, meter)?;
            let settled = settled(&mut game.t, formula, &late)?;
            let mut rises =
                (1..=MAX_PERIOD).filter_map(|times| Some((times, rise(&settled, &unit.times(times))?)));
            let Some((times, gain)) = rises.next() else { continue };
            let (start, is_level) = (spell(reach), gain == Linear::int(0));
            let (end, why) = if is_level && moves.repeat(game, 0, [&m, &m, &length.times(times)])? {
                (
                    2 * reach + times,
                    format!("Later moves take at most {start} and repeat likewise, so the equation repeats"),
                )
            } else if !self.is_outcome() && moves.are_all_but(game, &m)? {
                (
                    3 * reach + times,
                    format!(
                        "Every amount above {start} can be taken, so the theorem on all-but games applies"
                    ),
                )
            } else {
                continue;
            };
            let saltus = if is_level { String::new() } else { format!(" + {}", names.show(&gain.expr())) };
            let sentence = format!(
                "form of f shows that f({name} + {}) = f({name}){saltus} from {name} = {start} on. {why}, and the \
                 sentence is needed only up to {name} = {}",
                spell(times),
                spell(end),
            );
            return Ok(Some((game.legal.and(&game.t.at_most(&heap, &length.times(end))?, meter)?, sentence)));
        }
        Ok(None)
    }
}

/// `formula` with a constant for each condition that is one on the `late` heaps, such as `n < k`.
fn settled(t: &mut Translator, formula: &Expr, late: &Relation) -> Result<Expr> {
    let divides =
        |node: &Node| matches!(node, Node::Binary(Binary::Div | Binary::Mod, a, _) if a.reads_position());
    let mut settled = formula.clone();
    for part in
        parts(formula, |part| is_condition(part.node()) && part.reads_position() && !part.any(&divides))
    {
        let holds = t.assuming(late, |t| t.condition(&part))?;
        let [is_true, is_false] =
            [late.and_not(&holds, t.meter)?, late.and(&holds, t.meter)?].map(|not| not.is_empty());
        if t.take_faults()?.is_empty() && (is_true || is_false) {
            settled = replaced(&settled, &part, &i64::from(is_true).into());
        }
    }
    Ok(fold(&settled))
}
