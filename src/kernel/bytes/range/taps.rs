//! A wide neighbourhood as a few look-ups in a table of running sums.
//!
//! If the cells are summed along some directions, a count is found by weighing those sums with the
//! *differences* of the neighbourhood's weights along the same directions. For a shape with straight
//! edges nearly all of these are zero, whatever its range: a square leaves its four corners.

/// From one cell to the next along a running sum.
pub type Direction = (i32, i32);

pub const ACROSS: Direction = (1, 0);
pub const DOWN: Direction = (0, 1);
const FALLING: Direction = (1, 1);
const RISING: Direction = (-1, 1);

/// No tap lies further than this outside the neighbourhood.
pub const OVERHANG: i32 = 3;

const RECIPES: [&[Direction]; 12] = [
    &[ACROSS, DOWN],
    &[FALLING, RISING],
    &[ACROSS, DOWN, FALLING],
    &[ACROSS, FALLING, RISING],
    &[ACROSS, DOWN, FALLING, RISING],
    &[ACROSS, DOWN, DOWN],
    &[ACROSS, DOWN, ACROSS, DOWN],
    &[(2, 0), (0, 2)],
    &[(0, 2)],
    &[ACROSS],
    &[DOWN],
    &[],
];

/// A recipe that costs no more than so many taps cannot be bettered by much.
const CHEAP: usize = 16;

#[derive(Clone, Copy)]
pub struct Tap {
    pub dx: i32,
    pub dy: i32,
    pub weight: i32,
}

pub struct Taps {
    /// Two of weight 1 and two of weight -1: all that a square has. They get a loop of their own.
    pub corners: [Tap; 4],
    pub others: Vec<Tap>,
}

impl Taps {
    fn of(weights: &Weights) -> Self {
        let mut others: Vec<Tap> = weights.taps().collect();
        // Far enough above the cells, all sums are 0.
        let corners = [1, 1, -1, -1].map(|weight| {
            let place = others.iter().position(|tap| tap.weight == weight);
            place.map_or(Tap { dx: 0, dy: i32::MIN / 2, weight }, |at| others.remove(at))
        });
        Self { corners, others }
    }
}

/// A weight for each offset of a square, in reading order.
#[derive(Clone)]
pub struct Weights {
    /// The greatest x or y.
    half: i32,
    entries: Vec<i32>,
}

impl Weights {
    pub fn new(reach: i32, weight: impl Fn(i32, i32) -> i32) -> Self {
        let half = reach + OVERHANG;
        let mut entries = Vec::with_capacity((2 * half as usize + 1).pow(2));
        for y in -half..=half {
            entries.extend((-half..=half).map(|x| weight(x, y)));
        }
        Self { half, entries }
    }

    fn side(&self) -> i32 {
        2 * self.half + 1
    }

    fn differenced(&self, directions: &[Direction]) -> Self {
        let mut differences = self.clone();
        for &(dx, dy) in directions {
            // The border is zero, so nothing wraps from one row into another.
            let (entries, ahead) = (&mut differences.entries, (dy * self.side() + dx) as usize);
            for at in 0..entries.len() - ahead {
                entries[at] -= entries[at + ahead];
            }
        }
        differences
    }

    /// The offsets whose weight is not zero.
    pub fn taps(&self) -> impl Iterator<Item = Tap> {
        let weighty = (0..).zip(&self.entries).filter(|(_, weight)| **weight != 0);
        weighty.map(|(at, &weight)| Tap {
            dx: at % self.side() - self.half,
            dy: at / self.side() - self.half,
            weight,
        })
    }
}

/// The directions to sum along, and the taps of each neighbourhood, that cost least together.
/// `cost_of_sums` is in taps.
pub fn cheapest(
    neighbourhoods: &[Weights],
    cost_of_sums: impl Fn(&[Direction]) -> usize,
) -> (&'static [Direction], Vec<Taps>) {
    let (mut least, mut best) = (usize::MAX, RECIPES[0]);
    for recipe in RECIPES {
        let taps = |weights: &Weights| {
            weights.differenced(recipe).entries.iter().filter(|&&weight| weight != 0).count()
        };
        let cost = cost_of_sums(recipe) + neighbourhoods.iter().map(taps).sum::<usize>();
        if cost < least {
            (least, best) = (cost, recipe);
        }
        if least <= CHEAP {
            break;
        }
    }
    (best, neighbourhoods.iter().map(|weights| Taps::of(&weights.differenced(best))).collect())
}
