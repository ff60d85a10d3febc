//! The families of rules, each with what a stepper needs to know of it.

use super::error::Fault;
use super::map::{self, BitOrder};
use super::range::Stored;
use super::table::{HEXAGONAL, MOORE, VON_NEUMANN};
use super::{DecisionTree, RangeRule, Table};

/// As stored, empty space stays empty, except under a [`Family::Tree`] on a finite grid.
#[derive(Clone, Debug)]
pub enum Family {
    /// Two states and the 3 x 3 neighbourhood.
    TwoState(Base),
    /// The base rule sees state 1 as alive. A cell that it kills goes to state 2, and from there up
    /// by one in each generation until it is 0. There are at least 3 states, and no B0.
    Generations { base: Base, states: usize },
    /// A base rule whose two tables are the same, and more states that mark its cells.
    Marked { base: Base, marks: Marks },
    /// Von Neumann's rules, and rule files with more than two states or with B0.
    Tree(DecisionTree),
    /// Larger than Life and HROT, where they see beyond the 3 x 3 block or weigh dying cells. Under
    /// History, which needs two states, the odd states are alive.
    Range { rule: RangeRule, stored: Stored, has_history: bool },
}

impl Family {
    pub fn states(&self) -> usize {
        match self {
            Self::TwoState(_) => 2,
            Self::Generations { states, .. } => *states,
            Self::Marked { marks, .. } => marks.states(),
            Self::Tree(tree) => tree.states,
            Self::Range { has_history: true, .. } => Marks::History.states(),
            Self::Range { rule, .. } => rule.states(),
        }
    }

    pub fn base(&self) -> Option<&Base> {
        match self {
            Self::TwoState(base) | Self::Generations { base, .. } | Self::Marked { base, .. } => {
                Some(base)
            }
            Self::Tree(_) | Self::Range { .. } => None,
        }
    }

    /// Whether stored cells step in one way from even generations and in another from odd ones.
    pub fn alternates(&self) -> bool {
        match self {
            Self::Range { stored, .. } => stored.alternates(),
            _ => self.base().is_some_and(Base::alternates),
        }
    }

    pub fn fills_empty_space(&self) -> bool {
        matches!(self, Self::Tree(tree) if tree.next(|_| 0) != 0)
    }
}

impl PartialEq for Family {
    /// Whether the transitions are the same, however they were spelt.
    fn eq(&self, other: &Self) -> bool {
        use Family::*;
        self.states() == other.states()
            && match (self, other) {
                (TwoState(a), TwoState(b))
                | (Generations { base: a, .. }, Generations { base: b, .. }) => {
                    a.written == b.written
                }
                (Marked { base: a, .. }, Marked { base: b, .. }) => {
                    (a.written, a.neighbours) == (b.written, b.neighbours)
                }
                (Tree(a), Tree(b)) => a == b,
                (Range { rule: a, .. }, Range { rule: b, .. }) => a == b,
                _ => false,
            }
    }
}

/// The suffix that adds marked states to a rule.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Marks {
    History,
    Super,
    Investigator,
}

impl Marks {
    pub(super) const ALL: [Self; 3] = [Self::History, Self::Super, Self::Investigator];

    pub fn states(self) -> usize {
        match self {
            Self::History => 7,
            Self::Super => 26,
            Self::Investigator => 21,
        }
    }

    pub fn suffix(self) -> &'static str {
        match self {
            Self::History => "History",
            Self::Super => "Super",
            Self::Investigator => "Investigator",
        }
    }

    /// Splits `B36/S23History`.
    pub(super) fn split(text: &str) -> Option<(&str, Self)> {
        Self::ALL.into_iter().find_map(|marks| {
            let (base, suffix) =
                text.split_at_checked(text.len().checked_sub(marks.suffix().len())?)?;
            (!base.is_empty() && suffix.eq_ignore_ascii_case(marks.suffix()))
                .then_some((base, marks))
        })
    }
}

/// A two-state rule of the 3 x 3 neighbourhood, alone or as the base of a rule with more states.
#[derive(Clone, Debug)]
pub struct Base {
    /// The transitions of true cells, in which empty space may come alive.
    pub written: Table,
    /// How stored cells step from an even generation and from an odd one. Stored cells are those
    /// that differ from the background, so in both tables empty space stays empty.
    pub tables: [Table; 2],
    /// The 8, 6 or 4 cells that count as neighbours, as the bits of a neighbourhood.
    pub neighbours: usize,
    spelling: Spelling,
}

/// The notation of a base rule, which its canonical names keep.
#[derive(Clone, Debug)]
pub(super) enum Spelling {
    Counts {
        birth: String,
        survival: String,
    },
    Map,
    Wolfram(u8),
    /// The name of a range rule that sees only the 3 x 3 block.
    Range(String),
}

impl Base {
    /// Reads what follows `MAP`.
    pub(super) fn of_map(text: &str, order: BitOrder) -> Result<Self, Fault> {
        map::parse(text, order)
            .map(|(table, neighbours)| Self::new(table, neighbours, Spelling::Map))
    }

    pub(super) fn new(written: Table, neighbours: usize, spelling: Spelling) -> Self {
        const ALL: usize = 0o777;
        let tables = match (written.next(0), written.next(ALL)) {
            (false, _) => [written; 2],
            (true, true) => [Table::from_fn(|holes| !written.next(holes ^ ALL)); 2],
            (true, false) => [
                Table::from_fn(|cells| !written.next(cells)),
                Table::from_fn(|holes| written.next(holes ^ ALL)),
            ],
        };
        Self { written, tables, neighbours, spelling }
    }

    pub(super) fn is_spelt_as_range(&self) -> bool {
        matches!(self.spelling, Spelling::Range(_))
    }

    fn alternates(&self) -> bool {
        self.tables[0] != self.tables[1]
    }

    fn neighbourhood_letter(&self) -> &'static str {
        match self.neighbours {
            HEXAGONAL => "H",
            VON_NEUMANN => "V",
            _ => "",
        }
    }

    pub(super) fn name(&self) -> String {
        match &self.spelling {
            Spelling::Counts { birth, survival } => {
                format!("B{birth}/S{survival}{}", self.neighbourhood_letter())
            }
            Spelling::Map => map::name(&self.written, self.neighbours, BitOrder::TwoState),
            Spelling::Wolfram(number) => format!("W{number}"),
            Spelling::Range(name) => name.clone(),
        }
    }

    pub(super) fn generations_name(&self, states: usize) -> String {
        match &self.spelling {
            Spelling::Counts { birth, survival } => {
                format!("{survival}/{birth}/{states}{}", self.neighbourhood_letter())
            }
            _ => format!(
                "{}/{states}",
                map::name(&self.written, self.neighbours, BitOrder::MoreStates)
            ),
        }
    }

    pub(super) fn marked_name(&self, marks: Marks) -> String {
        let base = match &self.spelling {
            Spelling::Counts { .. }
                if self.neighbours == MOORE && self.written == Table::life() =>
            {
                "Life".to_owned()
            }
            Spelling::Counts { .. } | Spelling::Range(_) => self.name(),
            _ => map::name(&self.written, self.neighbours, BitOrder::MoreStates),
        };
        base + marks.suffix()
    }
}
