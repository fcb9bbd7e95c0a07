//! Values against one number.

use super::axis::{self, Axis, grouped};
use super::scene::{Area, Colour, Image, Key, Pen, SCALE, Scene, Shape, segment};
use super::terminal::{self, Cell, Screen, key};
use grundy_core::law::Periodicity;

const WIDTH: f32 = 860.0;
const HEIGHT: f32 = 440.0;
/// Up to this many points are drawn one by one, and more are binned.
const MOST_DOTS: usize = 5000;
const SHADES: usize = 8;
/// Dots shrink as they grow many, from what does not look like a blot to what can still be seen.
const RADII: [f32; 2] = [1.2, 4.5];
/// Lines between narrower periods would hide the points.
const LEAST_PERIOD: f32 = 12.0;

pub(super) struct Scatter {
    x: Axis,
    y: Axis,
    /// The first points, and one more if there are too many.
    dots: Vec<(u64, u64)>,
    /// How many points of a value above 0 each bin has, column by column.
    counts: Vec<u32>,
    /// Whether each column has a point of value 0.
    zeros: Vec<bool>,
    pub(super) periodicity: Option<Periodicity>,
}

impl Scatter {
    pub(super) fn new(x: &Axis, y: &Axis) -> Scatter {
        let (x, y) = (x.within(WIDTH as usize), y.within(HEIGHT as usize));
        let (counts, zeros) = (vec![0; x.bins() * y.bins()], vec![false; x.bins()]);
        Scatter { x, y, dots: Vec::new(), counts, zeros, periodicity: None }
    }

    /// Adds points that lie within the axes.
    pub(super) fn extend(&mut self, points: impl IntoIterator<Item = (u64, u64)>) {
        let rows = self.y.bins();
        for (number, value) in points {
            if self.dots.len() <= MOST_DOTS {
                self.dots.push((number, value));
            }
            if value == 0 {
                self.zeros[self.x.bin(number)] = true;
            } else {
                let count = &mut self.counts[self.x.bin(number) * rows + self.y.bin(value)];
                *count = count.saturating_add(1);
            }
        }
    }

    /// The column, the row and the count of each bin that has a value above 0.
    fn filled(&self) -> impl Iterator<Item = ([usize; 2], u32)> {
        let rows = self.y.bins();
        let placed = self.counts.iter().enumerate().map(move |(at, &count)| ([at / rows, at % rows], count));
        placed.filter(|&(_, count)| count > 0)
    }

    fn zero_columns(&self) -> impl Iterator<Item = usize> {
        (0..self.zeros.len()).filter(|&column| self.zeros[column])
    }

    /// What is in view of the preperiod and of the first period: each one's first and last number, and its name.
    fn bands(&self) -> [Option<(u64, u64, String)>; 2] {
        let Some(Periodicity { preperiod, period, saltus, status, .. }) = self.periodicity else {
            return [None, None];
        };
        let (preperiod, period) = (preperiod as u64, period as u64);
        let rise = if saltus > 0 { format!(", rising by {saltus}") } else { String::new() };
        let band = |start: u64, end: u64, name: String| {
            let (first, end) = (start.max(self.x.first), end.min(self.x.last + 1));
            (first < end).then(|| (first, end - 1, name))
        };
        [
            band(0, preperiod, format!("preperiod {}", grouped(preperiod))),
            band(preperiod, preperiod + period, format!("period {}{rise} ({status})", grouped(period))),
        ]
    }

    pub(super) fn scene(&self, title: &str, subtitle: &str) -> Scene {
        let binned = self.dots.len() > MOST_DOTS;
        let most = self.filled().map(|(.., count)| count).max().unwrap_or(1);
        let shades = Colour::SKY.ramp(Colour::NAVY, SHADES);
        let mut legend = vec![(Key::Dot(Colour::VERMILION), "losing (value 0)".to_owned())];
        legend.push(if binned && most > 1 {
            (Key::Ramp("winning positions in a bin: 1".into(), shades.clone()), grouped(most.into()))
        } else {
            (Key::Dot(Colour::BLUE), "winning".into())
        });
        let tints = [Colour::PALE, Colour::GOLD.towards(Colour::WHITE, 0.6)];
        let bands: Vec<_> =
            self.bands().into_iter().zip(tints).filter_map(|(band, tint)| Some((band?, tint))).collect();
        legend.extend(bands.iter().map(|((.., name), tint)| (Key::Patch(*tint, None), name.clone())));

        let left = self.y.left_edge() + 6.0;
        let mut scene = Scene::new(left + WIDTH + 44.0, title, subtitle, legend);
        let area = Area { left, top: scene.height, width: WIDTH, height: HEIGHT };
        let across = |number| left + self.x.share(number) * WIDTH;
        let unit = WIDTH / (self.x.bins() as f32 * self.x.step as f32);
        for ((first, last, _), tint) in bands {
            let width = ((last - first + 1) as f32 * unit).max(1.0);
            scene.fill(Area { left: across(first) - unit / 2.0, width, ..area }.outline(), tint);
        }
        if let (Some(repeat), [_, Some((start, ..))]) = (self.periodicity, self.bands())
            && repeat.period as f32 * unit >= LEAST_PERIOD
        {
            let starts = (start..=self.x.last).step_by(repeat.period).map(|start| across(start) - unit / 2.0);
            let lines = starts.flat_map(|x| segment([x, area.top], [x, area.bottom()])).collect();
            let colour = Colour::GREY.towards(Colour::WHITE, 0.4);
            scene.stroke(lines, Pen { colour, width: 0.7, dashed: true });
        }
        let up = |value| area.bottom() - self.y.share(value) * HEIGHT;
        if binned {
            scene.shapes.push(Shape::Image([area.left, area.top], self.image(area, shades, most)));
            let zero = |column: usize| [left + (column as f32 + 0.5) / self.x.bins() as f32 * WIDTH, up(0)];
            scene.shapes.push(Shape::Dots(self.zero_columns().map(zero).collect(), 2.2, Colour::VERMILION));
        } else {
            let radius = (22.0 / (self.dots.len() as f32).powf(0.35)).clamp(RADII[0], RADII[1]);
            for (losing, colour) in [(false, Colour::BLUE), (true, Colour::VERMILION)] {
                let dots = self.dots.iter().filter(|&&(_, value)| (value == 0) == losing);
                let centres = dots.map(|&(x, y)| [across(x), up(y)]).collect();
                scene.shapes.push(Shape::Dots(centres, radius, colour));
            }
        }
        axis::draw(&mut scene, area, 6.0, &self.x, &self.y);
        scene
    }

    /// Shades go by the logarithm of the count, so that a lone rare value still shows.
    fn image(&self, area: Area, shades: Vec<Colour>, most: u32) -> Image {
        let mut image = Image::new(area, [vec![Colour::WHITE, Colour::BLUE], shades].concat());
        let pitch = [WIDTH * SCALE / self.x.bins() as f32, HEIGHT * SCALE / self.y.bins() as f32];
        let size = pitch.map(|side| side.ceil().min(8.0));
        for (bin, count) in self.filled() {
            let shade = ((count as f32).ln() / (most as f32).ln() * (SHADES - 1) as f32).round() as u8;
            image.paint(bin, pitch, size, if most > 1 { 2 + shade } else { 1 });
        }
        image
    }

    /// Braille has two by four dots to a character.
    pub(super) fn print(&self, screen: &mut Screen) {
        let (columns, rows) = screen.room(&self.y);
        let (x_count, y_count) = (self.x.last - self.x.first + 1, self.y.last - self.y.first + 1);
        // A value gets a row of its own where there is room.
        let (columns, rows) = (columns.min(4 * x_count.min(1 << 20) as usize), rows.min(y_count as usize));
        let coarse = x_count <= columns as u64 && y_count <= rows as u64;
        let columns = if coarse { columns / x_count as usize * x_count as usize } else { columns };
        let across = |number| ((self.x.share(number) * 2.0 * columns as f32) as usize).min(2 * columns - 1);
        let up = |value| ((self.y.share(value) * 4.0 * rows as f32) as usize).min(4 * rows - 1);
        let mut body = vec![vec![Cell::BLANK; columns]; rows];
        let mut mark = |number: u64, value: u64, losing: bool| {
            let (x, y) = (across(number), up(value));
            let cell = &mut body[rows - 1 - y / 4][x / 2];
            let dot = [[0x40, 0x04, 0x02, 0x01], [0x80, 0x20, 0x10, 0x08]][x % 2][y % 4];
            let braille = char::from_u32(u32::from(cell.glyph).max(0x2800) | dot).unwrap_or(' ');
            if losing {
                *cell = Cell::inked('o', terminal::ORANGE);
            } else if cell.glyph != 'o' {
                *cell = Cell::inked(if coarse { '•' } else { braille }, terminal::BLUE);
            }
        };
        if self.dots.len() <= MOST_DOTS {
            self.dots.iter().for_each(|&(number, value)| mark(number, value, value == 0));
        } else {
            self.filled()
                .for_each(|([column, row], _)| mark(self.x.start_of(column), self.y.start_of(row), false));
            self.zero_columns().for_each(|column| mark(self.x.start_of(column), 0, true));
        }

        let mut legend = vec![
            key('o', terminal::ORANGE, "losing (value 0)"),
            key(if coarse { '•' } else { '⠶' }, terminal::BLUE, "winning"),
        ];
        let mut ruler = vec![Cell::BLANK; columns];
        for (band, glyph) in self.bands().into_iter().zip(['░', '█']) {
            if let Some((first, last, name)) = band {
                ruler[across(first) / 2..=across(last) / 2].fill(Cell::inked(glyph, terminal::GREY));
                legend.push(key(glyph, terminal::GREY, &name));
            }
        }
        if legend.len() > 2 {
            body.insert(0, ruler);
        }
        screen.chart(body, (&self.x, |number| across(number) / 2), (&self.y, |value| up(value) / 4));
        screen.flow(legend, 3);
    }
}
