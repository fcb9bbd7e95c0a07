//! A picture as a list of plain shapes, which `svg` and `png` both draw. y runs downwards.

use super::font;

/// Pixels of a PNG, and of an [`Image`], to one unit of the scene.
pub(super) const SCALE: f32 = 2.0;
pub(super) const MARGIN: f32 = 20.0;
/// A narrower picture would cut its subtitle short.
const LEAST_WIDTH: f32 = 560.0;
/// The size of ordinary text.
pub(super) const SMALL: f32 = 12.0;
/// The width of a key in the legend, and of a ramp, whose shades must each show.
const KEY: f32 = 20.0;
const RAMP: f32 = 96.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Colour(pub(super) [u8; 3]);

// Blue against vermilion or gold, after Okabe and Ito: they differ in lightness as well as in hue.
impl Colour {
    pub(super) const WHITE: Colour = Colour([255, 255, 255]);
    pub(super) const INK: Colour = Colour([33, 37, 41]);
    pub(super) const GREY: Colour = Colour([108, 117, 125]);
    pub(super) const PALE: Colour = Colour([228, 231, 235]);
    pub(super) const BLUE: Colour = Colour([0, 94, 160]);
    pub(super) const NAVY: Colour = Colour([8, 24, 58]);
    pub(super) const SKY: Colour = Colour([96, 165, 220]);
    pub(super) const VERMILION: Colour = Colour([213, 94, 0]);
    pub(super) const GOLD: Colour = Colour([255, 205, 40]);

    pub(super) fn towards(self, other: Colour, share: f32) -> Colour {
        let mix = |i: usize| f32::from(self.0[i]) * (1.0 - share) + f32::from(other.0[i]) * share;
        Colour([0, 1, 2].map(|i| mix(i).round() as u8))
    }

    /// `count` even steps from this colour to another.
    pub(super) fn ramp(self, other: Colour, count: usize) -> Vec<Colour> {
        (0..count).map(|at| self.towards(other, at as f32 / (count - 1).max(1) as f32)).collect()
    }
}

pub(super) type Point = [f32; 2];

#[derive(Clone, Copy)]
pub(super) struct Area {
    pub(super) left: f32,
    pub(super) top: f32,
    pub(super) width: f32,
    pub(super) height: f32,
}

impl Area {
    pub(super) fn right(self) -> f32 {
        self.left + self.width
    }

    pub(super) fn bottom(self) -> f32 {
        self.top + self.height
    }

    pub(super) fn outline(self) -> Vec<Step> {
        let (right, bottom) = (self.right(), self.bottom());
        polygon(&[[self.left, self.top], [right, self.top], [right, bottom], [self.left, bottom]])
    }

    pub(super) fn rounded(self, radius: f32) -> Vec<Step> {
        let (left, top, right, bottom, r) = (self.left, self.top, self.right(), self.bottom(), radius);
        let corner = |at: Point, to: Point| Step::Curve(at, at, to);
        vec![
            Step::Move([left + r, top]),
            Step::Line([right - r, top]),
            corner([right, top], [right, top + r]),
            Step::Line([right, bottom - r]),
            corner([right, bottom], [right - r, bottom]),
            Step::Line([left + r, bottom]),
            corner([left, bottom], [left, bottom - r]),
            Step::Line([left, top + r]),
            corner([left, top], [left + r, top]),
            Step::Close,
        ]
    }
}

#[derive(Clone, Copy)]
pub(super) enum Step {
    Move(Point),
    Line(Point),
    /// A cubic Bézier curve: two control points and the end.
    Curve(Point, Point, Point),
    Close,
}

pub(super) fn polygon(corners: &[Point]) -> Vec<Step> {
    let lines = corners[1..].iter().map(|&corner| Step::Line(corner));
    [Step::Move(corners[0])].into_iter().chain(lines).chain([Step::Close]).collect()
}

pub(super) fn segment(from: Point, to: Point) -> Vec<Step> {
    vec![Step::Move(from), Step::Line(to)]
}

#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub(super) colour: Colour,
    pub(super) width: f32,
    pub(super) dashed: bool,
}

impl Pen {
    pub(super) const DASH: [f32; 2] = [4.0, 3.0];

    pub(super) const fn solid(colour: Colour, width: f32) -> Pen {
        Pen { colour, width, dashed: false }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
    /// Centred, and turned to read upwards.
    Upwards,
}

/// Pixels, row by row from the top, as places in a palette. Place 0 is transparent.
pub(super) struct Image {
    pub(super) width: usize,
    pub(super) pixels: Vec<u8>,
    pub(super) palette: Vec<Colour>,
}

impl Image {
    pub(super) fn new(area: Area, palette: Vec<Colour>) -> Image {
        let [width, height] = [area.width, area.height].map(|side| (side * SCALE).round() as usize);
        Image { width, pixels: vec![0; width * height], palette }
    }

    pub(super) fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    /// Paints a block of pixels around the centre of a bin, whose column and row count from the bottom left.
    pub(super) fn paint(&mut self, bin: [usize; 2], pitch: Point, size: Point, place: u8) {
        let span = |axis: usize, limit: usize| {
            let start = ((bin[axis] as f32 + 0.5) * pitch[axis] - size[axis] / 2.0).round();
            (start as usize).min(limit)..((start + size[axis].round()) as usize).min(limit)
        };
        let height = self.height();
        for row in span(1, height) {
            self.pixels[(height - 1 - row) * self.width..][span(0, self.width)].fill(place);
        }
    }
}

pub(super) enum Shape {
    /// The inside of a path.
    Fill(Vec<Step>, Colour),
    /// The path itself.
    Stroke(Vec<Step>, Pen),
    /// With their radius.
    Dots(Vec<Point>, f32, Colour),
    /// `at` is on the baseline.
    Text { text: String, at: Point, size: f32, anchor: Anchor, colour: Colour },
    /// With its top left corner.
    Image(Point, Image),
}

/// What stands beside a line of the legend.
pub(super) enum Key {
    Dot(Colour),
    Patch(Colour, Option<Pen>),
    Line(Pen),
    /// Shades that run from this text to the line's own.
    Ramp(String, Vec<Colour>),
}

pub(super) struct Scene {
    pub(super) width: f32,
    pub(super) height: f32,
    pub(super) title: String,
    pub(super) shapes: Vec<Shape>,
}

impl Scene {
    /// A scene that has its title, subtitle and legend. What is drawn next starts at its `height`.
    pub(super) fn new(width: f32, title: &str, subtitle: &str, legend: Vec<(Key, String)>) -> Scene {
        let width = width.max(LEAST_WIDTH).ceil();
        let fit = |text, size: f32| font::fit(text, (width - 2.0 * MARGIN) / size, font::advance);
        let mut scene = Scene { width, height: 0.0, title: fit(title, 18.0), shapes: Vec::new() };
        scene.text(scene.title.clone(), [MARGIN, 32.0], 18.0, Anchor::Start, Colour::INK);
        scene.text(fit(subtitle, SMALL), [MARGIN, 52.0], SMALL, Anchor::Start, Colour::GREY);
        let [mut x, mut y] = [MARGIN, 76.0];
        for (key, text) in legend {
            let key_width = match &key {
                Key::Ramp(low, _) => font::width(low, SMALL) + (5.0 + RAMP),
                _ => KEY,
            };
            let text_width = font::width(&text, SMALL);
            if x > MARGIN && x + key_width + 6.0 + text_width > width - MARGIN {
                [x, y] = [MARGIN, y + 20.0];
            }
            scene.key(key, [x, y]);
            scene.label(text, [x + key_width + 6.0, y], Anchor::Start);
            x += key_width + text_width + 28.0;
        }
        scene.height = y + 18.0;
        scene
    }

    fn key(&mut self, key: Key, [x, y]: Point) {
        let patch = |left, width| Area { left, top: y - 10.0, width, height: 12.0 }.outline();
        match key {
            Key::Dot(colour) => self.shapes.push(Shape::Dots(vec![[x + 14.0, y - 4.0]], 4.0, colour)),
            Key::Line(pen) => self.stroke(segment([x, y - 4.0], [x + KEY, y - 4.0]), pen),
            Key::Patch(colour, pen) => {
                self.fill(patch(x, KEY), colour);
                pen.into_iter().for_each(|pen| self.stroke(patch(x, KEY), pen));
            }
            Key::Ramp(low, shades) => {
                let (left, step) = (x + font::width(&low, SMALL) + 5.0, RAMP / shades.len() as f32);
                for (at, shade) in shades.into_iter().enumerate() {
                    self.fill(patch(left + at as f32 * step, RAMP - at as f32 * step), shade);
                }
                self.label(low, [x, y], Anchor::Start);
            }
        }
    }

    pub(super) fn fill(&mut self, path: Vec<Step>, colour: Colour) {
        self.shapes.push(Shape::Fill(path, colour));
    }

    pub(super) fn stroke(&mut self, path: Vec<Step>, pen: Pen) {
        self.shapes.push(Shape::Stroke(path, pen));
    }

    pub(super) fn text(&mut self, text: String, at: Point, size: f32, anchor: Anchor, colour: Colour) {
        self.shapes.push(Shape::Text { text, at, size, anchor, colour });
    }

    pub(super) fn label(&mut self, text: String, at: Point, anchor: Anchor) {
        self.text(text, at, SMALL, anchor, Colour::INK);
    }
}
