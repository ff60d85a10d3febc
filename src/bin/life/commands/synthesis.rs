//! `life synthesis`: the cost of a step, whether it is valid, and what it makes.

use life_explorer::report::{Fields, Report, prose};
use life_explorer::{Synthesis, Universe};

use super::each::Answered;
pub use super::each::Args;
use crate::process::exit::Exit;

pub const EXAMPLES: &str = "\
life synthesis step.rle
life synthesis --all steps.rle --csv";

pub fn run(args: Args) -> anyhow::Result<Exit> {
    Ok(args.ask(Universe::synthesis, |_| Exit::Done))
}

impl Report for Answered<Synthesis> {
    const COLUMNS: &'static str = "pattern,source,index,rule,gliders,valid,meeting,generations_ago,target,kind,lifespan,census,ash_apgcode";

    fn fields(&self) -> Fields {
        self.0.fields().and(self.1.fields())
    }

    fn text(&self) -> Vec<String> {
        prose::paragraph(&self.0.name, self.1.describe())
    }
}
