//! The embedded font, and text cut to a width.

use std::sync::LazyLock;

use ttf_parser::Face;

pub(super) const FILE: &[u8] = include_bytes!("sans.ttf");

/// No line of a picture has room for more characters.
const LONGEST: usize = 1000;

pub(super) static FACE: LazyLock<Face<'static>> =
    LazyLock::new(|| Face::parse(FILE, 0).expect("the embedded font is well formed"));

/// The width of a character, in ems. One that the font lacks gets a whole em.
pub(super) fn advance(c: char) -> f32 {
    let units = FACE.glyph_index(c).and_then(|glyph| FACE.glyph_hor_advance(glyph));
    units.map_or(1.0, |units| f32::from(units) / f32::from(FACE.units_per_em()))
}

pub(super) fn width(text: &str, size: f32) -> f32 {
    text.chars().map(advance).sum::<f32>() * size
}

/// A user's text on one line, with what cannot be shown spelt out, and cut to `room` as `measure` counts it.
pub(super) fn fit(text: &str, room: f32, measure: impl Fn(char) -> f32) -> String {
    let unfit = |c: char| {
        c.is_control()
            || matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}')
    };
    let mut line = String::new();
    for c in text.chars().take(LONGEST) {
        if unfit(c) { line.extend(c.escape_default()) } else { line.push(c) }
    }
    let mut used: f32 = line.chars().map(&measure).sum();
    if used > room {
        while used + measure('…') > room
            && let Some(last) = line.pop()
        {
            used -= measure(last);
        }
        line.push('…');
    }
    line
}
