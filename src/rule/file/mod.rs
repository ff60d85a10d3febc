//! Golly's rule files. A section runs from a line that begins with `@` to the next such line.

mod compile;
mod symmetry;
mod table;
#[cfg(test)]
mod tests;
mod tree;

use std::io::Read;
use std::path::Path;

use super::appearance::Appearance;
use super::error::{Fault, shortened};
use super::table::MOORE;
use super::{Base, Definition, Family, Spelling};
use crate::base::text::decoded;

const MOST_BYTES: u64 = 64 << 20;

/// The name on the first `@RULE` line.
pub(super) fn name_in(text: &str) -> Option<&str> {
    let mut lines = text.split(['\n', '\r']);
    lines.find_map(|line| line.strip_prefix("@RULE")).map(str::trim)
}

/// What is wrong in a section, and on which line if it is one line's fault.
struct Flaw {
    line: Option<usize>,
    cause: String,
}

/// A trimmed line of a section, without any comment.
#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    text: &'a str,
}

impl Line<'_> {
    fn flaw(self, cause: impl Into<String>) -> Flaw {
        Flaw { line: Some(self.number), cause: cause.into() }
    }

    /// The number of states, as a header gives it.
    fn states(self, value: &str) -> Result<usize, Flaw> {
        let states = value.trim().parse().ok().filter(|states| (2..=256).contains(states));
        states.ok_or_else(|| self.flaw("the number of states must be from 2 to 256"))
    }
}

impl Flaw {
    fn of_section(cause: impl Into<String>) -> Self {
        Self { line: None, cause: cause.into() }
    }
}

fn quoted(text: &str) -> String {
    format!("'{}'", shortened(text))
}

pub(super) struct RuleFile {
    /// Every line ends in `\n` alone.
    text: String,
    /// For messages.
    place: String,
    pub comes_with_golly: bool,
}

impl RuleFile {
    pub fn new(text: &str, place: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        Self { text, place: place.to_owned(), comes_with_golly: false }
    }

    pub fn read(path: &Path) -> Result<Self, Fault> {
        let place = path.display().to_string();
        let mut bytes = Vec::new();
        let file = std::fs::File::open(path);
        match file.and_then(|file| decoded(file).take(MOST_BYTES + 1).read_to_end(&mut bytes)) {
            Ok(_) => Ok(Self::new(&String::from_utf8_lossy(&bytes), &place)),
            Err(error) => Err(Fault::File { place, cause: error.to_string() }),
        }
    }

    /// The first of these sections: its heading, and its numbered lines.
    fn section<'a>(
        &'a self,
        headings: &[&str],
    ) -> Option<(&'a str, impl Iterator<Item = (usize, &'a str)> + use<'a>)> {
        let mut lines = (1..).zip(self.text.lines());
        let (_, heading) = lines.find(|(_, line)| headings.contains(&line.trim_end()))?;
        Some((heading.trim_end(), lines.take_while(|(_, line)| !line.starts_with('@'))))
    }

    pub fn has_transitions(&self) -> bool {
        self.section(&["@TABLE", "@TREE"]).is_some()
    }

    fn fault(&self, Flaw { line, cause }: Flaw) -> Fault {
        let line = line.map(|line| format!(", line {line}")).unwrap_or_default();
        Fault::File { place: format!("{}{line}", self.place), cause }
    }

    fn family(&self) -> Result<Family, Fault> {
        let refuse = |cause: &str| self.fault(Flaw::of_section(cause));
        if self.text.len() as u64 > MOST_BYTES {
            return Err(refuse("a rule file can have at most 64 MiB"));
        }
        let section = self.section(&["@TABLE", "@TREE"]);
        let (heading, lines) = section.ok_or_else(|| refuse("it has no @TABLE or @TREE line"))?;
        let lines = lines
            .map(|(number, line)| Line {
                number,
                text: line.split('#').next().unwrap_or("").trim(),
            })
            .filter(|line| !line.text.is_empty());
        let tree = if heading == "@TABLE" { table::read(lines) } else { tree::read(lines) };
        let tree = tree.map_err(|flaw| self.fault(flaw))?;
        // The states of a rule file are always the true ones: B0 brings no background here.
        Ok(match tree.states {
            2 if tree.next(|_| 0) == 0 => {
                Family::TwoState(Base::new(tree.to_table(), MOORE, Spelling::Map))
            }
            _ => Family::Tree(tree),
        })
    }

    /// The rule of this file. Colours and names come from the first file that has any: those
    /// `before` this one, this one, or those `after` it.
    pub fn define(self, name: &str, before: &[Self], after: &[Self]) -> Result<Definition, Fault> {
        let mut definition = Definition::new(name.to_owned(), self.family()?);
        let lender_of = |heading: &'static str| {
            let mut files = before.iter().chain([&self]).chain(after);
            let first = files.find(|file| file.section(&[heading]).is_some())?;
            first.section(&[heading]).filter(|_| !std::ptr::eq(first, &self))
        };
        let borrowed: Vec<_> = ["@COLORS", "@NAMES"].into_iter().filter_map(lender_of).collect();
        let mut text = format!("@RULE {name}\n");
        let (mut heading, mut is_first) = ("", true);
        for line in self.text.lines() {
            if line.starts_with('@') {
                (heading, is_first) = (line.trim_end(), heading.is_empty());
            }
            match line {
                _ if borrowed.iter().any(|section| section.0 == heading) => {}
                _ if !line.starts_with("@RULE") => text.extend([line, "\n"]),
                _ if is_first => {}
                // It still has to end the section before it.
                _ => text.push_str("@NOTES\n"),
            }
        }
        for (heading, lines) in borrowed {
            text.extend([heading, "\n"].into_iter().chain(lines.flat_map(|line| [line.1, "\n"])));
        }
        let whole = Self { text, ..self };
        whole.recolour(&mut definition.appearance);
        definition.file_comes_with_golly = whole.comes_with_golly;
        Ok(Definition { file_text: Some(whole.text), ..definition })
    }

    /// Applies `@COLORS` and `@NAMES`, in which a line that makes no sense is a comment.
    pub fn recolour(&self, appearance: &mut Appearance) {
        let lines = |heading| self.section(&[heading]).into_iter().flat_map(|section| section.1);
        for (_, line) in lines("@COLORS") {
            let words = line.split('#').next().unwrap_or("").split_whitespace();
            let numbers = words.map_while(|word| word.parse().ok());
            match numbers.take(6).collect::<Vec<u8>>()[..] {
                [r, g, b, to_r, to_g, to_b] => {
                    appearance.set_gradient([r, g, b], [to_r, to_g, to_b])
                }
                [state, r, g, b, ..] => appearance.set_colour(state.into(), [r, g, b]),
                _ => {}
            }
        }
        for (_, line) in lines("@NAMES") {
            if let Some((state, name)) = line.trim().split_once(char::is_whitespace)
                && let Ok(state) = state.parse()
            {
                appearance.set_name(state, name.trim().replace(char::is_control, " "));
            }
        }
    }
}
