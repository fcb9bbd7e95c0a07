//! Which line of a ray runs through each position.

use crate::shape::Ray;

impl Ray {
    /// How many of its moves fit the box.
    pub(super) fn length(&self, size: [usize; 2]) -> usize {
        let along = |axis: usize| match size[axis].checked_sub(self.first[axis].saturating_add(1)) {
            Some(room) => room.checked_div(self.step[axis]).map_or(usize::MAX, |steps| steps + 1),
            None => 0,
        };
        along(0).min(along(1)).min(if self.step == [0, 0] { 1 } else { usize::MAX })
    }

    /// How many of its lines are in use at once.
    pub(super) fn lines(&self, width: usize) -> usize {
        if self.step[0] == 0 { self.step[1] } else { self.step[0].saturating_mul(width) }
    }
}

/// A ray whose lines keep bitsets.
#[derive(Clone, Copy)]
pub(super) struct Lines {
    pub(super) ray: Ray,
    /// The number of its first line among those of all rays.
    first: usize,
    /// The lines that the present row runs through, again and again, and that of the next position.
    cycle: [usize; 2],
    pub(super) line: usize,
    /// Whether a whole row has only one line.
    pub(super) is_single: bool,
}

impl Lines {
    pub(super) fn new(ray: Ray, first: usize) -> Lines {
        Lines { ray, first, cycle: [0; 2], line: 0, is_single: ray.step == [0, 1] }
    }

    pub(super) fn start_row(&mut self, a: usize, width: usize) {
        let [down, across] = self.ray.step;
        // A line that leaves the box on the right hands its bitset to one that enters on the left.
        let (ring, turn) =
            a.checked_div(down).map_or((0, 0), |rows| (a % down, rows % width * across % width));
        let first = self.first + ring * width;
        self.cycle = [first, first + if down == 0 { across } else { width }];
        self.line = if turn == 0 { first } else { self.cycle[1] - turn };
    }

    /// For how many of the next positions [`Lines::at`] holds.
    #[inline(always)]
    pub(super) fn run(&self) -> usize {
        if self.is_single { usize::MAX } else { self.cycle[1] - self.line }
    }

    /// The line of one of the next positions.
    #[inline(always)]
    pub(super) fn at(&self, place: usize) -> usize {
        self.line + if self.is_single { 0 } else { place }
    }

    #[inline(always)]
    pub(super) fn pass(&mut self, count: usize) {
        self.line = if count == self.run() { self.cycle[0] } else { self.at(count) };
    }
}
