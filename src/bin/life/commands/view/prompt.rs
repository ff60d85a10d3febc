//! The questions that the viewer asks in its bottom line.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use life_explorer::BigUint;

use super::timeline::Timeline;
use crate::args::number;
use crate::output::file;
use crate::text::abridged;

pub enum Question {
    Generation,
    Place,
    /// With the name that an empty answer stands for.
    File(PathBuf),
    Replace(PathBuf),
}

pub struct Prompt {
    pub question: Question,
    pub answer: String,
}

impl Prompt {
    pub fn new(question: Question) -> Option<Self> {
        Some(Self { question, answer: String::new() })
    }

    pub fn line(&self) -> String {
        let question = match &self.question {
            Question::Generation => "Go to generation (1e30, or +100 or -100 from here)".to_owned(),
            Question::Place => "Move to X,Y".to_owned(),
            Question::File(usual) => format!("Save as [{}]", usual.display()),
            Question::Replace(path) => format!("Replace {}? (y/n)", path.display()),
        };
        format!("{question}: {}", self.answer)
    }
}

/// The generation that an answer means. With a sign it counts from the present one.
pub fn generation(answer: &str, timeline: &Timeline) -> anyhow::Result<BigUint> {
    let is_relative = answer.starts_with(['+', '-']);
    let from = if is_relative { timeline.target().clone() } else { BigUint::ZERO };
    let distance = number::integer(answer.trim_start_matches('+')).context(answer.to_owned())?;
    let generation = (distance + life_explorer::BigInt::from(from)).to_biguint();
    generation
        .filter(|generation| generation >= timeline.first())
        .with_context(|| format!("The pattern begins at generation {}", abridged(timeline.first())))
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
