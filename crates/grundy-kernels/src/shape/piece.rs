//! A family of moves, cut into pieces on which everything is linear.

use super::Family;
use grundy_core::analysis::{Linear, conjuncts};
use grundy_core::{Binary, Expr, Int, Node, Set, Unary, Var};

/// The most cases, and the most steps in finding them, for one family.
const MAX_CASES: usize = 4096;
const MAX_STEPS: usize = 20_000;
/// The most pieces of all families together, since no clock runs here. A code has one for each family.
const MAX_PIECES: usize = 1 << 16;
/// The most limits in a case, or made by dropping a local. Later steps take them in pairs.
const MAX_LIMITS: usize = 64;

/// There is a move to the parts made of `numbers` wherever every one of `limits` is at least 0.
/// The atoms of both are variables.
#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub(super) locals: Vec<Expr>,
    pub(super) numbers: Vec<Linear>,
    pub(super) limits: Vec<Linear>,
}

/// A variable that no rule has.
pub(super) fn fresh(index: usize) -> Expr {
    Var::Local(usize::MAX - index).into()
}

/// The least and the greatest value of a variable, where they are known.
pub(super) type Span = (Option<Int>, Option<Int>);

impl Piece {
    /// Pieces that together have the moves of `family`. They may overlap, and are added to `count`.
    pub(super) fn of(family: &Family, count: &mut usize) -> Option<Vec<Piece>> {
        let mut cutter = Cutter { steps: MAX_STEPS };
        let locals: Vec<Expr> = family.locals.iter().map(|&local| local.into()).collect();
        let cases = cutter.all(&family.guards, Cutter::guard)?.into_iter();
        let mut pieces: Vec<_> =
            cases.map(|limits| Piece { locals: locals.clone(), numbers: Vec::new(), limits }).collect();
        for number in family.parts.iter().flatten() {
            let forms = cutter.forms(&Linear::of(number))?;
            (pieces.len() * forms.len() <= MAX_CASES).then_some(())?;
            let with = |piece: &Piece, (limits, form): &(Vec<Linear>, Linear)| {
                let mut piece = piece.clone();
                piece.limits.extend_from_slice(limits);
                piece.numbers.push(form.clone());
                piece
            };
            pieces =
                pieces.iter().flat_map(|piece| forms.iter().map(move |form| with(piece, form))).collect();
        }
        *count += pieces.len();
        (*count <= MAX_PIECES).then_some(pieces)
    }

    /// The piece with `value` in place of `var`.
    pub(super) fn with(&self, var: &Expr, value: &Linear) -> Piece {
        let changed = |form: &Linear| {
            let (coefficient, rest) = form.without(var);
            rest.add(&value.times(coefficient))
        };
        Piece {
            locals: self.locals.iter().filter(|&local| local != var).cloned().collect(),
            numbers: self.numbers.iter().map(changed).collect(),
            limits: self.limits.iter().map(changed).collect(),
        }
    }

    /// The piece without one of its locals, if `zero = 0` can be solved for it in integers.
    pub(super) fn solved(&self, zero: &Linear) -> Option<Piece> {
        self.locals.iter().find_map(|local| {
            let (coefficient, rest) = zero.without(local);
            (coefficient.abs() == 1).then(|| self.with(local, &rest.times(-coefficient)))
        })
    }

    /// The piece without its locals, which its numbers must not have: it applies wherever they can be chosen.
    pub(super) fn without_locals(mut self) -> Option<Piece> {
        for local in std::mem::take(&mut self.locals) {
            let (mut lows, mut highs, limits) = (Vec::new(), Vec::new(), std::mem::take(&mut self.limits));
            for (coefficient, rest) in limits.iter().map(|limit| limit.without(&local)) {
                match coefficient.to_i64()? {
                    0 => self.limits.push(rest),
                    1 => lows.push(rest),
                    -1 => highs.push(rest),
                    _ => return None,
                }
            }
            (lows.len() * highs.len() <= MAX_LIMITS).then_some(())?;
            self.limits.extend(lows.iter().flat_map(|low| highs.iter().map(|high| high.clone().add(low))));
        }
        Some(self)
    }

    /// Bounds on `var` that single limits set, given that `naturals` are at least 0.
    pub(super) fn span(&self, var: &Expr, naturals: &[Expr]) -> Span {
        let (mut low, mut high) = (None, None::<Int>);
        for (coefficient, rest) in self.limits.iter().map(|limit| limit.without(var)) {
            if coefficient.is_zero() || !only_falls(&rest, naturals) {
                continue;
            }
            let bound = rest.constant.div_floor(&coefficient.abs());
            if coefficient.is_positive() {
                low = low.max(Some(-bound));
            } else {
                high = high.into_iter().chain([bound]).min();
            }
        }
        (low, high)
    }

    /// Whether a limit fails whatever the variables are, given that `naturals` are at least 0.
    pub(super) fn is_void(&self, naturals: &[Expr]) -> bool {
        self.limits.iter().any(|limit| limit.constant.is_negative() && only_falls(limit, naturals))
    }
}

/// Whether `form` is at most its constant, given that `naturals` are at least 0.
fn only_falls(form: &Linear, naturals: &[Expr]) -> bool {
    form.terms.iter().all(|(var, coefficient)| coefficient.is_negative() && naturals.contains(var))
}

/// The integers of a span, if they are at most `most`.
pub(super) fn members((low, high): Span, most: i64) -> Option<impl Iterator<Item = i64>> {
    let (low, high) = (low?.to_i64()?, high?.to_i64()?);
    (high.checked_sub(low)? < most).then_some(low..=high)
}

/// Holds where all the limits of one case are at least 0.
type Cases = Vec<Vec<Linear>>;

struct Cutter {
    steps: usize,
}

fn both(a: &Cases, b: &Cases) -> Option<Cases> {
    let size = |cases: &Cases| cases.iter().map(Vec::len).max().unwrap_or(0);
    (a.len() * b.len() <= MAX_CASES && size(a) + size(b) <= MAX_LIMITS)
        .then(|| a.iter().flat_map(|a| b.iter().map(move |b| [&a[..], b].concat())).collect())
}

/// A term that is one of two others: the first where the condition holds.
fn choice(atom: &Expr) -> Option<(Expr, [Expr; 2])> {
    let (op, a, b) = match atom.node() {
        Node::If(condition, a, b) => return Some((condition.clone(), [a.clone(), b.clone()])),
        Node::Binary(Binary::Min, a, b) => (Binary::Le, a.clone(), b.clone()),
        Node::Binary(Binary::Max, a, b) => (Binary::Ge, a.clone(), b.clone()),
        Node::Unary(Unary::Abs, a) => (Binary::Ge, a.clone(), Expr::int(0) - a),
        _ => return None,
    };
    Some((a.clone().binary(op, &b), [a, b]))
}

/// The first atom of `form` that is a choice, its condition, and what `form` is either way.
fn branches(form: &Linear) -> Option<(&Expr, Expr, [Linear; 2])> {
    let (atom, (condition, sides)) = form.terms.keys().find_map(|atom| Some((atom, choice(atom)?)))?;
    let (coefficient, rest) = form.without(atom);
    Some((atom, condition, sides.map(|side| Linear::of(&side).times(&coefficient).add(&rest))))
}

fn is_linear(form: &Linear) -> bool {
    form.terms.keys().all(|atom| matches!(atom.node(), Node::Var(Var::Position(_) | Var::Local(_))))
}

impl Cutter {
    /// Where each of `items` holds, given the `cases` of one.
    fn all<T>(&mut self, items: &[T], cases: fn(&mut Self, &T) -> Option<Cases>) -> Option<Cases> {
        items.iter().try_fold(vec![Vec::new()], |all, item| both(&all, &cases(self, item)?))
    }

    fn condition(&mut self, condition: &Expr, holds: bool) -> Option<Cases> {
        self.all(&conjuncts(condition, holds), Self::guard)
    }

    /// The cases of one of [`conjuncts`].
    fn guard(&mut self, guard: &Expr) -> Option<Cases> {
        self.steps = self.steps.checked_sub(1)?;
        match guard.node() {
            Node::Binary(test @ (Binary::Ne | Binary::Eq), x, zero)
                if zero.is(0)
                    && let Node::Binary(op, a, b) = x.node()
                    && *op == if *test == Binary::Ne { Binary::Or } else { Binary::And } =>
            {
                let holds = *test == Binary::Ne;
                Some([self.condition(a, holds)?, self.condition(b, holds)?].concat())
            }
            Node::Binary(Binary::Ne, a, b) => {
                let sides = [a - b, b - a].map(|excess| Linear::of(&excess).plus(-1));
                Some([self.natural(&sides[0])?, self.natural(&sides[1])?].concat())
            }
            Node::In(member, set) if let Set::Sorted(members) = &**set => {
                let equal = |value| self.guard(&member.clone().binary(Binary::Eq, Expr::int(value)));
                Some(members.iter().map(equal).collect::<Option<Vec<_>>>()?.concat())
            }
            _ => self.all(&Linear::of_comparison(guard)?, Self::natural),
        }
    }

    /// Where `form` is at least 0.
    fn natural(&mut self, form: &Linear) -> Option<Cases> {
        self.steps = self.steps.checked_sub(1)?;
        if is_linear(form) {
            return Some(vec![vec![form.clone()]]);
        }
        let Some((atom, condition, [a, b])) = branches(form) else {
            return self.natural(&form.quotient()?.0);
        };
        let (a, b) = (self.natural(&a)?, self.natural(&b)?);
        match atom.node() {
            Node::If(..) => {
                let (yes, no) = (self.condition(&condition, true)?, self.condition(&condition, false)?);
                Some([both(&yes, &a)?, both(&no, &b)?].concat())
            }
            // The lesser of two forms is at least 0 when both are, and the greater when either is.
            node if matches!(node, Node::Binary(Binary::Min, ..)) == form.terms[atom].is_positive() => {
                both(&a, &b)
            }
            _ => Some([a, b].concat()),
        }
    }

    /// The linear forms that `form` equals, each with the limits within which it does.
    fn forms(&mut self, form: &Linear) -> Option<Vec<(Vec<Linear>, Linear)>> {
        self.steps = self.steps.checked_sub(1)?;
        let Some((_, condition, sides)) = branches(form) else {
            return is_linear(form).then(|| vec![(Vec::new(), form.clone())]);
        };
        let mut forms = Vec::new();
        for (holds, side) in [true, false].into_iter().zip(&sides) {
            let cases = self.condition(&condition, holds)?;
            for (limits, form) in self.forms(side)? {
                forms.extend(both(&cases, &vec![limits])?.into_iter().map(|limits| (limits, form.clone())));
                (forms.len() <= MAX_CASES).then_some(())?;
            }
        }
        Some(forms)
    }
}
