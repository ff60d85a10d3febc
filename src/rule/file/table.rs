//! The `@TABLE` section: transitions with variables and symmetries, of which the first match wins.

use std::rc::Rc;

use ahash::AHashMap;

use super::compile::{Compiler, SetId, TooLarge};
use super::symmetry::{NEIGHBOURHOODS, Neighbourhood, Symmetry};
use super::{Flaw, Line, quoted};
use crate::rule::DecisionTree;

/// With a transition for each value of the bound variables, and for each symmetric image.
const MOST_TRANSITIONS: usize = 1 << 21;

/// What has been read so far.
#[derive(Default)]
struct TableReader<'a> {
    compiler: Option<Compiler>,
    neighbourhood: Option<&'static Neighbourhood>,
    symmetry: Option<Symmetry>,
    /// As in Golly, the last `symmetries` line holds for every transition, above it or below.
    last_symmetries: &'a str,
    /// The states of each, without repeats and in the order in which they were listed.
    variables: AHashMap<&'a str, Rc<[u8]>>,
    transitions: usize,
}

/// One place of a transition.
#[derive(Clone, Copy)]
enum Term {
    Free(SetId),
    /// By its place among the line's bound variables.
    Bound(usize),
}

pub(super) fn read<'a>(lines: impl Iterator<Item = Line<'a>>) -> Result<DecisionTree, Flaw> {
    let lines: Vec<Line> = lines.collect();
    let mut headers = lines.iter().filter_map(|line| line.text.split_once(':'));
    let last = headers.rfind(|(key, _)| key.trim_end().eq_ignore_ascii_case("symmetries"));
    let last_symmetries = last.map_or("", |(_, value)| value.trim());
    let mut reader = TableReader { last_symmetries, ..TableReader::default() };
    for line in lines {
        let first_word = line.text.split(char::is_whitespace).next().unwrap_or("");
        match line.text.split_once(':') {
            _ if first_word.eq_ignore_ascii_case("var") => reader.read_variable(line)?,
            Some((key, value)) if !key.contains(',') => reader.read_header(line, key, value)?,
            _ => reader.read_transition(line)?,
        }
    }
    match (reader.compiler, reader.neighbourhood, reader.symmetry) {
        (Some(compiler), Some(neighbourhood), Some(_)) => compiler
            .finish(neighbourhood.cells)
            .map_err(|limit| Flaw::of_section(limit.to_string())),
        _ => Err(Flaw::of_section(HEADER_FIRST)),
    }
}

const HEADER_FIRST: &str = "a table begins with n_states, neighborhood and symmetries";

impl<'a> TableReader<'a> {
    fn read_header(&mut self, line: Line, key: &str, value: &str) -> Result<(), Flaw> {
        let value = value.trim();
        let unknown = |known: Vec<&str>| {
            line.flaw(format!("{key} must be one of {}, not {}", known.join(", "), quoted(value)))
        };
        match (key.trim_end().to_ascii_lowercase().as_str(), self.neighbourhood) {
            ("n_states", _) if self.transitions == 0 && self.variables.is_empty() => {
                self.compiler = Some(Compiler::new(line.states(value)?));
            }
            ("neighborhood", _) if self.transitions == 0 => {
                let found = NEIGHBOURHOODS.iter().find(|known| known.name == value);
                let names = || NEIGHBOURHOODS.iter().map(|known| known.name).collect();
                self.neighbourhood = Some(found.ok_or_else(|| unknown(names()))?);
                self.symmetry = None;
            }
            ("symmetries", Some(neighbourhood)) => {
                let own = neighbourhood.symmetry(value);
                let own = own.ok_or_else(|| unknown(neighbourhood.symmetry_names()))?;
                self.symmetry = Some(neighbourhood.symmetry(self.last_symmetries).unwrap_or(own));
            }
            ("n_states" | "neighborhood" | "symmetries", _) => {
                return Err(line.flaw(format!("{HEADER_FIRST}, in that order")));
            }
            _ => return Err(line.flaw(format!("{} is not a keyword of tables", quoted(key)))),
        }
        Ok(())
    }

    /// The states that a variable or a number stands for.
    fn states_of(&self, line: Line, word: &str) -> Result<Rc<[u8]>, Flaw> {
        let states = self.compiler.as_ref().ok_or_else(|| line.flaw(HEADER_FIRST))?.states();
        match (self.variables.get(word), word.parse::<usize>()) {
            (Some(listed), _) => Ok(listed.clone()),
            (_, Ok(state)) if state < states => Ok([state as u8].into()),
            (_, Ok(state)) => Err(line.flaw(format!("there is no state {state} among {states}"))),
            _ => Err(line.flaw(format!("{} is neither a state nor a variable", quoted(word)))),
        }
    }

    fn read_variable(&mut self, line: Line<'a>) -> Result<(), Flaw> {
        let is_separator = |c: char| c.is_whitespace() || "={},".contains(c);
        let mut words = line.text.split(is_separator).filter(|word| !word.is_empty()).skip(1);
        let name = words.next().unwrap_or("");
        let (mut states, mut is_listed) = (Vec::new(), [false; 256]);
        for word in words {
            let is_new = |&state: &u8| !std::mem::replace(&mut is_listed[usize::from(state)], true);
            states.extend(self.states_of(line, word)?.iter().copied().filter(is_new));
        }
        if states.is_empty() {
            return Err(line.flaw("write a variable like var a={0,1}"));
        }
        self.variables.insert(name, states.into());
        Ok(())
    }

    /// The words of a transition. Those beyond the last that counts are ignored.
    fn words(&self, line: Line<'a>, wanted: usize) -> Result<Vec<&'a str>, Flaw> {
        let text = line.text;
        let may_be_packed = self.compiler.as_ref().is_some_and(|it| it.states() <= 10)
            && self.variables.is_empty()
            && !text.contains(',');
        if may_be_packed && text.bytes().take_while(u8::is_ascii_digit).count() >= wanted {
            return Ok((0..wanted).map(|at| &text[at..=at]).collect());
        }
        let words = text.split(|c: char| c == ',' || c.is_whitespace());
        let words: Vec<&str> = words.filter(|word| !word.is_empty()).take(wanted).collect();
        if words.len() < wanted {
            return Err(
                line.flaw(format!("a transition needs {wanted} entries, not {}", words.len()))
            );
        }
        Ok(words)
    }

    fn read_transition(&mut self, line: Line<'a>) -> Result<(), Flaw> {
        let (Some(neighbourhood), Some(symmetry)) = (self.neighbourhood, &self.symmetry) else {
            return Err(line.flaw(HEADER_FIRST));
        };
        let inputs = neighbourhood.cells.len();
        let words = self.words(line, inputs + 1)?;
        let lists = words.iter().map(|word| self.states_of(line, word));
        let lists: Vec<Rc<[u8]>> = lists.collect::<Result<_, _>>()?;

        // A variable that is used twice has one value throughout.
        let is_repeated = |word: &str| words.iter().filter(|&&other| other == word).count() > 1;
        let mut bound: Vec<(&str, &[u8])> = (words.iter().zip(&lists))
            .filter(|(word, states)| states.len() > 1 && is_repeated(word))
            .map(|(&word, states)| (word, &states[..]))
            .collect();
        bound.sort_unstable();
        bound.dedup();
        let place_of = |word: &str| bound.iter().position(|variable| variable.0 == word);
        let output = place_of(words[inputs]);
        if output.is_none() && lists[inputs].len() > 1 {
            let name = quoted(words[inputs]);
            return Err(line.flaw(format!("the output {name} must also be among the inputs")));
        }
        let assignments = bound.iter().fold(1usize, |count, it| count.saturating_mul(it.1.len()));
        self.transitions =
            assignments.saturating_mul(symmetry.images.len()).saturating_add(self.transitions);
        if self.transitions > MOST_TRANSITIONS {
            return Err(line.flaw(format!(
                "bound variables and symmetries take the table past the limit of \
                 {MOST_TRANSITIONS} transitions"
            )));
        }

        let compiler = self.compiler.as_mut().ok_or_else(|| line.flaw(HEADER_FIRST))?;
        let too_large = |limit: TooLarge| line.flaw(limit.to_string());
        let entries = (0..inputs).map(|at| match place_of(words[at]) {
            Some(place) => Ok(Term::Bound(place)),
            None => compiler.set_of(&lists[at]).map(Term::Free),
        });
        let entries: Vec<Term> = entries.collect::<Result<_, _>>().map_err(too_large)?;
        let (mut values, mut sets) = (Vec::new(), Vec::new());
        for mut assignment in 0..assignments {
            // The variable whose name sorts first changes fastest.
            values.clear();
            for (_, states) in &bound {
                values.push(states[assignment % states.len()]);
                assignment /= states.len();
            }
            let output = output.map_or(lists[inputs][0], |place| values[place]);
            for image in &symmetry.images {
                sets.clear();
                sets.extend(image.iter().map(|&at| match entries[at] {
                    Term::Free(set) => set,
                    Term::Bound(place) => SetId::from(values[place]),
                }));
                compiler.add(&sets, symmetry.permutes, output).map_err(too_large)?;
            }
        }
        Ok(())
    }
}
