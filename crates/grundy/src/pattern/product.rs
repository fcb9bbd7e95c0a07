//! Values that are the nim product of a function of each number, as in coin-turning games on a board.

use super::{Aim, Effort, Table, propose};
use grundy_core::lang::Function;
use grundy_core::{Expr, Int, Meter, Node, Result, Scope, Var, excuse};

fn nim_product(factors: [Expr; 2]) -> Expr {
    Node::Call(Function::NimProduct, factors.into()).into()
}

/// Whether `expr` gives each cell its value, from the numbers that `read` makes of the cell's own.
fn fits(
    table: &Table,
    expr: &Expr,
    read: impl Fn(&[i64]) -> Option<[i64; 2]>,
    meter: &Meter,
) -> Result<bool> {
    for (point, value) in table.cells() {
        let Some(numbers) = read(&point) else { return Ok(false) };
        if excuse(Scope::new(&numbers.map(Int::from), &[], meter).value(expr))? != Some(value.into()) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A formula that fits every cell. The row and the column through a cell of value 1 are the two factors.
pub(super) fn find(tables: &[Table], aim: Aim, meter: &Meter) -> Result<Option<Expr>> {
    let is_board = |table: &&Table| aim == Aim::Values && table.closed == [false, false];
    let Some(table) = Table::only(tables).filter(is_board) else { return Ok(None) };
    let Some((unit, _)) = table.cells().find(|&(_, value)| value == 1) else { return Ok(None) };
    let factor = |axis: usize, n: i64| table.at(&if axis == 0 { [n, unit[1]] } else { [unit[0], n] });
    let line = |axis| (0..table.sides[axis] as i64).map(move |n| factor(axis, n).map(|value| value as u32));
    // With a factor of only zeros and ones it is an ordinary product, which reads better.
    let is_rich = [0, 1].into_iter().all(|axis| line(axis).any(|value| value > Some(1)));
    let factors = |point: &[i64]| Some([factor(0, point[0])?, factor(1, point[1])?]);
    if !is_rich || !fits(table, &nim_product([0, 1].map(Expr::position)), factors, meter)? {
        return Ok(None);
    }
    let formula = |axis: usize| -> Result<Option<Expr>> {
        let line = Table { bases: table.bases.clone(), ..Table::line(line(axis)) };
        let laws = propose(&[line], Aim::Values, Effort::Quick, meter)?;
        let plain = laws.iter().filter_map(|law| law.formula()).find(|formula| !formula.is_recursive());
        Ok(plain.map(|formula| formula.expr.replace(Var::Position(0), &Expr::position(axis))))
    };
    let Some(product) = formula(0)?.zip(formula(1)?).map(|both| nim_product(both.into())) else {
        return Ok(None);
    };
    Ok(fits(table, &product, |point| point.try_into().ok(), meter)?.then_some(product))
}
