//! Axes: whole numbers in bins, with round ticks.

use super::font;
use super::scene::{Anchor, Area, Colour, MARGIN, Pen, SMALL, Scene, segment};

/// Ticks are at least this far apart along and up a chart, so that their labels do not crowd.
const TICK_GAPS: [f32; 2] = [48.0, 40.0];

/// The whole numbers from `first` to `last`, `step` to a bin. Bins of equal size leave no false stripes.
#[derive(Clone, Debug)]
pub(super) struct Axis {
    pub(super) name: String,
    pub(super) first: u64,
    pub(super) last: u64,
    pub(super) step: u64,
}

impl Axis {
    pub(super) fn new(name: &str, first: u64, last: u64) -> Axis {
        Axis { name: name.to_owned(), first, last, step: 1 }
    }

    /// The same axis with its bins joined, as few at a time as leaves at most `most`.
    pub(super) fn within(&self, most: usize) -> Axis {
        Axis { step: self.step * self.bins().div_ceil(most.max(1)) as u64, ..self.clone() }
    }

    pub(super) fn bins(&self) -> usize {
        self.bin(self.last) + 1
    }

    #[inline]
    pub(super) fn bin(&self, number: u64) -> usize {
        ((number - self.first) / self.step) as usize
    }

    pub(super) fn start_of(&self, bin: usize) -> u64 {
        self.first + bin as u64 * self.step
    }

    /// How far along the axis the middle of a number's place is, from 0 to 1.
    pub(super) fn share(&self, number: u64) -> f32 {
        (((number - self.first) as f64 + 0.5) / (self.bins() as f64 * self.step as f64)) as f32
    }

    /// Multiples of 1, 2 or 5 times a power of ten, at most `most` gaps apart from end to end.
    pub(super) fn ticks(&self, most: usize) -> Vec<u64> {
        let gaps = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
        let least = (self.last - self.first).div_ceil(most.max(1) as u64);
        let gap = gaps.into_iter().find(|&gap| gap >= least).unwrap_or(u64::MAX);
        let ticks: Vec<u64> =
            (self.first.div_ceil(gap)..=self.last / gap).map(|multiple| multiple * gap).collect();
        if ticks.is_empty() { vec![self.first] } else { ticks }
    }

    /// Where a chart starts, if this axis is up its side.
    pub(super) fn left_edge(&self) -> f32 {
        (MARGIN + 28.0 + font::width(&grouped(self.last), SMALL)).ceil()
    }
}

/// `12,345,678`; four digits stay together.
pub(super) fn grouped(number: u64) -> String {
    let mut text = number.to_string();
    if text.len() > 4 {
        (1..=(text.len() - 1) / 3).for_each(|group| text.insert(text.len() + 1 - 4 * group, ','));
    }
    text
}

/// Draws both axes outside `area`, `gap` away from it, and ends the scene below them.
pub(super) fn draw(scene: &mut Scene, area: Area, gap: f32, x: &Axis, y: &Axis) {
    let (left, bottom) = (area.left - gap, area.bottom() + gap);
    let mut lines =
        [segment([left, area.top], [left, bottom]), segment([left, bottom], [area.right(), bottom])].concat();
    let label_width = font::width(&grouped(x.last), SMALL) + 24.0;
    for tick in x.ticks((area.width / label_width.max(TICK_GAPS[0])) as usize) {
        let at = area.left + x.share(tick) * area.width;
        lines.extend(segment([at, bottom], [at, bottom + 4.0]));
        scene.label(grouped(tick), [at, bottom + 18.0], Anchor::Middle);
    }
    for tick in y.ticks((area.height / TICK_GAPS[1]) as usize) {
        let at = area.bottom() - y.share(tick) * area.height;
        lines.extend(segment([left - 4.0, at], [left, at]));
        scene.label(grouped(tick), [left - 7.0, at + 4.0], Anchor::End);
    }
    scene.stroke(lines, Pen::solid(Colour::GREY, 1.0));
    let name = |axis: &Axis| font::fit(&axis.name, 20.0, font::advance);
    scene.text(name(x), [area.left + area.width / 2.0, bottom + 38.0], 13.0, Anchor::Middle, Colour::INK);
    scene.text(name(y), [MARGIN + 8.0, area.top + area.height / 2.0], 13.0, Anchor::Upwards, Colour::INK);
    scene.height = (bottom + 52.0).ceil();
}
