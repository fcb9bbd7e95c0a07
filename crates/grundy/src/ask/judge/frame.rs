//! The values that the expressions of a layout and an output see.

use crate::game::Game;
use grundy_core::lang::{Contest, Field, Item, Layout};
use grundy_core::{Arguments, Datum, Expr, Meter, Result, Rules, Scope};

pub(super) struct Frame<'f> {
    rules: &'f Rules,
    layout: &'f Layout,
    pub(super) values: Arguments,
    /// For each parameter whose default an expression needs, whether another has changed since it was worked out.
    is_stale: Vec<Option<bool>>,
    pub(super) meter: &'f Meter,
}

impl<'f> Frame<'f> {
    pub(super) fn new(
        game: &'f Game,
        Contest { layout, output, .. }: &'f Contest,
        meter: &'f Meter,
    ) -> Frame<'f> {
        let winnings: usize = output.texts.iter().map(|text| text.winnings.len()).sum();
        let mut values = game.given.to_vec();
        values.resize(layout.first_variable + layout.variables.len() + winnings, None);
        values[layout.field(Field::Case)] = Some(1.into());
        let mut needed: Vec<usize> = Item::all(&layout.items).into_iter().flat_map(Item::params).collect();
        needed.extend(output.texts.iter().flat_map(|text| text.places()));
        let mut is_stale = vec![None; game.given.len()];
        for (index, _) in defaults(&game.rules, needed, |index| values[index].is_none()) {
            is_stale[index] = Some(true);
        }
        Frame { rules: &game.rules, layout, values, is_stale, meter }
    }

    /// Gives a variable its value, and says which parameter has taken it too.
    #[inline]
    pub(super) fn set(&mut self, place: usize, value: Datum) -> Option<usize> {
        let param = self.layout.variable(place).param;
        if let Some(param) = param {
            self.values[param] = Some(value.clone());
            self.is_stale.iter_mut().flatten().for_each(|is_stale| *is_stale = true);
        }
        self.values[place] = Some(value);
        param
    }

    pub(super) fn set_field(&mut self, field: Field, value: Option<Datum>) {
        self.values[self.layout.field(field)] = value;
    }

    /// The scope for expressions that read the places in `reads`. A default is worked out only now, since while
    /// the parameters that it needs are being read they may not fit each other.
    #[inline]
    pub(super) fn scope(&mut self, reads: impl FnOnce() -> Vec<usize>) -> Result<Scope<'_>> {
        if self.is_stale.contains(&Some(true)) {
            for (index, default) in defaults(self.rules, reads(), |index| self.is_stale[index] == Some(true))
            {
                let value = Scope::new(&[], &self.values, self.meter).datum(default);
                self.values[index] = Some(value.map_err(|error| error.in_text(&self.rules.text))?);
                self.is_stale[index] = Some(false);
            }
        }
        Ok(Scope::new(&[], &self.values, self.meter))
    }
}

/// The defaults that the `needed` places rest on, in order, among the parameters that lack a value.
fn defaults(
    rules: &Rules,
    mut needed: Vec<usize>,
    is_lacking: impl Fn(usize) -> bool,
) -> Vec<(usize, &Expr)> {
    let mut due = Vec::new();
    // A default uses only earlier parameters.
    for (index, param) in rules.params.iter().enumerate().rev() {
        if let Some(default) = param.default.as_ref().filter(|_| is_lacking(index) && needed.contains(&index))
        {
            needed.extend(default.params());
            due.push((index, default));
        }
    }
    due.reverse();
    due
}
