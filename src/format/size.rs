//! What a format can hold and how large the file will be, known before a byte is written.

use num_bigint::{BigInt, BigUint};
use num_traits::{FromPrimitive, ToPrimitive};

use super::directive::stated_rule;
use super::output::Pattern;
use super::{Format, Metadata, limits};
use crate::base::Error;
use crate::geometry::Rect;
use crate::rule::{Grid, Rule, Topology};
use crate::tree::{Id, PerSquare, Store};

/// The rectangle that a plaintext file or a board shows. A board shows its whole grid, and at
/// least one cell.
pub fn frame(pattern: &Pattern, format: Format) -> Option<Rect> {
    if format == Format::Plaintext {
        return pattern.bounds.clone();
    }
    let cells = pattern.bounds.clone().or_else(|| Rect::new(0, 0, 1, 1))?;
    let Some(grid) = pattern.rule.grid() else { return Some(cells) };
    let (left, width) = match grid.width {
        0 => (cells.left().clone(), cells.width()),
        width => (grid.left().into(), width.unsigned_abs().into()),
    };
    let (top, height) = match grid.height {
        0 => (cells.top().clone(), cells.height()),
        height => (grid.top().into(), height.unsigned_abs().into()),
    };
    Rect::new(left, top, width, height)
}

/// Refuses a pattern whose file could not be read again.
pub fn check(pattern: &Pattern, format: Format) -> Result<(), Error> {
    let title = format.title();
    let refuse = |what: &str| {
        Err(Error::Limit(format!("{title} is limited to {what}; macrocell (.mc) can hold this")))
    };
    let exceeds = |frame: Option<Rect>, width: u128, height: u128| {
        frame.is_some_and(|f| f.width() > width.into() || f.height() > height.into())
    };
    let generation = pattern.generation;
    match format {
        _ if !format.is_writable() => {
            Err(Error::Limit(format!("{title} can be read but not written")))
        }
        Format::Rle | Format::Macrocell
            if generation.bits() > 3 * limits::DIGITS as u64
                && *generation >= BigUint::from(10u8).pow(limits::DIGITS as u32) =>
        {
            Err(Error::Limit(format!(
                "the generation is past the limit of {} digits",
                limits::DIGITS
            )))
        }
        Format::Rle | Format::Macrocell
            if pattern.rule.file_text().is_some_and(|file| file.len() > limits::RULE_FILES) =>
        {
            let limit = limits::RULE_FILES >> 20;
            Err(Error::Limit(format!("the rule file is past the limit of {limit} MiB")))
        }
        _ if !format.holds_states() && pattern.rule.is_odd_time(generation) => {
            Err(Error::Limit(format!(
                "{title} has no generation, and the background of {} is alive in this odd one; RLE \
                 (.rle) keeps it",
                pattern.rule
            )))
        }
        _ if !format.holds_states()
            && pattern.rule.states() > 2
            && pattern.tree.state_counts().iter().any(|&(state, _)| state > 1) =>
        {
            Err(Error::Limit(format!(
                "{title} has only dead and live cells, and would lose the other states of {}; RLE \
                 (.rle) keeps them",
                pattern.rule
            )))
        }
        Format::Rle if exceeds(pattern.bounds.clone(), limits::EXTENT, limits::EXTENT) => {
            refuse("10^36 columns and rows")
        }
        Format::Life106 if pattern.reach() > limits::COORDINATE.into() => {
            refuse("coordinates up to 10^35")
        }
        Format::Rle | Format::Macrocell | Format::Life106 => Ok(()),
        _ if exceeds(frame(pattern, format), limits::MATRIX_WIDTH, limits::BOARD_SIDE as u128) => {
            refuse("10^6 columns and 2 x 10^9 rows")
        }
        _ => Ok(()),
    }
}

/// The rule for a format that means Life unless it is told otherwise.
pub fn rule_to_state(pattern: &Pattern, format: Format) -> Option<String> {
    let is_edges = |grid: &Grid| {
        format.is_board() && grid.topology == Topology::Plane && grid.width > 0 && grid.height > 0
    };
    let implied = Rule::default().with_grid(pattern.rule.grid().filter(is_edges));
    let comments = pattern.metadata.comments.iter().flat_map(|comment| comment.lines());
    let is_misleading = format == Format::Plaintext && comments.filter_map(stated_rule).count() > 0;
    (*pattern.rule != implied || is_misleading).then(|| pattern.rule.to_string())
}

/// What will not be the same when the file is read again.
pub fn losses(pattern: &Pattern, format: Format) -> Vec<String> {
    let mut lost = Vec::new();
    if format.holds_states() {
        return lost;
    }
    if pattern.lacks_marks {
        lost.push("the marks".to_owned());
    }
    if pattern.rule.file_text().is_some() && !pattern.rule.comes_with_golly() {
        lost.push("the rule's file".to_owned());
    }
    if format.is_board() && pattern.rule.grid().is_none() {
        lost.push("the unbounded plane".to_owned());
    }
    if let Some(frame) = frame(pattern, format).filter(|_| format != Format::Life106) {
        let is_centred = format.is_board() || pattern.rule.grid().is_some();
        let edge_read =
            |side: BigUint| if is_centred { -BigInt::from(side / 2u8) } else { 0.into() };
        if (frame.left(), frame.top()) != (&edge_read(frame.width()), &edge_read(frame.height())) {
            lost.push("the position".to_owned());
        }
    }
    if *pattern.generation != BigUint::ZERO {
        lost.push("the generation".to_owned());
    }
    if format != Format::Plaintext && *pattern.metadata != Metadata::default() {
        lost.push("the description".to_owned());
    }
    lost
}

/// Bytes: close for boards, and otherwise within a small factor.
pub fn estimate(pattern: &Pattern, format: Format) -> Result<BigUint, Error> {
    check(pattern, format)?;
    let area = |per_cell: u8, per_row: u8| {
        frame(pattern, format)
            .map_or(BigUint::ZERO, |f| (f.width() * per_cell + per_row) * f.height())
    };
    let text = pattern.metadata.comments.iter().map(|comment| comment.len() + 4).sum::<usize>();
    let heading = BigUint::from(text + pattern.rule.file_text().map_or(0, str::len) + 60)
        + pattern.generation.bits() * 3 / 10;
    Ok(match format {
        Format::Rle => heading + rle_body(pattern),
        Format::Macrocell => heading + macrocell_body(pattern),
        Format::Plaintext => heading + area(1, 1),
        Format::Life106 => {
            pattern.tree.population() * (2 * pattern.reach().to_string().len() + 3) + 11u8
        }
        Format::JsonBoard => area(2, 2) + 2u8,
        Format::CsvBoard => area(2, 0),
        _ => area(1, 1),
    })
}

fn macrocell_body(pattern: &Pattern) -> u64 {
    const NODE_BYTES: u64 = 24;
    let store = &pattern.tree.store;
    let (mut seen, mut unseen, mut bytes) = (PerSquare::new(store), vec![pattern.tree.root.id], 0);
    while let Some(id) = unseen.pop() {
        if id.is_empty() || std::mem::replace(seen.at(id), true) {
            continue;
        }
        bytes += NODE_BYTES;
        if id.is_leaf() {
            bytes += 2 * u64::from(store.leaf(id).population());
        } else {
            unseen.extend(store.children(id));
        }
    }
    bytes
}

/// Takes the runs to be spread evenly over the bounding box.
fn rle_body(pattern: &Pattern) -> BigUint {
    let Some(bounds) = &pattern.bounds else { return BigUint::ZERO };
    let store = &pattern.tree.store;
    let runs = crate::tree::descend(pattern.tree.root.level, || {
        RunCounter { store, roots: PerSquare::new(store) }.count(pattern.tree.root.id).abs()
    });
    let side = |side: BigUint| side.to_f64().unwrap_or(f64::MAX);
    let rows = side(bounds.height()).min(runs);
    let spacing = (side(bounds.width()) * rows / runs).max(1.0);
    BigUint::from_f64(runs * (2.4 + spacing.log10()) + rows).unwrap_or_default()
}

struct RunCounter<'a> {
    store: &'a Store,
    /// Fourth roots of the counts, with their signs, since a count itself can overflow an `f32`.
    roots: PerSquare<f32>,
}

impl RunCounter<'_> {
    /// About how many runs of live cells a square has; negated if each fills its whole row.
    fn count(&mut self, id: Id) -> f64 {
        if id.is_empty() {
            return -0.0;
        }
        let root = f64::from(*self.roots.at(id));
        if root != 0.0 {
            return root.powi(4).copysign(root);
        }
        let count = if id.is_leaf() {
            let (planes, mut runs, mut is_solid) = (self.store.leaf_planes(id), 0, true);
            for (y, occupied) in planes[0].rows.iter().enumerate() {
                let rows = planes.iter().map(|plane| plane.rows[y]);
                let changes = rows.fold(0, |any, row| any | (row ^ row << 1));
                runs += (changes & occupied).count_ones();
                is_solid &= changes <= 1;
            }
            if is_solid { -f64::from(runs) } else { runs.into() }
        } else {
            let [nw, ne, sw, se] = self.store.children(id);
            let (north, south) = (self.count_pair(nw, ne), self.count_pair(sw, se));
            let is_solid = north.is_sign_negative() && south.is_sign_negative();
            if is_solid { north + south } else { north.abs() + south.abs() }
        };
        *self.roots.at(id) = count.abs().sqrt().sqrt().copysign(count) as f32;
        count
    }

    fn count_pair(&mut self, west: Id, east: Id) -> f64 {
        let count = self.count(west);
        if west == east && count.is_sign_negative() {
            count
        } else {
            count.abs() + self.count(east).abs()
        }
    }
}
