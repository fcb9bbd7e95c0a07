//! The values of a law that is asked for many.

use crate::op::{ANY, LIMIT};
use crate::program::DONE;
use crate::run::{Frame, Neighbours, Routine, Tier, World};
use crate::write::{Builder, Names};
use grundy_core::eval::Calls;
use grundy_core::law::{Code, Law, Sense};
use grundy_core::{Int, Meter, Result, Scope, Var};

/// A program is written for a law after so many values, which take about as long as that does.
const WORTH_WRITING: u32 = 200;

/// Each value that the program doubts counts so many times against those that it gives. Below 0, it is dropped.
const DOUBT_WEIGHT: i32 = 4;
const FIRST_CREDIT: i32 = 64;

/// What is kept between the values of one law, with any arguments.
#[derive(Default)]
pub struct HotLaw {
    tier: Tier,
    asked: u32,
    body: Option<Body>,
}

struct Body {
    routine: Routine,
    /// The parameters that the formula reads. They are the inputs after the position.
    params: Vec<usize>,
    is_outcome: bool,
    spare: Vec<Frame>,
    credit: i32,
}

/// One value, with the calls of `g` that it needs.
struct Descent<'d> {
    routine: &'d Routine,
    arguments: &'d [i64],
    spare: &'d mut Vec<Frame>,
    /// A value that needs more than could be nested is left to the definition, which remembers its calls.
    calls: usize,
    meter: &'d Meter,
}

impl Neighbours for Descent<'_> {
    fn ask(&mut self, position: &[i64]) -> Option<i64> {
        let (routine, meter, inputs) = (self.routine, self.meter, self.routine.program.inputs);
        self.calls += 1;
        let fits = position.len() + self.arguments.len() == inputs
            && position.iter().all(|x| (0..=LIMIT).contains(x));
        (fits && self.calls <= routine.max_depth()).then_some(())?;
        let mut frame = self.spare.pop().unwrap_or_else(|| routine.frame());
        frame
            .registers
            .iter_mut()
            .zip(position.iter().chain(self.arguments))
            .for_each(|(input, &x)| *input = x);
        let value =
            (routine.run(&mut frame, World::new(self, meter)) == DONE).then_some(frame.registers[inputs]);
        self.spare.push(frame);
        value
    }
}

impl Body {
    fn new(law: &Law, scope: Scope, tier: Tier) -> Option<Body> {
        // A period is a look into a list already.
        let Code::Formula(formula, sense) = law.period().is_none().then(|| law.code())? else { return None };
        let params: Vec<usize> =
            (0..scope.arguments.len()).filter(|&param| formula.mentions(Var::Param(param))).collect();
        let bounds = [vec![(0, LIMIT); scope.position.len()], vec![ANY; params.len()]].concat();
        let (mut builder, inputs, result) = Builder::new(&bounds, scope.meter);
        builder.keeps_from = usize::MAX;
        let (position, arguments) = inputs.split_at(scope.position.len());
        let named = params.iter().zip(arguments);
        let names = named
            .fold(Names::at(position), |names, (&param, &value)| names.with_number(Var::Param(param), value));
        let value = builder.value(&formula, &names);
        builder.set(result, value);
        let (routine, is_outcome) = (Routine::new(builder.finish()?, tier), sense == Sense::Outcome);
        Some(Body { routine, params, is_outcome, spare: Vec::new(), credit: FIRST_CREDIT })
    }

    fn value(&mut self, scope: Scope) -> Option<i64> {
        type Words = smallvec::SmallVec<[i64; 4]>;
        let argument =
            |&param: &usize| crate::function::word(scope.arguments.get(param)?.as_ref()?.as_integer()?);
        let arguments = &self.params.iter().map(argument).collect::<Option<Words>>()?;
        let position = scope.position.iter().map(Int::to_i64).collect::<Option<Words>>()?;
        let Body { routine, spare, .. } = self;
        let value = Descent { routine, arguments, spare, calls: 0, meter: scope.meter }.ask(&position)?;
        Some(if self.is_outcome { (value != 0).into() } else { value })
    }
}

impl HotLaw {
    pub fn new(tier: Tier) -> Self {
        HotLaw { tier, asked: if tier == Tier::default() { 0 } else { WORTH_WRITING }, body: None }
    }

    /// What `law.value` gives. The law must always be the same.
    #[inline]
    pub fn value(&mut self, law: &Law, scope: Scope, calls: &mut Calls) -> Result<Int> {
        if self.asked == WORTH_WRITING {
            self.body = Body::new(law, scope, self.tier);
        }
        self.asked = self.asked.saturating_add(1);
        if let Some(body) = &mut self.body {
            let value = body.value(scope);
            body.credit = body.credit.saturating_add(if value.is_some() { 1 } else { -DOUBT_WEIGHT });
            match value {
                Some(value) => return Ok(value.into()),
                None if body.credit < 0 => self.body = None,
                None => {}
            }
        }
        law.value(scope, calls)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::op::EXACT_IN_FLOAT;
    use grundy_core::testing::{meter, random_expr};
    use grundy_core::{Binary, Expr, MILLISECOND, Node};

    /// Small numbers, and those about each size at which a program changes its way.
    fn number(rng: &mut fastrand::Rng) -> i64 {
        let edges = [
            0,
            0,
            0,
            0,
            30,
            1000,
            1 << 31,
            1 << 32,
            EXACT_IN_FLOAT,
            LIMIT,
            rng.i64(0..LIMIT) >> rng.u8(..60),
        ];
        (rng.choice(edges).unwrap() + rng.i64(-9..10)).abs()
    }

    #[test]
    fn values_and_errors_are_those_of_the_definition() {
        let (mut values, mut compiled) = (0, 0);
        for seed in 0..600 {
            let rng = &mut fastrand::Rng::with_seed(seed);
            // Masks give the numbers bounds, on which the cheaper divisions rest.
            let masks =
                [(); 2].map(|()| rng.choice([-1, -1, 255, (1 << 31) - 1, EXACT_IN_FLOAT - 1]).unwrap());
            let mut formula = random_expr(rng, 3, 4).substitute(&|var| match var {
                Var::Position(2) => Some(Var::Param(0).into()),
                Var::Position(place) => Some(Expr::position(place).binary(Binary::BitAnd, masks[place])),
                _ => None,
            });
            if rng.u8(..4) == 0 {
                let call = Node::Recur(vec![
                    Expr::position(0).binary(Binary::Div, rng.i64(2..9)),
                    Expr::position(1),
                ]);
                formula = Expr::position(0)
                    .select(formula.clone().binary(Binary::Xor, formula.with_node(call)), formula);
            }
            let law = if rng.u8(..5) == 0 { Law::outcomes(formula) } else { Law::values(formula) };
            for tier in [Tier::Interpreted, Tier::Compiled] {
                let mut body = None;
                for _ in 0..30 {
                    let (position, argument) =
                        ([(); 2].map(|()| Int::from(number(rng))), number(rng) * rng.i64(-1..2));
                    let (arguments, meter) = ([Some(argument.into())], meter().slice(MILLISECOND));
                    let scope = Scope::new(&position, &arguments, &meter);
                    let expected = law.value(scope, &mut Calls::default());
                    values += usize::from(expected.is_ok());
                    let body = body.get_or_insert_with(|| Body::new(&law, scope, tier).unwrap());
                    if let Some(found) = body
                        .value(scope)
                        .filter(|_| !expected.as_ref().is_err_and(|error| error.is_inconclusive()))
                    {
                        assert_eq!(
                            Some(found.into()),
                            expected.ok(),
                            "seed {seed} at {position:?}, {argument}"
                        );
                        compiled += 1;
                    }
                }
            }
        }
        assert!(compiled > values / 4 * 3, "{compiled} of {values} values came from programs");
    }

    #[test]
    fn a_law_is_compiled_when_it_is_hot_and_dropped_when_it_outgrows_words() {
        let (law, meter, mut hot) = (Law::values(Expr::position(0) * 1000), meter(), HotLaw::default());
        for (heap, is_kept) in [(7, true), (LIMIT, false)] {
            for _ in 0..2 * WORTH_WRITING {
                let value = hot.value(&law, Scope::new(&[heap.into()], &[], &meter), &mut Calls::default());
                assert_eq!(value.unwrap(), Int::from(heap) * 1000);
            }
            assert_eq!(hot.body.is_some(), is_kept);
        }
    }
}
