//! The number of cells in each state, as part of a report.

use std::collections::BTreeMap;

use life_explorer::report::Fields;
use life_explorer::{BigUint, Error, Rule, Universe};

use crate::text::{field, grouped};

/// In JSON it is `{"1":"12","2":"7"}`.
pub struct StateCounts<'a> {
    counts: BTreeMap<u8, BigUint>,
    rule: &'a Rule,
}

impl<'a> StateCounts<'a> {
    /// `None` under a two-state rule, where the population says it all.
    pub fn of(universe: &'a Universe) -> Result<Option<Self>, Error> {
        let rule = universe.rule();
        (rule.states() > 2).then(|| Ok(Self { counts: universe.state_counts()?, rule })).transpose()
    }

    pub fn fields(&self) -> Fields {
        self.counts
            .iter()
            .fold(Fields::default(), |all, (state, count)| all.with(state.to_string(), count))
    }

    /// A line for each state that occurs, with its name if the rule gives one.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.counts.iter().map(|(&state, count)| {
            let name = self.rule.state_name(state).map(|name| format!(" ({name})"));
            field(&format!("  state {state}"), &(grouped(count) + &name.unwrap_or_default()))
        })
    }
}
