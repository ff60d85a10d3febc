//! Small numbers for the objects that one thread has met, so that counting them handles no text.

use ahash::AHashMap;

use super::haul::SAMPLES;
use crate::object::Tally;

/// Objects by their numbers, each with a count.
pub type Counts = Vec<(u32, u64)>;

pub struct Object {
    pub apgcode: String,
    pub name: Option<&'static str>,
    /// Since the last delivery, as are the samples.
    pub count: u64,
    pub samples: Vec<u64>,
}

#[derive(Default)]
pub struct Objects {
    numbers: AHashMap<String, u32>,
    pub all: Vec<Object>,
}

impl Objects {
    pub fn number(&mut self, census: Vec<Tally>) -> Counts {
        let numbered = |Tally { apgcode, name, count, .. }| {
            let number = self.numbers.entry(apgcode).or_insert_with_key(|apgcode| {
                let apgcode = apgcode.clone();
                self.all.push(Object { apgcode, name, count: 0, samples: Vec::new() });
                self.all.len() as u32 - 1
            });
            (*number, count)
        };
        census.into_iter().map(numbered).collect()
    }

    /// Soups come in rising order.
    pub fn count(&mut self, soup: u64, counts: &[(u32, u64)]) {
        for &(number, count) in counts {
            let object = &mut self.all[number as usize];
            object.count += count;
            if object.samples.len() < SAMPLES && object.samples.last() != Some(&soup) {
                object.samples.push(soup);
            }
        }
    }
}

/// The counts in order, with one for each object.
pub fn summed(counts: &[(u32, u64)]) -> Counts {
    let mut sums = std::collections::BTreeMap::new();
    counts.iter().for_each(|&(number, count)| *sums.entry(number).or_default() += count);
    sums.into_iter().collect()
}
