//! Small settings of the parameters, from which a formula in them is learnt.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use crate::pattern::attack::constants;
use crate::pattern::{Table, Tabulator, integer};
use grundy_core::{
    Argument, Arguments, Binary, Expr, Int, Meter, Node, Result, Rules, Scope, Var, attempt, excuse,
};

/// A table can be made long enough for rules whose numbers are all below this.
pub(crate) const SMALL: i64 = 200;
/// The work of binding and analysing the rules for one setting.
const PER_SETTING: u64 = 50_000;

/// Some settings of the parameters: those without a value in `fixed` are free, as far as `conditions` allow.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Region {
    pub(crate) fixed: Arguments,
    pub(crate) conditions: Vec<Expr>,
    /// The conditions fix each free parameter modulo this.
    pub(crate) stride: i64,
}

/// One setting, with its rules and its table.
#[derive(Clone)]
pub(crate) struct Setting {
    /// The values of the free parameters alone.
    pub(crate) arguments: Arguments,
    pub(crate) rules: Arc<Rules>,
    pub(crate) table: Table,
}

impl Setting {
    /// A setting whose numbers are too large for a table.
    pub(super) fn untabled(rules: Arc<Rules>, arguments: Arguments, meter: &Meter) -> Setting {
        Setting { arguments, table: Tabulator::outline(&rules, meter), rules }
    }
}

impl Region {
    pub(crate) fn whole(fixed: Arguments) -> Region {
        Region { fixed, conditions: Vec::new(), stride: 1 }
    }

    /// The settings that are like `given`: the `free` parameters keep their order, and their residues
    /// modulo `stride`.
    pub(super) fn around(given: &[Option<Argument>], free: &[(usize, &Int)], stride: i64) -> Region {
        let (mut fixed, mut conditions) = (given.to_vec(), Vec::new());
        let name = |index: usize| Expr::from(Var::Param(index));
        for &(index, value) in free {
            fixed[index] = None;
            let residue = Expr::int(value.mod_floor(&stride.into()));
            conditions.extend((stride > 1).then(|| (name(index) % stride).binary(Binary::Eq, residue)));
        }
        let mut ascending = free.to_vec();
        ascending.sort_by_key(|&(index, value)| (value, index));
        let order = |two: &[(usize, &Int)]| {
            name(two[0].0).binary(if two[0].1 == two[1].1 { Binary::Eq } else { Binary::Lt }, name(two[1].0))
        };
        conditions.extend(ascending.windows(2).map(order));
        Region { fixed, conditions, stride }
    }

    /// Settings with parameters of every size up to a contest's, where a law can be attacked but not tabled.
    pub(super) fn large(&self, rules: &Rules, meter: &Meter) -> Result<Vec<Arguments>> {
        self.draw(rules, 3..3 + (1 << 30), if rules.symbolic().len() == 1 { 6 } else { 14 }, meter)
    }

    /// Up to `count` legal settings of `rules`, which are bound to `fixed`, in ascending order. Each free
    /// parameter is a number of `strides`, or more if too few of those are legal.
    pub(super) fn draw(
        &self,
        rules: &Rules,
        strides: Range<i64>,
        count: usize,
        meter: &Meter,
    ) -> Result<Vec<Arguments>> {
        let (least, span) = (strides.start, strides.end - strides.start);
        let (free, mut rng) = (rules.symbolic(), fastrand::Rng::with_seed(span as u64));
        let is_about_parameters =
            |require: &&Expr| !require.any(&|node| matches!(node, Node::Var(Var::Position(_))));
        let demands: Vec<Expr> =
            rules.requires.iter().filter(is_about_parameters).chain(&self.conditions).cloned().collect();
        let residue = |index: usize| {
            let stated = self.conditions.iter().find_map(|condition| match condition.node() {
                Node::Binary(Binary::Eq, a, residue) if *a == Expr::from(Var::Param(index)) % self.stride => {
                    residue.as_const()?.to_i64()
                }
                _ => None,
            });
            stated.unwrap_or(0)
        };
        let spell = |values: &[i64]| integers(rules, free.iter().copied().zip(values.iter().copied()));
        let mut drawn = BTreeSet::new();
        for turn in 0..60 * count {
            // The range widens only if the first draws find too few legal settings.
            let span = if drawn.len() * 2 < count { span << (turn / (10 * count)) } else { span };
            // Half the values are spread over the orders of magnitude, so that their ratios vary.
            let mut size =
                || rng.i64(0..span) >> if span > 1 << 20 || rng.bool() { rng.u32(..span.ilog2()) } else { 0 };
            let values: Vec<i64> =
                free.iter().map(|&index| (least + size()) * self.stride + residue(index)).collect();
            if drawn.len() < count && Scope::new(&[], &spell(&values), meter).all_hold(&demands)? {
                drawn.insert(values);
            }
        }
        Ok(drawn.iter().map(|values| spell(values)).collect())
    }
}

/// The arguments that give these values to these parameters, and none to the others.
pub(super) fn integers(rules: &Rules, values: impl IntoIterator<Item = (usize, i64)>) -> Arguments {
    let mut arguments = vec![None; rules.params.len()];
    values.into_iter().for_each(|(index, value)| arguments[index] = Some(Argument::Integer(value.into())));
    arguments
}

/// The tables of `drawn`, each `length` times as long as its largest number, for about `work` in all.
/// Settings for which the rules fail are left out.
pub(crate) fn tabulate(
    rules: &Rules,
    drawn: Vec<Arguments>,
    length: usize,
    work: u64,
    meter: &Meter,
) -> Result<Vec<Setting>> {
    let (share, mut settings) = (work / drawn.len().max(1) as u64, Vec::new());
    for arguments in drawn {
        meter.tick(PER_SETTING)?;
        let rules = Arc::new(rules.bind(&arguments, meter));
        let largest =
            constants(&rules).pop().and_then(|largest| largest.to_usize()).unwrap_or(0).clamp(24, 1 << 16);
        let cells =
            if rules.arity() == 1 { length * largest } else { (length * largest.min(40)).pow(2) / 48 };
        let mut tabulator = Tabulator::new(rules.clone(), arguments.clone(), meter);
        if let Some(Some(table)) = attempt(excuse(tabulator.table(cells.min(1 << 20), share, meter)))? {
            settings.push(Setting { arguments, rules, table });
        }
    }
    Ok(settings)
}

/// Which positions the tables hold: "the tables of 30 settings, from k=3 to k=32, with 12000 positions in all".
pub(crate) fn describe<'s>(rules: &Rules, settings: impl IntoIterator<Item = &'s Setting>) -> String {
    let mut longest: BTreeMap<Vec<&Int>, &Setting> = BTreeMap::new();
    for setting in settings {
        let kept = longest.entry(setting.arguments.iter().filter_map(integer).collect()).or_insert(setting);
        *kept = if kept.table.len() < setting.table.len() { setting } else { kept };
    }
    let spelt = |setting: &Setting| rules.spell_arguments(&setting.arguments);
    match longest.values().collect::<Vec<_>>()[..] {
        [] => "any small setting, since none could be tabulated".to_owned(),
        [only] if only.arguments.is_empty() => only.table.describe(rules),
        [only] => format!("{} with {}", only.table.describe(rules), spelt(only)),
        [first, .., last] => {
            let positions: usize = longest.values().map(|setting| setting.table.legal().count()).sum();
            let (count, first, last) = (longest.len(), spelt(first), spelt(last));
            format!(
                "the tables of {count} settings, from {first} to {last}, with {positions} positions in all"
            )
        }
    }
}
