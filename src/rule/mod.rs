//! Rule strings, as transition tables and a grid.

mod counts;
mod error;
mod grid;
mod parse;
mod suffix;
mod table;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

pub use error::RuleError;
pub(crate) use grid::{Grid, Topology};
pub(crate) use table::{CENTRE, Table};

/// A rule of the 3 x 3 neighbourhood, with its grid. It displays as its canonical name.
///
/// ```
/// let rule: life_explorer::Rule = "23/36:t40".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23:T40,40");
/// # Ok::<(), life_explorer::RuleError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Rule {
    /// Without the grid.
    name: String,
    written: Table,
    tables: [Table; 2],
    grid: Option<Grid>,
}

/// A suffix that adds marked states to a rule. Odd states are alive.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Overlay {
    None,
    History,
    Super,
}

impl Default for Rule {
    /// Conway's Life, B3/S23, on the unbounded plane.
    fn default() -> Self {
        Self::new("B3/S23".to_owned(), Table::life(), None)
    }
}

impl Rule {
    fn new(name: String, written: Table, grid: Option<Grid>) -> Self {
        const ALL: usize = 0o777;
        let tables = match (written.next(0), written.next(ALL)) {
            (false, _) => [written; 2],
            (true, true) => [Table::from_fn(|holes| !written.next(holes ^ ALL)); 2],
            (true, false) => [
                Table::from_fn(|cells| !written.next(cells)),
                Table::from_fn(|holes| written.next(holes ^ ALL)),
            ],
        };
        Self { name, written, tables, grid }
    }

    /// Reads a rule as a file may give it. A History or Super rule becomes its base rule.
    pub(crate) fn parse_in_file(text: &str) -> Result<(Self, Overlay), RuleError> {
        let packed: String = text.split_whitespace().collect();
        let (base, grid) = packed.split_once(':').unwrap_or((&packed, ""));
        let refuse = |fault| RuleError::new(text.trim(), fault);
        let (name, written, overlay) = parse::with_overlay(base).map_err(refuse)?;
        Ok((Self::new(name, written, suffix::parse(grid).map_err(refuse)?), overlay))
    }

    /// The same transitions on another grid.
    pub(crate) fn with_grid(&self, grid: Option<Grid>) -> Self {
        Self { grid, ..self.clone() }
    }

    /// The width and height of the grid, 0 being infinite; `None` on the unbounded plane.
    pub fn grid_size(&self) -> Option<(u64, u64)> {
        self.grid.map(|grid| (grid.width.unsigned_abs(), grid.height.unsigned_abs()))
    }

    /// How stored cells step from an even generation and from an odd one. Stored cells are those
    /// that differ from the background, so in both tables empty space stays empty.
    pub(crate) fn tables(&self) -> &[Table; 2] {
        &self.tables
    }

    /// The transitions of true cells, in which empty space may come alive.
    pub(crate) fn as_written(&self) -> &Table {
        &self.written
    }

    /// Whether the transitions are those of B3/S23, however they were written.
    pub(crate) fn is_life(&self) -> bool {
        static LIFE: LazyLock<Table> = LazyLock::new(Table::life);
        self.written == *LIFE
    }

    /// `None` on the unbounded plane.
    pub(crate) fn grid(&self) -> Option<Grid> {
        self.grid
    }
}

impl std::str::FromStr for Rule {
    type Err = RuleError;

    /// Reads any spelling that Golly has for a two-state rule of the 3 x 3 neighbourhood.
    fn from_str(text: &str) -> Result<Self, RuleError> {
        Self::parse_in_file(text).map(|(rule, _)| rule)
    }
}

impl std::fmt::Display for Rule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)?;
        self.grid.map_or(Ok(()), |grid| write!(f, ":{grid}"))
    }
}
