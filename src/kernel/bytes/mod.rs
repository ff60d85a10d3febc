//! Stepping cells that are a byte each: all rules with more states or a greater range.
//!
//! A kernel does one generation of a rectangle, 32 cells at a time. The logic is written once, over
//! [`Bytes`].

// Loops over lanes are written with indices, which the compiler always turns into vector code.
#![allow(clippy::needless_range_loop)]

#[cfg(target_arch = "x86_64")]
mod avx2;
mod decision;
mod generations;
mod marks;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod range;
mod step;
mod upkeep;
mod vector;

use std::sync::Arc;

pub use step::ByteStep;
pub use upkeep::{Measure, Replace, Replaced};
pub use vector::LANES;

use super::InstructionSet;
use crate::base::Kernel;
use crate::geometry::Area;
use crate::rule::{Family, Marks};
use decision::{Shuffled, Waiting, Walked};
use generations::{BaseTable, Generations};
use marks::{Investigator, Super};
use range::Range;
use vector::{Bytes, Portable, Work};

enum ByteLogic {
    Generations(Generations),
    History(Super),
    Super(Super),
    Investigator(Investigator),
    Shuffled(Shuffled),
    Walked(Box<Walked>),
    Range(Range),
}

/// A rule made ready for one instruction set. Each thread needs its own.
#[derive(Clone)]
pub struct ByteStepper {
    instructions: InstructionSet,
    logic: Arc<ByteLogic>,
    reach: i32,
    alternates: bool,
    fills_empty_space: bool,
    scratch: Scratch,
}

/// Made by the first step that needs it.
#[derive(Clone, Default)]
struct Scratch {
    sums: Vec<u32>,
    waiting: Option<Box<Waiting>>,
}

impl ByteStepper {
    /// `None` for the rules that are stepped a bit to a cell.
    pub fn new(family: &Family, instructions: InstructionSet) -> Option<Self> {
        let logic = match family {
            Family::TwoState(_) => return None,
            Family::Generations { base, states } => ByteLogic::Generations(Generations {
                base: BaseTable::of(&base.tables[0]),
                states: *states,
            }),
            Family::Marked { base, marks } => match marks {
                Marks::History => ByteLogic::History(Super::new(base)),
                Marks::Super => ByteLogic::Super(Super::new(base)),
                Marks::Investigator => ByteLogic::Investigator(Investigator::new(base)),
            },
            Family::Tree(tree) => {
                let shuffled = has_shuffles(instructions).then(|| Shuffled::new(tree)).flatten();
                shuffled.map_or_else(
                    || ByteLogic::Walked(Box::new(Walked::new(tree, has_shuffles(instructions)))),
                    ByteLogic::Shuffled,
                )
            }
            Family::Range { rule, stored, has_history } => {
                ByteLogic::Range(Range::new(rule, stored, *has_history))
            }
        };
        let reach = if let Family::Range { rule, .. } = family { rule.reach() as i32 } else { 1 };
        Some(Self {
            instructions,
            logic: Arc::new(logic),
            reach,
            alternates: family.alternates(),
            fills_empty_space: family.fills_empty_space(),
            scratch: Scratch::default(),
        })
    }

    #[inline(always)]
    pub fn instructions(&self) -> InstructionSet {
        self.instructions
    }

    fn range(&self) -> Option<&Range> {
        if let ByteLogic::Range(range) = &*self.logic { Some(range) } else { None }
    }

    pub fn is_range_rule(&self) -> bool {
        self.range().is_some()
    }

    /// Whether the patterns of such rules are mostly machines, or soups that soon repeat themselves.
    pub fn favours_hashlife(&self) -> bool {
        matches!(
            *self.logic,
            ByteLogic::Shuffled(_) | ByteLogic::Walked(_) | ByteLogic::Generations(_)
        )
    }

    /// How far a cell sees.
    #[inline(always)]
    pub fn reach(&self) -> i32 {
        self.reach
    }

    /// How far the box around the cells can grow in one generation.
    pub fn birth_reach(&self) -> i32 {
        self.range().map_or(1, Range::birth_reach)
    }

    /// Whether even and odd generations step differently.
    pub fn alternates(&self) -> bool {
        self.alternates
    }

    /// Whether cells are born where there are none.
    pub fn fills_empty_space(&self) -> bool {
        self.fills_empty_space
    }

    /// About how many cells are stepped in a microsecond.
    pub fn cells_per_microsecond(&self) -> usize {
        match *self.logic {
            ByteLogic::Walked(_) => 1000,
            ByteLogic::Shuffled(_) | ByteLogic::Range(_) => 2000,
            _ => 5000,
        }
    }

    /// The most memory that stepping a square of this side takes, beside the cells.
    pub fn scratch_bytes(&self, side: usize) -> usize {
        self.range().map_or(size_of::<Waiting>(), |range| range.scratch_bytes(side))
    }

    #[inline]
    pub fn step(&mut self, step: ByteStep) {
        run(self.instructions, (&*self.logic, step, &mut self.scratch));
    }

    #[inline]
    pub fn replace<const MEASURES: bool>(&self, replace: Replace<MEASURES>) -> Replaced {
        run(self.instructions, replace)
    }

    pub fn count(&self, measure: Measure) -> (u64, Area) {
        run(self.instructions, measure)
    }
}

impl Work for (&ByteLogic, ByteStep<'_>, &mut Scratch) {
    type Output = ();

    #[inline(always)]
    fn run<V: Bytes>(self) {
        let (logic, step, scratch) = self;
        match logic {
            ByteLogic::Generations(rule) => rule.step::<V>(step),
            ByteLogic::History(rule) => rule.step::<V, false>(step),
            ByteLogic::Super(rule) => rule.step::<V, true>(step),
            ByteLogic::Investigator(rule) => rule.step::<V>(step),
            ByteLogic::Shuffled(rule) => rule.step::<V>(step),
            ByteLogic::Walked(rule) => {
                rule.step::<V>(step, scratch.waiting.get_or_insert_default())
            }
            ByteLogic::Range(rule) => rule.step::<V>(step, &mut scratch.sums),
        }
    }
}

fn has_shuffles(instructions: InstructionSet) -> bool {
    matches!(instructions.kernel(), Kernel::Avx512 | Kernel::Avx2 | Kernel::Neon)
}

#[inline(always)]
#[allow(unused_variables, reason = "some processors have only the portable kernel")]
fn run<W: Work>(instructions: InstructionSet, work: W) -> W::Output {
    #[cfg(target_arch = "x86_64")]
    let work = match avx2::try_run(instructions, work) {
        Ok(output) => return output,
        Err(work) => work,
    };
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    if instructions.kernel() == Kernel::Neon {
        return neon::run(work);
    }
    run_portably(work)
}

#[inline(never)]
fn run_portably<W: Work>(work: W) -> W::Output {
    work.run::<Portable>()
}
