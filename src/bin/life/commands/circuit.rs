//! `life circuit`: what a reflector or a conduit does with its signal.

use life_explorer::report::{Fields, Report, prose};
use life_explorer::{Circuit, Universe};

use super::each::Answered;
pub use super::each::Args;
use crate::process::exit::Exit;

pub const EXAMPLES: &str = "\
life circuit snark
life circuit conduit-with-herschel.rle --json
life circuit --all reflectors.rle --csv";

pub fn run(args: Args) -> anyhow::Result<Exit> {
    Ok(args.ask(Universe::circuit, |it| it.restored_after.map_or(Exit::Different, |_| Exit::Done)))
}

impl Report for Answered<Circuit> {
    const COLUMNS: &'static str = "pattern,source,index,rule,period,input,outputs,restored,restored_after,repeat_time,also_works,lost,gained";

    fn fields(&self) -> Fields {
        self.0.fields().and(self.1.fields())
    }

    fn text(&self) -> Vec<String> {
        prose::paragraph(&self.0.name, self.1.describe())
    }
}
