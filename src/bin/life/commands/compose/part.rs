//! A part: a PATTERN followed by `key=value` words.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use life_explorer::{BigInt, BigUint, Combination, Lane, Placement};

use crate::args::number;
use crate::commands::convert::{FLIPS, rotations};

const KEYS: [&str; 10] =
    ["gens", "rotate", "flip", "at", "repeat", "step", "mode", "output", "distance", "lane"];

/// Each with its combination, and whether it clears its box first.
const MODES: [(&str, (Combination, bool)); 5] = [
    ("or", (Combination::Union, false)),
    ("xor", (Combination::ExclusiveOr, false)),
    ("and", (Combination::Intersection, false)),
    ("subtract", (Combination::Difference, false)),
    ("copy", (Combination::Union, true)),
];

pub struct Part {
    pub pattern: OsString,
    pub placement: Placement,
    /// Where it goes, if that is on a signal of the earlier parts.
    pub lane: Option<Lane>,
}

/// A part as it is written, which stands for several if it has ranges.
pub struct Written {
    pub pattern: OsString,
    words: Vec<(String, String)>,
}

/// The words of one part.
struct Words<'a>(Vec<(&'a str, &'a str)>);

impl Written {
    /// The words are taken from the end, so the pattern may have spaces in it.
    pub fn parse(argument: &OsStr) -> Result<Self, String> {
        let Some(mut pattern) = argument.to_str().filter(|_| !Path::new(argument).is_file()) else {
            return Ok(Self { pattern: argument.into(), words: Vec::new() });
        };
        let mut words = Words(Vec::new());
        pattern = pattern.trim();
        while let Some((before, word)) = pattern.rsplit_once(char::is_whitespace)
            && let Some((key, value)) = word.split_once('=')
            && key.chars().all(|letter| letter.is_ascii_alphabetic())
            && !Path::new(pattern).is_file()
        {
            if !KEYS.contains(&key) {
                return Err(format!("'{key}' is none of the keys {}", KEYS.join(", ")));
            }
            if words.0.iter().any(|&(earlier, _)| earlier == key) {
                return Err(format!("{key}= is given twice"));
            }
            words.0.push((key, value));
            pattern = before.trim_end();
        }
        if pattern.split_once('=').is_some_and(|(key, _)| KEYS.contains(&key)) {
            return Err(
                "a part is a pattern and its words in one pair of quotes: 'glider at=5,0'".into()
            );
        }
        let words =
            words.0.iter().rev().map(|&(key, value)| (key.to_owned(), value.to_owned())).collect();
        let written = Self { pattern: pattern.into(), words };
        written.count().and_then(|_| written.nth(&mut 0))?;
        Ok(written)
    }

    /// The first number and the length of a range, if this is one.
    fn range(text: &str) -> Result<Option<(BigInt, BigUint)>, String> {
        let Some((first, last)) = text.split_once("..") else { return Ok(None) };
        let [first, last] =
            [first, last].map(|end| number::integer(end).map_err(|why| format!("{text}: {why}")));
        let (first, last) = (first?, last?);
        let length = (last - &first)
            .to_biguint()
            .ok_or_else(|| format!("the range {text} runs backward"))?;
        Ok(Some((first, length + 1u8)))
    }

    pub fn has_ranges(&self) -> bool {
        self.words.iter().any(|(_, value)| value.contains(".."))
    }

    /// The number of parts that it stands for.
    pub fn count(&self) -> Result<BigUint, String> {
        let numbers = self.words.iter().flat_map(|(_, value)| value.split(','));
        numbers.map(|it| Ok(Self::range(it)?.map_or(1u8.into(), |(_, length)| length))).product()
    }

    /// One of them, with the words that had ranges. Each range takes a digit off the index, the last first.
    pub fn nth(&self, index: &mut u64) -> Result<(Part, String), String> {
        let mut values = Vec::new();
        for (_, value) in self.words.iter().rev() {
            let mut numbers = Vec::new();
            for text in value.rsplit(',') {
                numbers.insert(
                    0,
                    match Self::range(text)? {
                        None => text.to_owned(),
                        Some((first, length)) => {
                            let length = u64::try_from(length).unwrap_or(u64::MAX);
                            (first + std::mem::replace(index, *index / length) % length).to_string()
                        }
                    },
                );
            }
            values.insert(0, numbers.join(","));
        }
        let words = Words(
            self.words
                .iter()
                .zip(&values)
                .map(|((key, _), value)| (&key[..], &value[..]))
                .collect(),
        );
        let swept = words.0.iter().zip(&self.words).filter(|(_, given)| given.1.contains(".."));
        let swept =
            Vec::from_iter(swept.map(|((key, value), _)| format!("{key}={value}"))).join(" ");
        Ok((
            Part {
                pattern: self.pattern.clone(),
                placement: words.placement()?,
                lane: words.lane()?,
            },
            swept,
        ))
    }
}

fn named<T: Copy>(choices: &[(&str, T)], name: &str) -> Result<T, String> {
    let found = choices.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
    found.map(|&(_, value)| value).ok_or_else(|| {
        format!(
            "write one of {}",
            choices.iter().map(|&(name, _)| name).collect::<Vec<_>>().join(", ")
        )
    })
}

/// `N`, or `COLUMNS,ROWS`.
fn counts(text: &str) -> Result<Vec<BigUint>, number::Refusal> {
    text.split(',').map(number::positive).collect()
}

impl Words<'_> {
    fn get<T, E: ToString>(
        &self,
        key: &str,
        parse: impl Fn(&str) -> Result<T, E>,
    ) -> Result<Option<T>, String> {
        let value = self.0.iter().find(|&&(given, _)| given == key).map(|&(_, value)| value);
        let parsed =
            |value| parse(value).map_err(|why| format!("{key}={value}: {}", why.to_string()));
        value.map(parsed).transpose()
    }

    fn lane(&self) -> Result<Option<Lane>, String> {
        let cells = |text: &str| {
            i64::try_from(number::integer(text).map_err(|why| why.to_string())?)
                .map_err(|_| "it is too far".to_owned())
        };
        let output = self.get("output", number::within(1..=u32::MAX))?;
        let (distance, offset) = (self.get("distance", cells)?, self.get("lane", cells)?);
        let mut lane = Lane::default();
        lane.output = output.map_or(0, |number| number as usize - 1);
        (lane.distance, lane.offset) = (distance.unwrap_or(0), offset.unwrap_or(0));
        let is_given = output.is_some() || distance.is_some() || offset.is_some();
        match self.0.iter().find(|(key, _)| is_given && ["at", "rotate"].contains(key)) {
            Some((key, _)) => Err(format!("{key}= cannot be given for a part that goes on a lane")),
            None => Ok(is_given.then_some(lane)),
        }
    }

    fn placement(&self) -> Result<Placement, String> {
        let mut placement = Placement::default();
        placement.generations = self.get("gens", number::integer)?.unwrap_or_default();
        let rotate = self.get("rotate", |name| named(&Vec::from_iter(rotations()), name))?;
        let flip = self.get("flip", |name| named(&FLIPS, name))?;
        let turn = rotate.unwrap_or_default().then(flip.unwrap_or_default());
        (placement.hex_rotation, placement.orientation) = (turn.hex_rotation, turn.orientation);
        placement.at = self.get("at", number::offset)?;
        (placement.combination, placement.clears_box) =
            self.get("mode", |name| named(&MODES, name))?.unwrap_or_default();
        let counts = self.get("repeat", counts)?.unwrap_or_default();
        let steps = match (counts.len(), self.get("step", number::offset)?) {
            (0, None) => vec![],
            (1, Some(step)) => vec![step],
            (2, Some((dx, dy))) => vec![(dx, BigInt::ZERO), (BigInt::ZERO, dy)],
            _ => return Err(
                "write repeat=N step=X,Y for a line, or repeat=COLUMNS,ROWS step=X,Y for a grid"
                    .into(),
            ),
        };
        placement.repeats = counts.into_iter().zip(steps).collect();
        Ok(placement)
    }
}
