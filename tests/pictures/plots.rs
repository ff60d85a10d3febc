//! `life plot`: its lines are read back against its own labels.

use roxmltree::{Document, Node};

use crate::built_in;
use crate::images::Image;
use crate::program::{assert_refused, bytes, text};

/// The corners of each line of this colour.
fn lines(svg: &Document, colour: &str) -> Vec<Vec<(f64, f64)>> {
    let corner = |pair: &str| {
        let (x, y) = pair.split_once(',').unwrap();
        (x.parse().unwrap(), y.parse().unwrap())
    };
    let corners =
        |line: Node| Some(line.attribute("points")?.split_whitespace().map(corner).collect());
    svg.descendants()
        .filter(|node| node.attribute("stroke") == Some(colour))
        .filter_map(corners)
        .collect()
}

/// The coordinate of a label of the `x` or the `y` axis.
fn place(svg: &Document, axis: &str, label: &str) -> f64 {
    let anchor = if axis == "x" { "middle" } else { "end" };
    let is_it = |node: &Node| {
        node.attribute("text-anchor") == Some(anchor) && node.text().map(str::trim) == Some(label)
    };
    let found = svg.descendants().find(is_it).unwrap_or_else(|| panic!("no {label} on {axis}"));
    found.attribute(axis).unwrap().parse().unwrap()
}

/// Reads values off an axis, from two of its labels.
fn reader(svg: &Document, axis: &str, labels: [(&str, f64); 2]) -> impl Fn(f64) -> f64 + use<> {
    let [(from, low), (to, high)] = labels.map(|(label, value)| (place(svg, axis, label), value));
    move |at| low + (high - low) * (at - from) / (to - from)
}

#[test]
fn the_line_passes_through_every_population() {
    let source = text("plot rpentomino --gens 100 -o - --format svg");
    let svg = Document::parse(&source).unwrap();
    let generation = reader(&svg, "x", [("0", 0.0), ("100", 100.0)]);
    let population = reader(&svg, "y", [("0", 0.0), ("100", 100.0)]);
    let line = &lines(&svg, "#0969DA")[0];
    assert_eq!(line.len(), 101);
    for (at, &(x, y)) in line.iter().enumerate() {
        assert_eq!(generation(x).round(), at as f64);
        assert_eq!(built_in("rpentomino", at).population(), (population(y).round() as u32).into());
    }
}

#[test]
fn the_line_reaches_the_least_and_the_greatest_between_two_samples() {
    let range = |words: &str, labels| {
        let source = text(&format!("plot {words} --samples 4 --size 800x4000 -o - --format svg"));
        assert!(!source.contains("sampled"));
        let svg = Document::parse(&source).unwrap();
        let population = reader(&svg, "y", labels);
        let line = &lines(&svg, "#0969DA")[0];
        let values = line.iter().map(|&(_, y)| population(y).round() as u32);
        (values.clone().min().unwrap(), values.max().unwrap())
    };
    assert_eq!(range("rpentomino --gens 4096", [("0", 0.0), ("300", 300.0)]), (5, 319));
    // Every sample has the beacon in the same phase.
    assert_eq!(range("beacon --gens 4096", [("6", 6.0), ("8", 8.0)]), (6, 8));
}

#[test]
fn a_plot_that_passes_over_generations_says_so() {
    for form in ["--size 30x8", "-o - --format svg"] {
        let plot = text(&format!("plot acorn --gens 1e30 --samples 9 {form}"));
        assert!(plot.contains("sampled: peaks may be missed"), "{plot}");
    }
    // It has 1,057 cells at generation 4,408, and never more than 1,000 at a power of two.
    let plot = text("plot acorn --gens 1e30 --samples 9 --log-x");
    assert!(plot.contains("sampled after generation 131,072: peaks may be missed"), "{plot}");
    assert!(plot.contains("1,200 ┤"), "{plot}");
}

#[test]
fn a_gun_gains_a_cell_in_six_generations_on_either_kind_of_axis_at_a_googol() {
    let source = text("plot gosper --gens 1e100 --samples 50 -o - --format svg");
    let svg = Document::parse(&source).unwrap();
    let generation = reader(&svg, "x", [("0", 0.0), ("1e100", 10.0)]);
    let population = reader(&svg, "y", [("0", 0.0), ("1e99", 1.0)]);
    for &(x, y) in &lines(&svg, "#0969DA")[0] {
        assert!((population(y) - generation(x) / 6.0).abs() < 0.01, "{x} {y}");
    }

    let source = text("plot gosper --gens 1e100 --samples 50 --log-x --log-y -o - --format svg");
    let svg = Document::parse(&source).unwrap();
    let [generation, population] =
        ["x", "y"].map(|axis| reader(&svg, axis, [("1e20", 20.0), ("1e80", 80.0)]));
    let line = &lines(&svg, "#0969DA")[0];
    assert!((generation(line[line.len() - 1].0) - 100.0).abs() < 0.3);
    for &(x, y) in line.iter().filter(|&&(x, _)| generation(x) > 4.0) {
        assert!((population(y) - generation(x) + 6f64.log10()).abs() < 0.5, "{x} {y}");
    }
}

#[test]
fn the_box_has_a_line_for_each_side() {
    let source = text("plot rpentomino --gens 100000 --box -o - --format svg");
    assert!(source.contains("width ends at 49,949") && source.contains("height ends at 49,973"));
    let svg = Document::parse(&source).unwrap();
    assert_eq!((lines(&svg, "#0969DA").len(), lines(&svg, "#CF6000").len()), (2, 1));
}

#[test]
fn a_png_has_the_line_where_the_svg_has_it_and_text_of_its_own() {
    let plot = "plot acorn --gens 40 --size 400x300 -o - --format";
    let image = Image::png(bytes(&format!("{plot} png")));
    assert_eq!(image.size(), (400, 300));
    let source = text(&format!("{plot} svg"));
    for &(x, y) in &lines(&Document::parse(&source).unwrap(), "#0969DA")[0] {
        let around = (0..9).map(|at| (y as usize + at / 3 - 1) * 400 + x as usize + at % 3 - 1);
        let mut around = around.map(|at| image.pixels[at].map(u32::from));
        assert!(around.any(|[red, _, blue]| blue > red + 80), "{x} {y}");
    }
    let title = &image.pixels[..400 * 36];
    assert!(title.iter().filter(|pixel| pixel[0] < 128).count() > 50);
}

#[test]
fn in_the_terminal() {
    assert_eq!(text("plot diehard --gens 140 --size 40x12"), include_str!("diehard-plot.txt"));
    assert_eq!(
        text("plot gosper --gens 1e100 --samples 20 --log-x --log-y --ascii --size 40x12"),
        include_str!("gosper-plot.txt")
    );
}

#[test]
fn zero_has_no_place_on_a_logarithmic_axis() {
    let source = text("plot diehard --gens 200 --log-y -o - --format svg");
    assert_eq!(lines(&Document::parse(&source).unwrap(), "#0969DA")[0].len(), 130);
    assert!(text("plot b! --gens 5 --log-x --log-y --box").contains("ends at 0"));
}

#[test]
fn impossible_plots_are_refused() {
    assert_refused("plot glider", 2, "--gens");
    assert_refused("plot glider --gens 9 -o {pop}.svg", 2, "but not {pop}");
    assert_refused("render glider -o {index}.png", 2, "but not {index}");
    assert_refused("plot glider --gens 0", 2, "at least one generation");
    assert_refused("plot missing.rle --gens 9 -o a.gif", 2, "svg, png");
    assert_refused("plot missing.rle --gens 9 -o a.png --size 50x50", 2, "300x200");
    assert_refused("plot missing.rle --gens 9 --size 9x9", 2, "30x8");
}
