//! What the caller hears of a search.

use super::haul::Haul;

/// How far a search has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Status<'a> {
    /// The haul, which is up to about a second behind. It can be saved, and continued later.
    pub haul: &'a Haul,
    /// The soups that this call has run.
    pub done: u64,
    /// The soups that this call is to run, if there is an end to them.
    pub total: Option<u64>,
}

/// Why a search ended.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Outcome {
    /// Every soup is counted.
    Finished,
    /// The observer, or the control of the settings, asked to stop.
    Stopped,
    /// Most of the first 16 soups do not settle, so no more were run.
    Explodes,
}
