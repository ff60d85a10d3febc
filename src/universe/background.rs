//! Whether two patterns can be put together: in one rule, and on one background.

use num_bigint::BigUint;

use super::Universe;
use crate::base::Error;
use crate::rule::Rule;

pub fn check_same_rule(ours: &Rule, theirs: &Rule) -> Result<(), Error> {
    if ours == theirs {
        return Ok(());
    }
    Err(Error::Invalid(format!("the patterns are in different rules, {ours} and {theirs}")))
}

/// The same cells mean something else on the other background.
pub fn check_in_step(rule: &Rule, ours: &BigUint, theirs: &BigUint) -> Result<(), Error> {
    if rule.is_odd_time(ours) == rule.is_odd_time(theirs) {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "the background of {rule} alternates, so the parts must all be at even generations or all \
         at odd ones"
    )))
}

impl Universe {
    /// Whether the background is the opposite of that at generation 0, as it is at every odd
    /// generation under some B0 rules. The cells are always those that differ from it.
    pub fn is_inverted(&self) -> bool {
        self.rule.is_odd_time(&self.generation)
    }

    /// Refuses a pattern in the same rule whose cells stand on the opposite background.
    pub fn check_same_background(&self, other: &Self) -> Result<(), Error> {
        if self.rule != other.rule {
            return Ok(());
        }
        check_in_step(&self.rule, &self.generation, &other.generation)
    }
}
