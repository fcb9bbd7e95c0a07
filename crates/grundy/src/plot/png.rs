//! A scene as PNG.

use std::io::{self, Write};

use png::{ColorType, Encoder, Filter};
use tiny_skia::{Color, FillRule, Paint, Path, PathBuilder, Pixmap, Stroke, StrokeDash, Transform};
use ttf_parser::OutlineBuilder;

use super::font::{self, FACE};
use super::scene::{Anchor, Area, Colour, Image, Pen, SCALE, Scene, Shape, Step};

/// A drawing of a large graph is scaled down to this.
const MOST_PIXELS: f32 = 30e6;
/// A picture is drawn in bands of this many pixels, which take 1 MB whatever its size.
const BAND_PIXELS: u32 = 1 << 18;

pub(super) fn render(scene: &Scene) -> Vec<u8> {
    let scale = SCALE.min((MOST_PIXELS / (scene.width * scene.height)).sqrt());
    let [width, height] = [scene.width, scene.height].map(|side| (side * scale).ceil() as u32);
    let rows = BAND_PIXELS.div_ceil(width);
    let band = |top: u32| {
        let pixmap =
            Pixmap::new(width, rows.min(height - top)).expect("a scene has a title, and is scaled to fit");
        let mut canvas =
            Canvas { pixmap, view: Transform::from_scale(scale, scale).post_translate(0.0, -(top as f32)) };
        canvas.pixmap.fill(Color::WHITE);
        scene.shapes.iter().for_each(|shape| canvas.draw(shape));
        let (mut bytes, mut is_colour) =
            (canvas.pixmap.take(), [true, true, true, false].into_iter().cycle());
        bytes.retain(|_| is_colour.next() == Some(true));
        bytes
    };
    encode([width, height], None, (0..height).step_by(rows as usize).map(band))
}

pub(super) fn indexed(image: &Image) -> Vec<u8> {
    encode([image.width as u32, image.height() as u32], Some(&image.palette), [&image.pixels].iter())
}

/// The pixels are places in the palette if there is one, and otherwise red, green and blue.
fn encode(size: [u32; 2], palette: Option<&[Colour]>, bands: impl Iterator<Item: AsRef<[u8]>>) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, size[0], size[1]);
    // Flat colours compress best as they are.
    encoder.set_filter(Filter::NoFilter);
    encoder.set_color(if palette.is_some() { ColorType::Indexed } else { ColorType::Rgb });
    if let Some(palette) = palette {
        encoder.set_palette(palette.iter().flat_map(|colour| colour.0).collect::<Vec<_>>());
        encoder.set_trns(vec![0]);
    }
    let write = || -> io::Result<()> {
        let mut writer = encoder.write_header()?;
        let mut pixels = writer.stream_writer()?;
        bands.into_iter().try_for_each(|band| pixels.write_all(band.as_ref()))?;
        Ok(pixels.finish()?)
    };
    write().expect("the data has the stated size, and a vector takes any write");
    file
}

struct Canvas {
    pixmap: Pixmap,
    view: Transform,
}

fn paint(Colour([r, g, b]): Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(r, g, b, 255);
    paint
}

fn trace(steps: &[Step]) -> PathBuilder {
    let mut path = PathBuilder::new();
    for &step in steps {
        match step {
            Step::Move([x, y]) => path.move_to(x, y),
            Step::Line([x, y]) => path.line_to(x, y),
            Step::Curve([a, b], [c, d], [x, y]) => path.cubic_to(a, b, c, d, x, y),
            Step::Close => path.close(),
        }
    }
    path
}

impl Canvas {
    fn draw(&mut self, shape: &Shape) {
        match shape {
            Shape::Fill(steps, colour) => self.fill(trace(steps), *colour, self.view),
            Shape::Stroke(steps, pen) => self.stroke(steps, *pen, self.view),
            Shape::Dots(centres, radius, colour) => {
                for &[x, y] in centres {
                    let mut dot = PathBuilder::new();
                    dot.push_circle(x, y, *radius);
                    self.fill(dot, *colour, self.view);
                }
            }
            Shape::Text { text, at: [x, y], size, anchor, colour } => {
                let (turn, share) = match anchor {
                    Anchor::Start => (0.0, 0.0),
                    Anchor::Middle => (0.0, 0.5),
                    Anchor::End => (0.0, 1.0),
                    Anchor::Upwards => (-90.0, 0.5),
                };
                let turned = self.view.pre_translate(*x, *y).pre_concat(Transform::from_rotate(turn));
                let ems = turned.pre_scale(*size, *size);
                self.text(text, *colour, ems.pre_translate(-share * font::width(text, 1.0), 0.0));
            }
            Shape::Image([x, y], image) => {
                let (left, top) = ((x * SCALE).round() as usize, (y * SCALE).round() + self.view.ty);
                let width = self.pixmap.width() as usize;
                let rows = self.pixmap.data_mut().chunks_exact_mut(4 * width).skip(top.max(0.0) as usize);
                let lines = image.pixels.chunks_exact(image.width).skip(-top.min(0.0) as usize);
                for (row, places) in rows.zip(lines) {
                    let pixels = row.chunks_exact_mut(4).skip(left).zip(places);
                    for (pixel, &place) in pixels.filter(|&(_, &place)| place > 0) {
                        pixel[..3].copy_from_slice(&image.palette[usize::from(place)].0);
                    }
                }
            }
        }
    }

    fn fill(&mut self, path: PathBuilder, colour: Colour, view: Transform) {
        if let Some(path) = path.finish() {
            self.pixmap.fill_path(&path, &paint(colour), FillRule::Winding, view, None);
        }
    }

    fn stroke(&mut self, steps: &[Step], pen: Pen, view: Transform) {
        let dash = StrokeDash::new(Pen::DASH.into(), 0.0).filter(|_| pen.dashed);
        // Finding a stroke's outline is slow, and most strokes lie outside a band.
        let shows = |path: &Path| {
            let reach =
                path.bounds().outset(pen.width * 2.0, pen.width * 2.0).and_then(|area| area.transform(view));
            reach.is_none_or(|area| area.bottom() > -1.0 && area.top() < self.pixmap.height() as f32 + 1.0)
        };
        if let Some(path) = trace(steps).finish().filter(shows) {
            let stroke = Stroke { width: pen.width, dash, ..Stroke::default() };
            self.pixmap.stroke_path(&path, &paint(pen.colour), &stroke, view, None);
        }
    }

    /// Writes from the origin of `ems`.
    fn text(&mut self, text: &str, colour: Colour, mut ems: Transform) {
        let unit = 1.0 / f32::from(FACE.units_per_em());
        for c in text.chars() {
            if let Some(glyph) = FACE.glyph_index(c) {
                let mut outline = Outline(PathBuilder::new());
                FACE.outline_glyph(glyph, &mut outline);
                self.fill(outline.0, colour, ems.pre_scale(unit, -unit));
            } else {
                // Its code point in a box, so that different names still look different.
                let code = format!("{:04X}", u32::from(c));
                let (upper, lower) = code.split_at(code.len() / 2);
                let frame = Area { left: 0.04, top: -0.85, width: 0.92, height: 1.0 };
                self.stroke(&frame.outline(), Pen::solid(colour, 0.04), ems);
                for (digits, y) in [(upper, -0.4), (lower, 0.05)] {
                    let left = 0.5 - font::width(digits, 0.45) / 2.0;
                    self.text(digits, colour, ems.pre_translate(left, y).pre_scale(0.45, 0.45));
                }
            }
            ems = ems.pre_translate(font::advance(c), 0.0);
        }
    }
}

struct Outline(PathBuilder);

impl OutlineBuilder for Outline {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to(x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to(x, y);
    }

    fn quad_to(&mut self, a: f32, b: f32, x: f32, y: f32) {
        self.0.quad_to(a, b, x, y);
    }

    fn curve_to(&mut self, a: f32, b: f32, c: f32, d: f32, x: f32, y: f32) {
        self.0.cubic_to(a, b, c, d, x, y);
    }

    fn close(&mut self) {
        self.0.close();
    }
}
