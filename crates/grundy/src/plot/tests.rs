use fastrand::Rng;
use unicode_width::UnicodeWidthStr;

use super::scene::Colour;
use super::*;
use crate::game::Game;
use crate::graph::Graph;
use grundy_core::Position;

fn plot(rules: &str, corner: impl Into<Position>) -> Plot {
    Game::parse(rules).unwrap().table(corner, &Budget::new()).unwrap().plot().unwrap()
}

fn drawing(graph: &Graph, roots: &[usize]) -> Plot {
    graph.values(&Budget::new()).unwrap().plot(roots, &Budget::new()).unwrap()
}

fn untitled(subject: Subject) -> Plot {
    Plot { title: String::new(), subtitle: String::new(), subject }
}

/// The width, and the pixels row by row.
fn decode(file: &[u8]) -> (usize, Vec<Colour>) {
    let mut reader = ::png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
    let mut data = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut data).unwrap().width as usize;
    (width, data.as_chunks().0.iter().map(|&rgb| Colour(rgb)).collect())
}

#[test]
fn a_small_game_has_a_dot_for_each_heap_and_its_period_marked() {
    let plot = plot("take {1, 3, 4}", 20);
    let svg = plot.svg();
    // Two more dots are in the legend.
    assert_eq!(svg.matches("<circle").count(), 21 + 2);
    assert!(svg.contains(">period 7 (proved)<") && !svg.contains("preperiod"));
    let text = plot.text(80, 24, false);
    let row = |value: &str| text.lines().find(|line| line.starts_with(value)).unwrap();
    assert_eq!((row("0 ┤").matches('o').count(), row("3 ┤").matches('•').count()), (6, 3));
}

#[test]
fn wythoffs_losing_positions_lie_on_two_golden_rays() {
    let plot = plot(Game::named("wythoff").unwrap().text(), [159, 159]);
    let scene = plot.scene();
    let corner = scene.shapes.iter().find_map(|shape| match shape {
        scene::Shape::Image(corner, _) => Some(corner.map(|side| (side * scene::SCALE) as usize)),
        _ => None,
    });
    let ([left, top], (width, pixels)) = (corner.unwrap(), decode(&plot.png()));
    for (a, b) in (0..160).flat_map(|a| (0..160).map(move |b| (a, b))) {
        let losing = (usize::abs_diff(a, b) as f64 * (1.0 + 5f64.sqrt()) / 2.0) as usize == a.min(b);
        assert_eq!(
            pixels[(top + 8 * (159 - b) + 4) * width + left + 8 * a + 4] == Colour::GOLD,
            losing,
            "{a},{b}"
        );
    }
}

#[test]
fn a_heat_map_prints_a_value_exactly_or_not_at_all() {
    let svg = |value| {
        let mut heat = Heat::new(&Axis::new("a", 0, 1), &Axis::new("b", 0, 0));
        heat.extend([(0, 0, 1_234_567), (1, 0, value)]);
        untitled(Subject::Heat(heat)).svg()
    };
    assert!(svg(1 << 24).contains(">16777216<") && svg(1 << 24).contains(">1234567<"));
    assert!(!svg((1 << 24) + 1).contains(">16777216<"));
}

#[test]
fn ten_million_points_of_noise_stay_under_two_megabytes() {
    let mut rng = Rng::with_seed(1);
    let mut scatter = Scatter::new(&Axis::new("n", 0, 9_999_999), &Axis::new("value", 0, 999_999));
    // A few to a bin is the noisiest.
    scatter.extend((0..10_000_000).map(|n| (n, if n % 8 == 0 { rng.u64(..1_000_000) } else { 0 })));
    let mut heat = Heat::new(&Axis::new("a", 0, 639), &Axis::new("b", 0, 639));
    heat.extend((0..640 * 640).map(|at| (at / 640, at % 640, rng.u64(..33))));
    for plot in [Subject::Scatter(scatter), Subject::Heat(heat)].map(untitled) {
        assert!(plot.svg().len() < 2_000_000 && plot.png().len() < 2_000_000);
    }
}

#[test]
fn names_and_titles_stay_text() {
    let hostile = "</text><script>&\x1b[2J\u{FFFF}中";
    let plot = drawing(&Graph::from_edges([(hostile, "b")]).unwrap(), &[]).title(hostile);
    let svg = plot.svg();
    assert!(svg.contains(r"&lt;/text&gt;&lt;script&gt;&amp;\u{1b}[2J\u{ffff}中"));
    assert!(!svg.contains("<script") && !svg.contains(['\x1b', '\u{FFFF}']));
    assert!(!plot.text(80, 24, false).contains('\x1b'));
}

#[test]
fn charts_of_every_shape_fit_the_terminal() {
    let mut rng = Rng::with_seed(2);
    for round in 0..300 {
        let mut axis = |from_zero: bool| {
            let first = if from_zero || rng.bool() { 0 } else { rng.u64(..1 << 30) >> rng.u32(..30) };
            Axis::new("n", first, first + (rng.u64(..1 << 24) >> rng.u32(..25)))
        };
        let (x, y) = (axis(false), axis(round % 2 == 0));
        let count = rng.usize(..9000) >> rng.u32(..8);
        let points: Vec<_> =
            (0..count).map(|_| (rng.u64(x.first..=x.last), rng.u64(y.first..=y.last))).collect();
        let plot = untitled(if round % 2 == 0 {
            let mut scatter = Scatter::new(&x, &y);
            scatter.extend(points);
            let (preperiod, period) = (rng.usize(..99), rng.usize(1..999));
            scatter.periodicity = Some(crate::Periodicity::new(preperiod, period, 0, crate::Status::Proved));
            Subject::Scatter(scatter)
        } else {
            let mut heat = Heat::new(&x, &y);
            heat.extend(points.iter().map(|&(a, b)| (a, b, rng.u64(..4))));
            Subject::Heat(heat)
        });
        let (columns, rows) = (rng.usize(40..200), rng.usize(20..60));
        let text = plot.text(columns, rows, false);
        assert!(text.lines().all(|line| line.width() <= columns) && text.lines().count() <= rows, "{text}");
        assert!(plot.text(columns, rows, true).contains("\x1b[38;5;"));
        if round % 25 == 0 {
            assert!(!plot.svg().contains("NaN") && decode(&plot.png()).1.contains(&Colour::INK));
        }
    }
}

#[test]
fn every_edge_is_drawn_to_its_own_target_and_no_boxes_overlap() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..200 {
        let count = rng.u32(1..25);
        let edges: Vec<_> = (0..rng.u32(1..60))
            .map(|_| (rng.u32(..count).to_string(), rng.u32(..count).to_string()))
            .collect();
        let graph = Graph::from_edges(edges).unwrap();
        let plot = drawing(&graph, &[]);
        let Subject::Network(network) = &plot.subject else { panic!("a small graph is drawn") };
        let next =
            |slot: usize| network.links.iter().filter(move |link| link.from == slot).map(|link| link.to);
        for from in 0..graph.vertex_count() {
            let follow = |mut slot: usize| {
                while slot >= graph.vertex_count() {
                    assert_eq!(next(slot).count(), 1);
                    slot = next(slot).next().unwrap();
                }
                slot
            };
            assert!(next(from).map(follow).eq(graph.options(from).filter(|&to| to != from)));
            let (slot, others) = (&network.slots[from], &network.slots[from + 1..]);
            assert!(others.iter().all(|other| other.layer != slot.layer || (other.x - slot.x).abs() > 25.0));
        }
        assert!(plot.text(60, 24, false).lines().all(|line| line.width() <= 60));
    }
}

#[test]
fn a_large_graph_is_an_overview_unless_a_root_narrows_it() {
    let graph = Graph::from_edges((1..1000).map(|n| (n.to_string(), (n - 1).to_string()))).unwrap();
    assert!(drawing(&graph, &[]).svg().contains("1000 vertices and 999 edges are too many"));
    let near_the_end = drawing(&graph, &[graph.vertex("2").unwrap()]);
    assert!(near_the_end.svg().contains("3 vertices and 2 edges, each"));
}
