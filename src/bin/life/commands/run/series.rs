//! The generations that a run reports on. They are absolute, so a run that is continued from a
//! checkpoint takes the same samples as an unbroken one.

use life_explorer::BigUint;
use num_integer::Integer;
use num_traits::Zero;

use crate::args::number;

const HEADING: &str = "Series";

#[derive(clap::Args)]
pub struct Series {
    /// Also report at each generation that is a multiple of N
    #[arg(long, value_name = "N", value_parser = number::positive, help_heading = HEADING)]
    pub every: Option<BigUint>,
    /// Also report at generation G; may be repeated
    #[arg(long, value_name = "G", value_parser = number::count, help_heading = HEADING)]
    pub at: Vec<BigUint>,
    /// Also report at generations 0, 1, 2, 4, 8 and so on
    #[arg(long, help_heading = HEADING)]
    pub doubling: bool,
}

impl Series {
    pub fn is_given(&self) -> bool {
        self.every.is_some() || !self.at.is_empty() || self.doubling
    }

    /// The first sample from generation `from` on, in a run that ends at `target`.
    /// `at` has to be sorted.
    pub fn next(&self, from: &BigUint, target: &BigUint) -> BigUint {
        let multiple = self.every.as_ref().map(|every| from.next_multiple_of(every));
        let listed = self.at.get(self.at.partition_point(|at| at < from)).cloned();
        let power = self.doubling.then(|| {
            if from.is_zero() { BigUint::ZERO } else { BigUint::from(1u8) << (from - 1u8).bits() }
        });
        let first = [multiple, listed, power].into_iter().flatten().min();
        first.filter(|sample| sample < target).unwrap_or_else(|| target.clone())
    }
}
