//! Rule strings, as transition tables and a grid.

mod grid;
mod table;

pub(crate) use grid::{Grid, Topology};
pub(crate) use table::{CENTRE, Table};

/// A rule of the 3 x 3 neighbourhood, with its grid. It displays as its canonical name.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Rule {
    name: String,
    tables: [Table; 2],
    grid: Option<Grid>,
}

impl Default for Rule {
    /// Conway's Life, B3/S23, on the unbounded plane.
    fn default() -> Self {
        Self { name: "B3/S23".to_owned(), tables: [Table::life(); 2], grid: None }
    }
}

impl Rule {
    /// How stored cells step from an even generation and from an odd one. Stored cells are those
    /// that differ from the background, so in both tables empty space stays empty.
    pub(crate) fn tables(&self) -> &[Table; 2] {
        &self.tables
    }

    /// `None` on the unbounded plane.
    pub(crate) fn grid(&self) -> Option<Grid> {
        self.grid
    }
}

impl std::fmt::Display for Rule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.name)
    }
}
