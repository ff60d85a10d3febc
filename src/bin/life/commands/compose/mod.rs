//! `life compose`: one pattern from several parts.

mod part;

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use life_explorer::{Contact, Settings, Universe};

use super::built::{Destination, Marks, Outputs, observer};
use crate::args::{Input, Resources, TimeLimit};
use crate::process::exit::{Exit, Usage};
use crate::process::{messages, stop};
use crate::source::{self, Pattern};
use crate::text::grouped;
use part::Part;

pub const EXAMPLES: &str = "\
life compose gosper 'eater at=31,18' -o eaten.rle
life compose 'glider gens=-40' 'lwss rotate=90 at=10,20' -o -
life compose big.mc 'mask.rle at=10,10 mode=subtract' -o cut.mc
life compose 'block repeat=1000,1000 step=5,5' -o field.mc
life compose --parts circuit.txt -o circuit.rle";

const PART_HELP: &str = "\
A PATTERN followed by any of these words, which act in this order:
gens=N              Advance; a spaceship or an oscillator can go back
rotate=90|180|270   Turn clockwise
flip=WAY            horizontal, vertical, diagonal or antidiagonal
at=X,Y              Put the top-left corner of its box here
repeat=N step=X,Y   A line of copies; repeat=COLUMNS,ROWS makes a grid
mode=MODE           or (the default), xor, and, subtract or copy";

/// After so many notes on parts that meet, the rest are only counted.
const MOST_NOTES: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "PART", required_unless_present = "list", help = PART_HELP)]
    parts: Vec<OsString>,
    /// More parts, one on each line of a file or of - for standard input; # starts a comment line
    #[arg(long = "parts", value_name = "FILE")]
    list: Option<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    time_limit: TimeLimit,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    args.time_limit.enforce();
    let mut parts = Vec::new();
    for (number, argument) in (1..).zip(&args.parts) {
        let part = Part::parse(argument).map_err(|why| Usage(format!("part {number}: {why}")))?;
        parts.push((format!("part {number}"), part));
    }
    if let Some(list) = &args.list {
        parts.extend(read_list(list)?);
    }
    let destination = Destination::new(&args.outputs, "composition".as_ref())?;
    // The whole, the patterns that were read, and the copy of one that is being placed.
    let settings = args.resources.settings(3);
    let whole =
        compose(&parts, &mut Loader { input: &args.input, settings, loaded: HashMap::new() })?;
    destination.deliver(&whole, "composition")
}

/// Each part with the place where it stands. A file beside the list comes before any other meaning.
fn read_list(list: &Path) -> anyhow::Result<Vec<(String, Part)>> {
    let (name, text) = match list == "-" {
        true => ("standard input".to_owned(), io::read_to_string(io::stdin())),
        false => (list.display().to_string(), std::fs::read_to_string(list)),
    };
    let text = text.with_context(|| format!("cannot read {name}"))?;
    let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim));
    let part_of = |(number, line): (usize, &str)| {
        let place = format!("{name}: line {number}");
        let mut part =
            Part::parse(line.as_ref()).map_err(|why| anyhow::anyhow!("{place}: {why}"))?;
        let beside = list.parent().unwrap_or(list).join(&part.pattern);
        if beside.is_file() {
            part.pattern = beside.into();
        }
        Ok((place, part))
    };
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')).map(part_of).collect()
}

/// Reads each pattern once, while there is room to keep it.
struct Loader<'a> {
    input: &'a Input,
    settings: Settings,
    loaded: HashMap<OsString, Pattern>,
}

impl Loader<'_> {
    fn get(&mut self, argument: &OsStr) -> anyhow::Result<&Pattern> {
        const MOST_KEPT: usize = 64;
        if !self.loaded.contains_key(argument) {
            let bytes: usize = self.loaded.values().map(|kept| kept.universe.memory_used()).sum();
            if self.loaded.len() >= MOST_KEPT || bytes > self.settings.memory / 8 {
                // Standard input cannot be read again.
                self.loaded.retain(|argument, _| argument == "-");
            }
            self.loaded
                .insert(argument.into(), source::load_part(argument, self.input, &self.settings)?);
        }
        Ok(&self.loaded[argument])
    }
}

fn compose(parts: &[(String, Part)], loader: &mut Loader) -> anyhow::Result<Universe> {
    let Some((place, first)) = parts.first() else { bail!("the list has no parts") };
    let mut whole = loader.get(&first.pattern).context(place.clone())?.universe.cleared()?;
    let (mut contacts, mut marks) = (0, Marks::default());
    for (place, Part { pattern, placement }) in parts {
        stop::check()?;
        let part = loader.get(pattern).context(place.clone())?;
        let label = format!("{place} ({})", part.origin.label());
        let (ours, theirs) = (whole.rule(), part.universe.rule());
        if ours != theirs {
            bail!(
                "{label} is in {theirs}, but the first part is in {ours}; --rule gives them one rule"
            );
        }
        let contact = whole.place_with(&part.universe, placement, observer(&label));
        marks.place(&part.universe, placement).context(label.clone())?;
        let verb = match contact.context(label.clone())? {
            Contact::Overlapping => "overlaps",
            Contact::Touching => "touches",
            _ => continue,
        };
        contacts += 1;
        if contacts <= MOST_NOTES {
            let copies = if placement.repeats.is_empty() { "" } else { " or its own copies" };
            messages::note(format_args!("{label} {verb} an earlier part{copies}"));
        }
    }
    if contacts > MOST_NOTES {
        messages::note(format_args!(
            "{} more parts overlap or touch others",
            grouped(contacts - MOST_NOTES)
        ));
    }
    marks.give_to(&mut whole)?;
    Ok(whole)
}
