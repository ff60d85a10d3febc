//! A haul as text, a line of JSON, or a line of CSV for each object.

use std::io;

use life_explorer::Rule;
use life_explorer::report::{Fields, Report, write_json};
use life_explorer::search::{Find, Haul, SoupId};

use crate::output::report::{Reporter, Style};
use crate::process::stdio::{self, Stream};
use crate::text::{field, grouped, shell_word};

/// The most soups that do not settle, and missing ranges, that text names.
const MOST_NAMED: usize = 20;
/// A longer name or apgcode pushes its line out of the columns.
const WIDEST_LABEL: usize = 44;

struct Summary<'a> {
    haul: &'a Haul,
    find: Option<&'a Find>,
}

pub fn print(haul: &Haul, style: Style) -> io::Result<()> {
    // Its JSON is the file that it is saved as.
    if style.json {
        let mut line = Vec::new();
        return write_json(haul, &mut line)
            .and_then(|()| stdio::write_report(Stream::Output, &line));
    }
    let mut reporter = Reporter::new(style);
    let finds = if style.csv { haul.census() } else { Vec::new() };
    if finds.is_empty() {
        return reporter.print(&Summary { haul, find: None });
    }
    finds.into_iter().try_for_each(|find| reporter.print(&Summary { haul, find: Some(find) }))
}

impl Report for Summary<'_> {
    const COLUMNS: &'static str = "rule,symmetry,root,soups,apgcode,name,count,samples";

    fn fields(&self) -> Fields {
        let (haul, find) = (self.haul, self.find);
        Fields::default()
            .with("rule", haul.rule())
            .with("symmetry", symmetry(haul))
            .with("root", haul.root())
            .with("soups", haul.soups())
            .with("apgcode", find.map(|it| &it.apgcode))
            .with("name", find.map(|it| &it.name))
            .with("count", find.map_or(0, |it| it.count))
            .with("samples", find.map(samples))
    }

    fn text(&self) -> Vec<String> {
        let haul = self.haul;
        let mut lines = vec![field("Rule", haul.rule()), field("Symmetry", symmetry(haul))];
        lines.push(field("Root", haul.root().unwrap_or("several")));
        lines.push(field("Soups", &grouped(haul.soups())));
        lines.extend(missing(haul).map(|missing| field("Missing", &missing)));
        let mut section = |heading: &str, rows: Vec<String>| {
            if !rows.is_empty() {
                lines.extend([String::new(), heading.to_owned()]);
                lines.extend(rows);
            }
        };
        section("Census", census(haul));
        let lived =
            |(soup, lifespan)| format!("  {:>9}  {}", grouped(lifespan), pattern(haul, soup));
        section("Longest-lived soups, in generations", haul.longest().map(lived).collect());
        let unsettled = |(soup, kind)| format!("  {kind:>9}  {}", pattern(haul, soup));
        let heading = format!("Soups that do not settle: {}", grouped(haul.unsettled_count()));
        section(&heading, haul.unsettled().take(MOST_NAMED).map(unsettled).collect());
        lines
    }
}

fn census(haul: &Haul) -> Vec<String> {
    let finds = haul.census();
    let digits = finds.first().map_or(0, |find| grouped(find.count).len()).max(9);
    let width = finds.iter().map(|find| label(find).len()).max().unwrap_or(0).min(WIDEST_LABEL);
    let line = |find: &Find| {
        let soups = if haul.is_rare(find) { samples(find) } else { String::new() };
        let line = format!("  {:>digits$}  {:width$}  {soups}", grouped(find.count), label(find));
        line.trim_end().to_owned()
    };
    finds.into_iter().map(line).collect()
}

fn symmetry(haul: &Haul) -> &'static str {
    haul.symmetry().map_or("stdin", |symmetry| symmetry.name())
}

fn samples(find: &Find) -> String {
    Vec::from_iter(find.samples.iter().map(SoupId::to_string)).join(" ")
}

pub fn label(find: &Find) -> String {
    find.name.as_ref().unwrap_or(&find.apgcode).clone()
}

/// A soup as a PATTERN, or its id if it came from standard input.
pub fn pattern(haul: &Haul, soup: &SoupId) -> String {
    let Some(symmetry) = haul.symmetry() else { return soup.to_string() };
    let pattern = shell_word(&format!("soup:{symmetry}:{soup}")).into_owned();
    match haul.rule() == Rule::default().to_string() {
        true => pattern,
        false if haul.has_mirrored_soups() => format!("{pattern} mirrored left to right"),
        false => format!("{pattern} --rule {}", shell_word(haul.rule())),
    }
}

/// The ranges that are missing, in words.
pub fn missing(haul: &Haul) -> Option<String> {
    let missing = haul.missing();
    let mut named = Vec::from_iter(missing.iter().take(MOST_NAMED).map(ToString::to_string));
    if missing.len() > MOST_NAMED {
        named.push(format!("and {} more ranges", grouped(missing.len() - MOST_NAMED)));
    }
    (!named.is_empty()).then(|| named.join(", "))
}
