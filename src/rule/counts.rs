//! Rules given by birth and survival counts: totalistic, or isotropic with Hensel's letters.

use std::fmt::Write;

use super::error::Fault;
use super::{CENTRE, Table};
use crate::Orientation;

// The cells that count as neighbours.
const MOORE: usize = 0o757;
const HEXAGONAL: usize = 0o653;
const VON_NEUMANN: usize = 0o252;

/// For 0 to 4 neighbours, each letter with one arrangement that it stands for. The arrangements of
/// 8 - n neighbours are the complements of those of n.
const SHAPES: [&[(char, usize)]; 5] = [
    &[(' ', 0)],
    &[('c', 0o001), ('e', 0o002)],
    &[('a', 0o003), ('c', 0o005), ('e', 0o012), ('i', 0o050), ('k', 0o014), ('n', 0o104)],
    &[
        ('a', 0o013),
        ('c', 0o105),
        ('e', 0o052),
        ('i', 0o007),
        ('j', 0o016),
        ('k', 0o142),
        ('n', 0o015),
        ('q', 0o106),
        ('r', 0o051),
        ('y', 0o141),
    ],
    &[
        ('a', 0o017),
        ('c', 0o505),
        ('e', 0o252),
        ('i', 0o055),
        ('j', 0o152),
        ('k', 0o143),
        ('n', 0o107),
        ('q', 0o146),
        ('r', 0o053),
        ('t', 0o151),
        ('w', 0o116),
        ('y', 0o145),
        ('z', 0o154),
    ],
];

fn shapes(count: usize) -> &'static [(char, usize)] {
    SHAPES[count.min(8 - count)]
}

/// A bit for each shape of this many neighbours.
fn every_shape(count: usize) -> u16 {
    (1 << shapes(count).len()) - 1
}

/// The bit, in a set of shapes, for this arrangement of neighbours.
fn shape_of(neighbours: usize) -> u16 {
    let count = neighbours.count_ones() as usize;
    let sparse = if count > 4 { neighbours ^ MOORE } else { neighbours };
    let images = Orientation::ALL.map(|turn| super::table::oriented(sparse, turn));
    let letter = shapes(count).iter().position(|(_, shape)| images.contains(shape));
    letter.map_or(0, |at| 1 << at)
}

/// The conditions for birth or for survival: a set of shapes for each count.
#[derive(Default)]
struct Conditions([u16; 9]);

impl Conditions {
    fn parse(text: &str, neighbourhood: usize) -> Result<Self, Fault> {
        let most = neighbourhood.count_ones() as usize;
        let (mut wanted, mut unwanted) = ([0; 9], [0; 9]);
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            let Some(count) = first.to_digit(10).map(|digit| digit as usize) else {
                return Err(Fault::invalid(format!("expected a neighbour count, found '{first}'")));
            };
            if count > most {
                return Err(Fault::invalid(format!("a cell has {most} neighbours, not {count}")));
            }
            let end = rest[1..].find(|c: char| c.is_ascii_digit()).map_or(rest.len(), |at| at + 1);
            let letters = &rest[1..end];
            if !letters.is_empty() && neighbourhood != MOORE {
                return Err(Fault::invalid("Hensel letters cannot be combined with H or V"));
            }
            match letters.strip_prefix('-') {
                None if !letters.is_empty() => wanted[count] |= parse_letters(letters, count)?,
                excluded => {
                    wanted[count] = every_shape(count);
                    unwanted[count] |= parse_letters(excluded.unwrap_or(""), count)?;
                }
            }
            rest = &rest[end..];
        }
        Ok(Self(std::array::from_fn(|count| wanted[count] & !unwanted[count])))
    }

    fn hold_for(&self, neighbours: usize) -> bool {
        let count = neighbours.count_ones() as usize;
        let set = self.0[count];
        set == every_shape(count) || (set != 0 && set & shape_of(neighbours) != 0)
    }
}

fn parse_letters(letters: &str, count: usize) -> Result<u16, Fault> {
    letters.chars().try_fold(0, |set, letter| {
        match shapes(count).iter().position(|&(known, _)| known == letter) {
            Some(at) => Ok(set | 1 << at),
            None => Err(Fault::invalid(format!(
                "'{letter}' is not a Hensel letter for {count} neighbours"
            ))),
        }
    })
}

impl std::fmt::Display for Conditions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (count, &set) in self.0.iter().enumerate().filter(|&(_, &set)| set != 0) {
            write!(f, "{count}")?;
            let missing = every_shape(count) & !set;
            let negated = missing.count_ones() + 1 < set.count_ones();
            if negated && missing != 0 {
                f.write_char('-')?;
            }
            let listed = if negated || missing == 0 { missing } else { set };
            for at in crate::bits::ones(listed.into()) {
                f.write_char(shapes(count)[at as usize].0)?;
            }
        }
        Ok(())
    }
}

/// The birth and survival parts, without their letters. With no letters, survival comes first.
fn split_sides(text: &str) -> Result<(&str, &str), Fault> {
    let second_letter = || text.match_indices(['b', 's']).map(|(at, _)| at).find(|&at| at > 0);
    let (first, second) = match (text.split_once(['/', '_']), second_letter()) {
        (Some(sides), _) => sides,
        (None, Some(at)) => text.split_at(at),
        (None, None) if text.starts_with(['b', 's']) => (text, ""),
        (None, None) => return Err(Fault::invalid("write births and survivals like B3/S23")),
    };
    let birth_first =
        first.starts_with('b') || (second.starts_with('s') && !first.starts_with('s'));
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    Ok((birth.strip_prefix('b').unwrap_or(birth), survival.strip_prefix('s').unwrap_or(survival)))
}

/// The canonical name and the table of a rule in lower case, such as `b3/s23`, `23/3` or `b2s34h`.
pub(super) fn parse(text: &str) -> Result<(String, Table), Fault> {
    let (text, neighbourhood, suffix) = match (text.strip_suffix('h'), text.strip_suffix('v')) {
        (Some(counts), _) => (counts, HEXAGONAL, "H"),
        (_, Some(counts)) => (counts, VON_NEUMANN, "V"),
        _ => (text, MOORE, ""),
    };
    let (birth, survival) = split_sides(text)?;
    let birth = Conditions::parse(birth, neighbourhood)?;
    let survival = Conditions::parse(survival, neighbourhood)?;
    let table = Table::from_fn(|cells| {
        let conditions = if cells & CENTRE == 0 { &birth } else { &survival };
        conditions.hold_for(cells & neighbourhood)
    });
    Ok((format!("B{birth}/S{survival}{suffix}"), table))
}
