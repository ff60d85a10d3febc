//! `life rules`: the rules that are known by name, and the rule files in reach.

use std::path::PathBuf;

use anyhow::bail;
use life_explorer::report::{Fields, Report};
use life_explorer::{KnownRule, RuleFinder};

use crate::args;
use crate::output::report::{Reporter, Style};
use crate::process::exit::Exit;

pub const EXAMPLES: &str = "\
life rules
life rules life
life rules --rule-dir my-rules --json";

#[derive(clap::Args)]
pub struct Args {
    /// List only those with this in their name or rule string
    word: Option<String>,
    /// Look here too, before LIFE_RULES and Golly's folders; may be repeated
    #[arg(long, value_name = "DIR", value_parser = args::folder, value_hint = clap::ValueHint::DirPath)]
    rule_dir: Vec<PathBuf>,
    #[command(flatten)]
    style: Style,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let (word, mut finder) = (args.word.unwrap_or_default().to_lowercase(), RuleFinder::default());
    finder.folders = args.rule_dir;
    let mut found = finder.known();
    found.retain(|it| {
        [&it.name, it.meaning.unwrap_or_default()]
            .iter()
            .any(|text| text.to_lowercase().contains(&word))
    });
    if found.is_empty() {
        bail!("no known rule matches '{word}'");
    }
    let mut reporter = Reporter::new(args.style);
    found.into_iter().try_for_each(|rule| reporter.print(&Listing(rule)))?;
    Ok(Exit::Done)
}

struct Listing(KnownRule);

impl Listing {
    fn file(&self) -> Option<String> {
        self.0.file.as_ref().map(|path| path.display().to_string())
    }
}

impl Report for Listing {
    const COLUMNS: &'static str = "name,rule,file";

    fn fields(&self) -> Fields {
        Fields::default()
            .with("name", &self.0.name)
            .with("rule", self.0.meaning)
            .with("file", self.file())
    }

    fn text(&self) -> Vec<String> {
        let meaning = self
            .file()
            .unwrap_or_else(|| self.0.meaning.unwrap_or("a built-in rule file").to_owned());
        vec![format!("{:<23} {meaning}", self.0.name)]
    }
}
