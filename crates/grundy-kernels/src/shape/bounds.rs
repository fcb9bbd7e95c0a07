//! Solving guards for one variable.

use grundy_core::analysis::{Facts, Linear, normal};
use grundy_core::{Binary, Expr, Node, Unary, Var};

/// Guards, sorted by what they say of one variable. Together they hold exactly when the guards do.
#[derive(Clone, Debug, Default)]
pub struct Bounds {
    /// The variable is at least each of these, none of which mentions it.
    pub lows: Vec<Expr>,
    pub(crate) highs: Vec<Expr>,
    /// The other guards that mention it, in their order.
    pub(crate) filters: Vec<Expr>,
    /// The guards that do not mention it, in their order.
    pub others: Vec<Expr>,
}

impl Bounds {
    /// `facts` must hold whatever the variable is.
    pub fn of(guards: &[Expr], var: Var, facts: &Facts) -> Bounds {
        let mut bounds = Bounds::default();
        for guard in guards {
            if !guard.mentions(var) {
                bounds.others.push(guard.clone());
            } else if !bounds.absorb(guard, var, facts) {
                bounds.filters.push(guard.clone());
            }
        }
        // `k != 0` and `k * k <= n` become bounds only once the others are known.
        for _ in 0..bounds.filters.len().min(4) {
            let filters = std::mem::take(&mut bounds.filters);
            bounds.filters =
                filters.into_iter().filter(|filter| !bounds.absorb(filter, var, facts)).collect();
        }
        prune(&mut bounds.lows, |kept, other| facts.at_least(&(kept - other), 0));
        prune(&mut bounds.highs, |kept, other| facts.at_least(&(other - kept), 0));
        bounds
    }

    /// `facts`, and that `var` is within the bounds.
    pub fn facts(&self, var: Var, facts: &Facts) -> Facts {
        let compare = |op| move |bound| Expr::from(var).binary(op, bound);
        let lows = self.lows.iter().map(compare(Binary::Ge));
        facts.given_all(&Vec::from_iter(lows.chain(self.highs.iter().map(compare(Binary::Le)))))
    }

    /// Turns a guard into bounds, if it can be done exactly.
    fn absorb(&mut self, guard: &Expr, var: Var, facts: &Facts) -> bool {
        let facts = self.facts(var, facts);
        let sides = match guard.node() {
            Node::Binary(Binary::Ne, a, b) => {
                let sign = [a - b, b - a].iter().map(Linear::of).find(|side| facts.is_natural(side));
                sign.map(|side| vec![side.plus(-1)])
            }
            _ => Linear::of_comparison(guard),
        };
        let mut more = Bounds::default();
        let solved =
            sides.is_some_and(|sides| sides.iter().all(|side| more.solve(side, var, &facts, 8).is_some()));
        if solved {
            self.lows.extend(more.lows);
            self.highs.extend(more.highs);
            self.others.extend(more.others);
        }
        solved || facts.imply(guard)
    }

    /// Solves `side >= 0`.
    fn solve(&mut self, side: &Linear, var: Var, facts: &Facts, depth: u32) -> Option<()> {
        let depth = depth.checked_sub(1)?;
        for (atom, coefficient) in &side.terms {
            if let Node::Binary(op @ (Binary::Min | Binary::Max), a, b) = atom.node()
                && (*op == Binary::Min) == coefficient.is_positive()
            {
                let with = |operand| side.without(atom).1.add(&Linear::of(operand).times(coefficient));
                self.solve(&with(a), var, facts, depth)?;
                return self.solve(&with(b), var, facts, depth);
            }
        }
        let atoms: Vec<&Expr> = side.terms.keys().filter(|atom| atom.mentions(var)).collect();
        let atom = match atoms[..] {
            [] => {
                self.others.push(side.as_condition());
                return Some(());
            }
            [atom] => atom,
            // (x / d >= 0) is (x >= 0).
            _ => return self.solve(&side.quotient()?.0, var, facts, depth),
        };
        let (coefficient, rest) = side.without(atom);
        let is_low = coefficient.is_positive();
        let bound = rest.over(&coefficient.abs()).times(if is_low { -1 } else { 1 }).expr();
        let mut again = |x: &Expr, bound: Expr| {
            self.solve(&Linear::of(&if is_low { x - bound } else { bound - x }), var, facts, depth)
        };
        let is_scale = |x: &Expr| !x.mentions(var) && facts.at_least(x, 1);
        match atom.node() {
            Node::Var(_) => {
                (if is_low { &mut self.lows } else { &mut self.highs }).push(bound);
                Some(())
            }
            Node::Binary(Binary::Div, x, by) if is_scale(by) => {
                again(x, if is_low { bound * by } else { (bound + 1) * by - 1 })
            }
            Node::Binary(Binary::Mul, a, b)
                if a == b && facts.at_least(a, 0) && !is_low && facts.at_least(&bound, 0) =>
            {
                again(a, bound.unary(Unary::Isqrt))
            }
            Node::Binary(Binary::Mul, a, b) => {
                let (x, by) = if a.mentions(var) { (a, b) } else { (b, a) };
                (is_scale(by) || !by.mentions(var) && facts.demand(by, 1)).then_some(())?;
                again(x, if is_low { (bound + by - 1) / by } else { bound / by })
            }
            _ => None,
        }
    }
}

/// Drops each bound that another makes needless.
fn prune(bounds: &mut Vec<Expr>, covers: impl Fn(&Expr, &Expr) -> bool) {
    let mut kept: Vec<Expr> = Vec::new();
    for bound in bounds.iter().map(normal) {
        if !kept.iter().any(|other| covers(other, &bound)) {
            kept.retain(|other| !covers(&bound, other));
            kept.push(bound);
        }
    }
    *bounds = kept;
}
