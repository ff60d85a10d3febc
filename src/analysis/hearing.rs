//! From a suggested period to a verdict: guess the trails, have them proved, and describe them.

use super::copies::Copier;
use super::describe::ending::ending;
use super::describe::future::Future;
use super::describe::linear::{Proof, linear};
use super::describe::{lifespan, measures};
use super::guess::trails::Guesser;
use super::prover::trails::prove;
use super::{Analysis, Ending, Options, Sample};
use crate::base::{Error, Monitor};
use crate::geometry::Cell;
use crate::object::Classifier;
use crate::universe::Universe;

pub struct Hearing<'a, 'b> {
    pub copier: Copier<'a>,
    pub options: &'b Options,
    /// Only for its remembered results.
    pub bench: &'b mut Universe,
    /// The populations that have been seen.
    pub samples: Vec<Sample>,
}

impl Hearing<'_, '_> {
    /// See [`Guesser::propose`] for the period, and [`linear`] for the series.
    pub fn trails(
        mut self,
        real: &Universe,
        period: u64,
        series: Option<(u64, u64)>,
        monitor: &mut Monitor,
    ) -> Result<Option<Analysis>, Error> {
        let copier = self.copier;
        let guess = Guesser { copier, real, bench: self.bench }.propose(period, monitor)?;
        let Some(mut trails) = guess else { return Ok(None) };
        let Some(periods) = prove(real, &mut trails, self.bench, monitor)? else { return Ok(None) };
        if trails.all.iter().all(|trail| trail.step() == Cell::ZERO) {
            let (mut parts, generation) = (Vec::new(), self.bench.generation());
            for trail in &trails.all {
                let cells = trails.canvas.moved(trail.cells, trail.from * periods as i64)?;
                parts.push(trails.canvas.universe(cells, generation.clone())?);
            }
            return self.ending((parts, trails.period), monitor);
        }
        // Only its objects tell a gun from a puffer.
        let Ok(classifier) = Classifier::of(real.rule()) else { return Ok(None) };
        let proof =
            Proof { trails, generation: real.generation().clone(), far: self.bench, periods };
        Ok(Some(Analysis::Linear(linear(
            (copier, &classifier),
            proof,
            series,
            self.options,
            monitor,
        )?)))
    }

    /// See [`Future::of_parts`]. The peak is only the highest population sampled.
    pub fn ending(
        &mut self,
        parts: (Vec<Universe>, u64),
        monitor: &mut Monitor,
    ) -> Result<Option<Analysis>, Error> {
        let (copier, future) = (self.copier, Future::of_parts(self.copier, parts, monitor)?);
        let has_settled = |real: &Universe, bench: &mut Universe, monitor: &mut Monitor| {
            future.at((copier.age_of(real), true), bench, monitor)?.same_cells(real)
        };
        let (lifespan, mut samples) =
            lifespan::by_halving((copier, future.age), self.bench, monitor, has_settled)?;
        if let Some(motion) = future.motion().filter(|_| lifespan == 0) {
            return Ok(measures::confirmed(copier, &motion.period, self.options, monitor)?
                .map(Analysis::Periodic));
        }
        let last = Sample::of(&future.at((lifespan, true), self.bench, monitor)?);
        samples.extend(self.samples.drain(..).chain([Sample::of(copier.start), last.clone()]));
        samples.retain(|sample| sample.generation <= last.generation);
        samples
            .sort_by(|a, b| b.population.cmp(&a.population).then(a.generation.cmp(&b.generation)));
        let ends = (last, samples.swap_remove(0));
        Ok(Some(match future.motions().next() {
            None => {
                Analysis::Dies(Ending { is_peak_exact: false, ..Ending::extinct(ends.0, ends.1) })
            }
            Some(_) => Analysis::Settles(Ending {
                is_peak_exact: false,
                ..ending(&future, ends, self.options, monitor)?
            }),
        }))
    }
}
