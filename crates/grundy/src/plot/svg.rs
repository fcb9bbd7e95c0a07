//! A scene as SVG that needs no other file. Text stays text, in the embedded font.

use std::fmt::{self, Display, Formatter};

use base64::display::Base64Display;
use base64::engine::general_purpose::STANDARD;

use super::scene::{Anchor, Colour, Pen, SCALE, Scene, Shape, Step};
use super::{font, png};

pub(super) struct Svg<'s>(pub(super) &'s Scene);

impl Display for Svg<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Scene { width, height, title, shapes } = self.0;
        writeln!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="Plot, DejaVu Sans, Verdana, sans-serif" role="img">"#
        )?;
        writeln!(f, "<title>{}</title>", escape(title))?;
        let font = Base64Display::new(font::FILE, &STANDARD);
        writeln!(f, "<style>@font-face{{font-family:Plot;src:url(data:font/ttf;base64,{font})}}</style>")?;
        writeln!(f, r#"<rect width="{width}" height="{height}" fill="{}"/>"#, Colour::WHITE)?;
        shapes.iter().try_for_each(|shape| write_shape(f, shape))?;
        writeln!(f, "</svg>")
    }
}

fn write_shape(f: &mut Formatter<'_>, shape: &Shape) -> fmt::Result {
    match shape {
        Shape::Fill(path, colour) => writeln!(f, r#"<path fill="{colour}" d="{}"/>"#, Path(path)),
        Shape::Stroke(path, Pen { colour, width, dashed }) => {
            write!(f, r#"<path fill="none" stroke="{colour}" stroke-width="{width}""#)?;
            if *dashed {
                write!(f, r#" stroke-dasharray="{} {}""#, Pen::DASH[0], Pen::DASH[1])?;
            }
            writeln!(f, r#" d="{}"/>"#, Path(path))
        }
        Shape::Dots(centres, radius, colour) => {
            writeln!(f, r#"<g fill="{colour}">"#)?;
            for [x, y] in centres {
                writeln!(f, r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}"/>"#)?;
            }
            writeln!(f, "</g>")
        }
        Shape::Text { text, at: [x, y], size, anchor, colour } => {
            write!(f, r#"<text x="{x:.1}" y="{y:.1}" font-size="{size}" fill="{colour}""#)?;
            if *anchor != Anchor::Start {
                write!(f, r#" text-anchor="{}""#, if *anchor == Anchor::End { "end" } else { "middle" })?;
            }
            if *anchor == Anchor::Upwards {
                write!(f, r#" transform="rotate(-90 {x:.1} {y:.1})""#)?;
            }
            writeln!(f, ">{}</text>", escape(text))
        }
        Shape::Image([x, y], image) => {
            let (width, height) = (image.width as f32 / SCALE, image.height() as f32 / SCALE);
            let file = png::indexed(image);
            let data = Base64Display::new(&file, &STANDARD);
            writeln!(
                f,
                r#"<image x="{x}" y="{y}" width="{width}" height="{height}" xlink:href="data:image/png;base64,{data}"/>"#
            )
        }
    }
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

impl Display for Colour {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0[0], self.0[1], self.0[2])
    }
}

struct Path<'p>(&'p [Step]);

impl Display for Path<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|step| match step {
            Step::Move([x, y]) => write!(f, "M{x:.1} {y:.1}"),
            Step::Line([x, y]) => write!(f, "L{x:.1} {y:.1}"),
            Step::Curve([a, b], [c, d], [x, y]) => write!(f, "C{a:.1} {b:.1} {c:.1} {d:.1} {x:.1} {y:.1}"),
            Step::Close => write!(f, "Z"),
        })
    }
}
