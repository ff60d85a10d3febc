//! Catagolue's soups: the SHA-256 of an id, laid out as cells in a symmetry.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::base::bits::ones;
use crate::base::text::printable;
use crate::base::{Error, Settings};
use crate::format::Format;
use crate::geometry::{LiveCell, sorted};
use crate::rule::Rule;
use crate::universe::Universe;

/// One of Catagolue's 20 ways to lay out a soup. It parses from and displays as its name.
///
/// ```
/// let symmetry: life_explorer::search::Symmetry = "D2_+1".parse()?;
/// let cells = symmetry.soup("k_abc1234");
/// assert!(cells.iter().all(|&(x, y)| cells.contains(&(x, -y))));
/// # Ok::<(), life_explorer::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Symmetry(&'static str);

impl Symmetry {
    /// Every symmetry. The first is `C1`, the default.
    pub fn all() -> impl Iterator<Item = Self> {
        "C1 8x32 4x64 2x128 1x256 C2_1 C2_2 C2_4 C4_1 C4_4 D2_+1 D2_+2 D2_x \
         D4_+1 D4_+2 D4_+4 D4_x1 D4_x4 D8_1 D8_4"
            .split(' ')
            .map(Self)
    }

    /// Its name on Catagolue.
    pub fn name(self) -> &'static str {
        self.0
    }

    /// The `(x, y)` of the live cells of the soup with this id, in order.
    pub fn soup(self, id: &str) -> Vec<(i64, i64)> {
        let mut cells = Vec::new();
        self.lay_out(id, &mut cells);
        cells.sort_unstable();
        cells.dedup();
        cells
    }

    /// Replaces `cells` by those of a soup, some of them twice.
    pub(super) fn lay_out(self, id: &str, cells: &mut Vec<(i64, i64)>) {
        self.lay_out_from_the_left(id, cells);
        // The searches that feed Catagolue fill each row from the right.
        mirror(cells);
    }

    /// The soup with this id as an RLE file.
    pub(crate) fn file(self, id: &str, rule: &Rule) -> Result<String, Error> {
        file(&self.soup(id), &format!("soup:{self}:{id}"), rule)
    }

    fn lay_out_from_the_left(self, id: &str, cells: &mut Vec<(i64, i64)>) {
        let (group, centre) = self.0.split_once('_').unwrap_or((self.0, ""));
        let width_log2 = match group {
            "8x32" => 5,
            "4x64" => 6,
            "2x128" => 7,
            "1x256" => 8,
            _ => 4,
        };
        cells.clear();
        for (&word, at) in Sha256::digest(id).as_chunks::<8>().0.iter().zip(0..) {
            let bits = ones(u64::from_be_bytes(word).reverse_bits());
            let places = bits.map(|bit| 64 * at + i64::from(bit));
            cells.extend(places.map(|place| (place % (1 << width_log2), place >> width_log2)));
        }
        if centre.is_empty() {
            return;
        }
        // Mirrors run through cells or between them.
        let (a, b) = match self.0 {
            "D2_+2" => (0, 1),
            name if name.ends_with('4') => (1, 1),
            name if name.ends_with('2') => (1, 0),
            _ => (0, 0),
        };
        let is_diagonal = centre.starts_with('x');
        let is_transposed = self.0 == "C2_2" && !id.starts_with("l_");
        let seed = std::mem::replace(cells, Vec::with_capacity(8 * cells.len()));
        for (x, y) in seed {
            let (x, y) = if is_transposed { (y, x) } else { (x, y) };
            let half_turns = |x: i64, y: i64| [(x, y), (-a - x, -b - y)];
            let mirrors = |x: i64, y: i64| [(-a - x, y), (x, -b - y)];
            match (group, is_diagonal) {
                ("C2", _) => cells.extend(half_turns(x, y)),
                ("C4", _) => cells.extend([half_turns(x, y), mirrors(y, x)].as_flattened()),
                ("D2", false) => cells.extend([(x, y), (x, -b - y)]),
                ("D2", true) if x >= y => cells.extend([(x, y), (y, x)]),
                ("D4", false) => cells.extend([half_turns(x, y), mirrors(x, y)].as_flattened()),
                ("D4" | "D8", _) => {
                    if x >= y {
                        cells.extend([half_turns(x, y), half_turns(y, x)].as_flattened());
                    }
                    if x == y || (x < y) == is_diagonal {
                        cells.extend([mirrors(x, y), mirrors(y, x)].as_flattened());
                    }
                }
                _ => {}
            }
        }
    }
}

impl Default for Symmetry {
    fn default() -> Self {
        Self("C1")
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::all().find(|symmetry| symmetry.0.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names = Vec::from_iter(Self::all().map(Self::name)).join(", ");
            Error::Invalid(format!("there is no symmetry {name:?}; there are {names}"))
        })
    }
}

/// Swaps left and right.
pub fn mirror(cells: &mut [(i64, i64)]) {
    cells.iter_mut().for_each(|cell| cell.0 = -cell.0);
}

/// An RLE file with no position.
pub fn file(cells: &[(i64, i64)], name: &str, rule: &Rule) -> Result<String, Error> {
    let side = |axis: fn(&(i64, i64)) -> i64| {
        let (low, high) = (cells.iter().map(axis).min(), cells.iter().map(axis).max());
        low.zip(high).map_or(0, |(low, high)| high - low + 1)
    };
    let (width, height) = (side(|cell| cell.0), side(|cell| cell.1));
    let (name, runs) = (printable(name), rle(&sorted(cells.iter().copied()), &Rule::default())?);
    Ok(format!("#N {name}\nx = {width}, y = {height}, rule = {rule}\n{runs}\n"))
}

/// Moves a soup to the middle of a bounded grid, as reading its RLE does.
pub fn centre(cells: &mut [(i64, i64)]) {
    let middle = |axis: fn(&(i64, i64)) -> i64| {
        let (low, high) = (cells.iter().map(axis).min(), cells.iter().map(axis).max());
        low.zip(high).map_or(0, |(low, high)| low + (high - low + 1) / 2)
    };
    let (dx, dy) = (middle(|cell| cell.0), middle(|cell| cell.1));
    cells.iter_mut().for_each(|cell| *cell = (cell.0 - dx, cell.1 - dy));
}

/// The RLE of a soup, from the corner of its box.
fn rle(cells: &[LiveCell], rule: &Rule) -> Result<String, Error> {
    let mut text = Vec::new();
    Universe::from_states(
        cells.iter().map(|&it| it.into()),
        &rule.with_grid(None),
        &Settings::default(),
    )?
    .write(&mut text, Format::Rle)?;
    let text = String::from_utf8_lossy(&text);
    let lines = text.lines().skip_while(|line| line.starts_with('#')).skip(1);
    let body: String = lines.collect();
    Ok(body.split_inclusive('!').next().unwrap_or_default().to_owned())
}

/// What a haul keeps of a soup that was given. On a bounded grid its place counts too.
pub fn record(cells: &[LiveCell], rule: &Rule) -> Result<String, Error> {
    let (left, top) = (cells.iter().map(|it| it.at.x).min(), cells.iter().map(|it| it.at.y).min());
    Ok(match left.zip(top).filter(|_| rule.grid().is_some()) {
        Some((left, top)) => format!("#CXRLE Pos={left},{top}\n{}", rle(cells, rule)?),
        None => rle(cells, rule)?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_soup_is_the_digest_of_its_id_by_rows() {
        let text =
            rle(&crate::geometry::sorted(Symmetry::default().soup("k_open0")), &Rule::default())
                .unwrap();
        assert!(text.starts_with("ob2o2bob4o2b2o$2b5o2bo2b2obo$"), "{text}");
    }

    #[test]
    fn soups_are_those_of_lifelib_and_not_their_mirror_images() {
        // For the `hashsoup` of `k_open0` in lifelib 2.5.6, in the order of `Symmetry::all`.
        let digests = "0c2b4bdd 3275ebb9 1ccc5648 327e2100 472d2d88 6c70d1f6 2d5d8074 \
                       8b1a1484 9f8cc0e9 9007853f 18b2d65d 29c5cb71 7e4f04f7 5896a779 \
                       9dd8d5d1 db533fa1 3ee3f1e1 e9da2632 ddd60e54 1a7f0515";
        let digest = |symmetry: Symmetry| {
            let cells = symmetry.soup("k_open0");
            let (left, top) = (cells[0].0, cells.iter().map(|cell| cell.1).min().unwrap());
            let text = cells.iter().map(|(x, y)| format!("{},{} ", x - left, y - top));
            let digest = Sha256::digest(String::from_iter(text));
            String::from_iter(digest[..4].iter().map(|byte| format!("{byte:02x}")))
        };
        assert_eq!(Vec::from_iter(Symmetry::all().map(digest)), Vec::from_iter(digests.split(' ')));
    }

    #[test]
    fn soups_have_the_symmetry_that_they_are_named_for() {
        let only_itself: Rule = "B/S012345678".parse().unwrap();
        for symmetry in Symmetry::all().filter(|symmetry| symmetry.0.contains('_')) {
            let cells = symmetry.soup("k_test7");
            let soup = Universe::from_cells(cells, &only_itself, &Settings::default()).unwrap();
            let crate::analysis::Analysis::Periodic(still) = soup.analyze().unwrap() else {
                panic!("{symmetry}")
            };
            assert_eq!(still.symmetry, Some(symmetry.name()));
        }
    }
}
