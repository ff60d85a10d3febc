//! The classic patterns that are built into the library.
//!
//! Each is a file of `patterns/`, and all that is known about it is read from that file's header
//! when asked for:
//!
//! ```text
//! #N name
//! #O author, if anyone has it
//! #C description
//! #C kind: behavior
//! ```
//!
//! A part of a circuit then has lines such as `#C Input at 0,22: bo$b2o$obo!`, with the signal that
//! it takes or gives and the place of that signal's top-left corner.

use crate::geometry::Cell;

/// A built-in pattern.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Entry {
    key: &'static str,
    rle: &'static str,
}

macro_rules! entries {
    ($($key:ident)*) => {
        &[$(Entry {
            key: stringify!($key),
            rle: include_str!(concat!("../patterns/", stringify!($key), ".rle")),
        }),*]
    };
}

static ENTRIES: &[Entry] = entries! {
    block beehive loaf boat ship tub pond eater
    blinker toad beacon clock pulsar pinwheel mold octagon unix figure8 galaxy tumbler
    pentadecathlon queenbee twinbees
    glider lwss mwss hwss schick dart spider weekender loafer copperhead canadagoose lobster
    cordership sirrobin
    gosper newgun b52bomber simkin
    blinkerpuffer pufferfish spacerake puffertrain switchengine noahsark
    spacefiller
    rpentomino acorn diehard rabbits lidka piheptomino bheptomino herschel thunderbird
    eater2 eater5 snark boojum rectifier buckaroo r64 fx77
    brainship brainstar photon walledgun wireclock ant jvnring jvnline bosco boscogun
};

/// Every built-in pattern, by kind; those of other rules than Life come last.
pub fn all() -> &'static [Entry] {
    ENTRIES
}

/// The pattern with this key or name. Case, spaces, punctuation and a `.rle` suffix are ignored.
pub fn find(name: &str) -> Option<&'static Entry> {
    fn letters(text: &str) -> impl Iterator<Item = char> {
        text.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase())
    }
    let stem = match name.rsplit_once('.') {
        Some((stem, suffix)) if suffix.eq_ignore_ascii_case("rle") => stem,
        _ => name,
    };
    let matches = |known| letters(known).eq(letters(stem));
    ENTRIES.iter().find(|entry| matches(entry.key) || matches(entry.name()))
}

impl Entry {
    /// The short name in lower case, such as `rpentomino`.
    pub fn key(&self) -> &'static str {
        self.key
    }

    /// The usual name, such as `R-pentomino`.
    pub fn name(&self) -> &'static str {
        self.header("#N ", 0)
    }

    /// What it is in a word or two, such as `still life` or `gun`.
    pub fn kind(&self) -> &'static str {
        self.claim().0
    }

    /// Its period and speed, or its lifespan: `period 4, speed c/4 diagonal`.
    pub fn behavior(&self) -> &'static str {
        self.claim().1
    }

    /// A line about it.
    pub fn description(&self) -> &'static str {
        self.header("#C ", 0)
    }

    /// Who found it and when. Empty if no one is credited.
    pub fn author(&self) -> &'static str {
        self.header("#O ", 0)
    }

    /// The whole RLE file.
    pub fn rle(&self) -> &'static str {
        self.rle
    }

    /// The signal that it takes, as the place of its corner and RLE.
    pub(crate) fn input(&self) -> Option<(Cell, &'static str)> {
        let (place, rle) = self.header("#C Input at ", 0).split_once(": ")?;
        let (x, y) = place.split_once(',')?;
        Some((Cell { x: x.parse().ok()?, y: y.parse().ok()? }, rle))
    }

    fn claim(&self) -> (&'static str, &'static str) {
        self.header("#C ", 1).split_once(": ").unwrap_or_default()
    }

    fn header(&self, tag: &str, nth: usize) -> &'static str {
        let header = self.rle.lines().take_while(|line| line.starts_with('#'));
        header.filter_map(|line| line.strip_prefix(tag)).nth(nth).unwrap_or_default()
    }
}
