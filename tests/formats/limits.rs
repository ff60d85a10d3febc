//! Cost follows the file and not the area, and what is too much is refused.

use std::io::{self, Read};

use life_explorer::{BigUint, Error, Format, ReadOptions, Universe};

use super::{gzip, read, refusal, write};

/// An RLE body of `side` rows of random cells.
fn soup(side: usize) -> String {
    let mut state = 1u64;
    let cell = |at: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        if at % (side + 1) == side { '$' } else { ['b', 'o'][(state >> 63) as usize] }
    };
    (0..side * (side + 1)).map(cell).collect()
}

/// Macrocell for a full square of this level.
fn solid(level: u32) -> String {
    let nodes =
        (4..=level).map(|level| format!("{level}{}\n", format!(" {}", level - 3).repeat(4)));
    format!("[M2]\n{}\n{}", "********$".repeat(8), nodes.collect::<String>())
}

#[test]
fn vast_and_simple_patterns_are_read_and_written_back() {
    let far = format!("1{}", "0".repeat(30));
    for body in [format!("o{far}${far}bo!"), format!("1{}o$o!", "0".repeat(18))] {
        let universe = read(&body).universe;
        let written = write(&universe, Format::Rle);
        assert_eq!(written.lines().skip(1).collect::<String>(), body);
        assert!(read(write(&universe, Format::Macrocell)).universe.same_cells(&universe).unwrap());
    }
    let deepest = read(solid(4096)).universe;
    assert_eq!(deepest.population(), BigUint::from(1u8) << 8192);
    assert!(read(write(&deepest, Format::Macrocell)).universe.same_cells(&deepest).unwrap());
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let files = [
        format!("{}bo!", "9".repeat(37)),
        format!("{}o!", "9".repeat(19)),
        format!("{0}${0}$o!", "9".repeat(36)),
        format!("#CXRLE Gen={}\no!", "9".repeat(100_001)),
        format!("#CXRLE Pos={},0\no!", "9".repeat(1300)),
        format!("#Life 1.06\n{} 0", "9".repeat(36)),
        format!("!\n{}", "O".repeat(5 << 20)),
        format!("{}o!", "#C a comment\n".repeat(400_000)),
        format!("x = 1, y = 1\n{}o!", " ".repeat(17 << 20)),
        solid(4097),
    ];
    for file in files {
        assert!(refusal(&file).contains("limit"), "{}", refusal(&file));
    }
}

#[test]
fn gzip_that_unpacks_past_the_limit_is_refused() {
    let filler = gzip(&[b'-'; 1 << 20]);
    let file = [gzip(b"o!\n"), filler.repeat(2000)].concat();
    assert!(refusal(file).contains("unpacks to more than the limit"));
}

#[test]
fn a_pattern_that_a_format_cannot_hold_is_refused_before_any_output() {
    let universe = read(solid(200)).universe;
    for &format in Format::ALL.iter().filter(|&&format| format != Format::Macrocell) {
        let mut output = Vec::new();
        assert!(matches!(universe.write(&mut output, format), Err(Error::Limit(_))), "{format}");
        assert!(matches!(universe.estimate_size(format), Err(Error::Limit(_))), "{format}");
        assert!(output.is_empty());
    }
}

#[test]
fn estimates_are_within_a_factor_of_two() {
    let gliders = format!("{}!", "bo$2bo$3o90$".repeat(300));
    for file in [soup(300), gliders, solid(9)] {
        let universe = read(&file).universe;
        for format in [Format::Rle, Format::Plaintext, Format::Life106, Format::JsonBoard] {
            let estimate = usize::try_from(universe.estimate_size(format).unwrap()).unwrap();
            let size = write(&universe, format).len();
            assert!((size / 2..size * 2).contains(&estimate), "{format}: {estimate} for {size}");
        }
    }
}

#[test]
fn reading_keeps_to_the_memory_budget() {
    let universe = read(soup(1500)).universe;
    for format in [Format::Rle, Format::Macrocell, Format::DigitBoard] {
        let file = write(&universe, format);
        let mut options = ReadOptions::default();
        options.settings.memory = 128 << 10;
        assert!(matches!(Universe::read(file.as_bytes(), &options), Err(Error::OutOfMemory)));
        options.settings.memory = 2 << 20;
        let loaded = Universe::read(file.as_bytes(), &options).unwrap();
        assert_eq!(loaded.universe.population(), universe.population());
    }
}

#[test]
fn macrocell_needs_about_twice_the_memory_of_its_cells() {
    let universe = read(soup(2500)).universe;
    let mut options = ReadOptions::default();
    options.settings.memory = 9 * universe.memory_used() / 4;
    let loaded = Universe::read(write(&universe, Format::Macrocell).as_bytes(), &options).unwrap();
    assert!(loaded.universe.same_cells(&universe).unwrap());
}

/// This is also how a caller cancels.
#[test]
fn a_failing_reader_or_writer_ends_the_work_with_its_own_error() {
    struct Failing;
    impl Read for Failing {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::TimedOut.into())
        }
    }
    let file = soup(500);
    let wide: Vec<u8> = file.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [file.as_bytes(), &gzip(file.as_bytes()), &wide] {
        let result = Universe::read(file[..file.len() / 2].chain(Failing), &ReadOptions::default());
        assert!(matches!(result, Err(Error::Io(error)) if error.kind() == io::ErrorKind::TimedOut));
    }
    let endless = read(solid(50)).universe;
    assert!(matches!(endless.write(&mut [0; 1000][..], Format::Rle), Err(Error::Io(_))));
}
