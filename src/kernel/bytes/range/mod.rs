//! Larger than Life and HROT, at a cost for each cell that for most shapes is the same at any range.

mod sums;
mod taps;

use super::generations::decayed;
use super::step::ByteStep;
use super::vector::{Bytes, LANES};
use crate::rule::{Counts, RangeRule, Shape, Stored};
use sums::{Sum, Summing};
use taps::{Tap, Taps, Weights};

/// The first of a run of counts, and how many follow it.
type Run = (i32, i32);

/// History's state that kills the live cells that have it in their neighbourhood.
const WALL: u8 = 6;
/// By a state of History, the next one of a cell that is then alive, and of one that is dead.
const IF_ALIVE: [u8; 16] = [1, 1, 1, 3, 3, 5, WALL, 0, 0, 0, 0, 0, 0, 0, 0, 0];
const IF_DEAD: [u8; 16] = [0, 2, 2, 4, 4, 4, WALL, 0, 0, 0, 0, 0, 0, 0, 0, 0];

/// What a pass over the counts makes of a cell.
#[derive(Clone, Copy)]
enum Fate {
    Decay {
        states: usize,
    },
    History,
    /// The counts are of walls, and a live cell that sees one dies, whatever the first pass made of it.
    Walls,
}

pub struct Range {
    fate: Fate,
    /// The second pass of a History rule.
    walls: Option<Box<Range>>,
    reach: i32,
    birth_reach: i32,
    summing: Summing,
    /// For even cells, and for odd ones if they differ.
    taps: Vec<Taps>,
    /// The bytes that tell all counts apart.
    sum_size: usize,
    /// From an even generation and from an odd one.
    birth: [Vec<Run>; 2],
    survival: [Vec<Run>; 2],
}

impl Range {
    pub fn new(rule: &RangeRule, stored: &Stored, has_history: bool) -> Self {
        if !has_history {
            return Self::pass(rule, stored, Fate::Decay { states: rule.states() });
        }
        let of_odd_states = Stored { state_weights: vec![0, 1, 0, 1, 0, 1, 0], ..stored.clone() };
        let radius = rule.reach() as i32;
        let square = (-radius..=radius).flat_map(|y| (-radius..=radius).map(move |x| (x, y)));
        let seen = Shape::Listed(square.map(|(x, y)| (rule.weight(x, y) != 0).into()).collect());
        let walls = RangeRule {
            radius,
            shape: seen,
            mirrored: rule.mirrored,
            state_weights: (0..=WALL).map(|state| (state == WALL).into()).collect(),
            birth: Counts::new(Vec::new()),
            survival: Counts::new(vec![(1, i32::MAX.into())]),
        };
        let walls = Some(Box::new(Self::pass(&walls, &Stored::of(&walls), Fate::Walls)));
        Self { walls, ..Self::pass(rule, &of_odd_states, Fate::History) }
    }

    fn pass(rule: &RangeRule, stored: &Stored, fate: Fate) -> Self {
        let (reach, own_weight) = (rule.reach() as i32, rule.weight(0, 0));
        // Measured from state 0, so that empty space adds nothing.
        let mut state_weights = Box::new([0; 256]);
        for (weight, &given) in state_weights.iter_mut().zip(&stored.state_weights) {
            *weight = i32::from(given) - i32::from(stored.state_weights[0]);
        }
        let is_plain = (0..256).all(|state| state_weights[state] == i32::from(state == 1));
        let empty = stored.count_when_empty;
        // A hole in the middle of a shape would need taps of its own. It is filled, and the counts
        // for survival are raised to match.
        let fills_hole = is_plain && stored.state_weights[0] == 0 && own_weight <= 1;
        let centre = if fills_hole { rule.weight(reach.min(2), 0) } else { own_weight };
        let weights = |flip: i32| {
            Weights::new(
                reach,
                |x, y| if (x, y) == (0, 0) { centre } else { rule.weight(x, flip * y) },
            )
        };
        let neighbourhoods: Vec<_> =
            [1, -1].into_iter().take(1 + usize::from(rule.mirrored)).map(weights).collect();

        let extremes =
            state_weights.iter().fold([0, 0], |[low, high], &w| [w.min(low), w.max(high)]);
        let terms = |tap: &Tap| extremes.map(|state| i64::from(state) * i64::from(tap.weight));
        let (mut least, mut most) = (0, 0);
        // The most that each column and each row of the neighbourhood can add.
        let mut lines = [(); 2].map(|()| vec![0; 2 * reach as usize + 1]);
        for tap in neighbourhoods[0].taps() {
            let [a, b] = terms(&tap);
            (least, most) = (least + a.min(b), most + a.max(b));
            lines[0][(tap.dx + reach) as usize] += a.max(b);
            lines[1][(tap.dy + reach) as usize] += a.max(b);
        }
        let runs = |counts: &Counts, shift: i64| -> Vec<Run> {
            let shifted = counts.runs().iter().map(|(first, last)| (first + shift, last + shift));
            let possible = shifted.map(|(first, last)| (first.max(least), last.min(most)));
            possible.filter(|(a, b)| a <= b).map(|(a, b)| (a as i32, (b - a) as i32)).collect()
        };
        let birth = stored.birth.each_ref().map(|counts| runs(counts, -empty));
        let raised = i64::from(centre - own_weight) - empty;
        let survival = stored.survival.each_ref().map(|counts| runs(counts, raised));

        let state_weights = (!is_plain).then_some(state_weights);
        let summing = |directions: &[_]| Summing::new(directions, state_weights.clone());
        let (directions, taps) = taps::cheapest(&neighbourhoods, |way| summing(way).cost());
        let least_birth = birth.iter().flatten().map(|run| run.0.into()).min().unwrap_or(i64::MAX);
        Self {
            fate,
            walls: None,
            reach,
            birth_reach: birth_reach(&lines, least_birth),
            summing: summing(directions),
            taps,
            sum_size: [1, 2].into_iter().find(|size| most - least < 1 << (8 * size)).unwrap_or(4),
            birth,
            survival,
        }
    }

    pub fn birth_reach(&self) -> i32 {
        self.birth_reach
    }

    pub fn scratch_bytes(&self, side: usize) -> usize {
        let sum_size = self.walls.as_ref().map_or(0, |walls| walls.sum_size).max(self.sum_size);
        Summing::entries_for(side, self.reach as usize) * sum_size
    }

    #[inline(always)]
    pub fn step<V: Bytes>(&self, mut step: ByteStep, scratch: &mut Vec<u32>) {
        let walls = self.walls.as_deref().filter(|_| step.source_has(WALL));
        for pass in [self].into_iter().chain(walls) {
            match pass.sum_size {
                1 => pass.step_by::<V, u8>(&mut step, scratch),
                2 => pass.step_by::<V, u16>(&mut step, scratch),
                _ => pass.step_by::<V, u32>(&mut step, scratch),
            }
        }
    }

    #[inline(always)]
    fn step_by<V: Bytes, T: Sum>(&self, step: &mut ByteStep, scratch: &mut Vec<u32>) {
        let sums = self.summing.sum::<V, T>(step, self.reach, scratch);
        let ByteStep { cells, pitch, source, target, next_pitch, .. } = *step;
        let (next, origin_is_odd) = (&mut *step.next, step.origin_is_odd);
        let phase = usize::from(step.from_odd);
        let (birth, survival) = (Runs::new(&self.birth[phase]), Runs::new(&self.survival[phase]));
        let cells = &cells[target.relative_to(source).start(pitch)..];
        let (width, fate) = (target.width(), self.fate);
        let (even, odd) = (&self.taps[0], self.taps.get(1));
        for row in 0..target.height() {
            let y = target.top + row as i32;
            let counts = sums.row(even, target.left, y, width);
            let cells = cells[row * pitch..][..width].as_chunks::<LANES>().0;
            let next = next[row * next_pitch..][..width].as_chunks_mut::<LANES>().0;
            for vector in 0..width / LANES {
                let mut counts = counts.at(vector);
                if let Some(odd) = odd {
                    let mirrored = sums.row(odd, target.left, y, width).at(vector);
                    let starts_odd = ((target.left + y) & 1 == 1) != origin_is_odd;
                    for lane in 0..LANES {
                        let is_odd = (lane % 2 == 1) != starts_odd;
                        counts[lane] = if is_odd { mirrored[lane] } else { counts[lane] };
                    }
                }
                let cells = V::from_array(cells[vector]);
                let (born, survives) = (birth.hold::<V>(&counts), survival.hold::<V>(&counts));
                let fates = match fate {
                    Fate::Decay { states } => {
                        let lives = cells.is(0).and(born).or(cells.is(1).and(survives));
                        lives.select(V::splat(1), decayed(cells, states))
                    }
                    Fate::History => {
                        let lives = cells.has(1).select(survives, born);
                        lives.select(cells.look_up(&IF_ALIVE), cells.look_up(&IF_DEAD))
                    }
                    Fate::Walls => {
                        let dies = cells.has(1).and(survives);
                        dies.select(cells.look_up(&IF_DEAD), V::from_array(next[vector]))
                    }
                };
                next[vector] = fates.to_array();
            }
        }
    }
}

/// Most lists are one run, which is kept at hand.
struct Runs<'a> {
    first: Option<Run>,
    others: &'a [Run],
}

impl<'a> Runs<'a> {
    #[inline(always)]
    fn new(runs: &'a [Run]) -> Self {
        Self { first: runs.first().copied(), others: runs.get(1..).unwrap_or_default() }
    }

    /// A mask of the counts that are in one of the runs.
    #[inline(always)]
    fn hold<V: Bytes>(&self, counts: &[impl Sum; LANES]) -> V {
        let any = if self.first.is_some() { !0 } else { 0 };
        let mut found = within::<V, _>(counts, self.first.unwrap_or_default()).masked(any);
        for &run in self.others {
            found = found.or(within(counts, run));
        }
        found
    }
}

#[inline(always)]
fn within<V: Bytes, T: Sum>(counts: &[T; LANES], (first, more): Run) -> V {
    let (first, more, mut mask) = (T::wrapped(first), T::wrapped(more), [0; LANES]);
    for lane in 0..LANES {
        mask[lane] = if counts[lane].wrapping_sub(&first) <= more { !0 } else { 0 };
    }
    V::from_array(mask)
}

/// How far outside the box around all cells one can be born. It sees only the outer `lines` of
/// its neighbourhood filled, and they have to add up to the least count for a birth.
fn birth_reach(lines: &[Vec<i64>; 2], least_birth: i64) -> i32 {
    let reach = lines[0].len() / 2;
    let suffices = |&distance: &usize| {
        let outer =
            lines.iter().flat_map(|all| [&all[..=reach - distance], &all[reach + distance..]]);
        outer.map(|lines| lines.iter().sum::<i64>()).any(|most| most >= least_birth)
    };
    (1..=reach).rev().find(suffices).unwrap_or(0) as i32
}
