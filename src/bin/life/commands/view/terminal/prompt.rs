//! The questions that the viewer asks in its bottom line.

use std::path::PathBuf;

use anyhow::ensure;
use crossterm::event::KeyCode;

use life_explorer::catalog;

use crate::output::file;
use crate::process::exit::Exit;

pub const USUAL_DENSITY: u32 = 50;

pub enum Question {
    Generation,
    Place,
    /// With the name that an empty answer stands for.
    File(PathBuf),
    Replace(PathBuf),
    /// With the way to end if the answer is yes.
    Quit(Exit),
    Insert,
    /// With the present one.
    Rule(String),
    State,
    Density,
}

pub struct Prompt {
    pub question: Question,
    pub answer: String,
}

impl Prompt {
    pub fn new(question: Question) -> Self {
        Self { question, answer: String::new() }
    }

    pub fn line(&self) -> String {
        let question = match &self.question {
            Question::Generation => "Go to generation (1e30, or +100 or -100 from here)".to_owned(),
            Question::Place => "Move to X,Y".to_owned(),
            Question::File(usual) => format!("Save as [{}]", usual.display()),
            Question::Replace(path) => format!("Replace {}? (y/n)", path.display()),
            Question::Quit(_) => "Quit and lose the edits? (y/n, or s to save them)".to_owned(),
            Question::Insert => "Insert a built-in (Tab completes), a file or RLE".to_owned(),
            Question::Rule(present) => format!("Rule [{present}]"),
            Question::State => "State to draw".to_owned(),
            Question::Density => format!("Percent of the cells to fill [{USUAL_DENSITY}]"),
        };
        format!("{question}: {}", self.answer)
    }

    pub fn type_key(&mut self, key: KeyCode) {
        match (key, self.completions().first()) {
            (KeyCode::Backspace, _) => drop(self.answer.pop()),
            (KeyCode::Char(character), _) => self.answer.push(character),
            (KeyCode::Tab, Some(&first)) => self.answer = first.to_owned(),
            _ => {}
        }
    }

    /// The built-in patterns that the answer may be the start of.
    pub fn completions(&self) -> Vec<&'static str> {
        let keys = catalog::all().iter().map(catalog::Entry::key);
        let is_offered = matches!(self.question, Question::Insert);
        keys.filter(|key| is_offered && key.starts_with(&self.answer.to_lowercase())).collect()
    }
}

/// The file that an answer means. No shell has seen it, so `~` is still to be filled in.
pub fn file(answer: &str, usual: PathBuf) -> anyhow::Result<PathBuf> {
    let path = match answer.strip_prefix("~/").zip(std::env::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None if answer.is_empty() => usual,
        None => answer.into(),
    };
    ensure!(!file::is_stream(&path), "Not saved: {} is not a file", path.display());
    Ok(path)
}
