//! Reflectors and conduits: what goes in, what comes out, and how soon again.
//!
//! The `layout` tells the circuit from its signal, whose `passage` the analysis decides. `repeat` then
//! tries a second signal, and `lane` puts another part on an output.

mod herschel;
mod lane;
mod layout;
mod passage;
mod repeat;

pub use lane::Lane;

use super::bench::Bench;
use crate::analysis::{Analysis, Changes, Options};
use crate::base::{Error, Monitor};
use crate::geometry::{Orientation, Rect, corners};
use crate::object::{Instances, Kind, Object, Patience};
use crate::universe::Universe;
use layout::{Carrier, Layout};

/// What a still or periodic pattern does with a signal.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Circuit {
    /// That of the pattern without its signal.
    pub period: u64,
    /// The signal as it is given.
    pub input: Signal,
    /// The Herschels by their delay, and then the ships by direction and lane.
    pub outputs: Vec<Signal>,
    /// The generations after which the circuit is as it would have been, in place and in phase. `None`
    /// if it never is.
    pub restored_after: Option<u64>,
    /// The least gap between two signals from which on both pass as each would alone. There is none
    /// if the circuit is not restored, or if an output flies back into the next input.
    pub repeat_time: Option<u64>,
    /// The shorter gaps at which they do too.
    pub also_works: Vec<u64>,
    /// If it is not restored: what it has lost and gained, unless it never comes to rest.
    pub changes: Option<Changes>,
}

/// What goes into a circuit, or comes out.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "a circuit has only a few")]
pub enum Signal {
    /// A spaceship. An output is described as it is once the circuit has come to rest.
    Ship(Object),
    /// A Herschel.
    Herschel(Herschel),
}

/// The Herschel `o$obo$3o$2bo!` in some place.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Herschel {
    /// The box around its seven cells.
    pub bounds: Rect,
    /// How they are turned.
    pub orientation: Orientation,
    /// The generations from the pattern as given until it is there.
    pub delay: u64,
}

impl Signal {
    /// Whether this glider has another colour than that one. `None` unless both are gliders.
    ///
    /// A glider's colour is that of its leading cell on a chessboard, in a phase that is a rotation of
    /// `3o$2bo$bo!`.
    pub fn changes_colour_of(&self, input: &Self) -> Option<bool> {
        let colour = |signal: &Self| {
            let Self::Ship(ship) = signal else { return None };
            let turn =
                ship.turn().filter(|it| ship.apgcode == Kind::GLIDER && !it.is_hexagonal())?;
            // The leading cell is a corner of the box, and that of the mirrored phase is a cell away.
            let ([x, y], _) = ship.in_phase_0();
            Some((x + y).bit(0) != turn.orientation.is_mirror())
        };
        Some(colour(self)? != colour(input)?)
    }
}

impl Bench<'_> {
    fn describe(
        &self,
        signal: &Carrier,
        time: u64,
        monitor: &mut Monitor,
    ) -> Result<Option<Signal>, Error> {
        Ok(match signal {
            Carrier::Ship(orbit) => self
                .objects([&Instances::one(orbit.clone())], time, monitor)?
                .pop()
                .map(Signal::Ship),
            Carrier::Herschel(form) => {
                corners(form.cells.iter().copied()).and_then(Rect::between).map(|bounds| {
                    Signal::Herschel(Herschel {
                        bounds,
                        orientation: form.orientation,
                        delay: time,
                    })
                })
            }
        })
    }
}

impl Layout<'_> {
    /// The ships that leave a circuit which is not restored, and what else has changed.
    fn wreck(&self, monitor: &mut Monitor) -> Result<(Vec<Signal>, Option<Changes>), Error> {
        let (bench, options) =
            (self.bench, Options { objects: true, timeout: None, ..Options::default() });
        let ending =
            match bench.universe(&self.with_input(), 0)?.analyze_or_stop(&options, monitor)? {
                Analysis::Dies(ending) | Analysis::Settles(ending) => ending,
                Analysis::Linear(linear) => return Ok((Vec::new(), linear.changes)),
                _ => return Ok((Vec::new(), None)),
            };
        let groups =
            bench.survey(&self.circuit, Patience::ample(self.circuit.len()), monitor)?.objects;
        let mut lost = bench.objects(&groups, bench.time_of(&ending.lifespan), monitor)?;
        let (ships, mut gained): (Vec<_>, Vec<_>) =
            ending.objects.into_iter().partition(|it| it.motion.moves());
        lost.retain(|old| {
            gained.iter().position(|new| new == old).map(|at| gained.remove(at)).is_none()
        });
        Ok((ships.into_iter().map(Signal::Ship).collect(), Some(Changes { lost, gained })))
    }
}

impl Universe {
    /// Takes the pattern as a still or periodic circuit with one signal: a spaceship or a Herschel.
    /// Ghost Herschels are passed over. A built-in part needs no signal, since it knows its own.
    ///
    /// ```
    /// let snark = life_explorer::Universe::open("snark")?.circuit()?;
    /// assert_eq!((snark.outputs.len(), snark.repeat_time), (1, Some(43)));
    /// # Ok::<(), life_explorer::Error>(())
    /// ```
    pub fn circuit(&self) -> Result<Circuit, Error> {
        let monitor = &mut self.monitor().doing("following the signal");
        let bench = Bench::of(self, monitor)?;
        let layout = Layout::of(&bench, monitor)?;
        let no_circuit = || Error::Invalid("the pattern is only a signal, with no circuit".into());
        let input =
            bench.describe(&layout.input, 0, monitor)?.filter(|_| !layout.circuit.is_empty());
        let mut circuit = Circuit {
            period: layout.period,
            input: input.ok_or_else(no_circuit)?,
            outputs: Vec::new(),
            restored_after: None,
            repeat_time: None,
            also_works: Vec::new(),
            changes: None,
        };
        match layout.passage(monitor)? {
            None => (circuit.outputs, circuit.changes) = layout.wreck(monitor)?,
            Some(passage) if passage.restored_at == 0 => {
                return Err(Error::Invalid("the signal misses the circuit".into()));
            }
            Some(passage) => {
                for (time, output) in passage.outputs() {
                    circuit.outputs.extend(bench.describe(&output, time, monitor)?);
                }
                circuit.restored_after = Some(passage.restored_at);
                (circuit.repeat_time, circuit.also_works) =
                    repeat::working_gaps(&layout, &passage, monitor)?;
            }
        }
        Ok(circuit)
    }
}
