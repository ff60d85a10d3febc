//! `life patterns`: the built-in patterns.

use anyhow::bail;
use life_explorer::Source;
use life_explorer::catalog::{self, Entry};
use life_explorer::report::{Fields, Report};

use crate::output::report::{Reporter, Style};
use crate::process::exit::Exit;

pub const EXAMPLES: &str = "\
life patterns
life patterns gun
life patterns 'period 30' --json";

#[derive(clap::Args)]
pub struct Args {
    /// List only those with this in their name, kind, description or author, and describe them
    word: Option<String>,
    #[command(flatten)]
    style: Style,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let word = args.word.as_deref().unwrap_or_default().to_lowercase();
    let listings = catalog::all().iter().map(|entry| Listing::of(entry, args.word.is_some()));
    let found: Vec<_> = listings.filter(|listing| listing.mentions(&word)).collect();
    if found.is_empty() {
        let similar = Source::similar(&word);
        let built_ins = similar.iter().filter(|source| matches!(source, Source::BuiltIn(_)));
        let keys = built_ins.take(3).map(Source::label).collect::<Vec<_>>().join(" or ");
        let hint = if keys.is_empty() { keys } else { format!("; did you mean {keys}?") };
        bail!("no built-in pattern matches '{word}'{hint}");
    }
    let mut reporter = Reporter::new(args.style);
    found.iter().try_for_each(|listing| reporter.print(listing))?;
    Ok(Exit::Done)
}

struct Listing {
    key: &'static str,
    name: &'static str,
    kind: &'static str,
    behavior: &'static str,
    description: &'static str,
    author: &'static str,
    in_full: bool,
}

impl Listing {
    fn of(entry: &Entry, in_full: bool) -> Self {
        let (key, name, kind) = (entry.key(), entry.name(), entry.kind());
        let (behavior, description, author) =
            (entry.behavior(), entry.description(), entry.author());
        Self { key, name, kind, behavior, description, author, in_full }
    }

    fn texts(&self) -> [&'static str; 6] {
        [self.key, self.name, self.kind, self.behavior, self.description, self.author]
    }

    /// `guns` finds what `gun` does.
    fn mentions(&self, word: &str) -> bool {
        word.strip_suffix('s') == Some(self.kind)
            || self.texts().iter().any(|field| field.to_lowercase().contains(word))
    }
}

impl Report for Listing {
    const COLUMNS: &'static str = "key,name,kind,behavior,description,author";

    fn fields(&self) -> Fields {
        Self::COLUMNS
            .split(',')
            .zip(self.texts())
            .fold(Fields::default(), |all, (name, text)| all.with(name, text))
    }

    fn text(&self) -> Vec<String> {
        let Self { key, name, kind, behavior, description, author, .. } = self;
        if !self.in_full {
            return vec![format!("{key:<16}{kind:<13}{behavior}")];
        }
        let details = [description, author].into_iter().filter(|detail| !detail.is_empty());
        let mut lines = vec![format!("{key:<16}{name}: {kind}, {behavior}")];
        lines.extend(details.map(|detail| format!("{:16}{detail}", "")));
        lines
    }
}
