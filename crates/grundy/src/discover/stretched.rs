//! The law for one class of a single large parameter, from the periodic stretches of a few long tables.

use num_integer::Integer;

use super::Conjecture;
use super::settings::{Region, Setting, describe, tabulate};
use crate::budget::{MILLISECOND, Meter};
use crate::error::Result;
use crate::eval::Argument;
use crate::int::Int;
use crate::lang::{Binary, Expr, Rules, Var};
use crate::law::Law;
use crate::pattern::attack::dormant;
use crate::pattern::{Sheet, polish, stretches};

/// The parameter is at least this in every table, so that stretches stand out from the values between them.
const LEAST: i64 = 480;
const MAX_MODULUS: i64 = 3000;

/// `free` is the parameter and its value, and `arguments` holds the others'.
pub(super) fn learn(
    rules: &Rules,
    arguments: &[Option<Argument>],
    free: (usize, &Int),
    meter: &Meter,
) -> Result<Option<Conjecture>> {
    let rules = rules.bind(&Region::around(arguments, &[free], 1).fixed);
    let tables = |modulus: i64, turns: &[i64]| {
        let least = LEAST + (free.1 - LEAST).mod_floor(&modulus.into()).to_i64().unwrap_or(0);
        let setting = |turn: &i64| {
            let mut setting = vec![None; arguments.len()];
            setting[free.0] = Some(Argument::Integer((least + turn * modulus).into()));
            setting
        };
        tabulate(&rules, turns.iter().map(setting).collect(), 48, 100 * MILLISECOND, meter)
    };
    let mut modulus = 1;
    // The stretches of one class show a finer class, or at least that a finer one is needed.
    while modulus <= MAX_MODULUS && rules.arity() == 1 && *free.1 >= LEAST {
        let mut settings = tables(modulus, &[0, 1, 2])?;
        let sheets: Vec<Sheet> = settings.iter().map(|setting| setting.sheet.clone()).collect();
        if let Some(expr) = stretches::find(&sheets, meter)? {
            let law = Law::values(polish(&expr));
            settings.extend(tables(modulus, &[3, 4, 5, 7, 12])?);
            if fits(&law, &settings, meter)? {
                let mut conditions = Region::around(arguments, &[free], modulus).conditions;
                conditions.push(Expr::from(Var::Param(free.0)).binary(Binary::Ge, LEAST));
                let tested = format!("it matches {}", describe(&rules, &settings));
                return Ok(Some(Conjecture { law, tested, conditions, undecided: String::new() }));
            }
        }
        let Some(Some(seen)) = sheets.first().map(|sheet| stretches::modulus(sheet, meter)).transpose()?
        else {
            break;
        };
        let finer = [seen, 2, 3, 4, 5].into_iter().find(|factor| modulus % factor != 0);
        modulus = modulus.lcm(&finer.unwrap_or(2 * modulus));
    }
    Ok(None)
}

fn fits(law: &Law, settings: &[Setting], meter: &Meter) -> Result<bool> {
    for setting in settings {
        if setting.sheet.first_misfit(law, meter)?.is_some() {
            return Ok(false);
        }
    }
    Ok(settings.len() > 4 && dormant(&settings[0].rules, &settings[0].sheet, meter)?.is_none())
}
