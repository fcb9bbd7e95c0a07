//! The law for one class of a single large parameter, from the periodic stretches of a few long tables.

use num_integer::Integer;

use super::settings::{Region, integers, tabulate};
use super::trial::{Conjecture, Finding, Prover, SETTING_ATTACK_WORK, Trial};
use crate::pattern::{Table, polish, stretches};
use grundy_core::{Binary, Expr, Int, Law, MILLISECOND, Meter, Result, Rules, Var};

/// The parameter is at least this in every table, so that stretches stand out from the values between them.
const LEAST: i64 = 480;
/// A finer class would make the parameter too large for a table.
const MAX_MODULUS: i64 = 3000;
/// The work of the few tables of one class.
const TABLES_WORK: u64 = 100 * MILLISECOND;
/// A law is fitted to three tables, so it is believed only if it was tried on this many in all.
const LEAST_TABLES: usize = 5;

/// `free` is the parameter that the rules leave unbound, and its value.
pub(super) fn learn(rules: &Rules, free: (usize, &Int), meter: &Meter) -> Result<Option<Conjecture>> {
    let tables = |modulus: i64, turns: &[i64]| {
        let least = LEAST + (free.1 - LEAST).mod_floor(&modulus.into()).to_i64().unwrap_or(0);
        let setting = |turn: &i64| integers(rules, [(free.0, least + turn * modulus)]);
        tabulate(rules, turns.iter().map(setting).collect(), 48, TABLES_WORK, meter)
    };
    let mut modulus = 1;
    // The stretches of one class show a finer class, or at least that a finer one is needed.
    while modulus <= MAX_MODULUS && rules.arity() == 1 && *free.1 >= LEAST {
        let mut settings = tables(modulus, &[0, 1, 2])?;
        let fitted: Vec<Table> = settings.iter().map(|setting| setting.table.clone()).collect();
        if let Some(expr) = stretches::find(&fitted, meter)? {
            let law = Law::values(polish(&expr));
            settings.extend(tables(modulus, &[3, 4, 5, 7, 12])?);
            let mut conditions = Region::around(&vec![None; rules.params.len()], &[free], modulus).conditions;
            conditions.push(Expr::from(Var::Param(free.0)).binary(Binary::Ge, LEAST));
            let (prover, is_enough) = (&mut Prover::new(0), settings.len() >= LEAST_TABLES);
            let trial = Trial::new(rules, settings, prover, SETTING_ATTACK_WORK);
            if is_enough
                && let Ok(Finding::Conjectured(found)) = trial.run(&law, conditions, meter)?.finding(rules)
            {
                return Ok(Some(found));
            }
        }
        let Some(first) = fitted.first() else { break };
        let Some(seen) = stretches::modulus(first, meter)? else { break };
        let finer = [seen, 2, 3, 4, 5].into_iter().find(|factor| modulus % factor != 0);
        modulus = modulus.lcm(&finer.unwrap_or(2 * modulus));
    }
    Ok(None)
}
