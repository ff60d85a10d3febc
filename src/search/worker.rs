//! One thread's soups, from their ids to a small haul.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::exact::{Exact, Fate};
use super::objects::{Counts, Objects, summed};
use super::quick::Quick;
use super::supply::Turn;
use super::threads::Shared;
use super::{Find, Haul, Options, SoupId, soup};
use crate::{Error, Settings};

const VERIFIED_EVERY: u64 = 1000;
/// How long before the quick path's bound the analysis for an exact lifespan starts, at first.
const RUN_UP: u64 = 96;
/// The most cells of given patterns that wait for a delivery.
const MOST_GIVEN_CELLS: usize = 1 << 16;
/// Roughly the bytes for each kind of object.
const OBJECT_SIZE: usize = 400;

type Cells = Vec<(i64, i64)>;

pub struct Worker<'a> {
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
    /// Soups that may be among the longest-lived: a bound on the lifespan, and the number.
    candidates: Vec<(u64, u64)>,
    given: BTreeMap<u64, Cells>,
    given_cells: usize,
}

impl<'a> Worker<'a> {
    pub fn new(options: &'a Options, memory: usize, always_verified: Range<u64>) -> Self {
        let threads = NonZeroUsize::new(1);
        let settings = Settings { memory: memory / 4 * 3, threads, ..options.settings.clone() };
        Self {
            options,
            root: options.root.as_str().into(),
            always_verified,
            quick: Quick::new(&options.rule, settings.kernel, memory / 8),
            exact: Exact { rule: options.rule.clone(), settings },
            objects: Objects::default(),
            most_objects: memory / 8 / OBJECT_SIZE,
            counts: Counts::new(),
            haul: Haul::new(options),
            candidates: Vec::new(),
            given: BTreeMap::new(),
            given_cells: 0,
        }
    }

    /// Whether it is time to deliver, to make room.
    pub fn is_full(&self) -> bool {
        self.given_cells > MOST_GIVEN_CELLS || self.objects.all.len() > self.most_objects
    }

    /// Gives the number of soups. After an error, those before it still count.
    pub fn take_turn(&mut self, turn: Turn, shared: &Shared) -> Result<u64, Error> {
        let numbers = match turn {
            Turn::Numbers(numbers) => numbers,
            Turn::Pattern(number, cells) => {
                self.given_cells += cells.len() + 1;
                self.given.insert(number, cells);
                number..number + 1
            }
        };
        let (mut done, mut cells) = (numbers.start..numbers.start, Cells::new());
        let outcome = numbers.into_iter().try_for_each(|number| {
            self.lay_out(number, &mut cells);
            self.run(number, &cells, shared).map(|()| done.end += 1)
        });
        self.haul.coverage.count(&self.root, done.clone());
        outcome.map(|()| done.end - done.start)
    }

    fn id(&self, number: u64) -> SoupId {
        SoupId { number, root: self.root.clone() }
    }

    fn lay_out(&self, number: u64, cells: &mut Cells) {
        let Some(symmetry) = self.options.symmetry else {
            return cells.clone_from(&self.given[&number]);
        };
        let mut id = String::with_capacity(self.root.len() + 20);
        let _ = write!(id, "{}{number}", self.root);
        symmetry.lay_out(&id, cells);
        if self.options.rule.grid().is_some() {
            soup::centre(cells);
        }
    }

    fn run(&mut self, number: u64, cells: &[(i64, i64)], shared: &Shared) -> Result<(), Error> {
        let (objects, counts) = (&mut self.objects, &mut self.counts);
        let bound = self.quick.as_mut().and_then(|quick| quick.settle(cells, objects, counts));
        let settled_by = match bound {
            Some(bound) => bound,
            None => match self.exact.fate(cells, &shared.is_stopping)? {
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
            self.verify(number, cells, settled_by, shared)?;
        }
        self.objects.count(number, &self.counts);
        if settled_by >= shared.least_lifespan.load(Relaxed) {
            match bound {
                Some(bound) => self.candidates.push((bound, number)),
                None => drop(self.haul.longest.insert((Reverse(settled_by), self.id(number)))),
            }
        }
        Ok(())
    }

    /// Checks that the naive stepper, too, has just the counted objects by then.
    fn verify(
        &mut self,
        number: u64,
        cells: &[(i64, i64)],
        settled_by: u64,
        shared: &Shared,
    ) -> Result<(), Error> {
        let agrees = match self.exact.naive_fate(cells, settled_by, &shared.is_stopping) {
            Ok(Fate::Settles { lifespan: 0, census }) => {
                summed(&self.objects.number(census)) == summed(&self.counts)
            }
            Ok(_) => false,
            // The soup is beyond the naive stepper.
            Err(Error::Limit(_)) => true,
            Err(error) => return Err(error),
        };
        agrees.then_some(()).ok_or_else(|| Error::Miscount(self.id(number).to_string()))
    }

    /// Hands over all that was counted since the last time.
    pub fn deliver(&mut self, shared: &Shared) -> Result<Haul, Error> {
        let mut haul = std::mem::replace(&mut self.haul, Haul::new(self.options));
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
            if bound < haul.least_listed_lifespan().max(shared.least_lifespan.load(Relaxed)) {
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
            match self.exact.fate(&cells, &AtomicBool::new(false))? {
                Fate::Settles { lifespan: 0, .. } if start > 0 => run_up *= 4,
                Fate::Settles { lifespan, .. } => return Ok(start + lifespan),
                Fate::Unsettled(_) => return Err(Error::Miscount(self.id(number).to_string())),
            }
        }
    }
}
