//! The rules in which a pattern evolves the same: those that agree on every neighbourhood that occurs.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::analysis::copies::{Copier, extent};
use crate::analysis::{Analysis, RuleRange};
use crate::base::{Engine, Error, Monitor};
use crate::geometry::Orientation;
use crate::object::ListStepper;
use crate::rule::{CENTRE, Rule};

/// The most cells, summed over the generations, that are gone through.
const MOST_WORK: u64 = 500_000_000;
const ALL_ALIVE: usize = 0o777;

/// A birth or survival condition, such as `B3` or `S2a`.
pub struct Condition {
    pub is_survival: bool,
    pub name: String,
    pub neighbourhoods: Vec<usize>,
}

/// Every condition with one of these letters. The rule reader knows which there are, and what they mean.
fn conditions(letters: &[&str]) -> Vec<Condition> {
    let mut all = Vec::new();
    for (is_survival, count) in
        [false, true].into_iter().flat_map(|it| (0..=8).map(move |count| (it, count)))
    {
        for letter in if count % 8 == 0 { &[""] } else { letters } {
            let name = format!("{count}{letter}");
            let Ok(rule) = format!("B/S{name}").parse::<Rule>() else { continue };
            let survivors = (0..=ALL_ALIVE).filter(|&cells| rule.as_written().next(cells));
            let neighbourhoods =
                survivors.map(|cells| if is_survival { cells } else { cells ^ CENTRE });
            all.push(Condition { is_survival, name, neighbourhoods: neighbourhoods.collect() });
        }
    }
    all
}

static TOTALISTIC: LazyLock<Vec<Condition>> = LazyLock::new(|| conditions(&[""]));
pub static ISOTROPIC: LazyLock<Vec<Condition>> = LazyLock::new(|| {
    conditions(&["a", "c", "e", "i", "j", "k", "n", "q", "r", "t", "w", "y", "z"])
});

/// Completes an analysis that was found at this age.
pub fn add_to(
    analysis: &mut Analysis,
    age: u64,
    copier: Copier,
    monitor: &mut Monitor,
) -> Result<(), Error> {
    // Ships can pass close to something after the lifespan. The proof that they no longer do, and the
    // search for engines, look at most twice the age ahead.
    let all_seen = BigUint::from(age) * 3u8 + 16u8;
    let (range, generations) = match analysis {
        Analysis::Periodic(it) => (&mut it.rule_range, it.motion.period.clone()),
        Analysis::Dies(it) => (&mut it.rule_range, &it.lifespan - copier.start.generation()),
        Analysis::Settles(it) => {
            let lifespan = &it.lifespan - copier.start.generation();
            (
                &mut it.rule_range,
                it.motion.as_ref().map_or(all_seen, |motion| lifespan + &motion.period),
            )
        }
        Analysis::Linear(it) => {
            (&mut it.rule_range, all_seen + 4u8 * BigUint::from(extent(copier.start)))
        }
        _ => return Ok(()),
    };
    *range = over(copier, generations.to_u64().unwrap_or(u64::MAX), monitor)?.map(Box::new);
    Ok(())
}

/// The range over so many generations. `None` if the rule is not isotropic, or it is too much work.
fn over(
    copier: Copier,
    generations: u64,
    monitor: &mut Monitor,
) -> Result<Option<RuleRange>, Error> {
    let (start, rule) = (copier.start, copier.start.rule());
    if !rule.is_two_state_3x3() || rule.orientations().len() < Orientation::ALL.len() {
        return Ok(None);
    }
    let Some(mut cells) = copier.try_list(&copier.copy(start, Engine::Auto)?)? else {
        return Ok(None);
    };
    let (stepper, first) = (ListStepper::of(rule)?, u64::from(start.generation().bit(0)));
    let (mut occurs, mut work) = ([false; ALL_ALIVE + 1], 0u64);
    // Without these, stored cells would mean something else.
    (occurs[0], occurs[ALL_ALIVE]) = (true, rule.as_written().next(0));
    let blinks = rule.as_written().next(0) && !rule.as_written().next(ALL_ALIVE);
    // A rule that is its own complement can have odd periods, whose true cells take two to repeat.
    let generations = generations.saturating_mul(1 + u64::from(blinks && !rule.alternates()));
    for time in first..first.saturating_add(generations) {
        work += cells.len() as u64;
        let to_come = (generations - (time - first)).saturating_mul(cells.len() as u64) / 2;
        if work.saturating_add(to_come) > MOST_WORK {
            return Ok(None);
        }

        let is_inverted = rule.as_written().next(0) && (time % 2 == 1 || !blinks);
        stepper.scan(&cells, |near| {
            let bits = near.sum as usize & ALL_ALIVE;
            occurs[if is_inverted { bits ^ ALL_ALIVE } else { bits }] = true;
        });
        cells = stepper.step(&cells, time, monitor)?;
    }
    let range = |conditions| range(rule, conditions, &occurs);
    Ok(range(&ISOTROPIC).map(|isotropic| RuleRange { isotropic, totalistic: range(&TOTALISTIC) }))
}

/// `None` if some condition would have to hold for one neighbourhood and not for another.
fn range(rule: &Rule, conditions: &[Condition], occurs: &[bool]) -> Option<RangeInclusive<Rule>> {
    let mut ends: [[String; 2]; 2] = Default::default();
    for Condition { is_survival, name, neighbourhoods } in conditions {
        let leads_to = |state| {
            neighbourhoods
                .iter()
                .any(|&cells| occurs[cells] && rule.as_written().next(cells) == state)
        };
        let (is_needed, is_barred) = (leads_to(true), leads_to(false));
        if is_needed && is_barred {
            return None;
        }
        for (end, has_it) in ends.iter_mut().zip([is_needed, !is_barred]) {
            end[usize::from(*is_survival)] += if has_it { name } else { "" };
        }
    }
    let [least, most] = ends.map(|[births, survivals]| {
        Some(format!("B{births}/S{survivals}").parse::<Rule>().ok()?.with_grid(rule.grid()))
    });
    Some(least?..=most?)
}
