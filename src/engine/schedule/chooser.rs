//! Choosing the engine for each turn, by timing them on the pattern as it is now.
//!
//! HashLife is never more than a few times slower than tiles, but tiles can be slower without
//! limit. So HashLife is tried on the real cells, for long enough to warm up, while tiles only
//! audition on a copy and must be clearly faster. Both happen at geometric intervals, which keeps
//! them to a small share of any run.

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::base::Engine;

/// Tiles have the first turn if the average leaf occurs no more often than this, and the pattern is
/// small or denser than ash.
const MOST_REPETITION: usize = 2;
const FEW_LEAVES: usize = 256;
const ASH_CELLS_PER_LEAF: f64 = 40.0;
/// Seconds before the first review. Shorter runs are over before a change could pay.
const FIRST_REVIEW: f64 = 0.001;
/// Each review comes when the time so far has grown by this factor.
const REVIEW_SPACING: f64 = 1.6;
/// Trials of HashLife may take this share of what tiles would need for the rest of the run,
const TRIAL_SHARE_OF_REST: f64 = 0.05;
/// but each between these shares of the time so far.
const TRIAL_SHARE_OF_PAST: (f64, f64) = (0.04, 2.0);
const AUDITION_SHARE_OF_PAST: f64 = 0.05;
/// Rough seconds for each tile of a pattern: to try HashLife at all, and to audition tiles.
const TRIAL_COST: f64 = 4e-6;
const AUDITION_COST: f64 = 0.5e-6;
/// A rate that is higher by this factor is clearly so.
const CLEARLY: f64 = 1.5;
/// A pattern this young whose population keeps falling is a soup that is still burning out.
const YOUNG_GENERATIONS: f64 = 4096.0;
const FALLING: f64 = 0.97;
/// Ash suits HashLife, so the trial that follows such a youth gets this share of the rest.
const TRIAL_SHARE_ON_ASH: f64 = 0.25;
/// Streams takes over when this share of the new squares holds only ships that go opposite ways.
const OPPOSED_TO_START: f64 = 0.5;
/// It hands back when less than this share of the squares can be solved a layer at a time.
const APART_TO_GO_ON: f64 = 0.005;
/// An engine that failed is left out until the time so far has grown by this factor.
const BAN: f64 = 16.0;
const FIRST_LOOK_FOR_STREAMS: f64 = 0.01;
/// Two layers start with nothing remembered, so they are not timed until the run is this much older.
const STREAMS_WARM_UP: f64 = 4.0;

/// What the chooser can find out about the pattern. Each answer costs time.
pub trait Probe {
    fn population(&mut self) -> f64;
    fn distinct_leaves(&self) -> usize;
    /// About how many tiles the cells need, or `None` if more than `most` or than memory allows.
    fn tiles_needed(&self, most: usize) -> Option<usize>;
    /// The generations a second that tiles would do, if they fit.
    fn audition_tiles(&mut self) -> Option<f64>;
    /// Of the work since the last call, the share that two layers would save.
    fn opposed_share(&mut self) -> f64;
    /// Of the work since the last call, the share in which two layers were held apart.
    fn apart_share(&mut self) -> f64;
    /// How many times as long as with two states a trial or an audition takes for each tile.
    fn cost_factor(&self) -> f64 {
        1.0
    }
    /// Whether HashLife should have the first turn under this rule, whatever the pattern.
    fn favours_hashlife(&self) -> bool {
        false
    }
}

#[derive(Clone, Copy, Default, PartialEq, Debug)]
enum Lead {
    #[default]
    Undecided,
    Tiles,
    /// HashLife, until it beats this rate of tiles or its time is up.
    Trial {
        to_beat: f64,
        until: f64,
    },
    HashLife,
    /// It gives way if, after this time, it is clearly slower than HashLife was.
    Streams {
        to_beat: f64,
        judged_from: f64,
    },
}

/// How things stood at a review.
#[derive(Clone, Copy, Default)]
struct Review {
    seconds: f64,
    generations: f64,
    rate: f64,
}

#[derive(Default)]
pub struct Chooser {
    lead: Lead,
    seconds: f64,
    generations: f64,
    trial_seconds: f64,
    last: Review,
    /// At the last review of tiles.
    population: f64,
    was_cooling: bool,
    /// The times before which these engines are not considered.
    tiles_barred_until: f64,
    streams_barred_until: f64,
}

pub fn roughly(number: &BigUint) -> f64 {
    number.to_f64().unwrap_or(f64::MAX).min(1e200)
}

impl Chooser {
    pub fn next(&mut self, remaining: f64, probe: &mut impl Probe) -> Engine {
        let is_due = self.seconds >= FIRST_REVIEW.max(self.last.seconds * REVIEW_SPACING);
        let lead = match self.lead {
            Lead::Undecided => self.first(probe),
            Lead::Trial { to_beat, .. } if self.rate() > to_beat => Lead::HashLife,
            Lead::Trial { until, .. } if self.seconds >= until => Lead::Tiles,
            Lead::Tiles if is_due => self.review_tiles(remaining, probe),
            Lead::HashLife if is_due => self.review_hashlife(probe),
            Lead::Streams { to_beat, judged_from } if is_due => {
                let is_slower = self.seconds > judged_from
                    && CLEARLY * self.rate().max(self.last.rate) < to_beat;
                if is_slower || probe.apart_share() < APART_TO_GO_ON {
                    self.fall_back();
                }
                self.lead
            }
            lead => lead,
        };
        if lead != self.lead || is_due {
            self.last =
                Review { seconds: self.seconds, generations: self.generations, rate: self.rate() };
        }
        self.lead = lead;
        match lead {
            Lead::Tiles => Engine::Tiles,
            Lead::Streams { .. } => Engine::Streams,
            _ => Engine::HashLife,
        }
    }

    pub fn record(&mut self, generations: &BigUint, time: Duration) {
        let (generations, seconds) = (roughly(generations), time.as_secs_f64());
        self.generations += generations;
        self.seconds += seconds;
        if matches!(self.lead, Lead::Trial { .. }) {
            self.trial_seconds += seconds;
        }
    }

    /// Generations a second since the last review.
    fn rate(&self) -> f64 {
        (self.generations - self.last.generations) / (self.seconds - self.last.seconds).max(1e-9)
    }

    /// Goes back to plain HashLife for a good while, since the engine at work has failed.
    pub fn fall_back(&mut self) {
        let until = BAN * self.seconds.max(FIRST_REVIEW);
        match std::mem::replace(&mut self.lead, Lead::HashLife) {
            Lead::Streams { .. } => self.streams_barred_until = until,
            _ => self.tiles_barred_until = until,
        }
    }

    fn first(&mut self, probe: &mut impl Probe) -> Lead {
        if probe.favours_hashlife() {
            return Lead::HashLife;
        }
        let Some(leaves) = probe.tiles_needed(MOST_REPETITION * probe.distinct_leaves()) else {
            return Lead::HashLife;
        };
        self.population = probe.population();
        let is_dense = self.population > ASH_CELLS_PER_LEAF * leaves as f64;
        if leaves <= FEW_LEAVES || is_dense { Lead::Tiles } else { Lead::HashLife }
    }

    fn review_tiles(&mut self, remaining: f64, probe: &mut impl Probe) -> Lead {
        let before = std::mem::replace(&mut self.population, probe.population());
        let is_cooling = self.generations < YOUNG_GENERATIONS && self.population < FALLING * before;
        let is_ash = std::mem::replace(&mut self.was_cooling, is_cooling)
            && self.generations >= YOUNG_GENERATIONS;
        let share = if is_ash { TRIAL_SHARE_ON_ASH } else { TRIAL_SHARE_OF_REST };
        let (least, most) = TRIAL_SHARE_OF_PAST;
        // The cost of a generation is taken to go on growing as the population has.
        let ageing = self.generations / self.last.generations.max(1.0);
        let is_growing = self.population > before && ageing > 1.0;
        let order = if is_growing { (self.population / before).log(ageing).min(2.0) } else { 0.0 };
        let slowing = (1.0 + remaining / 2.0 / self.generations.max(1.0)).powf(order);
        let rest = slowing * remaining / self.rate();
        let allowed =
            (share * rest - self.trial_seconds).clamp(least * self.seconds, most * self.seconds);
        let affordable = allowed / (TRIAL_COST * probe.cost_factor());
        if is_cooling || probe.tiles_needed(affordable as usize).is_none() {
            return Lead::Tiles;
        }
        Lead::Trial { to_beat: self.rate(), until: self.seconds + allowed }
    }

    fn review_hashlife(&mut self, probe: &mut impl Probe) -> Lead {
        let rate = self.rate();
        if self.seconds > self.streams_barred_until.max(FIRST_LOOK_FOR_STREAMS)
            && probe.opposed_share() >= OPPOSED_TO_START
        {
            return Lead::Streams { to_beat: rate, judged_from: STREAMS_WARM_UP * self.seconds };
        }
        let affordable =
            AUDITION_SHARE_OF_PAST * self.seconds / (AUDITION_COST * probe.cost_factor());
        let tiles_win = self.seconds > self.tiles_barred_until
            && probe.tiles_needed(affordable as usize).is_some()
            && probe.audition_tiles().is_some_and(|tiles| tiles > CLEARLY * rate);
        if tiles_win { Lead::Tiles } else { Lead::HashLife }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A made-up pattern on a made-up clock. Rates are generations a second, by generation.
    #[derive(Clone)]
    struct Model {
        tiles: fn(f64) -> f64,
        hashlife: fn(f64) -> f64,
        streams: f64,
        opposed: f64,
        repetition: usize,
        population: fn(f64) -> f64,
        generation: f64,
    }

    const LEAVES: usize = 100;
    const PLAIN: Model = Model {
        tiles: |_| 1e5,
        hashlife: |_| 1e5,
        streams: 1e4,
        opposed: 0.0,
        repetition: 1,
        population: |_| 1000.0,
        generation: 0.0,
    };

    impl Probe for Model {
        fn population(&mut self) -> f64 {
            (self.population)(self.generation)
        }
        fn distinct_leaves(&self) -> usize {
            LEAVES / self.repetition
        }
        fn tiles_needed(&self, most: usize) -> Option<usize> {
            (LEAVES <= most).then_some(LEAVES)
        }
        fn audition_tiles(&mut self) -> Option<f64> {
            Some((self.tiles)(self.generation))
        }
        fn opposed_share(&mut self) -> f64 {
            self.opposed
        }
        fn apart_share(&mut self) -> f64 {
            self.opposed
        }
    }

    impl Model {
        fn seconds_to(&self, end: f64, fixed: Option<Engine>) -> f64 {
            const TURN: f64 = 0.001;
            let (mut model, mut chooser) = (self.clone(), Chooser::default());
            while model.generation < end {
                let remaining = end - model.generation;
                let rate = match fixed.unwrap_or_else(|| chooser.next(remaining, &mut model)) {
                    Engine::Tiles => (model.tiles)(model.generation),
                    Engine::Streams => model.streams,
                    _ => (model.hashlife)(model.generation),
                };
                model.generation += rate * TURN;
                chooser.record(&BigUint::from((rate * TURN) as u64), Duration::from_secs_f64(TURN));
            }
            chooser.seconds
        }
    }

    #[test]
    fn the_choice_is_never_much_slower_than_the_best_engine() {
        let models = [
            ("chaos", Model { hashlife: |_| 2e4, ..PLAIN }),
            ("chaos from a regular start", Model { hashlife: |_| 2e4, repetition: 10, ..PLAIN }),
            ("a gun", Model { hashlife: |generation| 1e4 + generation, ..PLAIN }),
            (
                "order after chaos",
                Model { hashlife: |generation| if generation < 1e5 { 2e4 } else { 1e6 }, ..PLAIN },
            ),
            (
                "a breeder, which slows tiles as it grows",
                Model {
                    population: |generation| 1000.0 + generation,
                    tiles: |generation| 1e9 / (1000.0 + generation),
                    hashlife: |generation| 1e3 + generation,
                    ..PLAIN
                },
            ),
            (
                "a soup that burns out",
                Model {
                    population: |generation| 1000.0 + 1e8 / (100.0 + generation),
                    tiles: |generation| 1e4 + generation.min(1e4),
                    hashlife: |generation| if generation < 4e3 { 1e3 } else { 1e6 },
                    ..PLAIN
                },
            ),
            ("streams", Model { tiles: |_| 1e3, streams: 1e6, opposed: 0.9, ..PLAIN }),
            ("streams that do not pay", Model { tiles: |_| 1e3, opposed: 0.9, ..PLAIN }),
        ];
        for (name, model) in models {
            let fixed = [Engine::Tiles, Engine::HashLife, Engine::Streams]
                .map(|engine| model.seconds_to(1e6, Some(engine)));
            let (best, chosen) =
                (fixed.into_iter().fold(f64::MAX, f64::min), model.seconds_to(1e6, None));
            assert!(chosen < 1.3 * best, "{name}: {chosen} s against {best} s");
        }
    }
}
