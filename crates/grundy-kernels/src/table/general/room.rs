//! Memory for a list that grows in an inner loop.

use grundy_core::{Lease, Meter};

/// A claim that doubles, as a vector's capacity does, so that the shared budget is seldom asked.
#[derive(Default)]
pub(super) struct Room {
    bytes: usize,
    _lease: Option<Lease>,
}

impl Room {
    /// Whether the budget has room for this many bytes.
    #[inline(always)]
    pub(super) fn fits(&mut self, bytes: usize, meter: &Meter) -> bool {
        bytes <= self.bytes || self.grow(bytes.next_power_of_two(), meter)
    }

    /// It leaves as much as it takes, since the table can do without the list but not without memory.
    #[cold]
    fn grow(&mut self, bytes: usize, meter: &Meter) -> bool {
        let claim =
            |_spare| meter.lease(bytes as u64).map(|lease| *self = Room { bytes, _lease: Some(lease) });
        meter.lease(bytes as u64).and_then(claim).is_ok()
    }
}
