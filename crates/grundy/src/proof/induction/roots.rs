//! `isqrt(D * x * x)`, in a system whose root θ is a unit of the field of √D.
//!
//! Euclid's algorithm gives a recurrence for "y <= xθ". An automaton for that is guessed, and decided to satisfy it.

use super::recurrence::Recurrence;
use super::systems::{Square, exact_root, unit};
use super::translator::Translator;
use grundy_automata::{Relation, Sum};
use grundy_core::eval::unary;
use grundy_core::{Expr, Int, Result, Unary};

/// The learner is shown the products of the numbers below this at once, which spares most rounds of checking.
const SHOWN: i64 = 400;

impl Translator<'_> {
    /// The root of `radicand`, if that is a multiple of a square and these digits suit it.
    pub(super) fn root(&mut self, radicand: &Expr) -> Result<Option<Sum>> {
        let Some(square) = Square::of(radicand) else { return Ok(None) };
        // The root of `whole` is (times * θ + plus) / over.
        let (times, plus, over) = match (exact_root(&square.whole()), unit(&self.logic.numeration)) {
            (Some(root), _) => (Int::ZERO, root, Int::ONE),
            (_, Some((c, d))) if let Some(m) = exact_root(&(square.whole() * (c * c + 4 * d))) => {
                (&m * 2, &m * -c, Int::small(c * c + 4 * d))
            }
            _ => return Ok(None),
        };
        let common = times.gcd(&plus).gcd(&over);
        let [times, plus, over] = [times, plus, over].map(|number| number.div_floor(&common));
        let x = self.number(&square.base)?;
        let is_natural = self.at_least(&x, 0)?;
        let x = if self.is_sure(&is_natural)? { x } else { self.choose(is_natural, x.clone(), x.times(-1))? };
        let mut dividend = x.times(plus);
        if !times.is_zero() {
            let (beatty, multiple) = (self.beatty()?, self.name(&x.times(times))?);
            let product =
                |this: &mut Self, y| Ok(vec![beatty.rename(|track| [multiple, y][track], this.meter)?]);
            dividend = dividend.add(&self.define(product)?);
        }
        self.quotient(&dividend, &(over * square.divisor)).map(Some)
    }

    /// Relates each natural x on track 0 to ⌊xθ⌋ on track 1.
    fn beatty(&mut self) -> Result<Relation> {
        if let Some(known) = &self.beatty {
            return Ok(known.clone());
        }
        let (logic, meter, [x, y, z]) = (self.logic, self.meter, [0, 1, 2].map(Sum::atom));
        let (c, d) = unit(&logic.numeration).ok_or_else(|| self.outside("isqrt"))?;
        let floor = |x: &Int| {
            unary(Unary::Isqrt, &(x * x * (c * c + 4 * d)), meter)
                .map(|root| (x * c + root).div_floor(&2.into()))
        };
        // θ lies between `whole` and `whole + 1`, which settles all y but those between their multiples.
        let whole = if d == 1 { c } else { c - 1 };
        let domain = logic.all(vec![logic.at_most(&Sum::int(0), &x)?, logic.at_most(&Sum::int(0), &y)?])?;
        let is_low = logic.at_most(&y, &x.times(whole))?.and(&domain, meter)?;
        let is_between = logic.less(&y, &x.times(whole + 1))?.and(&domain, meter)?.and_not(&is_low, meter)?;
        // There, z = |y - cx| lies between 0 and x. As θ = c + d/θ, y <= xθ says that x > zθ, or if d < 0, x <= zθ.
        let reduced = logic.equal(&z, &y.clone().sub(&x.times(c)).times(d))?.and(&is_between, meter)?;
        let mut unfold = |_: &mut Self, below: &Relation| {
            let smaller = below.rename(|track| [2, 0][track], meter)?;
            let holds = if d == 1 { reduced.and_not(&smaller, meter) } else { reduced.and(&smaller, meter) };
            holds?.project(2, meter)?.or(&is_low, meter)
        };
        let edges = (0..SHOWN).map(|x| floor(&x.into()).map(|y| [vec![x.into(), &y + 1], vec![x.into(), y]]));
        let hints = edges.collect::<Result<Vec<_>>>()?.concat();
        let oracle =
            Box::new(|pair: &[Int]| Ok(!pair.iter().any(Int::is_negative) && pair[1] <= floor(&pair[0])?));
        let recurrence = Recurrence { tracks: vec![0, 1], domain, size: x.add(&y), oracle, hints };
        let below = self.solve(recurrence, &mut unfold)?;
        let next = vec![logic.equal(&z, &y.plus(1))?, below.rename(|track| [0, 2][track], meter)?];
        let beatty = below.and_not(&logic.exists(|track| track == 2, next)?, meter)?;
        Ok(self.beatty.insert(beatty).clone())
    }
}
