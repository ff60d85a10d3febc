//! `life render`: any scale, turns and captions.

use life_explorer::picture::{ImageFormat, ImageOptions};
use life_explorer::{Rule, Settings, Universe};

use crate::images::{Cells, Image, animate, cells, render};
use crate::program::{HOSTILE, life_with_input, text};

/// The width and height of the box around the marked pixels.
fn extent(image: &Image) -> (i64, i64) {
    let marked = image.marked();
    let span = |values: Vec<i64>| values.iter().max().unwrap() - values.iter().min().unwrap() + 1;
    let (xs, ys) = marked.into_iter().unzip();
    (span(xs), span(ys))
}

#[test]
fn a_pattern_fills_its_size() {
    for (generations, width) in
        [("300", 130), ("1300", 200), ("5000", 300), ("1e30", 200), ("3e30", 200)]
    {
        let options = format!("spacefiller --gens {generations} --size {width}x1000 --margin 0");
        let (across, down) = extent(&render(&options));
        assert!(across * 10 >= width * 9, "{options}: {across}");
        assert!((across - down).abs() * 8 < across, "{options}: {across} x {down}");
    }
    assert!(extent(&render("gosper --size 70x70 --margin 0")).0 >= 69);
}

#[test]
fn no_corner_is_cut_off_at_any_scale_or_position() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..100 {
        let [left, top] = [(); 2].map(|()| random.i64(-99_999..99_999));
        let width = random.i64(400..800) << random.u32(0..20);
        let height = width * random.i64(50..200) / 100;
        let corners = [(0, 0), (width, 0), (0, height), (width, height)];
        // So many dots between them that they are not drawn bold.
        let middle = (0..400).map(|at| (width * (5 + at % 20) / 30, height * (5 + at / 20) / 30));
        let cells = corners.into_iter().chain(middle).map(|(x, y)| (left + x, top + y));
        let universe = Universe::from_cells(cells, &Rule::default(), &Settings::default()).unwrap();
        let mut options = ImageOptions::default();
        (options.size, options.margin) =
            (Some([(); 2].map(|()| random.u32(150..200))), Some(0u8.into()));
        let marked = Image::png(universe.render(ImageFormat::Png, &options).unwrap()).marked();
        assert_eq!(
            marked.len(),
            404,
            "{width} x {height} from ({left}, {top}) in {:?}",
            options.size
        );
    }
}

#[test]
fn at_any_ratio_a_pixel_is_marked_where_a_cell_lives() {
    // The window begins where a pixel does at each of these ratios.
    let pattern = "rpentomino --gens 300 --crop -30,-29,60,60";
    let live: Cells = cells(pattern).iter().map(|(x, y)| (x + 30, y + 29)).collect();
    for side in [3, 5, 6, 10] {
        let image = render(&format!("{pattern} --cell-size 1/{side}"));
        assert_eq!(image.marked(), live.iter().map(|(x, y)| (x / side, y / side)).collect());
    }
    let pixels = (0..150 * 150).map(|at| (at % 150, at / 150));
    let expected: Cells = pixels.filter(|(x, y)| live.contains(&(x * 2 / 5, y * 2 / 5))).collect();
    assert_eq!(render(&format!("{pattern} --cell-size 2.5")).marked(), expected);
}

#[test]
fn a_turned_picture_is_that_of_the_turned_pattern() {
    for turn in [
        "--rotate 90",
        "--rotate 180",
        "--rotate 270",
        "--flip vertical",
        "--rotate 90 --flip horizontal",
    ] {
        let turned = text(&format!("convert acorn {turn} -o - --format rle"));
        let options = "--size 60x44 --cell-size 2";
        let expected = life_with_input(&format!("render - {options} -o - --format png"), &turned);
        assert!(
            render(&format!("acorn {turn} {options}")) == Image::png(expected.stdout),
            "{turn}"
        );
    }
}

#[test]
fn an_svg_turns_its_cells_into_its_frame() {
    let svg = text("render o! --crop 0,0,5,2 --cell-size 3 --rotate 90 -o - --format svg");
    assert!(svg.contains(r#"viewBox="0 0 6 15""#) && svg.contains("matrix(0 1 -1 0 6 0)"), "{svg}");
}

#[test]
fn a_caption_goes_below_the_cells_and_counts_the_generations() {
    let (bare, frames) = (render("block"), animate("block --caption {gen} --gens 8 --frames 2"));
    for (frame, generation) in frames.iter().zip([8, 9]) {
        assert!(frame.pixels.starts_with(&bare.pixels));
        assert!(*frame == render(&format!("block --caption {generation}")));
    }
    assert!(frames[0] != frames[1]);
    assert_eq!(render("block --size 100x80 --caption").size(), (100, 80));
}

#[test]
fn a_caption_stays_text_in_svg() {
    let output = life_with_input("render - --gens 1000 --caption -o - --format svg", HOSTILE);
    let svg = String::from_utf8(output.stdout).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let caption = document.descendants().find(|node| node.has_tag_name("text")).unwrap();
    let caption = caption.text().unwrap();
    assert!(
        caption.starts_with("<script>") && caption.ends_with(", generation 1,000"),
        "{caption}"
    );
}

#[test]
fn an_animation_finds_its_loop_among_its_frames() {
    // A glider on this torus is back after 2,400 generations, which is too long to be looked for.
    let torus = "glider --rule B3/S23:T25,24 --cell-size 1 --every 300";
    assert_eq!(animate(torus).len(), 8);
}
