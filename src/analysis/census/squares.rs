//! The census of a pattern that is too large to list.
//!
//! A square counts the objects whose first cell it holds, and sees them whole with the eight squares
//! around it. Each distinct block of nine is surveyed once.

use std::rc::Rc;

use ahash::AHashMap;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::{ActivePart, Census, CensusOptions, MOST_ACTIVE_LISTED};
use crate::analysis::copies::Copier;
use crate::base::{Error, Monitor};
use crate::geometry::{Cell, LiveCell, Point, moved, sorted};
use crate::object::{Classifier, Counts, Inventory, Object, Patience, Survey, clusters};
use crate::tree::{Id, Square, Tree, descend};
use crate::universe::Universe;

const LEVEL: u32 = 8;
const SIDE: i64 = 1 << LEVEL;
/// About what an [`Object`] takes.
const OBJECT_BYTES: usize = 512;

/// Nine squares in reading order.
type Block = [Id; 9];

#[derive(Default)]
struct Summary {
    counts: Counts<BigUint>,
    active_count: BigUint,
    population: BigUint,
    /// At the lowest level, from the square's corner.
    objects: Inventory,
    active: Vec<ActivePart>,
}

struct Counter<'a> {
    copier: Copier<'a>,
    classifier: Classifier,
    tree: Tree,
    known: AHashMap<Block, Rc<Summary>>,
}

pub fn count(
    copier: Copier,
    classifier: Classifier,
    (pattern, options): (&Universe, &CensusOptions),
    census: &mut Census,
    monitor: &mut Monitor,
) -> Result<(), Error> {
    let mut tree = pattern.tree()?.try_clone()?;
    let root = tree.store.padded(tree.root, LEVEL.max(tree.root.level))?;
    let (mut counter, mut block) =
        (Counter { copier, classifier, tree, known: AHashMap::new() }, Block::default());
    block[4] = root.id;
    let all = descend(root.level, || counter.summary(block, root.level, monitor))?;
    if all.population != pattern.population() {
        return Err(Error::Limit(format!(
            "the pattern has too many cells to take apart at once, and objects more than {SIDE} cells across; a cropped part would do"
        )));
    }
    (census.tallies, census.active_count) =
        (all.counts.clone().tallies(pattern.rule()), all.active_count.clone());
    let objects: BigUint = all.counts.0.values().sum();
    let bytes = (&objects * OBJECT_BYTES * u8::from(options.objects)).to_usize();
    let _memory = bytes.and_then(|bytes| copier.budget().reserve(bytes).ok()).ok_or_else(|| {
        Error::Limit(format!("{objects} objects are too many to list; a cropped part would do"))
    })?;
    let (left, top) = root.corner();
    descend(root.level, || counter.list((block, root.level, [left, top]), options, census, monitor))
}

impl Counter<'_> {
    /// The blocks around the quadrants of a block's middle square.
    fn inner(&self, block: Block) -> [Block; 4] {
        let at = |x: usize, y: usize| {
            self.tree.store.children(block[y / 2 * 3 + x / 2])[y % 2 * 2 + x % 2]
        };
        [0, 1, 2, 3]
            .map(|it| std::array::from_fn(|near| at(1 + it % 2 + near % 3, 1 + it / 2 + near / 3)))
    }

    fn summary(
        &mut self,
        block: Block,
        level: u32,
        monitor: &mut Monitor,
    ) -> Result<Rc<Summary>, Error> {
        if let Some(known) = self.known.get(&block) {
            return Ok(known.clone());
        }
        let mut summary = Summary::default();
        if level == LEVEL && !block[4].is_empty() {
            summary = self.survey(block, monitor)?;
        } else if !block[4].is_empty() {
            for inner in self.inner(block) {
                let part = self.summary(inner, level - 1, monitor)?;
                part.counts
                    .0
                    .iter()
                    .for_each(|(kind, count)| summary.counts.add(kind.clone(), count.clone()));
                summary.active_count += &part.active_count;
                summary.population += &part.population;
            }
        }
        Ok(self.known.entry(block).or_insert(summary.into()).clone())
    }

    fn survey(&mut self, block: Block, monitor: &mut Monitor) -> Result<Summary, Error> {
        let mut cells = Vec::new();
        for (id, at) in block.into_iter().zip(0..).filter(|it| !it.0.is_empty()) {
            self.tree.root = Square { id, level: LEVEL };
            let (left, top) = self.tree.corner();
            let corner = Cell::from((left.to_i64().unwrap_or(0), top.to_i64().unwrap_or(0)));
            let own = self.copier.list_of(&self.tree).ok_or(Error::OutOfMemory)?;
            cells.extend(moved(&own, Cell { x: at % 3 - 1, y: at / 3 - 1 } * SIDE - corner));
        }
        let (stepper, middle) = (&self.classifier.stepper, [Cell::ZERO, Cell::diagonal(SIDE - 1)]);
        let reach = stepper.space().reach;
        let seen = [Cell::diagonal(reach - SIDE), Cell::diagonal(2 * SIDE - 1 - reach)];
        let is_whole = |cluster: &Vec<LiveCell>| cluster.iter().all(|cell| cell.at.is_within(seen));
        let (whole, mut active): (Vec<_>, Vec<_>) =
            clusters(stepper, &sorted(cells), monitor)?.into_iter().partition(is_whole);
        // Of a cluster that runs out of sight, each square has its own share.
        active.iter_mut().for_each(|cluster| cluster.retain(|cell| cell.at.is_within(middle)));

        let cells = sorted(whole.concat());
        let survey = Survey::as_it_stands(
            stepper,
            &cells,
            Patience::brief(cells.len()),
            &self.copier.budget(),
            monitor,
        )?;
        let mut objects = self.classifier.inventory(&survey.objects, monitor)?;
        objects.retain(|orbit, place| (orbit.cells[0].at + place).is_within(middle));
        active.extend(survey.active.into_iter().filter(|cluster| cluster[0].at.is_within(middle)));
        let active = Vec::from_iter(active.iter().filter_map(|cells| ActivePart::of(cells)));

        let in_objects =
            objects.0.iter().map(|it| it.copies.orbit.cells.len() * it.copies.places.len());
        Ok(Summary {
            counts: Counts(
                objects.counts().0.into_iter().map(|(kind, count)| (kind, count.into())).collect(),
            ),
            active_count: active.len().into(),
            population: active.iter().map(|it| &it.population).sum::<BigUint>()
                + in_objects.sum::<usize>(),
            objects,
            active,
        })
    }

    fn list(
        &self,
        (block, level, [left, top]): (Block, u32, Point),
        options: &CensusOptions,
        census: &mut Census,
        monitor: &mut Monitor,
    ) -> Result<(), Error> {
        let summary = &self.known[&block];
        let has_active =
            summary.active_count != BigUint::ZERO && census.active.len() < MOST_ACTIVE_LISTED;
        if block[4].is_empty() || !has_active && !options.objects {
            return Ok(());
        }
        if level > LEVEL {
            for (inner, at) in self.inner(block).into_iter().zip(0u8..) {
                let [x, y] = [at % 2, at / 2].map(|half| BigInt::from(half) << (level - 1));
                self.list((inner, level - 1, [x + &left, y + &top]), options, census, monitor)?;
            }
        }
        for part in summary.active.iter().filter(|_| has_active) {
            census
                .active
                .push(ActivePart { bounds: part.bounds.translated(&left, &top), ..part.clone() });
        }
        if options.objects {
            let objects = summary.objects.objects(
                &self.classifier.stepper,
                (0, &census.generation),
                monitor,
            )?;
            census.objects.extend(
                objects
                    .into_iter()
                    .map(|it| Object { bounds: it.bounds.translated(&left, &top), ..it }),
            );
        }
        monitor.spend(1)
    }
}
