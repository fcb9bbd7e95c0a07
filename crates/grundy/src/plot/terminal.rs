//! What the pictures made of characters share: colours, wrapped lines and axes.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::axis::{Axis, grouped};
use super::font;

/// Colours of the 256 that terminals have. These show on light and on dark backgrounds.
pub(super) const BLUE: u8 = 33;
pub(super) const ORANGE: u8 = 208;
pub(super) const GREY: u8 = 244;

/// A character and its colours.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Cell {
    pub(super) glyph: char,
    pub(super) ink: Option<u8>,
    pub(super) paper: Option<u8>,
}

impl Cell {
    pub(super) const BLANK: Cell = Cell { glyph: ' ', ink: None, paper: None };

    pub(super) fn inked(glyph: char, ink: u8) -> Cell {
        Cell { glyph, ink: Some(ink), paper: None }
    }
}

pub(super) fn cells(text: &str, ink: Option<u8>) -> Vec<Cell> {
    text.chars().map(|glyph| Cell { glyph, ink, paper: None }).collect()
}

/// An item of a legend.
pub(super) fn key(glyph: char, ink: u8, name: &str) -> Vec<Cell> {
    [vec![Cell::inked(glyph, ink), Cell::BLANK], cells(name, None)].concat()
}

/// A user's text, made safe and cut to `columns`.
pub(super) fn fit(text: &str, columns: usize) -> String {
    font::fit(text, columns as f32, |c| c.width().unwrap_or(0) as f32)
}

pub(super) struct Screen {
    pub(super) columns: usize,
    pub(super) rows: usize,
    pub(super) colour: bool,
    pub(super) text: String,
}

impl Screen {
    pub(super) fn line(&mut self, cells: &[Cell]) {
        let shows = |cell: &Cell| cell.glyph != ' ' || (self.colour && cell.paper.is_some());
        let cells = &cells[..cells.iter().rposition(shows).map_or(0, |last| last + 1)];
        for run in cells.chunk_by(|a, b| (a.ink, a.paper) == (b.ink, b.paper)) {
            let codes = [(38, run[0].ink), (48, run[0].paper)]
                .map(|(layer, colour)| Some(format!("\x1b[{layer};5;{}m", colour?)));
            let codes: String = codes.into_iter().flatten().filter(|_| self.colour).collect();
            self.text += &codes;
            self.text.extend(run.iter().map(|cell| cell.glyph));
            self.text += if codes.is_empty() { "" } else { "\x1b[0m" };
        }
        self.text.push('\n');
    }

    /// Writes `items` with `gap` spaces between them, on as many lines as they need.
    pub(super) fn flow(&mut self, items: impl IntoIterator<Item = Vec<Cell>>, gap: usize) {
        let mut line = Vec::new();
        for mut item in items {
            item.truncate(self.columns);
            if !line.is_empty() && line.len() + item.len() > self.columns {
                self.line(&std::mem::take(&mut line));
            }
            line.extend(item.into_iter().chain(vec![Cell::BLANK; gap]));
        }
        self.line(&line);
    }

    pub(super) fn heading(&mut self, title: &str, subtitle: &str) {
        self.line(&cells(&fit(title, self.columns), None));
        self.flow(fit(subtitle, 500).split(' ').map(|word| cells(word, None)), 1);
    }

    /// The columns and rows that are left for a chart with this axis up its side.
    pub(super) fn room(&self, y: &Axis) -> (usize, usize) {
        (self.columns.saturating_sub(grouped(y.last).len() + 2).max(8), self.rows.saturating_sub(9).max(6))
    }

    /// Writes `body`, from its top row down, between two axes. `column` and `row` say where a number is, with
    /// rows counted from the bottom.
    pub(super) fn chart(
        &mut self,
        body: Vec<Vec<Cell>>,
        (x, column): (&Axis, impl Fn(u64) -> usize),
        (y, row): (&Axis, impl Fn(u64) -> usize),
    ) {
        let (gutter, height, width) = (grouped(y.last).len(), body.len(), body[0].len());
        self.line(&cells(&fit(&y.name, self.columns), None));
        let ticks =
            y.ticks(if y.last - y.first < height.min(12) as u64 { height } else { height.div_ceil(3) });
        for (at, line) in (0..height).rev().zip(body) {
            let margin = match ticks.iter().find(|&&tick| row(tick) == at) {
                Some(&tick) => format!("{:>gutter$} ┤", grouped(tick)),
                None => format!("{:gutter$} │", ""),
            };
            self.line(&[cells(&margin, None), line].concat());
        }
        let (mut rule, mut labels) = (vec!['─'; width], String::new());
        for tick in x.ticks(width / (grouped(x.last).len() + 3)) {
            let label = grouped(tick);
            let start = (gutter + 2 + column(tick)).saturating_sub(label.len() / 2);
            let start = start.min(self.columns.saturating_sub(label.len()));
            if labels.is_empty() || start > labels.len() {
                rule[column(tick)] = '┬';
                labels = format!("{labels:start$}{label}");
            }
        }
        self.line(&cells(&format!("{:gutter$} └{}", "", String::from_iter(rule)), None));
        self.line(&cells(&labels, None));
        let name = fit(&x.name, width);
        self.line(&cells(&(" ".repeat(gutter + 2 + width.saturating_sub(name.width()) / 2) + &name), None));
    }
}
