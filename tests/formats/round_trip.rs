//! Random patterns through every reader and writer, against a plain set of cells.

use life_explorer::{Format, Universe};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Cells, cells, read, shape, write};

/// Bars of cells, within `reach` of a corner that is within `offset` of the origin.
fn patterns(offset: i128, reach: i128) -> impl Strategy<Value = Cells> {
    let place = move || prop_oneof![3 => 0..reach.min(40), 1 => 0..reach];
    let length = prop_oneof![20 => 1..4i128, 1 => 1..400i128];
    let corner = move || prop_oneof![-40..40i128, -offset..offset];
    (corner(), corner(), vec((place(), place(), length), 0..120)).prop_map(|(left, top, bars)| {
        let bar = |(x, y, length)| (x..x + length).map(move |x| (left + x, top + y));
        bars.into_iter().flat_map(bar).collect()
    })
}

fn universe_of(cells: &Cells, rule: &str) -> Universe {
    let lines: String = cells.iter().map(|(x, y)| format!("{x} {y}\n")).collect();
    read(format!("#Life 1.06\n#R {rule}\n{lines}")).universe
}

/// The rows of a shape, in these marks for dead and alive.
fn rows(shape: &Cells, marks: [char; 2]) -> Vec<String> {
    let right = shape.iter().map(|cell| cell.0).max().unwrap_or(0);
    let bottom = shape.iter().map(|cell| cell.1).max().unwrap_or(0);
    let row = |y| (0..=right).map(|x| marks[usize::from(shape.contains(&(x, y)))]).collect();
    (0..=bottom).map(row).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(1970),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn snapshots_keep_cells_position_generation_and_rule(
        model in prop_oneof![patterns(1000, 300), patterns(1 << 100, 1 << 90)],
        rule in prop::sample::select(vec!["B3/S23", "B2-a/S12", "B2/S34H", "B03/S23", "W30"]),
        generation: u128,
    ) {
        let start = universe_of(&model, rule);
        prop_assert_eq!(&cells(&start), &model);
        let start = read(format!("{}#G {generation}\n", write(&start, Format::Macrocell))).universe;
        for format in [Format::Rle, Format::Macrocell] {
            let again = read(write(&start, format));
            prop_assert_eq!((again.format, again.notes.len()), (format, 0));
            prop_assert_eq!(&cells(&again.universe), &model);
            prop_assert_eq!(again.universe.rule().to_string(), rule);
            prop_assert_eq!(again.universe.generation(), &generation.into());
        }
        if start.is_inverted() {
prop_assert!(start.write(Vec::new(), Format::Life106).is_err());
} else { prop_assert_eq!(&cells(&read(write(&start, Format::Life106)).universe), &model); }
        let rle = write(&start, Format::Rle);
        let mut body = rle.lines().skip_while(|line| line.starts_with('#')).skip(1);
        prop_assert!(body.all(|line| line.len() <= 70 && !line.ends_with(char::is_numeric)));
    }

    #[test]
    fn matrices_keep_the_shape(model in patterns(1 << 70, 80)) {
        let start = universe_of(&model, "B3/S23");
        for format in [Format::Plaintext, Format::JsonBoard, Format::CsvBoard, Format::DigitBoard] {
            let again = read(write(&start, format)).universe;
            prop_assert_eq!(shape(&cells(&again)), shape(&model), "{}", format);
        }
    }

    #[test]
    fn boards_keep_their_size_in_every_format(
        board in (1..70usize).prop_flat_map(|width| vec(vec(0..2u8, width), 1..40)),
    ) {
        let json = format!("{board:?}\n").replace(' ', "");
        let start = read(&json).universe;
        for format in [Format::Rle, Format::Macrocell, Format::CsvBoard, Format::DigitBoard] {
            let again = read(write(&start, format)).universe;
            prop_assert_eq!(&write(&again, Format::JsonBoard), &json, "{}", format);
        }
    }

    #[test]
    fn formats_without_a_writer_are_read(model in patterns(1, 80)) {
        let model = shape(&model);
        let bands = rows(&model, ['0', '1']).chunks(5).map(|band| {
            let column = |x| band.iter().rev().fold(0, |bits, row| 2 * bits + u32::from(row.as_bytes()[x] & 1));
            (0..band[0].len()).filter_map(|x| char::from_digit(column(x), 32)).collect()
        }).collect::<Vec<String>>();
        let files = [
            format!("#Life 1.05\n{}", rows(&model, ['.', '*']).join("\n")),
            format!("#MCell 4.20\n#L {}", rows(&model, ['.', 'A']).join("$\n#L ")),
            format!("xp2_{}", bands.join("z").replace("000000", "y2").replace("000", "x")),
        ];
        for file in files {
            prop_assert_eq!(&cells(&read(&file).universe), &model, "{}", file);
        }
    }

    #[test]
    fn comments_stay_comments(
        lines in vec(vec(prop::sample::select(vec![
            "x = 1, y = 1", "#", "!", "3o$", "[M2]", "Name:", "Life 1.06", "é", "<br>", "\\n", "`",
            "> ", "[[1]]", "0", " ", "\u{2028}", "#CXRLE Gen=5",
        ]), 0..5), 1..5),
    ) {
        let mut start = read("bo$2bo$3o!").universe;
        start.metadata_mut().comments = lines.iter().map(|line| line.concat() + "end").collect();
        start.metadata_mut().name = Some(start.metadata().comments[0].trim().to_owned());
        for format in [Format::Rle, Format::Macrocell, Format::Plaintext] {
            let again = read(write(&start, format)).universe;
            prop_assert_eq!(cells(&again), cells(&start));
            prop_assert_eq!(again.metadata(), start.metadata(), "{}", format);
        }
    }
}
