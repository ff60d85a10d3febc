//! How soon a circuit takes a second signal, by trying every gap.

use super::herschel::AGE_WHEN_TAKEN;
use super::layout::{Carrier, Layout};
use super::passage::Passage;
use crate::base::{Error, Monitor};
use crate::geometry::{LiveCell, corners, sorted, without};
use crate::object::{Instances, Orbit, nearest_clash};

/// A ship that leaves can cross the lane of the input up to so many times the circuit's size away.
const FURTHEST_CROSSING: u64 = 4;

struct Trials<'a> {
    layout: &'a Layout<'a>,
    passage: &'a Passage,
    /// The input, if it can come from afar. Otherwise the second is put where the first was.
    from_afar: Option<&'a Orbit>,
}

/// The repeat time, unless even the longest gaps fail, and the shorter gaps that work.
pub fn working_gaps(
    layout: &Layout,
    passage: &Passage,
    monitor: &mut Monitor,
) -> Result<(Option<u64>, Vec<u64>), Error> {
    let mut trials = Trials { layout, passage, from_afar: None };
    let (stepper, stride) = (layout.bench.stepper(), layout.in_phase(1));
    if let Carrier::Ship(ship) = &layout.input {
        let circuit = Orbit::of(stepper, &layout.circuit, layout.period, monitor)?;
        let both = Vec::from_iter(circuit.into_iter().chain([ship.clone()]).map(Instances::one));
        trials.from_afar =
            nearest_clash(stepper, &both, -i128::MAX..=-1, monitor)?.is_none().then_some(ship);
    }
    let (longest, mut working) = (trials.longest_doubtful_gap(monitor)?, Vec::new());
    for gap in (1..=longest / stride).map(|count| count * stride) {
        monitor.begin("trying gaps".to_owned(), Some(gap as f64 / longest as f64));
        if trials.works(gap, monitor)? {
            working.push(gap);
        }
    }
    let (mut repeat_time, mut next) = (None, longest);
    while let Some(gap) = working.pop_if(|gap| *gap == next) {
        (repeat_time, next) = (Some(gap), gap - stride);
    }
    Ok((repeat_time, working))
}

impl Trials<'_> {
    /// After this, the circuit has long been restored, and all ships are past each other's lanes.
    fn longest_doubtful_gap(&self, monitor: &mut Monitor) -> Result<u64, Error> {
        let Self { layout, passage, .. } = self;
        let end = layout.in_phase(passage.restored_at);
        let cells = [layout.with_input(), self.ships_at(end, monitor)?].concat();
        let [low, high] = corners(cells).unwrap_or_default();
        let slowness = |ship: &Orbit| ship.period().div_ceil(ship.flight.shift.length() as u64);
        let slowest = passage.ships.iter().chain(self.from_afar).map(slowness).max().unwrap_or(0);
        let side = (high - low).length() as u64 + 4 * layout.bench.stepper().range() as u64;
        Ok(layout.in_phase(end + 1 + FURTHEST_CROSSING * side * slowest))
    }

    fn ships_at(&self, time: u64, monitor: &mut Monitor) -> Result<Vec<LiveCell>, Error> {
        let mut cells = Vec::new();
        for ship in &self.passage.ships {
            cells.extend(ship.cells_at(self.layout.bench.stepper(), time as i64, monitor)?);
        }
        Ok(cells)
    }

    /// Whether both signals pass as each would alone.
    fn works(&self, gap: u64, monitor: &mut Monitor) -> Result<bool, Error> {
        let Self { layout, passage, .. } = self;
        let (bench, stepper) = (layout.bench, layout.bench.stepper());
        let second = match self.from_afar {
            Some(ship) => (0, ship.cells_at(stepper, -(gap as i64), monitor)?),
            None => (gap, layout.input.cells().to_vec()),
        };
        // Each is a time, the cells to put in, and those to take away.
        let mut events = vec![(second.0, &second.1[..], &[][..])];
        for (time, form) in &passage.herschels {
            events.extend(
                [0, gap].map(|later| (time + later + AGE_WHEN_TAKEN, &[][..], &form.body[..])),
            );
        }
        events.sort_by_key(|event| event.0);
        let (mut cells, mut now) = (layout.with_input(), 0);
        for (time, added, taken) in events {
            cells = bench.run(&cells, [std::mem::replace(&mut now, time), time], monitor)?;
            let count = cells.len() + added.len();
            cells = sorted([&without(&cells, taken), added].concat());
            cells.dedup_by_key(|cell| cell.at);
            if cells.len() + taken.len() != count {
                return Ok(false);
            }
        }
        let end = layout.in_phase(passage.restored_at);
        let expected = [
            layout.circuit.clone(),
            self.ships_at(end + gap, monitor)?,
            self.ships_at(end, monitor)?,
        ];
        if bench.run(&cells, [now, end + gap], monitor)? != sorted(expected.concat()) {
            return Ok(false);
        }
        let mut ships = Vec::new();
        for (ship, time) in passage.ships.iter().flat_map(|ship| [(ship, end), (ship, end + gap)]) {
            ships.push(Instances::one(ship.starting_at(stepper, time as i64, monitor)?));
        }
        Ok(nearest_clash(stepper, &ships, 0..=i128::MAX, monitor)?.is_none())
    }
}
