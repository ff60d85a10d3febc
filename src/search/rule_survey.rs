//! What the soups of one rule leave, in a line.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::{Haul, Options, Outcome, SoupId, Status};
use crate::base::Error;
use crate::format::ReadOptions;
use crate::rule::Rule;
use crate::universe::Universe;

/// Soups that do not settle are slow, so a survey ends early once it has met so many.
const MOST_UNSETTLED: u64 = 9;

/// A summary of a short search.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct RuleSurvey {
    /// The rule that was searched.
    pub rule: Rule,
    /// How many were run.
    pub soups: u64,
    /// How many of those do not settle.
    pub unsettled: u64,
    /// Whether that is most of them. It is a finding about these soups, and no proof.
    pub explodes: bool,
    /// The number of kinds.
    pub still_lifes: usize,
    /// Those of the oscillators, in order.
    pub periods: Vec<u64>,
    /// Those of the spaceships, the commonest first.
    pub speeds: Vec<String>,
    /// The longest-lived soup, and its lifespan.
    pub longest: Option<(SoupId, u64)>,
}

impl RuleSurvey {
    /// Searches as [`Haul::search`] does, but ends early if many soups do not settle. If the observer
    /// breaks, the result is [`Error::Cancelled`].
    pub fn of(
        options: &Options,
        mut observer: impl FnMut(&Status) -> ControlFlow<()>,
    ) -> Result<Self, Error> {
        let mut haul = Haul::new(options);
        if haul.search_within(options, Some(MOST_UNSETTLED), &mut observer)? == Outcome::Stopped {
            return Err(Error::Cancelled);
        }
        let (mut still_lifes, mut periods, mut speeds) = (0, BTreeSet::new(), Vec::new());
        for find in haul.census() {
            let class = ["x", "ov_", "grid_"].iter().find_map(|it| find.apgcode.strip_prefix(it));
            let (letter, rest) = class.unwrap_or("s").split_at(1);
            let number = rest.split('_').next().and_then(|it| it.parse().ok()).unwrap_or(1);
            match letter {
                "s" => still_lifes += 1,
                "p" => periods.extend([number]),
                _ => speeds.extend(
                    speed(&find.apgcode, number, options)?.filter(|it| !speeds.contains(it)),
                ),
            }
        }
        Ok(Self {
            rule: options.rule.clone(),
            soups: haul.soups(),
            unsettled: haul.unsettled_count(),
            explodes: 2 * haul.unsettled_count() > haul.soups(),
            still_lifes,
            periods: periods.into_iter().collect(),
            speeds,
            longest: haul.longest().next().map(|(soup, lifespan)| (soup.clone(), lifespan)),
        })
    }
}

/// `None` if the code holds no cells.
fn speed(apgcode: &str, period: u64, options: &Options) -> Result<Option<String>, Error> {
    if !apgcode.starts_with('x') {
        return Ok(None);
    }
    let (rule, settings) = (Some(options.rule.with_grid(None).into()), options.settings.clone());
    let ship = Universe::read(
        apgcode.as_bytes(),
        &ReadOptions { rule, settings, ..ReadOptions::default() },
    )?
    .universe;
    Ok(ship.find_period(period, |_| ControlFlow::Continue(()))?.and_then(|motion| motion.speed()))
}
