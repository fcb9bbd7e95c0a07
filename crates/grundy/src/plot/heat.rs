//! Values against two numbers.

use super::axis::{self, Axis, grouped};
use super::font;
use super::scene::{Anchor, Area, Colour, Image, Key, Pen, SCALE, SMALL, Scene, Shape};
use super::terminal::{Cell, Screen, cells, key};

/// The most bins along a side, and the most room that they take.
const SIDE: usize = 640;
const SHADES: usize = 32;
/// From dark to light blue, and gold, of a terminal's 256 colours.
const TERMINAL_SHADES: [u8; 7] = [17, 18, 19, 25, 26, 32, 68];
const TERMINAL_GOLD: u8 = 220;
const PLAIN_SHADES: [char; 4] = ['.', ':', '-', '+'];
/// If more of the bins than this have a losing position, marking them would hide everything else.
const MOST_MARKED: f32 = 0.7;
/// If fewer do, each is drawn this many pixels wide, to be seen.
const RARE: f32 = 0.02;
const RARE_SIDE: f32 = 6.0;
/// Bins are square, unless that makes the map this many times longer than wide.
const SLIVER: u64 = 3;
/// A bin has at most this many pixels to a side, so that a tiny map stays small.
const MOST_PITCH: usize = 128;
/// From this shade on, dark text is easier to read than white.
const LIGHT: f32 = 0.7;
/// The size of a value that is written in its cell.
const DIGITS: f32 = 10.0;
/// A float holds every value up to this.
const EXACT: u64 = 1 << f32::MANTISSA_DIGITS;

/// It takes 8 bytes, so that all the bins fit in what a process may use beyond its budget.
#[derive(Clone, Copy, Default)]
struct Bin {
    legal: u32,
    /// The total of the values, or if any is 0, minus the number of those. No picture shows both.
    tally: f32,
}

impl Bin {
    fn add(&mut self, other: Bin) {
        let losing = self.losing() + other.losing();
        self.legal = self.legal.saturating_add(other.legal);
        self.tally = if losing > 0.0 { -losing } else { self.tally + other.tally };
    }

    fn losing(self) -> f32 {
        if self.tally < 0.0 { -self.tally } else { 0.0 }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Look {
    Illegal,
    Losing,
    /// From 0 to 1.
    Shade(f32),
}

/// The nearest of `count` even steps to a shade.
fn step_of(shade: f32, count: usize) -> usize {
    ((shade * (count - 1) as f32).round() as usize).min(count - 1)
}

/// What the colours of a map stand for.
#[derive(Clone, Copy, PartialEq)]
enum Reading {
    /// A bin is a position.
    Exact,
    /// A bin with any losing position stands out.
    AnyLosing,
    /// That would hide everything else, so shades give the share that loses.
    ShareLosing,
}

pub(super) struct Heat {
    x: Axis,
    y: Axis,
    /// Column by column.
    bins: Vec<Bin>,
    largest: u64,
}

impl Heat {
    pub(super) fn new(x: &Axis, y: &Axis) -> Heat {
        Heat::empty(x.within(SIDE), y.within(SIDE))
    }

    fn empty(x: Axis, y: Axis) -> Heat {
        Heat { bins: vec![Bin::default(); x.bins() * y.bins()], x, y, largest: 0 }
    }

    /// Adds legal positions that lie within the axes, with their values.
    pub(super) fn extend(&mut self, positions: impl IntoIterator<Item = (u64, u64, u64)>) {
        let rows = self.y.bins();
        for (x, y, value) in positions {
            let one = Bin { legal: 1, tally: if value == 0 { -1.0 } else { value as f32 } };
            self.bins[self.x.bin(x) * rows + self.y.bin(y)].add(one);
            self.largest = self.largest.max(value);
        }
    }

    /// Each bin with its column and row.
    fn placed(&self) -> impl Iterator<Item = ([usize; 2], Bin)> {
        let rows = self.y.bins();
        self.bins.iter().enumerate().map(move |(at, &bin)| ([at / rows, at % rows], bin))
    }

    fn within(&self, columns: usize, rows: usize) -> Heat {
        let mut coarse =
            Heat { largest: self.largest, ..Heat::empty(self.x.within(columns), self.y.within(rows)) };
        let rows = coarse.y.bins();
        for ([column, row], bin) in self.placed() {
            let (x, y) = (self.x.start_of(column), self.y.start_of(row));
            coarse.bins[coarse.x.bin(x) * rows + coarse.y.bin(y)].add(bin);
        }
        coarse
    }

    /// The share of the legal bins that have a losing position.
    fn losing_share(&self) -> f32 {
        let count = |test: fn(&&Bin) -> bool| self.bins.iter().filter(test).count() as f32;
        count(|bin| bin.losing() > 0.0) / count(|bin| bin.legal > 0).max(1.0)
    }

    fn reading(&self) -> Reading {
        match (self.x.step, self.y.step) {
            (1, 1) => Reading::Exact,
            _ if self.losing_share() > MOST_MARKED => Reading::ShareLosing,
            _ => Reading::AnyLosing,
        }
    }

    fn look(&self, bin: Bin, reading: Reading) -> Look {
        match bin {
            Bin { legal: 0, .. } => Look::Illegal,
            _ if reading == Reading::ShareLosing => Look::Shade(bin.losing() / bin.legal as f32),
            _ if bin.losing() > 0.0 => Look::Losing,
            _ => Look::Shade((bin.tally / bin.legal as f32 - 1.0) / (self.largest as f32 - 1.0).max(1.0)),
        }
    }

    /// The legend's words: for the losing colour, and for the two ends of the shades.
    fn words(&self, reading: Reading) -> (Option<String>, [String; 2]) {
        let bin = format!("a bin of {} × {}", self.x.step, self.y.step);
        let values = |name: &str| [format!("{name}: 1"), grouped(self.largest.max(1))];
        match reading {
            Reading::Exact => (Some("losing (value 0)".into()), values("value")),
            Reading::AnyLosing => (Some(format!("{bin} with a losing position")), values("mean value")),
            Reading::ShareLosing => (None, [format!("losing positions in {bin}: 0%"), "100%".into()]),
        }
    }

    fn has_illegal(&self) -> bool {
        self.bins.iter().any(|bin| bin.legal == 0)
    }

    pub(super) fn scene(&self, title: &str, subtitle: &str) -> Scene {
        let reading = self.reading();
        let shades = match reading {
            Reading::ShareLosing => Colour::NAVY.ramp(Colour::GOLD, SHADES),
            _ => Colour::NAVY.ramp(Colour::SKY, SHADES.min(self.largest.max(1) as usize)),
        };
        let (losing, [low, high]) = self.words(reading);
        let mut legend = Vec::from_iter(losing.map(|name| (Key::Patch(Colour::GOLD, None), name)));
        legend.push((Key::Ramp(low, shades.clone()), high));
        if self.has_illegal() {
            let blank = Key::Patch(Colour::WHITE, Some(Pen::solid(Colour::GREY, 1.0)));
            legend.push((blank, "not a position".into()));
        }

        // A whole number of pixels to a bin, and square bins unless the map would be a sliver.
        let mut pitch =
            [&self.x, &self.y].map(|axis| (SIDE * SCALE as usize / axis.bins()).min(MOST_PITCH) as f32);
        if pitch[0].max(pitch[1]) <= SLIVER as f32 * pitch[0].min(pitch[1]) && self.x.step == self.y.step {
            pitch = [pitch[0].min(pitch[1]); 2];
        }
        let [width, height] =
            [pitch[0] * self.x.bins() as f32 / SCALE, pitch[1] * self.y.bins() as f32 / SCALE];
        let left = self.y.left_edge() + 2.0;
        let mut scene = Scene::new(left + width + 36.0, title, subtitle, legend);
        let area = Area { left, top: scene.height, width, height };
        let mut image = Image::new(area, [&[Colour::WHITE, Colour::GOLD], &shades[..]].concat());
        for (at, bin) in self.placed() {
            if let Look::Shade(shade) = self.look(bin, reading) {
                image.paint(at, pitch, pitch, 2 + step_of(shade, shades.len()) as u8);
            }
        }
        let least = if self.losing_share() < RARE { RARE_SIDE } else { 0.0 };
        for (at, _) in self.placed().filter(|&(_, bin)| self.look(bin, reading) == Look::Losing) {
            image.paint(at, pitch, pitch.map(|side| side.max(least)), 1);
        }
        scene.shapes.push(Shape::Image([area.left, area.top], image));

        let room = pitch[0].min(pitch[1]) / SCALE - 4.0;
        let fits = room >= font::width(&self.largest.to_string(), DIGITS).max(SMALL);
        if reading == Reading::Exact && self.largest <= EXACT && fits {
            for (at, bin) in self.placed().filter(|(_, bin)| bin.legal > 0) {
                let is_dark = matches!(self.look(bin, reading), Look::Shade(..LIGHT));
                let [x, y] = [0, 1].map(|axis| (at[axis] as f32 + 0.5) * pitch[axis] / SCALE);
                let (at, colour) =
                    ([left + x, area.bottom() - y + 3.5], if is_dark { Colour::WHITE } else { Colour::NAVY });
                scene.text((bin.tally as u64).to_string(), at, DIGITS, Anchor::Middle, colour);
            }
        }
        axis::draw(&mut scene, area, 2.0, &self.x, &self.y);
        scene
    }

    /// A bin is two characters wide, or where that is too large and there is colour, half a character high.
    pub(super) fn print(&self, screen: &mut Screen) {
        let (columns, rows) = screen.room(&self.y);
        let halves = screen.colour && (self.x.bins() > columns / 2 || self.y.bins() > rows);
        let (wide, stacked) = if halves { (1, 2) } else { (2, 1) };
        let mut map = self.within(columns / wide, rows * stacked);
        let step = map.x.step.max(map.y.step);
        if step <= SLIVER * map.x.step.min(map.y.step) && self.x.step == self.y.step {
            let bins = |axis: &Axis| Axis { step, ..axis.clone() }.bins();
            map = self.within(bins(&self.x), bins(&self.y));
        }
        let (reading, height) = (map.reading(), map.y.bins());
        let look = |column: usize, row: usize| {
            if row < height { map.look(map.bins[column * height + row], reading) } else { Look::Illegal }
        };
        let ink = |look: Look| match look {
            Look::Illegal => None,
            Look::Losing => Some(TERMINAL_GOLD),
            Look::Shade(shade) => Some(TERMINAL_SHADES[step_of(shade, TERMINAL_SHADES.len())]),
        };
        let colour = screen.colour;
        let cell = |upper: Look, lower: Look| match (ink(upper), ink(lower), lower) {
            (None, None, _) => Cell::BLANK,
            (.., Look::Shade(shade)) if !colour => {
                Cell { glyph: PLAIN_SHADES[step_of(shade, PLAIN_SHADES.len())], ..Cell::BLANK }
            }
            (None, Some(lower), _) => Cell::inked('▄', lower),
            (Some(upper), Some(lower), _) if upper == lower => Cell::inked('█', upper),
            (ink, paper, _) => Cell { glyph: '▀', ink, paper },
        };
        let line = |row: usize| {
            let at = |column| cell(look(column, row * stacked + stacked - 1), look(column, row * stacked));
            (0..map.x.bins() * wide).map(|column| at(column / wide)).collect()
        };
        let body = (0..height.div_ceil(stacked)).rev().map(line).collect();
        screen.chart(body, (&map.x, |x| map.x.bin(x) * wide), (&map.y, |y| map.y.bin(y) / stacked));

        let (losing, [low, high]) = map.words(reading);
        let steps = if colour { TERMINAL_SHADES.len() } else { PLAIN_SHADES.len() };
        let ramp =
            (0..steps).map(|at| Look::Shade(at as f32 / (steps - 1) as f32)).map(|look| cell(look, look));
        let losing = losing.map(|name| key('█', TERMINAL_GOLD, &name));
        let shades =
            [cells(&format!("{low} "), None), ramp.collect(), cells(&format!(" {high}"), None)].concat();
        let illegal = map.has_illegal().then(|| cells("blank: not a position", None));
        screen.flow(losing.into_iter().chain([shades]).chain(illegal), 3);
    }
}
