//! How stored cells step: those that differ from the background, which B0 brings to life.

use super::counts::Counts;
use super::rule::RangeRule;

/// A range rule as the kernel runs it. Empty space stays empty.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Stored {
    pub state_weights: Vec<u8>,
    pub count_when_empty: i64,
    /// From an even generation and from an odd one.
    pub birth: [Counts; 2],
    pub survival: [Counts; 2],
}

impl Stored {
    pub fn of(rule: &RangeRule) -> Self {
        let (mut least, mut most) = (0, 0);
        for weight in rule.neighbours().map(|(.., weight)| i64::from(weight)) {
            (least, most) = (least + weight.min(0), most + weight.max(0));
        }
        let (total, centre) = (least + most, i64::from(rule.weight(0, 0)));
        let empty = i64::from(rule.state_weights[0]) * (total + centre);
        let both = |counts: &Counts| [counts.clone(), counts.clone()];
        let &[dead, alive] = &rule.state_weights[..] else {
            let (birth, survival) = (both(&rule.birth), both(&rule.survival));
            let state_weights = rule.state_weights.clone();
            return Self { state_weights, count_when_empty: empty, birth, survival };
        };

        // With two states, all follows from the summed weights of the live neighbours.
        let (sums, gain) = ((least, most), i64::from(alive) - i64::from(dead));
        let birth = rule.birth.solutions(empty, gain, sums);
        let survival = rule.survival.solutions(empty + gain * centre, gain, sums);
        // On a live background the stored neighbours are the holes, which make up the total.
        let by_holes = |counts: &Counts| counts.solutions(total, -1, sums);
        let not = |counts: &Counts| counts.complement(sums);
        let (birth, survival) = match (birth.contains(0), survival.contains(total)) {
            (false, _) => (both(&birth), both(&survival)),
            (true, true) => (both(&not(&by_holes(&survival))), both(&not(&by_holes(&birth)))),
            (true, false) => {
                ([not(&birth), by_holes(&survival)], [not(&survival), by_holes(&birth)])
            }
        };
        let survival = survival.map(|sums| sums.raised(centre));
        Self { state_weights: vec![0, 1], count_when_empty: 0, birth, survival }
    }

    pub fn alternates(&self) -> bool {
        self.birth[0] != self.birth[1] || self.survival[0] != self.survival[1]
    }
}
