//! A step of a synthesis: what it costs, whether it can be done, and what it makes.

use super::bench::Bench;
use super::rewind::Meeting;
use crate::analysis::{Options, Record};
use crate::base::Error;
use crate::object::{Inventory, Specimen, Tally};
use crate::universe::Universe;

/// Some gliders that are aimed at a target, or at each other.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct Synthesis {
    /// Its cost. Where there is no glider, every spaceship counts as one.
    pub gliders: u64,
    /// Why they cannot have come from afar. Without one, the step is valid.
    pub meeting: Option<Meeting>,
    /// All other objects.
    pub target: Vec<Tally>,
    /// What becomes of it all.
    pub result: Record,
}

impl Universe {
    /// Takes the pattern as a step of a synthesis. It has to be made of periodic objects, of which
    /// some are spaceships.
    ///
    /// ```
    /// let two_gliders: life_explorer::Universe = "2bo$obo$b2o4$b2o$obo$2bo!".parse()?;
    /// let step = two_gliders.synthesis()?;
    /// assert_eq!((step.gliders, step.meeting), (2, None));
    /// # Ok::<(), life_explorer::Error>(())
    /// ```
    pub fn synthesis(&self) -> Result<Synthesis, Error> {
        let monitor = &mut self.monitor().doing("checking the synthesis");
        let bench = Bench::of(self, monitor)?;
        let groups = bench.periodic_groups(monitor)?;
        let Inventory(all) = bench.classifier.inventory(&groups, monitor)?;
        let has_gliders = all.iter().any(|it| it.kind.is_glider());
        let is_sent =
            |it: &Specimen| if has_gliders { it.kind.is_glider() } else { it.copies.orbit.moves() };
        let (sent, target): (Vec<_>, _) = all.into_iter().partition(is_sent);
        if sent.is_empty() {
            return Err(Error::Invalid(
                "the pattern has no gliders or other spaceships, so it is no synthesis".into(),
            ));
        }
        let options = Options::default();
        Ok(Synthesis {
            gliders: sent.iter().map(|it| it.copies.places.len() as u64).sum(),
            meeting: bench.meeting(&groups, i128::MAX, monitor)?,
            target: Inventory(target).counts().tallies(self.rule()),
            result: Record::new(self, self.analyze_or_stop(&options, monitor)?, &options),
        })
    }
}
