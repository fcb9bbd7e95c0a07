//! The heaps of a range under a period, one class of remainders at a time.

use super::groups::Run;
use super::tally::{Census, Tally};
use grundy_core::{Int, Meter, Period, Result};

/// Every heap is legal, and the period adds nothing.
pub(super) fn census(run: &Run, period: &Period, only_zero: bool, meter: &Meter) -> Result<Census> {
    let (mut census, len, length) = (Census::new(only_zero, meter)?, run.len(), Int::from(period.period));
    let early = (Int::from(period.preperiod) - &run.low).div_ceil(&run.step).max(Int::ZERO);
    let mut index = Int::ZERO;
    while index < len && index < &early + &length {
        meter.tick(150 + len.bits())?;
        let count = if index < early { Int::ONE } else { (&len - &index).div_ceil(&length) };
        let (first, last) = (run.heap(&index), run.heap(&(&index + (&count - 1) * &length)));
        let sum = ((run.weight(&first) + run.weight(&last)) * &count).div_floor(&2.into());
        census.add(Some(period.at(&first)), &Tally { count, sum })?;
        index = index + 1;
    }
    Ok(census)
}
