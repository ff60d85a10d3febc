//! An analysis as the fields of `life analyze --json`.

use super::{Analysis, Options, Sample};
use crate::rule::Rule;
use crate::universe::Universe;

/// An analysis with the pattern and the limits that it was made of. It serializes to the fields that
/// the manual lists, leaving out those that do not apply. A number that can outgrow 2^53 is a string.
///
/// ```
/// use life_explorer::analysis::{Options, Record};
///
/// let glider: life_explorer::Universe = "bo$2bo$3o!".parse()?;
/// let record = Record::new(&glider, glider.analyze()?, &Options::default());
/// assert_eq!(serde_json::to_value(&record).unwrap()["period"], "4");
/// # Ok::<(), life_explorer::Error>(())
/// ```
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct Record {
    /// The pattern's rule.
    pub rule: Rule,
    /// The generation that it was at, and its population.
    pub start: Sample,
    /// What was found.
    pub analysis: Analysis,
    /// What was asked.
    pub options: Options,
}

impl Record {
    /// The record of what `pattern.analyze_with(options, ..)` has found.
    pub fn new(pattern: &Universe, analysis: Analysis, options: &Options) -> Self {
        let (rule, options) = (pattern.rule().clone(), options.clone());
        Self { rule, start: Sample::of(pattern), analysis, options }
    }

    /// What is not looked for under a rule that has no separate objects, by the names of the fields and kinds.
    pub fn left_out(&self) -> Option<&'static [&'static str]> {
        const NEED_LISTS: &[&str] =
            &["apgcode", "census", "objects", "heat", "volatility", "rule_range", "gun", "puffer"];
        (!self.rule.has_objects()).then_some(NEED_LISTS)
    }
}
