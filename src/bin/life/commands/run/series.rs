//! The options that choose the generations to report on.

use life_explorer::{BigUint, Series};

use crate::args::number;

const HEADING: &str = "Series";

#[derive(clap::Args)]
#[group(id = "series")]
pub struct Options {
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

impl Options {
    pub fn is_given(&self) -> bool {
        self.every.is_some() || !self.at.is_empty() || self.doubling
    }

    pub fn series(&self) -> Series {
        let mut series = Series::default();
        (series.every, series.doubling) = (self.every.clone(), self.doubling);
        series.at.extend(self.at.iter().cloned());
        series
    }
}
