//! The populations of the generations that have been shown, for a graph.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::snapshot::Snapshot;

/// When there are twice as many, one is kept for each of so many equal stretches.
const KEPT: u32 = 256;

pub struct Populations(BTreeMap<BigUint, BigUint>);

/// Population against generation.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct Graph {
    /// From 0 to 1 along both axes: up to the generation that is shown, and up to `most`.
    pub points: Vec<[f32; 2]>,
    /// The greatest population among them.
    pub most: BigUint,
}

fn share(part: &BigUint, whole: &BigUint) -> f32 {
    let [part, whole] = [part, whole]
        .map(|it| (it >> whole.bits().saturating_sub(32)).to_f32().unwrap_or_default());
    part / whole.max(1.0)
}

impl Populations {
    pub fn beginning_with(first: &Snapshot) -> Self {
        Self([(first.generation.clone(), first.population.clone())].into())
    }

    pub fn record(&mut self, shown: &Snapshot) {
        self.0.insert(shown.generation.clone(), shown.population.clone());
        let ends = self.0.keys().next().cloned().zip(self.0.keys().next_back().cloned());
        if let Some((first, last)) = ends.filter(|_| self.0.len() > 2 * KEPT as usize) {
            let mut latest = None;
            self.0.retain(|generation, _| {
                let stretch = Some((generation - &first) * KEPT / (&last - &first));
                std::mem::replace(&mut latest, stretch.clone()) != stretch
                    || *generation == shown.generation
            });
        }
    }

    pub fn graph(&self, first: &BigUint, last: &BigUint) -> Graph {
        let (samples, span) = (self.0.range(first..=last), last - first);
        let most = samples.clone().map(|it| it.1).max().cloned().unwrap_or_default();
        let points = samples.map(|(generation, population)| {
            [share(&(generation - first), &span), share(population, &most)]
        });
        Graph { points: points.collect(), most }
    }
}
