//! HashLife's base case for range rules: 64 x 64 cells of the stored tree, unpacked to bytes.

use super::hashlife::Base;
use crate::geometry::Area;
use crate::kernel::InstructionSet;
use crate::kernel::bytes::{ByteStep, ByteStepper, LANES};
use crate::rule::Grid;
use crate::tree::{Id, Interner, Leaf, States, pack, unpack};

const SIDE: usize = 2 * Leaf::SIDE;
const WHOLE: Area = Area::sized(SIDE as i32, SIDE as i32);
/// Between the edge of a square and its centre.
const MARGIN: i32 = Leaf::SIDE as i32 / 2;

#[derive(Clone)]
pub struct RangeBase {
    stepper: ByteStepper,
    generation_bits: u32,
    /// All base squares lie at even distances from each other.
    corner_is_odd: bool,
    /// For even and odd generations of a step, with a spare row for vectors to reach into.
    cells: Box<[[[u8; SIDE]; SIDE + 1]; 2]>,
}

impl RangeBase {
    /// `None` if the range is too great for a square of this size.
    pub fn new(stepper: &ByteStepper, grid: Option<Grid>) -> Option<Self> {
        let generation_bits = (MARGIN / stepper.reach()).checked_ilog2()?;
        (generation_bits > 0 || !stepper.alternates()).then(|| Self {
            stepper: stepper.clone(),
            generation_bits,
            corner_is_odd: grid.is_none_or(|grid| (grid.left() + grid.top()) % 2 == 0),
            cells: Box::new([[[0; SIDE]; SIDE + 1]; 2]),
        })
    }

    /// The centre of the first cells, some generations on. All cells outside `occupied` are 0.
    fn advance(&mut self, mut occupied: Area, generations: i32, from_odd: bool) -> States {
        let [mut before, mut after] = self.cells.each_mut();
        let (centre, reach) = (WHOLE.grown(-MARGIN), self.stepper.reach());
        for generation in 0..generations {
            let matters = centre.grown(reach * (generations - 1 - generation));
            let wanted = occupied.grown(self.stepper.birth_reach()).within(matters);
            if wanted.is_empty() {
                return States::default();
            }
            let target = wanted.in_whole_vectors(SIDE as i32);
            let source = occupied.hull(target);
            after.as_flattened_mut().fill(0);
            self.stepper.step(ByteStep {
                earlier: None,
                cells: &before.as_flattened()[source.start(SIDE)..],
                pitch: SIDE,
                source,
                occupied,
                target,
                next: &mut after.as_flattened_mut()[target.start(SIDE)..],
                next_pitch: SIDE,
                lanes: !0,
                from_odd: from_odd != (generation % 2 == 1),
                origin_is_odd: self.corner_is_odd,
            });
            std::mem::swap(&mut before, &mut after);
            occupied = wanted;
        }
        let row = |y: usize| before[MARGIN as usize + y][MARGIN as usize..][..LANES].try_into();
        std::array::from_fn(|y| row(y).expect("a leaf is one vector wide"))
    }
}

impl Base for RangeBase {
    fn generation_bits(&self) -> u32 {
        self.generation_bits
    }

    fn instructions(&self) -> InstructionSet {
        self.stepper.instructions()
    }

    fn step(
        &mut self,
        store: &Interner,
        squares: &[Id],
        generations: u32,
        from_odd: bool,
        leaves: &mut Vec<Leaf>,
    ) {
        for &square in squares {
            let (quadrants, mut occupied) =
                (store.node(square).children.map(|id| store.leaf_planes(id)), Area::EMPTY);
            for (at, planes) in quadrants.into_iter().enumerate() {
                let (x, y) = (at % 2 * Leaf::SIDE, at / 2 * Leaf::SIDE);
                for (row, states) in self.cells[0][y..].iter_mut().zip(&unpack(planes)) {
                    row[x..x + Leaf::SIDE].copy_from_slice(states);
                }
                let cells = Area::of_bits(
                    planes[0].occupied_columns().into(),
                    planes[0].occupied_rows().into(),
                );
                occupied = occupied.hull(cells.moved(x as i32, y as i32));
            }
            let centre = self.advance(occupied, generations as i32, from_odd);
            leaves.extend((0..quadrants[0].len()).map(|plane| pack(&centre, plane)));
        }
    }
}
