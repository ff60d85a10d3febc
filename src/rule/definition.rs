//! All of a rule but its grid.

use std::sync::OnceLock;

use super::appearance::Appearance;
use super::error::Fault;
use super::family::{Base, Family, Marks, Spelling};
use super::range::{RangeRule, Stored};
use crate::geometry::Turn;

pub(super) struct Definition {
    pub name: String,
    pub family: Family,
    pub appearance: Appearance,
    pub file_text: Option<String>,
    pub file_comes_with_golly: bool,
    /// Worked out when they are first asked for.
    pub symmetries: OnceLock<Vec<Turn>>,
}

impl Definition {
    pub fn new(name: String, family: Family) -> Self {
        let appearance = Appearance::of(&family);
        Self {
            name,
            family,
            appearance,
            file_text: None,
            file_comes_with_golly: false,
            symmetries: OnceLock::new(),
        }
    }

    pub fn two_state(base: Base) -> Self {
        Self::new(base.name(), Family::TwoState(base))
    }

    /// A rule that sees only the 3 x 3 block joins that family, so that its spelling changes nothing.
    pub fn range(name: String, rule: RangeRule) -> Result<Self, Fault> {
        let (states, stored) = (rule.states(), Stored::of(&rule));
        if stored.birth[0].contains(stored.count_when_empty) {
            return Err(Fault::invalid("empty space can come alive only with two states"));
        }
        let base = rule
            .as_table()
            .map(|(table, neighbours)| Base::new(table, neighbours, Spelling::Range(name.clone())));
        let family = match base {
            Some(base) if states == 2 => Family::TwoState(base),
            Some(base) => Family::Generations { base, states },
            None => Family::Range { rule, stored, has_history: false },
        };
        Ok(Self::new(name, family))
    }

    /// `None` if the rule does not take these marks. One that alternates is then only good for
    /// reading a file: it never runs, since [`Rule::with_marks`](super::Rule::with_marks) refuses it.
    pub fn marked(&self, marks: Marks) -> Option<Self> {
        match self.family.clone() {
            Family::TwoState(base) => {
                Some(Self::new(base.marked_name(marks), Family::Marked { base, marks }))
            }
            Family::Range { rule, stored, .. }
                if self.family.states() == 2 && marks == Marks::History =>
            {
                let family = Family::Range { rule, stored, has_history: true };
                Some(Self::new(self.name.clone() + marks.suffix(), family))
            }
            _ => None,
        }
    }

    /// The base rule of a History or Super rule.
    pub fn unmarked(&self) -> Option<Self> {
        match &self.family {
            Family::Marked { base, marks: Marks::History | Marks::Super } => {
                Some(Self::two_state(base.clone()))
            }
            Family::Range { rule, stored, has_history: true } => {
                let (rule, stored) = (rule.clone(), stored.clone());
                let (name, _) = Marks::split(&self.name)?;
                Some(Self::new(name.into(), Family::Range { rule, stored, has_history: false }))
            }
            _ => None,
        }
    }
}
