//! `life render`: the images are decoded, and their pixels compared with cells.

use std::collections::BTreeSet;
use std::io::Cursor;

use crate::program::{HOSTILE, assert_refused, bytes, life_with_input, text};

pub type Rgb = [u8; 3];
pub type Cells = BTreeSet<(i64, i64)>;

const WHITE: Rgb = [255; 3];

#[derive(Clone, PartialEq)]
pub struct Image {
    pub width: usize,
    pub pixels: Vec<Rgb>,
}

impl Image {
    pub fn png(bytes: Vec<u8>) -> Self {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().unwrap();
        let mut buffer = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut buffer).unwrap().width as usize;
        Self { width, pixels: buffer.as_chunks().0.to_vec() }
    }

    /// Each frame as it is seen, over the ones before it.
    pub fn gif(bytes: Vec<u8>) -> Vec<Self> {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let mut decoder = options.read_info(Cursor::new(bytes)).unwrap();
        let (width, height) = (usize::from(decoder.width()), usize::from(decoder.height()));
        let mut screen = Self { width, pixels: vec![[255, 0, 255]; width * height] };
        let mut frames = Vec::new();
        while let Some(frame) = decoder.read_next_frame().unwrap() {
            assert_eq!(frame.dispose, gif::DisposalMethod::Keep);
            for (at, &[red, green, blue, alpha]) in frame.buffer.as_chunks().0.iter().enumerate() {
                let (x, y) = (at % usize::from(frame.width), at / usize::from(frame.width));
                let (x, y) = (x + usize::from(frame.left), y + usize::from(frame.top));
                if alpha != 0 {
                    screen.pixels[y * width + x] = [red, green, blue];
                }
            }
            frames.push(screen.clone());
        }
        assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
        frames
    }

    pub fn size(&self) -> (usize, usize) {
        (self.width, self.pixels.len() / self.width)
    }

    pub fn at(&self, x: usize, y: usize) -> Rgb {
        self.pixels[y * self.width + x]
    }

    pub fn marked(&self) -> Cells {
        let marked = (0..).zip(&self.pixels).filter(|&(_, &pixel)| pixel != WHITE);
        marked.map(|(at, _)| (at % self.width as i64, at / self.width as i64)).collect()
    }
}

pub fn render(options: &str) -> Image {
    Image::png(bytes(&format!("render {options} -o - --format png")))
}

pub fn animate(options: &str) -> Vec<Image> {
    Image::gif(bytes(&format!("render {options} -o - --format gif")))
}

/// The cells that `life run` finds, by a path that does not pass through the rasteriser.
pub fn cells(options: &str) -> Cells {
    let list = text(&format!("run {options} -o - --format lif"));
    let pair = |line: &str| {
        let (x, y) = line.split_once(' ')?;
        Some((x.parse().ok()?, y.parse().ok()?))
    };
    list.lines().filter_map(pair).collect()
}

/// The pixels of cells that are `side` wide, in a picture that begins at this cell.
fn pixels_of(cells: &Cells, (left, top): (i64, i64), side: i64) -> Cells {
    let square = |&(x, y): &(i64, i64)| {
        (0..side * side)
            .map(move |at| ((x - left) * side + at % side, (y - top) * side + at / side))
    };
    cells.iter().flat_map(square).collect()
}

fn brightness(pixel: Rgb) -> u32 {
    pixel.into_iter().map(u32::from).sum()
}

#[test]
fn a_png_has_exactly_the_cells() {
    let pattern = "rpentomino --gens 300 --crop -30,-20,70,45";
    for side in [1, 3] {
        let image = render(&format!("{pattern} --cell-size {side}"));
        assert_eq!(image.size(), (70 * side, 45 * side));
        assert_eq!(image.marked(), pixels_of(&cells(pattern), (-30, -20), side as i64));
    }
}

#[test]
fn a_given_size_is_kept_with_the_pattern_in_the_middle() {
    let image = render("glider --size 70x30 --margin 0 --no-grid");
    assert_eq!(image.size(), (70, 30));
    assert_eq!(image.marked(), pixels_of(&cells("glider --gens 0"), (-2, 0), 10));
}

#[test]
fn a_picture_far_away_equals_one_nearby() {
    assert!(render("glider --gens 4e100") == render("glider"));
}

#[test]
fn grid_lines_part_large_cells_and_themes_swap_light_and_dark() {
    let light = render("block --cell-size 8 --margin 1");
    let [dead, line, live] = [(0, 0), (15, 8), (8, 8)].map(|(x, y)| brightness(light.at(x, y)));
    assert!(dead > line && line > live);
    assert_eq!(light.at(7, 0), light.at(0, 23));
    assert_eq!(light.at(7, 0), light.at(15, 8));
    let dark = render("block --cell-size 8 --margin 1 --theme dark");
    assert!(brightness(dark.at(0, 0)) < 100 && brightness(dark.at(8, 8)) > 600);
}

#[test]
fn zoomed_out_more_cells_are_darker_and_one_cell_still_shows() {
    let image = render("$o15b4o4b8o$16b4o4b8o$24b8o! --crop 0,1,32,8 --cell-size 1/8");
    let [one, none, some, many] = [0, 1, 2, 3].map(|x| brightness(image.at(x, 0)));
    assert!(none > one + 200 && one > some && some > many, "{:?}", image.pixels);
}

#[test]
fn the_few_dots_of_a_vast_picture_are_bold() {
    let dots = render("rpentomino --gens 1e30 --size 400x400").marked();
    let corners: Cells = dots.iter().map(|(x, y)| (x / 134, y / 134)).collect();
    assert_eq!(corners, [(0, 0), (2, 0), (1, 1), (2, 2)].into());
    assert_eq!(dots.len(), 16 * (3 + 4));
}

#[test]
fn the_outside_of_a_bounded_grid_is_marked() {
    let image = render("o! --gens 1 --rule B3/S23:T5,4 --cell-size 1 --margin 1");
    assert_eq!(image.size(), (7, 6));
    assert_eq!(image.marked().len(), 7 * 6 - 5 * 4);
    assert!(image.at(1, 1) == WHITE && image.at(5, 4) == WHITE);
}

#[test]
fn each_frame_of_a_gif_has_the_cells_of_its_generation() {
    let window = "--crop -20,-20,40,40";
    let frames =
        animate(&format!("rpentomino --gens 5 {window} --cell-size 2 --frames 6 --every 7"));
    assert_eq!(frames.len(), 6);
    for (at, frame) in frames.iter().enumerate() {
        let expected = cells(&format!("rpentomino --gens {} {window}", 5 + 7 * at));
        assert_eq!(frame.marked(), pixels_of(&expected, (-20, -20), 2), "frame {at}");
    }
}

#[test]
fn what_repeats_loops_over_one_period_without_a_seam() {
    for (key, period) in [("block", 1), ("pentadecathlon", 15), ("glider", 4), ("sirrobin", 6)] {
        let once = animate(&format!("{key} --cell-size 7"));
        let twice = animate(&format!("{key} --cell-size 7 --frames {}", 2 * period));
        assert_eq!(once.len(), period);
        assert!(twice == [once.clone(), once].concat(), "{key}");
    }
}

#[test]
fn an_empty_pattern_is_one_frame() {
    assert_eq!(animate("diehard --gens 130").len(), 1);
    assert_eq!(animate("diehard --gens 130 --frames 1e1").len(), 10);
}

#[test]
fn no_phase_is_cut_off() {
    for (key, period) in [("pentadecathlon", 15), ("copperhead", 10)] {
        let frames = animate(&format!("{key} --cell-size 3 --margin 0"));
        assert_eq!(frames.len(), period);
        for (generation, frame) in frames.iter().enumerate() {
            let population = cells(&format!("{key} --gens {generation}")).len();
            assert_eq!(frame.marked().len(), 9 * population, "{key} {generation}");
        }
    }
}

#[test]
fn an_svg_has_exactly_the_cells() {
    let pattern = "gosper --gens 0 --crop -1,-1,40,12";
    let svg = text(&format!("render {pattern} --cell-size 4 -o - --format svg"));
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert_eq!(document.root_element().attribute("viewBox"), Some("0 0 160 48"));
    let path = document.descendants().find(|node| node.has_tag_name("path")).unwrap();
    assert_eq!(path.attribute("transform"), Some("scale(4)"));
    let run = |run: &str| {
        let numbers: Vec<i64> = run.split([' ', 'h', 'v']).take(3).flat_map(str::parse).collect();
        (0..numbers[2]).map(move |dx| (numbers[0] + dx, numbers[1]))
    };
    let drawn: Cells = path.attribute("d").unwrap().split('M').skip(1).flat_map(run).collect();
    assert_eq!(drawn, pixels_of(&cells(pattern), (-1, -1), 1));
}

#[test]
fn a_name_stays_text_in_svg() {
    for command in ["render -", "plot - --gens 4"] {
        let output = life_with_input(&format!("{command} -o - --format svg"), HOSTILE);
        let svg = String::from_utf8(output.stdout).unwrap();
        let document = roxmltree::Document::parse(&svg).unwrap();
        assert!(!document.descendants().any(|node| node.has_tag_name("script")));
        let mut texts = document.descendants().filter_map(|node| node.text());
        assert!(texts.any(|text| text.contains("<script>a&b</script>")), "{svg}");
    }
}

#[test]
fn impossible_requests_are_refused_before_the_pattern_is_read() {
    let refusals = [
        ("--size 100000x100", "from 8 to 65535"),
        ("--size 60000x60000 --memory 1G", "need a memory budget of"),
        ("--crop 0,0,1e30,1e30 --cell-size 1", "too large"),
        ("--crop 0,0,100000,10 --cell-size 1", "longest side"),
        ("--cell-size 1/0", "up to 1000 pixels"),
        ("--frames 5", "need a .gif"),
    ];
    for (options, reason) in refusals {
        assert_refused(&format!("render missing.rle -o - --format png {options}"), 2, reason);
    }
    assert_refused("render missing.rle -o picture.jpg", 2, "png, svg, gif");
}

#[test]
fn a_refusal_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.png");
    std::fs::write(&path, "old").unwrap();
    let mut command = assert_cmd::cargo::cargo_bin_cmd!("life");
    command.args(["render", "gosper", "--gens", "1e9", "--cell-size", "1", "-o"]).arg(&path);
    command.assert().code(2);
    assert_eq!(std::fs::read(&path).unwrap(), b"old");
}
