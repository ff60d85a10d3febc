//! Rules given by birth and survival counts: totalistic, or isotropic with letters.

use std::fmt::Write;

use super::error::Fault;
use super::table::{HEXAGONAL, MOORE, VON_NEUMANN, oriented};
use super::{Base, CENTRE, Spelling, Table};
use crate::geometry::Orientation;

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

/// The same for 0 to 3 hexagonal neighbours: ortho, meta and para, as on a benzene ring.
const HEXAGONAL_SHAPES: [&[(char, usize)]; 4] = [
    &[(' ', 0)],
    &[(' ', 0o200)],
    &[('o', 0o210), ('m', 0o201), ('p', 0o202)],
    &[('o', 0o211), ('m', 0o212), ('p', 0o241)],
];

/// The twelve turned and mirrored images of an arrangement of hexagonal neighbours.
fn hexagonal_images(neighbours: usize) -> Vec<usize> {
    /// The bits of N, E, SE, S, W and NW.
    const RING: [usize; 6] = [7, 3, 0, 1, 5, 8];
    let image = |turn: usize, sense: usize| {
        (0..6).map(|at| (neighbours >> RING[at] & 1) << RING[(turn + sense * at) % 6]).sum()
    };
    (0..6).flat_map(|turn| [image(turn, 1), image(turn, 5)]).collect()
}

/// The conditions for birth or for survival.
struct Conditions {
    neighbourhood: usize,
    /// For each count, a bit for each of its shapes.
    sets: [u16; 9],
}

impl Conditions {
    fn shapes(&self, count: usize) -> &'static [(char, usize)] {
        match self.neighbourhood {
            MOORE => SHAPES[count.min(8 - count)],
            HEXAGONAL => HEXAGONAL_SHAPES[count.min(6 - count)],
            _ => SHAPES[0],
        }
    }

    fn every_shape(&self, count: usize) -> u16 {
        (1 << self.shapes(count).len()) - 1
    }

    /// The bit, in a set of shapes, for this arrangement of neighbours.
    fn shape_of(&self, neighbours: usize) -> u16 {
        let (count, missing) = (neighbours.count_ones(), neighbours ^ self.neighbourhood);
        let sparse = if count > missing.count_ones() { missing } else { neighbours };
        let images = match self.neighbourhood {
            HEXAGONAL => hexagonal_images(sparse),
            _ => Orientation::ALL.map(|turn| oriented(sparse, turn)).to_vec(),
        };
        let letter = self.shapes(count as usize).iter().position(|it| images.contains(&it.1));
        letter.map_or(0, |at| 1 << at)
    }

    fn parse(text: &str, neighbourhood: usize) -> Result<Self, Fault> {
        let most = neighbourhood.count_ones() as usize;
        let mut conditions = Self { neighbourhood, sets: [0; 9] };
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
            match letters.strip_prefix('-') {
                None if !letters.is_empty() => {
                    wanted[count] |= conditions.letters(letters, count)?
                }
                excluded => {
                    wanted[count] = conditions.every_shape(count);
                    unwanted[count] |= conditions.letters(excluded.unwrap_or(""), count)?;
                }
            }
            rest = &rest[end..];
        }
        conditions.sets = std::array::from_fn(|count| wanted[count] & !unwanted[count]);
        Ok(conditions)
    }

    fn letters(&self, letters: &str, count: usize) -> Result<u16, Fault> {
        letters.chars().try_fold(0, |set, letter| {
            let known = self.shapes(count).iter().position(|&(known, _)| known == letter);
            known.map(|at| set | 1 << at).ok_or_else(|| {
                Fault::invalid(match self.neighbourhood {
                    MOORE => format!("'{letter}' is not a Hensel letter for {count} neighbours"),
                    HEXAGONAL => {
                        "H takes no Hensel letters, only o, m and p after 2, 3 or 4".into()
                    }
                    _ => "Hensel letters cannot be combined with V".into(),
                })
            })
        })
    }

    fn hold_for(&self, neighbours: usize) -> bool {
        let count = neighbours.count_ones() as usize;
        let set = self.sets[count];
        set == self.every_shape(count) || (set != 0 && set & self.shape_of(neighbours) != 0)
    }
}

impl std::fmt::Display for Conditions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for (count, &set) in self.sets.iter().enumerate().filter(|&(_, &set)| set != 0) {
            write!(f, "{count}")?;
            let missing = self.every_shape(count) & !set;
            let negated = missing.count_ones() + 1 < set.count_ones();
            if negated && missing != 0 {
                f.write_char('-')?;
            }
            let listed = if negated || missing == 0 { missing } else { set };
            for at in crate::base::bits::ones(listed.into()) {
                f.write_char(self.shapes(count)[at as usize].0)?;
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

/// Reads a rule in lower case, such as `b3/s23`, `23/3` or `b2s34h`.
pub(super) fn parse(text: &str) -> Result<Base, Fault> {
    let (text, neighbourhood) = match (text.strip_suffix('h'), text.strip_suffix('v')) {
        (Some(counts), _) => (counts, HEXAGONAL),
        (_, Some(counts)) => (counts, VON_NEUMANN),
        _ => (text, MOORE),
    };
    let (birth, survival) = split_sides(text)?;
    let birth = Conditions::parse(birth, neighbourhood)?;
    let survival = Conditions::parse(survival, neighbourhood)?;
    let table = Table::from_fn(|cells| {
        let conditions = if cells & CENTRE == 0 { &birth } else { &survival };
        conditions.hold_for(cells & neighbourhood)
    });
    let spelling = Spelling::Counts { birth: birth.to_string(), survival: survival.to_string() };
    Ok(Base::new(table, neighbourhood, spelling))
}
