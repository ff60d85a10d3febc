//! One thread's soups, from their ids to a small haul.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::exact::{Exact, Fate};
use super::haul::{Find, Haul, SoupId};
use super::objects::{Counts, Objects, summed};
use super::options::Options;
use super::quick::Quick;
use super::scoreboard::Scoreboard;
use super::soup;
use super::supply::Batch;
use crate::base::{Control, Error, Settings};
use crate::geometry::LiveCell;

const VERIFIED_EVERY: u64 = 1000;
/// How long before the quick path's bound the analysis for an exact lifespan starts, at first.
const RUN_UP: u64 = 96;
/// The most cells of given patterns that wait for a delivery.
const MOST_GIVEN_CELLS: usize = 1 << 16;
/// The most soups that wait for an exact lifespan. A search that is stopped still has to find those.
const MOST_CANDIDATES: usize = 512;
/// Roughly the bytes for each kind of object.
const OBJECT_SIZE: usize = 400;

type Cells = Vec<LiveCell>;

pub struct SoupCounter<'a> {
    options: &'a Options,
    root: Arc<str>,
    always_verified: Range<u64>,
    exact: Exact,
    quick: Option<Quick>,
    objects: Objects,
    most_objects: usize,
    /// What the last soup left.
    counts: Counts,
    /// What is to be delivered, but for the objects and the candidates.
    haul: Haul,
    empty_haul: Haul,
    /// Soups that may be among the longest-lived: a bound on the lifespan, and the number.
    candidates: Vec<(u64, u64)>,
    given: BTreeMap<u64, Cells>,
    given_cells: usize,
}

impl<'a> SoupCounter<'a> {
    pub fn new(
        options: &'a Options,
        root: &str,
        memory: usize,
        always_verified: Range<u64>,
    ) -> Result<Self, Error> {
        let threads = NonZeroUsize::new(1);
        // Only the calling thread answers to the caller's control.
        let control = Control::default();
        let settings =
            Settings { memory: memory / 4 * 3, threads, control, ..options.settings.clone() };
        let empty_haul = Haul::with_root(options, root);
        Ok(Self {
            options,
            root: root.into(),
            always_verified,
            quick: Quick::new(&options.rule, settings.kernel, memory / 8),
            exact: Exact::new(&options.rule, settings)?,
            objects: Objects::default(),
            most_objects: memory / 8 / OBJECT_SIZE,
            counts: Counts::new(),
            haul: empty_haul.clone(),
            empty_haul,
            candidates: Vec::new(),
            given: BTreeMap::new(),
            given_cells: 0,
        })
    }

    /// Whether it is time to deliver, to make room or to keep a delivery short.
    pub fn is_full(&self) -> bool {
        self.candidates.len() >= MOST_CANDIDATES
            || self.given_cells > MOST_GIVEN_CELLS
            || self.objects.all.len() > self.most_objects
    }

    /// Gives the number of soups. After an error, those before it still count.
    pub fn run_batch(&mut self, batch: Batch, scoreboard: &Scoreboard) -> Result<u64, Error> {
        let numbers = match batch {
            Batch::Numbers(numbers) => numbers,
            Batch::Pattern(number, cells) => {
                self.given_cells += cells.len() + 1;
                self.given.insert(number, cells);
                number..number + 1
            }
        };
        let (mut done, mut cells) = (numbers.start..numbers.start, Cells::new());
        let outcome = numbers.into_iter().try_for_each(|number| {
            self.lay_out(number, &mut cells);
            self.run(number, &cells, scoreboard).map(|()| done.end += 1)
        });
        self.haul.coverage.count(&self.root, done.clone());
        outcome.map(|()| done.end - done.start)
    }

    fn id(&self, number: u64) -> SoupId {
        SoupId { number, root: self.root.clone() }
    }

    fn miscount(&self, number: u64) -> Error {
        Error::Miscount(self.id(number).to_string())
    }

    fn lay_out(&self, number: u64, cells: &mut Cells) {
        let Some(symmetry) = self.options.symmetry else {
            return cells.clone_from(&self.given[&number]);
        };
        let mut id = String::with_capacity(self.root.len() + 20);
        let _ = write!(id, "{}{number}", self.root);
        let mut places = Vec::with_capacity(256);
        symmetry.lay_out(&id, &mut places);
        if self.options.rule.grid().is_some() {
            soup::centre(&mut places);
        }
        cells.clear();
        cells.extend(places.into_iter().map(LiveCell::from));
    }

    fn run(
        &mut self,
        number: u64,
        cells: &[LiveCell],
        scoreboard: &Scoreboard,
    ) -> Result<(), Error> {
        let (objects, counts) = (&mut self.objects, &mut self.counts);
        let bound = self.quick.as_mut().and_then(|quick| quick.settle(cells, objects, counts));
        let settled_by = match bound {
            Some(bound) => bound,
            None => match self.exact.fate(cells, self.quick.is_some(), &scoreboard.control)? {
                Fate::Settles { lifespan, census } => {
                    self.counts = self.objects.number(census);
                    lifespan
                }
                Fate::Unsettled(kind) => {
                    self.haul.unsettled.insert(self.id(number), kind.to_owned());
                    self.haul.unsettled_count += 1;
                    return Ok(());
                }
            },
        };
        let is_sample =
            number.is_multiple_of(VERIFIED_EVERY) || self.always_verified.contains(&number);
        if self.options.verify && is_sample {
            let lifespan = bound.map_or(Ok(settled_by), |bound| self.lifespan(number, bound))?;
            if lifespan > settled_by {
                return Err(self.miscount(number));
            }
            self.verify(number, cells, lifespan, scoreboard)?;
        }
        self.objects.count(number, &self.counts);
        if settled_by >= scoreboard.least_lifespan.load(Relaxed) {
            match bound {
                Some(bound) => self.candidates.push((bound, number)),
                None => drop(self.haul.longest.insert((Reverse(settled_by), self.id(number)))),
            }
        }
        Ok(())
    }

    /// Checks that the naive stepper, too, has just the counted objects from this lifespan on,
    /// and no sooner.
    fn verify(
        &mut self,
        number: u64,
        cells: &[LiveCell],
        lifespan: u64,
        scoreboard: &Scoreboard,
    ) -> Result<(), Error> {
        // A soup that had settled by then would have no generations left.
        let shortly_before = lifespan.saturating_sub(1) / 2 * 2;
        let agrees = match self.exact.naive_fate(cells, shortly_before, &scoreboard.control) {
            Ok(Fate::Settles { lifespan: left, census }) => {
                shortly_before + left == lifespan
                    && summed(&self.objects.number(census)) == summed(&self.counts)
            }
            Ok(_) => false,
            // The soup is beyond the naive stepper.
            Err(Error::Limit(_)) => true,
            Err(error) => return Err(error),
        };
        agrees.then_some(()).ok_or_else(|| self.miscount(number))
    }

    /// Hands over all that was counted since the last time.
    pub fn deliver(&mut self, scoreboard: &Scoreboard) -> Result<Haul, Error> {
        let mut haul = std::mem::replace(&mut self.haul, self.empty_haul.clone());
        for object in self.objects.all.iter_mut().filter(|object| object.count > 0) {
            let id = |number| SoupId { number, root: self.root.clone() };
            haul.add_find(Find {
                apgcode: object.apgcode.clone(),
                name: object.name.map(Into::into),
                count: std::mem::take(&mut object.count),
                samples: object.samples.drain(..).map(id).collect(),
            });
        }
        let mut candidates = std::mem::take(&mut self.candidates);
        candidates.sort_unstable_by_key(|&(bound, _)| Reverse(bound));
        for (bound, number) in candidates {
            if bound < haul.least_listed_lifespan().max(scoreboard.least_lifespan.load(Relaxed)) {
                break;
            }
            haul.longest.insert((Reverse(self.lifespan(number, bound)?), self.id(number)));
        }
        haul.trim();
        if self.options.symmetry.is_none() {
            for id in haul.named() {
                let rle = soup::record(&self.given[&id.number], &self.options.rule)?;
                haul.patterns.insert(id, rle);
            }
        }
        (self.given, self.given_cells) = Default::default();
        if self.is_full() {
            self.objects = Objects::default();
            self.quick.iter_mut().for_each(Quick::forget);
        }
        Ok(haul)
    }

    /// The lifespan of a soup that the quick path has settled. Only its end is analysed.
    fn lifespan(&mut self, number: u64, bound: u64) -> Result<u64, Error> {
        let (mut soup, mut run_up) = (Cells::new(), RUN_UP);
        self.lay_out(number, &mut soup);
        loop {
            let (wanted, objects) = (bound.saturating_sub(run_up), &mut self.objects);
            let later = self.quick.as_mut().and_then(|it| it.cells_near(&soup, wanted, objects));
            let (start, cells) = later.unwrap_or_else(|| (0, soup.clone()));
            match self.exact.fate(&cells, false, &Control::default())? {
                Fate::Settles { lifespan: 0, .. } if start > 0 => run_up *= 4,
                Fate::Settles { lifespan, .. } => return Ok(start + lifespan),
                Fate::Unsettled(_) => return Err(self.miscount(number)),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn verifying_fails_a_quick_path_that_steps_wrongly() {
        let count_with = |verify, stepped: &str| {
            let options = Options { verify, ..Options::default() };
            let mut counter = SoupCounter::new(&options, "k_test", 64 << 20, 0..4).unwrap();
            counter.quick = Quick::new(&stepped.parse().unwrap(), None, 1 << 20);
            counter.run_batch(Batch::Numbers(0..4), &Scoreboard::default())
        };
        assert_eq!(count_with(true, "B3/S23").unwrap(), 4);
        assert_eq!(count_with(false, "B36/S23").unwrap(), 4);
        assert!(matches!(count_with(true, "B36/S23"), Err(Error::Miscount(_))));
    }

    #[test]
    fn verifying_passes_only_the_true_lifespan() {
        let (options, scoreboard) = (Options::default(), Scoreboard::default());
        let mut counter = SoupCounter::new(&options, "k", 64 << 20, 0..0).unwrap();
        let pi_heptomino =
            [(0, 0), (1, 0), (2, 0), (0, 1), (2, 1), (0, 2), (2, 2)].map(LiveCell::from);
        counter.run(0, &pi_heptomino, &scoreboard).unwrap();
        let passes =
            |&lifespan: &u64| counter.verify(0, &pi_heptomino, lifespan, &scoreboard).is_ok();
        assert_eq!(Vec::from_iter((169..178).filter(passes)), [173]);
    }

    #[test]
    fn few_lifespans_are_left_to_find_when_tiny_patterns_are_stopped() {
        let (options, scoreboard) =
            (Options { symmetry: None, ..Options::default() }, Scoreboard::default());
        let mut counter = SoupCounter::new(&options, "k", 64 << 20, 0..0).unwrap();
        let fills = |&number: &u64| {
            let tiny = Batch::Pattern(number, crate::geometry::sorted([(0, 0), (1, 0), (0, 1)]));
            counter.run_batch(tiny, &scoreboard).unwrap();
            counter.is_full()
        };
        assert!((0..1000).find(fills).is_some());
    }
}
