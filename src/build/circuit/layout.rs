//! Telling a circuit from its signal.

use super::herschel::{Form, Herschels};
use crate::base::{Error, Monitor};
use crate::build::bench::Bench;
use crate::catalog;
use crate::geometry::{LiveCell, Motion, corners, moved, sorted, turned, without};
use crate::object::{Orbit, Patience, islands};
use crate::universe::Universe;

/// Among several ships, the signal is the one without which all is back this soon, and in this much work.
const BACK_WITHIN: (u64, u64) = (4096, 20_000_000);
const MOST_CANDIDATES: usize = 64;

/// A signal, at time 0.
#[derive(Clone)]
pub enum Carrier {
    Ship(Orbit),
    Herschel(Form),
}

impl Carrier {
    pub fn cells(&self) -> &[LiveCell] {
        match self {
            Self::Ship(orbit) => &orbit.cells,
            Self::Herschel(form) => &form.cells,
        }
    }
}

pub struct Layout<'a> {
    pub bench: &'a Bench<'a>,
    pub herschels: Herschels,
    /// The cells without the signal and without ghosts. There may be none.
    pub circuit: Vec<LiveCell>,
    pub period: u64,
    pub input: Carrier,
}

impl<'a> Layout<'a> {
    /// The error is [`Error::Invalid`] unless there is one signal, without which the rest stands.
    pub fn of(bench: &'a Bench, monitor: &mut Monitor) -> Result<Self, Error> {
        let herschels = Herschels::of(bench.stepper(), monitor)?;
        let (cells, mut signals) = signals_among(bench, &bench.cells, &herschels, monitor)?;
        if signals.is_empty()
            && let Some(input) = built_in_input(bench, &cells)?
        {
            signals = signals_among(bench, &input, &herschels, monitor)?.1;
        }
        for input in signals.iter().take(MOST_CANDIDATES) {
            let circuit = without(&cells, input.cells());
            let alone = bench.universe(&circuit, 0)?;
            let motion = match signals.len() {
                _ if circuit.is_empty() => Some(Motion::standing(1)),
                1 => match alone.motion(monitor) {
                    Err(Error::Invalid(_)) => None,
                    motion => Some(motion?),
                },
                _ => alone.step_until_back(BACK_WITHIN.0, BACK_WITHIN.1, monitor)?.ok(),
            };
            if let Some(period) =
                motion.filter(|it| !it.moves()).and_then(|it| it.period.try_into().ok())
            {
                return Ok(Self { bench, herschels, circuit, period, input: input.clone() });
            }
        }
        let places = signals.iter().take(3).map(|it| {
            let [corner, _] = corners(it.cells().iter().copied()).unwrap_or_default();
            format!("({}, {})", corner.x, corner.y)
        });
        let places = Vec::from_iter(places).join(", ");
        Err(Error::Invalid(match signals.len() {
            0 => "the pattern has no signal: put in the spaceship or the Herschel that it takes"
                .into(),
            1 => format!(
                "without its signal at {places}, the pattern is not a still life or an oscillator"
            ),
            count @ ..4 => format!("the pattern has {count} signals, at {places}: leave only one"),
            count => format!(
                "the pattern has {count} signals, at {places} and elsewhere: leave only one"
            ),
        }))
    }
}

/// The cells but for ghosts, and the Herschels and ships among them.
fn signals_among(
    bench: &Bench,
    cells: &[LiveCell],
    herschels: &Herschels,
    monitor: &mut Monitor,
) -> Result<(Vec<LiveCell>, Vec<Carrier>), Error> {
    let (mut signals, mut others) = (Vec::new(), Vec::new());
    for island in islands(bench.stepper(), cells, monitor)? {
        match herschels.matching(&island) {
            Some(form) => signals.push(Carrier::Herschel(form)),
            None if herschels.is_ghost(&island) => {}
            None => others.extend(island),
        }
    }
    let others = sorted(others);
    let real = sorted(signals.iter().flat_map(Carrier::cells).chain(&others).copied());
    let groups = bench.survey(&others, Patience::brief(others.len()), monitor)?.objects;
    let ships = bench.classifier.inventory(groups.iter().filter(|it| it.orbit.moves()), monitor)?;
    signals.extend(ships.0.iter().flat_map(|it| it.copies.orbits()).map(Carrier::Ship));
    Ok((real, signals))
}

/// The signal that a built-in part takes, if these cells are that part, however it lies.
fn built_in_input(bench: &Bench, cells: &[LiveCell]) -> Result<Option<Vec<LiveCell>>, Error> {
    let listed =
        |rle: &str| Ok::<_, Error>(rle.parse::<Universe>()?.try_list()?.unwrap_or_default());
    for entry in catalog::all() {
        let Some((corner, signal)) = entry.input() else { continue };
        let (part, signal) = (listed(entry.rle())?, moved(&listed(signal)?, corner));
        for orientation in bench.pattern.rule().orientations() {
            let [part, signal] =
                [&part, &signal].map(|it| sorted(turned(it, |cell| orientation.apply(cell))));
            if let Some(shift) = bench.stepper().shift_between(&part, cells, 0) {
                return Ok(Some(moved(&signal, shift)));
            }
        }
    }
    Ok(None)
}
