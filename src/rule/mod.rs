//! Rules: their names and files, the transitions that these stand for, and the grid.

mod appearance;
mod counts;
mod decision;
mod definition;
mod digits;
mod error;
mod family;
mod file;
mod finder;
mod foreign;
mod grid;
mod hexagon;
mod jvn;
mod map;
mod names;
mod parse;
mod range;
mod reordering;
mod suffix;
mod table;
#[cfg(test)]
mod tests;

use std::sync::{Arc, LazyLock};

use num_bigint::{BigInt, BigUint};
use sha2::{Digest, Sha256};

pub(crate) use decision::DecisionTree;

pub(crate) use family::{Base, Family, Marks};
pub use finder::KnownRule;
pub(crate) use finder::Origin;
pub use finder::RuleFinder;
pub(crate) use grid::{Grid, Topology, endless_axes};

pub(crate) use range::{Counts, RangeRule, Shape, Stored};
pub(crate) use table::{CENTRE, Table};

use crate::base::RuleError;
use crate::geometry::{Orientation, Rect};
use definition::Definition;
use error::Fault;
use family::Spelling;

/// A rule with its grid. It displays as its canonical name, and is cheap to clone.
///
/// Parsing knows every built-in rule, reads no files, and takes a History or Super rule for its
/// base rule. A [`RuleFinder`] also finds rule files and keeps marks.
///
/// ```
/// let rule: life_explorer::Rule = "23/36:t40".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23:T40,40");
/// assert_eq!("B2/S345/C4".parse::<life_explorer::Rule>()?.states(), 4);
/// # Ok::<(), life_explorer::RuleError>(())
/// ```
#[derive(Clone)]
pub struct Rule {
    definition: Arc<Definition>,
    grid: Option<Grid>,
}

static LIFE: LazyLock<Rule> = LazyLock::new(|| {
    let spelling = Spelling::Counts { birth: "3".into(), survival: "23".into() };
    Rule::new(Definition::two_state(Base::new(Table::life(), table::MOORE, spelling)), None)
});

impl Default for Rule {
    /// Conway's Life, B3/S23, on the unbounded plane.
    fn default() -> Self {
        LIFE.clone()
    }
}

impl Rule {
    fn new(definition: Definition, grid: Option<Grid>) -> Self {
        Self { definition: Arc::new(definition), grid }
    }

    /// How many states a cell can have, from 2 to 256.
    pub fn states(&self) -> usize {
        self.family().states()
    }

    /// How far along either axis a cell can act in one generation.
    pub fn range(&self) -> usize {
        match self.family() {
            Family::Range { rule, .. } => rule.reach(),
            _ => 1,
        }
    }

    /// Whether this is a two-state rule of the 3 x 3 neighbourhood, however it is spelt.
    pub fn is_two_state_3x3(&self) -> bool {
        matches!(self.family(), Family::TwoState(_))
    }

    /// The red, green and blue of a state: from the rule's file, or else as Golly has them.
    pub fn colour(&self, state: u8) -> [u8; 3] {
        self.definition.appearance.colour(state)
    }

    /// What a state is called, if it has a name.
    pub fn state_name(&self, state: u8) -> Option<&str> {
        self.definition.appearance.name(state)
    }

    /// The text of the rule file that defines this rule, if one does. It begins with `@RULE` and the
    /// rule's name, and needs no other file, so it can follow a pattern in an RLE file.
    pub fn file_text(&self) -> Option<&str> {
        self.definition.file_text.as_deref()
    }

    /// The transitions of a rule from a file, which its name does not fix: as a MAP, or with more states
    /// as a digest.
    pub(crate) fn file_map(&self) -> Option<String> {
        self.file_text()?;
        let Family::Tree(tree) = self.family() else {
            let base = self.family().base()?;
            return Some(map::name(&base.written, base.neighbours, map::BitOrder::TwoState));
        };
        let mut digest = Sha256::new_with_prefix(format!("{:?} {}", tree.cells, tree.root));
        tree.links.iter().for_each(|link| digest.update(link.to_le_bytes()));
        Some(digest.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
    }

    /// A rule that is only for drawing, with these colours for its states from 1 on. There are 2 to 255.
    #[cfg(feature = "pictures")]
    pub(crate) fn of_colours(colours: &[[u8; 3]]) -> Self {
        let family = Family::Generations { base: LIFE.base().clone(), states: colours.len() + 1 };
        let mut definition = Definition::new("colours".to_owned(), family);
        (1..)
            .zip(colours)
            .for_each(|(state, &colour)| definition.appearance.set_colour(state, colour));
        Self::new(definition, None)
    }

    /// Whether Golly knows the rule by its name alone: it has no file, or one that Golly ships.
    pub(crate) fn comes_with_golly(&self) -> bool {
        self.file_text().is_none() || self.definition.file_comes_with_golly
    }

    /// Whether this is a History, Super or Investigator rule.
    pub fn has_marks(&self) -> bool {
        matches!(self.family(), Family::Marked { .. } | Family::Range { has_history: true, .. })
    }

    /// The History rule of a two-state rule; any other rule as it is. A rule whose background
    /// alternates has no History rule.
    pub fn with_marks(&self) -> Result<Self, RuleError> {
        if self.alternates() {
            return Err(RuleError::new(&self.to_string(), Fault::AlternatingMarks));
        }
        let marked = self.definition.marked(Marks::History);
        Ok(marked.map_or_else(|| self.clone(), |marked| Self::new(marked, self.grid)))
    }

    /// This two-state rule, with the marks of a History or Super rule.
    pub(crate) fn with_marks_of(&self, other: &Self) -> Option<Self> {
        let marks = match other.family() {
            Family::Marked { marks: marks @ (Marks::History | Marks::Super), .. } => *marks,
            Family::Range { has_history: true, .. } => Marks::History,
            _ => return None,
        };
        Some(Self::new(self.definition.marked(marks)?, self.grid))
    }

    /// The base rule of a History or Super rule. The odd states follow it unless state 6 occurs.
    pub fn without_marks(&self) -> Option<Self> {
        Some(Self::new(self.definition.unmarked()?, self.grid))
    }

    /// Whether its name is in the notation of Larger than Life or HROT.
    pub(crate) fn is_spelt_as_range(&self) -> bool {
        matches!(self.family(), Family::Range { .. })
            || self.family().base().is_some_and(Base::is_spelt_as_range)
    }

    /// The width and height of the grid, 0 being infinite; `None` on the unbounded plane.
    pub fn grid_size(&self) -> Option<(u64, u64)> {
        self.grid.map(|grid| (grid.width.unsigned_abs(), grid.height.unsigned_abs()))
    }

    /// Whether groups of its cells can be taken alone and named, as a census does.
    pub fn has_objects(&self) -> bool {
        !self.fills_empty_space() && !self.tells_odd_cells()
    }

    pub(crate) fn family(&self) -> &Family {
        &self.definition.family
    }

    /// `None` on the unbounded plane.
    pub(crate) fn grid(&self) -> Option<Grid> {
        self.grid
    }

    /// The same transitions on another grid, which must be one that [`Self::check_grid`] allows.
    pub(crate) fn with_grid(&self, grid: Option<Grid>) -> Self {
        Self { grid, ..self.clone() }
    }

    /// Refuses a grid that these transitions cannot run on.
    pub(crate) fn check_grid(&self) -> Result<(), RuleError> {
        let is_flat = |grid: Grid| {
            matches!(grid.topology, Topology::Plane | Topology::Torus { shift_x: 0, shift_y: 0 })
        };
        let fault = match self.family() {
            Family::Range { .. } if !self.grid.is_none_or(is_flat) => {
                Fault::Grid("a range rule takes only a plane or a torus, with no shift")
            }
            _ if self.fills_empty_space() && !self.grid.is_some_and(|grid| grid.is_finite()) => {
                Fault::EmptySpaceChanges
            }
            _ => return Ok(()),
        };
        Err(RuleError::new(&self.to_string(), fault))
    }

    /// Whether stored cells are born where there are none. Only a rule file on a finite grid does that.
    pub(crate) fn fills_empty_space(&self) -> bool {
        self.family().fills_empty_space()
    }

    /// See [`Family::alternates`].
    pub(crate) fn alternates(&self) -> bool {
        self.family().alternates()
    }

    /// Whether a generation, or a number of them, is odd and this rule can tell.
    pub(crate) fn is_odd_time(&self, time: &BigUint) -> bool {
        time.bit(0) && self.alternates()
    }

    /// Whether a cell, or a shift, has an odd x + y and this rule can tell.
    pub(crate) fn is_odd_place(&self, x: &BigInt, y: &BigInt) -> bool {
        x.bit(0) != y.bit(0) && self.tells_odd_cells()
    }

    /// Whether cells whose x + y is odd see another neighbourhood, as on a triangular grid.
    pub(crate) fn tells_odd_cells(&self) -> bool {
        matches!(self.family(), Family::Range { rule, .. } if rule.mirrored)
    }

    /// The turns that the rule cannot tell apart on the plane, if the states are left as they are.
    /// The first is the identity.
    pub(crate) fn orientations(&self) -> Vec<Orientation> {
        let is_symmetric = |&turn: &Orientation| match self.family() {
            Family::TwoState(base) | Family::Generations { base, .. } => {
                base.written.is_symmetric(turn)
            }
            Family::Marked { base, .. } => {
                base.written.is_symmetric(turn)
                    && table::oriented(base.neighbours, turn) == base.neighbours
            }
            Family::Tree(tree) => tree.is_symmetric(turn),
            Family::Range { rule, .. } => rule.is_symmetric(turn),
        };
        let turns = Orientation::ALL[1..].iter().copied().filter(is_symmetric);
        [Orientation::Identity].into_iter().chain(turns).collect()
    }

    fn base(&self) -> &Base {
        self.family().base().expect("only rules with a two-state base are asked for its table")
    }

    /// [`Base::tables`], of a rule that has a base.
    pub(crate) fn tables(&self) -> &[Table; 2] {
        &self.base().tables
    }

    /// [`Base::written`], of a rule that has a base.
    pub(crate) fn as_written(&self) -> &Table {
        &self.base().written
    }

    /// Whether the transitions are those of B3/S23, however they were written.
    pub(crate) fn is_life(&self) -> bool {
        self.is_two_state_3x3() && self.as_written() == LIFE.as_written()
    }
}

impl PartialEq for Rule {
    /// Rules are equal if their transitions and grids are. Spelling and colours do not count.
    fn eq(&self, other: &Self) -> bool {
        self.grid == other.grid
            && (Arc::ptr_eq(&self.definition, &other.definition) || self.family() == other.family())
    }
}

impl Eq for Rule {}

impl std::hash::Hash for Rule {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        (self.states(), self.family().base().map(|base| base.written), self.grid).hash(hasher);
    }
}

impl std::str::FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let rule = RuleFinder::built_in().find(text, &Origin::default())?;
        Ok(rule.without_marks().unwrap_or(rule))
    }
}

impl std::fmt::Display for Rule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.definition.name)?;
        self.grid.map_or(Ok(()), |grid| write!(f, ":{grid}"))
    }
}

impl std::fmt::Debug for Rule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Rule({self})")
    }
}

impl Rect {
    /// The cells of a rule's grid, or `None` on the unbounded plane. Along an infinite side it
    /// reaches as far as `view`.
    ///
    /// ```
    /// use life_explorer::Rect;
    ///
    /// let view = Rect::new(0, 0, 1, 1).unwrap().widened(2u8).translated(&10.into(), &20.into());
    /// assert_eq!(Rect::of_grid(&"B3/S23:T7,0".parse()?, &view), Rect::new(-3, 18, 7, 5));
    /// # Ok::<(), life_explorer::RuleError>(())
    /// ```
    pub fn of_grid(rule: &Rule, view: &Self) -> Option<Self> {
        let grid = rule.grid()?;
        let edges = |first: i64, size: i64, seen: [&BigInt; 2]| match size {
            0 => seen.map(Clone::clone),
            _ => [first, first + size - 1].map(BigInt::from),
        };
        let [left, right] = edges(grid.left(), grid.width, [view.left(), view.right()]);
        let [top, bottom] = edges(grid.top(), grid.height, [view.top(), view.bottom()]);
        Self::from_edges(left, top, right, bottom)
    }
}
