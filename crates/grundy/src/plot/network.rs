//! The drawing of a graph, in a picture and in a terminal.

use unicode_width::UnicodeWidthStr;

use super::font;
use super::layers::{Link, Network, Vertex};
use super::scene::{Anchor, Area, Colour, Key, MARGIN, Pen, Point, SMALL, Scene, Step, polygon};
use super::terminal::{self, Cell, Screen, cells, key};
use crate::outcome::Winner;

const BOX_HEIGHT: f32 = 38.0;
const ARROW: f32 = 8.0;
/// The room beside a box, more if it has a loop to draw, and the room of an edge that passes through a layer.
const BOX_GAP: f32 = 18.0;
const LOOP_GAP: f32 = 56.0;
const PASS_WIDTH: f32 = 11.0;
/// Edges that are flatter than one in this many cannot be told apart, so layers move apart, within the limits.
const FLATTEST: f32 = 6.0;
const LAYER_GAP: [f32; 2] = [34.0, 160.0];
/// The lanes are drawn in a terminal only if they leave this many columns for who wins.
const LEAST_REMARK: usize = 16;
const MOVE: Pen = Pen::solid(Colour([150, 157, 165]), 1.1);
const WINNING_MOVE: Pen = Pen::solid(Colour::VERMILION, 2.4);

impl Vertex {
    /// The name and the value, as they fit a box.
    fn lines(&self) -> [String; 2] {
        [&self.name, &format!("g = {}", self.value)].map(|text| font::fit(text, 18.0, font::advance))
    }

    fn width(&self) -> f32 {
        self.lines().iter().map(|line| font::width(line, 13.0) + 16.0).fold(40.0, f32::max)
    }
}

fn style(winner: Winner) -> (Colour, Pen) {
    match winner {
        Winner::First => (Colour::WHITE, Pen::solid(Colour::GREY, 1.0)),
        Winner::Second => (Colour::GOLD, Pen::solid(Colour::INK, 1.6)),
        Winner::Draw => {
            (Colour::SKY.towards(Colour::WHITE, 0.7), Pen { colour: Colour::BLUE, width: 1.2, dashed: true })
        }
    }
}

/// An arrowhead that points at `tip`, along the unit vector `[dx, dy]`.
fn arrowhead([x, y]: Point, [dx, dy]: Point) -> Vec<Step> {
    let wing = |side: f32| [x - ARROW * dx - side * dy, y - ARROW * dy + side * dx];
    polygon(&[[x, y], wing(3.8), wing(-3.8)])
}

impl Network {
    fn has_loop(&self, vertex: usize) -> bool {
        self.vertices[vertex].options.iter().any(|&(to, _)| to == vertex)
    }

    pub(super) fn arranged(mut self) -> Network {
        let room = |at: usize| self.vertices[at].width() + if self.has_loop(at) { LOOP_GAP } else { BOX_GAP };
        let widths: Vec<f32> = (0..self.vertices.len()).map(room).collect();
        self.arrange(|slot| widths.get(slot).copied().unwrap_or(PASS_WIDTH));
        self
    }

    pub(super) fn scene(&self, title: &str, subtitle: &str) -> Scene {
        let mut legend = Vec::new();
        let kinds = [(Winner::Second, "losing"), (Winner::First, "winning"), (Winner::Draw, "drawn")];
        for (winner, name) in kinds {
            if self.vertices.iter().any(|vertex| vertex.winner == winner) {
                legend.push((Key::Patch(style(winner).0, Some(style(winner).1)), name.to_owned()));
            }
        }
        legend.push((Key::Line(WINNING_MOVE), "winning move".into()));
        legend.push((Key::Line(MOVE), "other move".into()));
        let mut scene = Scene::new(self.width + 2.0 * MARGIN, title, subtitle, legend);
        let (left, top, layers) = ((scene.width - self.width) / 2.0, scene.height + 4.0, self.layers());
        let reach = self.links.iter().map(|link| (self.slots[link.from].x - self.slots[link.to].x).abs());
        let gap = (reach.fold(0.0, f32::max) / FLATTEST).clamp(LAYER_GAP[0], LAYER_GAP[1]).round();
        let centre = |slot: usize| {
            let row = (layers - 1 - self.slots[slot].layer) as f32;
            [left + self.slots[slot].x, top + BOX_HEIGHT / 2.0 + row * (BOX_HEIGHT + gap)]
        };
        for (wins, pen) in [(false, MOVE), (true, WINNING_MOVE)] {
            for &link in self.links.iter().filter(|link| link.wins == wins) {
                self.draw_link(&mut scene, link, [centre(link.from), centre(link.to)], pen);
            }
        }
        for (at, vertex) in self.vertices.iter().enumerate() {
            let ([x, y], width, (fill, pen)) = (centre(at), vertex.width(), style(vertex.winner));
            let area = Area { left: x - width / 2.0, top: y - BOX_HEIGHT / 2.0, width, height: BOX_HEIGHT };
            if self.has_loop(at) {
                let side = area.right();
                let curl =
                    Step::Curve([side + 26.0, y - 16.0], [side + 26.0, y + 8.0], [side + ARROW, y + 8.0]);
                scene.stroke(vec![Step::Move([side, y - 8.0]), curl], MOVE);
                scene.fill(arrowhead([side, y + 8.0], [-1.0, 0.0]), MOVE.colour);
            }
            scene.fill(area.rounded(9.0), fill);
            scene.stroke(area.rounded(9.0), pen);
            let [name, value] = vertex.lines();
            scene.text(name, [x, y - 3.0], 13.0, Anchor::Middle, Colour::INK);
            scene.text(value, [x, y + 13.0], SMALL, Anchor::Middle, Colour::BLUE.towards(Colour::NAVY, 0.4));
        }
        scene.height = top + layers as f32 * (BOX_HEIGHT + gap) - gap + MARGIN;
        scene
    }

    fn draw_link(&self, scene: &mut Scene, link: Link, [mut start, mut end]: [Point; 2], pen: Pen) {
        let down = (end[1] - start[1]).signum();
        let is_vertex = |slot: usize| slot < self.vertices.len();
        // An edge that climbs keeps to the right of a box, clear of those that descend.
        let aside = |slot: usize| if down < 0.0 && is_vertex(slot) { 12.0 } else { 0.0 };
        start = [start[0] + aside(link.from), start[1] + down * BOX_HEIGHT / 2.0];
        end = [end[0] + aside(link.to), end[1] - down * BOX_HEIGHT / 2.0];
        let mut path = vec![Step::Move(start)];
        let stop = end[1] - if is_vertex(link.to) { down * ARROW } else { 0.0 };
        let middle = (start[1] + stop) / 2.0;
        path.push(Step::Curve([start[0], middle], [end[0], middle], [end[0], stop]));
        if is_vertex(link.to) {
            scene.fill(arrowhead(end, [0.0, down]), pen.colour);
        } else {
            path.push(Step::Line([end[0], end[1] + down * BOX_HEIGHT]));
        }
        scene.stroke(path, pen);
    }

    /// A vertex to a line, layer by layer. The edges to one vertex share a lane on the left, if the lanes fit.
    pub(super) fn print(&self, screen: &mut Screen) {
        let mut order: Vec<usize> = (0..self.vertices.len()).collect();
        order.sort_by_key(|&vertex| std::cmp::Reverse(self.vertices[vertex].layer));
        let fitted = |text: &str| terminal::fit(text, screen.columns / 4);
        let names: Vec<String> = self.vertices.iter().map(|vertex| fitted(&vertex.name)).collect();
        let values = Vec::from_iter(self.vertices.iter().map(|vertex| fitted(&vertex.value.to_string())));
        let widest =
            |texts: &[String], least: usize| texts.iter().map(|text| text.width()).fold(least, usize::max);
        let (name_width, value_width) = (widest(&names, 6), widest(&values, 5));
        let lanes = self.lanes(&order);
        let lane_width = lanes.first().map_or(0, Vec::len);
        let used = 7 + name_width + 2 + value_width + 2;
        let drawn = used + lane_width + LEAST_REMARK <= screen.columns;
        let lane_width = if drawn { lane_width } else { 0 };
        let pad = |text: &str, width: usize| format!("{text}{}  ", " ".repeat(width - text.width()));

        let heading =
            format!("layer  {:lane_width$}{}{}", "", pad("vertex", name_width), pad("value", value_width));
        screen.line(&cells(heading.trim_end(), None));
        for (row, (&at, lanes)) in order.iter().zip(lanes).enumerate() {
            let vertex = &self.vertices[at];
            let list = |wins: bool| {
                let options = vertex.options.iter().filter(|option| option.1 == wins);
                options.map(|&(to, _)| names[to].as_str()).collect::<Vec<_>>().join(" ")
            };
            let (mut remark, ink) = match vertex.winner {
                Winner::First if vertex.options.is_empty() => ("wins".to_owned(), None),
                Winner::First => (format!("wins → {}", list(true)), None),
                Winner::Second => ("loses".to_owned(), Some(terminal::ORANGE)),
                Winner::Draw => ("draws".to_owned(), Some(terminal::BLUE)),
            };
            if !drawn && !list(false).is_empty() {
                remark += &format!("  (other moves: {})", list(false));
            } else if self.has_loop(at) {
                remark += "  (has a loop)";
            }
            let opens_layer = row == 0 || self.vertices[order[row - 1]].layer != vertex.layer;
            let layer = if opens_layer { format!("{:5}  ", vertex.layer) } else { " ".repeat(7) };
            let remark = terminal::fit(&remark, screen.columns.saturating_sub(used + lane_width));
            let text = pad(&names[at], name_width) + &pad(&values[at], value_width) + &remark;
            let layer = cells(&layer, Some(terminal::GREY));
            screen.line(&[&layer, &lanes[..lane_width], &cells(&text, ink)].concat());
        }
        if drawn {
            let notes = ["○ other move", "each leads along its lane to the ▶"].map(|text| cells(text, None));
            screen.flow([key('●', terminal::ORANGE, "winning move")].into_iter().chain(notes), 3);
        }
    }

    /// The lanes of each row, for the vertices in `order`.
    fn lanes(&self, order: &[usize]) -> Vec<Vec<Cell>> {
        let mut sources = vec![Vec::new(); order.len()];
        for (row, &from) in order.iter().enumerate() {
            let options = self.vertices[from].options.iter().filter(|&&(to, _)| to != from);
            options.for_each(|&(to, wins)| sources[to].push((row, wins)));
        }
        let lane = |(row, &to): (usize, &usize)| {
            Some((row, sources[to].first()?.0.min(row)..=sources[to].last()?.0.max(row), &sources[to]))
        };
        let mut lanes: Vec<_> = order.iter().enumerate().filter_map(lane).collect();
        // Short lanes go nearest to the names.
        lanes.sort_by_key(|(_, span, _)| span.end() - span.start());
        let mut columns: Vec<Vec<Cell>> = Vec::new();
        for (row, span, sources) in lanes {
            let is_free = |column: &Vec<Cell>| column[span.clone()].iter().all(|&cell| cell == Cell::BLANK);
            let at = columns.iter().position(is_free).unwrap_or_else(|| {
                columns.push(vec![Cell::BLANK; order.len()]);
                columns.len() - 1
            });
            let ink = |wins: bool| if wins { terminal::ORANGE } else { terminal::GREY };
            let lane_ink = ink(sources.iter().any(|&(_, wins)| wins));
            let turn = match (row == *span.start(), row == *span.end()) {
                (_, true) => '╰',
                (true, _) => '╭',
                _ => '├',
            };
            columns[at][span].fill(Cell::inked('│', lane_ink));
            columns[at][row] = Cell::inked(turn, lane_ink);
            sources.iter().for_each(|&(row, wins)| {
                columns[at][row] = Cell::inked(if wins { '●' } else { '○' }, ink(wins))
            });
        }
        let dash = Cell::inked('─', terminal::GREY);
        let row_of = |row: usize| {
            // A line runs from the row's first mark to its name, and ends in an arrow if a lane turns there.
            let (mut line, mut filler, mut head) = (Vec::new(), Cell::BLANK, None);
            for cell in columns.iter().rev().map(|column| column[row]) {
                filler = if matches!(cell.glyph, ' ' | '│') { filler } else { dash };
                head = head.or(matches!(cell.glyph, '╰' | '╭' | '├').then_some(Cell { glyph: '▶', ..dash }));
                line.extend([if cell == Cell::BLANK { filler } else { cell }, filler]);
            }
            line.extend([head.unwrap_or(filler), Cell::BLANK]);
            line
        };
        (0..order.len()).map(row_of).collect()
    }
}
