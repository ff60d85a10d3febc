//! The population of every recent generation. A generation is given by its age: the distance from
//! the start of the analysis.

use std::ops::Range;

/// When there are this many populations, the older half is dropped.
const LONGEST: usize = 1 << 22;

pub struct Populations {
    first_age: u64,
    counts: Vec<u64>,
    /// Age and population of the peak among those that were dropped.
    earlier_peak: (u64, u64),
}

/// A stretch up to the present in which the population repeats.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Cycle {
    pub length: u64,
    pub period: u64,
}

impl Populations {
    pub fn new(population: u64) -> Self {
        Self { first_age: 0, counts: vec![population], earlier_peak: (0, 0) }
    }

    /// The oldest age that is on record.
    pub fn first_age(&self) -> u64 {
        self.first_age
    }

    pub fn age(&self) -> u64 {
        self.first_age + self.counts.len() as u64 - 1
    }

    pub fn at(&self, age: u64) -> u64 {
        self.counts[(age - self.first_age) as usize]
    }

    pub fn latest(&self) -> u64 {
        self.at(self.age())
    }

    pub fn push(&mut self, population: u64) {
        if self.counts.len() == LONGEST {
            self.drop_before(self.first_age + LONGEST as u64 / 2);
        }
        self.counts.push(population);
    }

    /// Goes on at a later age. The generations between must hold no new peak.
    pub fn resume_at(&mut self, age: u64, population: u64) {
        self.drop_before(self.age() + 1);
        (self.first_age, self.counts) = (age, vec![population]);
    }

    fn drop_before(&mut self, age: u64) {
        self.earlier_peak = self.peak(age - 1);
        self.counts.drain(..(age - self.first_age) as usize);
        self.first_age = age;
    }

    /// Age and population of the first peak up to an age.
    pub fn peak(&self, until: u64) -> (u64, u64) {
        let samples = (self.first_age..=until).zip(self.counts.iter().copied());
        samples.fold(self.earlier_peak, |peak, next| if next.1 > peak.1 { next } else { peak })
    }

    /// The least and the greatest population, if all since the start are on record.
    pub fn range(&self) -> Option<(u64, u64)> {
        let (least, most) = (*self.counts.iter().min()?, *self.counts.iter().max()?);
        (self.first_age == 0 && most < u64::MAX).then_some((least, most))
    }

    /// The peaks of the last few doublings of the age, oldest first, if the population has also fallen
    /// to a small part of the last one. That is the way of replicators, and not of chaos.
    pub fn peaks(&self, doublings: usize) -> Option<Vec<(u64, u64)>> {
        let during = |halvings: usize| {
            let end = self.age() >> halvings;
            (end / 2 + 1..=end).map(|age| (age, self.at(age)))
        };
        if self.first_age > 0 {
            return None;
        }
        let peak = |halvings| during(halvings).max_by_key(|sample| sample.1);
        let (age, height) = peak(0)?;
        let swings = during(0).any(|sample| sample.0 > age && sample.1 < height / 8);
        (0..=doublings).rev().map(peak).collect::<Option<_>>().filter(|_| swings)
    }

    /// The mean population of the record's last quarter, over that of the quarter before.
    pub fn trend(&self) -> f64 {
        let (end, quarter) = (self.counts.len(), self.counts.len() / 4);
        let sum = |range: Range<usize>| self.counts[range].iter().map(|&n| n as f64).sum::<f64>();
        sum(end - quarter..end) / sum(end - 2 * quarter..end - quarter)
    }

    fn ago(&self, generations: usize) -> u64 {
        self.counts[self.counts.len() - 1 - generations]
    }

    /// The longest stretch in which the populations repeat a few times over.
    pub fn cycle(&self) -> Option<Cycle> {
        const REPEATS: usize = 3;
        const SHORTEST: usize = 16;
        // Knuth, Morris and Pratt's borders, of the populations read backward from the present.
        let (mut borders, mut found) = (vec![0u32; self.counts.len()], None);
        for ago in 1..borders.len() {
            let mut border = borders[ago - 1] as usize;
            while border > 0 && self.ago(ago) != self.ago(border) {
                border = borders[border - 1] as usize;
            }
            border += usize::from(self.ago(ago) == self.ago(border));
            borders[ago] = border as u32;
            let (length, period) = (ago + 1, ago + 1 - border);
            if length >= REPEATS * period + SHORTEST {
                found = Some(Cycle { length: ago as u64, period: period as u64 });
            }
        }
        found
    }

    /// The shortest period in which the population has long been gaining as much as in the one
    /// before, and the least such gain. It differs by phase if what is added pulsates.
    pub fn steady_gain(&self) -> Option<(u64, u64)> {
        const SHORTEST: usize = 128;
        let known = self.counts.len();
        (1..known / 3).find_map(|period| {
            let gain = |ago: usize| self.ago(ago).saturating_sub(self.ago(ago + period));
            let length = SHORTEST.max(known / 4).max(3 * period) + period;
            let is_steady = length <= known
                && (0..length - 2 * period)
                    .all(|ago| gain(ago) > 0 && gain(ago) == gain(ago + period));
            is_steady.then(|| (period as u64, (0..period).map(gain).min().unwrap_or(0)))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cycles_are_found_after_an_irregular_start() {
        let after_start = |population: fn(u64) -> u64| {
            let mut populations = Populations::new(5);
            [90, 7, 33]
                .into_iter()
                .chain((0..200).map(population))
                .for_each(|next| populations.push(next));
            (populations.cycle(), populations.steady_gain())
        };
        assert_eq!(after_start(|age| 10 + age % 3), (Some(Cycle { length: 199, period: 3 }), None));
        assert_eq!(
            after_start(|age| 10 + age / 5 * [6, 8][age as usize % 2]),
            (None, Some((10, 12)))
        );
    }

    #[test]
    fn only_a_population_that_collapses_has_peaks() {
        let peaks = |population: fn(u64) -> u64| {
            let mut populations = Populations::new(1);
            (1..=520).for_each(|age| populations.push(population(age)));
            populations.peaks(2)
        };
        assert_eq!(
            peaks(|age| 1 << age.count_ones()),
            Some(vec![(127, 128), (255, 256), (511, 512)])
        );
        assert_eq!(peaks(|age| age * age), None);
    }

    #[test]
    fn the_peak_outlives_the_record() {
        let mut populations = Populations::new(5);
        [9, 9, 7].into_iter().for_each(|population| populations.push(population));
        populations.resume_at(1000, 8);
        assert_eq!(
            (populations.age(), populations.peak(1000), populations.range()),
            (1000, (1, 9), None)
        );
    }
}
