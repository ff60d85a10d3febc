//! Putting a part in the way of a signal that leaves a pattern.

use num_bigint::BigInt;
use num_integer::Integer;

use super::layout::{Carrier, Layout};
use crate::analysis::{Analysis, Linear, Options};
use crate::base::{Error, Monitor};
use crate::build::Placement;
use crate::build::bench::Bench;
use crate::geometry::{Cell, Flight, LiveCell, Orientation, Turn, corners, sorted, turned};
use crate::object::{Instances, Orbit};
use crate::universe::{Universe, check_same_rule};

/// Where [`Universe::aim`] puts a part. Start from the default and set fields.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub struct Lane {
    /// Which of the signals that leave, from 0, in the order of [`Circuit::outputs`](super::Circuit::outputs).
    pub output: usize,
    /// The cells that a ship flies on, from where it is a period after all else has come to rest, to where the
    /// part's own input is given. It is rounded up to whole periods. For a Herschel it has to be 0.
    pub distance: i64,
    /// The cells by which the part is then moved to the right, or down for a ship that heads east or
    /// west. For a glider that is so many lanes.
    pub offset: i64,
}

const FURTHEST: u64 = 1 << 40;

impl Bench<'_> {
    /// The signals that leave the pattern, each with the time from which its distance counts.
    fn outputs(&self, monitor: &mut Monitor) -> Result<Vec<(u64, Carrier)>, Error> {
        match Layout::of(self, monitor) {
            Ok(layout) if let Some(passage) = layout.passage(monitor)? => {
                return Ok(passage.outputs());
            }
            Ok(_) | Err(Error::Invalid(_)) => {}
            Err(error) => return Err(error),
        }
        let options = Options { timeout: None, ..Options::default() };
        let time = match self.pattern.analyze_or_stop(&options, monitor)? {
            Analysis::Periodic(_) => 0,
            Analysis::Settles(ending) => {
                self.time_of(&ending.lifespan.max(self.generation.clone()))
            }
            Analysis::Linear(gun) => return self.first_ships_of(&gun, monitor),
            _ => return Ok(Vec::new()),
        };
        let even = time.next_multiple_of(2);
        let (ships, _) = self.ships(&self.run(&self.cells, [0, even], monitor)?, even, monitor)?;
        Ok(ships.into_iter().map(|ship| (time, Carrier::Ship(ship))).collect())
    }

    /// The foremost ship on each lane of a gun, from where it clears the box of the pattern.
    fn first_ships_of(
        &self,
        gun: &Linear,
        monitor: &mut Monitor,
    ) -> Result<Vec<(u64, Carrier)>, Error> {
        let time = self.time_of(&gun.checked_to).next_multiple_of(2);
        let (ships, _) = self.ships(&self.run(&self.cells, [0, time], monitor)?, time, monitor)?;
        let bounds = Flight::standing(corners(self.cells.iter().copied()).unwrap_or_default());
        let (mut outputs, mut lanes) = (Vec::new(), Vec::new());
        // They are in the order of their timing, so the first of a lane leads.
        for ship in ships {
            let course = self
                .objects([&Instances::one(ship.clone())], 0, monitor)?
                .pop()
                .and_then(|it| it.course());
            let Some(lane) = course.map(|it| (it.direction, it.lane)) else { continue };
            let is_stream = gun
                .streams
                .iter()
                .any(|it| (it.course.direction, &it.course.lane) == (lane.0, &lane.1));
            if is_stream && !lanes.contains(&lane) {
                let within = ship.flight.close_times(&bounds, self.stepper().space());
                outputs.push((
                    within.map_or(0, |times| times.end().max(&0).unsigned_abs() as u64),
                    Carrier::Ship(ship),
                ));
                lanes.push(lane);
            }
        }
        Ok(outputs)
    }
}

/// The part's input lies on a signal at `time`, if it is turned and then shifted.
struct Fit {
    turn: Turn,
    shift: Cell,
    time: i64,
}

/// Of the turns that serve, one that mirrors the part if and only if that is wanted.
fn fit(
    bench: &Bench,
    input: &[LiveCell],
    (time, signal): (u64, &Carrier),
    is_mirrored: bool,
    monitor: &mut Monitor,
) -> Result<Option<Fit>, Error> {
    let (stepper, mut turns) = (bench.stepper(), bench.pattern.rule().symmetries());
    turns.sort_by_key(|turn| turn.orientation.is_mirror() != is_mirrored);
    let phases = if let Carrier::Ship(ship) = signal { ship.period() } else { 1 };
    // A period's grace, so that a ship given at distance 0, in any phase, is clear of the part before.
    let time = if time > 0 && matches!(signal, Carrier::Ship(_)) { time + phases } else { time };
    for (turn, time) in
        turns.into_iter().flat_map(|turn| (time..time + phases).map(move |time| (turn, time)))
    {
        let cells = match signal {
            Carrier::Ship(ship) => ship.cells_at(stepper, time as i64, monitor)?,
            Carrier::Herschel(form) => form.cells.clone(),
        };
        if let Some(shift) =
            stepper.shift_between(&sorted(turned(input, |it| turn.apply(it))), &cells, time)
        {
            return Ok(Some(Fit { turn, shift, time: time as i64 }));
        }
    }
    Ok(None)
}

impl Fit {
    fn move_along(&mut self, ship: &Orbit, Lane { distance, offset, .. }: &Lane) {
        let way = ship.flight.shift;
        let periods = Integer::div_ceil(distance, &way.length());
        let aside = if way.y == 0 { Cell { x: 0, y: *offset } } else { Cell { x: *offset, y: 0 } };
        self.shift = self.shift + way * periods + aside;
        self.time += periods * ship.period() as i64;
    }
}

impl Universe {
    /// Works out how to [`place`](Self::place) a part so that it takes a signal which leaves this
    /// pattern: in the right orientation, on the lane, and in phase. The part is a circuit with its
    /// input, as for [`circuit`](Self::circuit). Gives it without that, and the placement.
    ///
    /// Of `placement`, the generations are added to the phase, and a flip chooses the mirror image.
    ///
    /// ```
    /// use life_explorer::{Lane, Placement, Universe};
    ///
    /// let (mut pattern, mut lane) = (Universe::open("glider")?, Lane::default());
    /// lane.distance = 30;
    /// for _ in 0..4 {
    ///     let (snark, placement) = pattern.aim(&Universe::open("snark")?, &lane, &Placement::default())?;
    ///     pattern.place(&snark, &placement)?;
    /// }
    /// assert_eq!(pattern.analyze()?.kind(), "oscillator");
    /// # Ok::<(), life_explorer::Error>(())
    /// ```
    pub fn aim(
        &self,
        part: &Self,
        lane: &Lane,
        placement: &Placement,
    ) -> Result<(Self, Placement), Error> {
        let monitor = &mut self.monitor().doing("aiming");
        let invalid = |why: &str| Error::Invalid(why.to_owned());
        check_same_rule(self.rule(), part.rule())?;
        if placement.at.is_some()
            || (placement.orientation != Orientation::Identity
                && !placement.orientation.is_mirror())
        {
            return Err(invalid("the lane decides the place and the rotation of the part"));
        }
        if lane.distance.unsigned_abs().max(lane.offset.unsigned_abs()) > FURTHEST {
            return Err(Error::Limit("the limit for a distance is 2^40 cells".into()));
        }
        let (ours, theirs) = (Bench::of(self, monitor)?, Bench::of(part, monitor)?);
        let (layout, outputs) = (Layout::of(&theirs, monitor)?, ours.outputs(monitor)?);
        let Some((time, signal)) = outputs.get(lane.output) else {
            return Err(invalid(&match outputs.len() {
                0 => "no signal leaves the pattern so far: begin with a spaceship, a Herschel or a gun".into(),
                count => format!("there is no such output: the pattern so far has {count}"),
            }));
        };
        let found = fit(
            &ours,
            layout.input.cells(),
            (*time, signal),
            placement.orientation.is_mirror(),
            monitor,
        )?;
        let mut fit = found
            .ok_or_else(|| invalid("the part takes another kind of signal than that output"))?;
        match signal {
            Carrier::Ship(ship) => fit.move_along(ship, lane),
            Carrier::Herschel(_) if (lane.distance, lane.offset) == (0, 0) => {}
            Carrier::Herschel(_) => return Err(invalid("a Herschel has no lane to move along")),
        }
        let period = layout.in_phase(1);
        let behind = BigInt::from(&ours.generation - self.generation()) + fit.time;
        let age = u64::try_from((&placement.generations - behind).mod_floor(&period.into()))
            .unwrap_or_default();
        let aged = theirs.run(&layout.circuit, [0, age], monitor)?;
        let bounds = corners(turned(&aged, |it| fit.turn.apply(it)));
        let corner = bounds.ok_or_else(|| invalid("the part is only a signal, with no circuit"))?
            [0]
            + fit.shift;

        let mut circuit = theirs.universe(&layout.circuit, 0)?;
        part.marked()?.map_or(Ok(()), |marked| circuit.take_marks_of(&marked))?;
        let Turn { hex_rotation, orientation } = fit.turn;
        let at = Some((corner.x.into(), corner.y.into()));
        Ok((
            circuit,
            Placement {
                generations: age.into(),
                hex_rotation,
                orientation,
                at,
                ..placement.clone()
            },
        ))
    }
}
