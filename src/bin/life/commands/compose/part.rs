//! A part: a PATTERN followed by `key=value` words.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use life_explorer::{BigInt, BigUint, Combination, Placement};

use crate::args::number;
use crate::commands::convert::{FLIPS, rotations};

const KEYS: [&str; 7] = ["gens", "rotate", "flip", "at", "repeat", "step", "mode"];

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
}

/// The words of one part.
struct Words<'a>(Vec<(&'a str, &'a str)>);

impl Part {
    /// The words are taken from the end, so the pattern may have spaces in it.
    pub fn parse(argument: &OsStr) -> Result<Self, String> {
        let Some(mut pattern) = argument.to_str().filter(|_| !Path::new(argument).is_file()) else {
            return Ok(Self { pattern: argument.into(), placement: Placement::default() });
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
        Ok(Self { pattern: pattern.into(), placement: words.placement()? })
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
