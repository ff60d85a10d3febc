//! The order of growth, from populations at ages that double.

use num_traits::ToPrimitive;

use super::{Growth, Sample};

/// Below this order, growth may yet turn out to be a puffer's.
pub const SURELY_NOT_LINEAR: f64 = 1.3;
/// The order is measured over this many spans of time, in each of which the population must rise.
const SPANS: usize = 3;
const LEAST_ORDER: f64 = 0.3;
/// It has settled down if those of the single spans are this close together.
const SPREAD: f64 = 0.1;

/// Samples by age, the oldest first.
#[derive(Default)]
pub struct Curve(Vec<(u64, Sample)>);

fn order_between((from, low): &(u64, Sample), (to, high): &(u64, Sample)) -> f64 {
    let count = |sample: &Sample| sample.population.to_f64().unwrap_or(f64::MAX);
    (count(high) / count(low)).ln() / (*to as f64 / *from as f64).ln()
}

impl Curve {
    pub const SAMPLES_USED: usize = SPANS + 1;

    pub fn push(&mut self, age: u64, sample: Sample) {
        self.0.push((age, sample));
    }

    pub fn samples(&self) -> impl Iterator<Item = &Sample> {
        self.0.iter().map(|(_, sample)| sample)
    }

    /// The order between the last two samples.
    pub fn last_order(&self) -> Option<f64> {
        self.0.last_chunk().map(|[from, to]| order_between(from, to))
    }

    /// The growth over the last few doublings, if the population rose well in each. One that comes in
    /// bursts may show its order only over two doublings at a time.
    pub fn growth(&self) -> Option<Growth> {
        self.growth_by(2)
            .filter(|growth| growth.is_settled && growth.order >= SURELY_NOT_LINEAR)
            .or_else(|| self.growth_by(1))
    }

    fn growth_by(&self, doublings: usize) -> Option<Growth> {
        let recent =
            Vec::from_iter(self.0.iter().rev().step_by(doublings).take(Self::SAMPLES_USED));
        let orders = recent.windows(2).map(|pair| order_between(pair[1], pair[0]));
        let (least, most) = (orders.clone().reduce(f64::min)?, orders.reduce(f64::max)?);
        let (from, to) = (recent.get(SPANS)?, recent[0]);
        (least >= LEAST_ORDER).then(|| Growth {
            order: order_between(from, to),
            is_settled: most - least <= SPREAD,
            from: from.1.clone(),
            to: to.1.clone(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_order_has_settled_only_when_the_doublings_agree() {
        let growth = |populations: &[u32]| {
            let mut curve = Curve::default();
            for (age, population) in (0..).map(|bit| 1u64 << bit).zip(populations.iter().copied()) {
                curve.push(age, Sample { generation: age.into(), population: population.into() });
            }
            curve.growth().map(|growth| (growth.order.round(), growth.is_settled))
        };
        assert_eq!(growth(&[10, 40, 160, 640]), Some((2.0, true)));
        assert_eq!(growth(&[10, 20, 42, 130]), Some((1.0, false)));
        assert_eq!(growth(&[1, 2, 16, 32, 256, 512, 4096]), Some((2.0, true)));
        assert_eq!(growth(&[10, 20, 40, 41]), None);
    }
}
