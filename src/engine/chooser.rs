//! Choosing the engine for each turn.

use std::time::Duration;

use num_bigint::BigUint;

use super::cells::Cells;
use crate::Engine;

#[derive(Clone, Copy)]
pub struct Turn {
    pub engine: Engine,
    /// A step that takes longer is given up.
    pub limit: Option<Duration>,
    /// There is no other engine to fall back on.
    pub is_forced: bool,
}

impl Turn {
    pub fn forced(engine: Engine) -> Self {
        Self { engine, limit: None, is_forced: true }
    }
}

#[derive(Default)]
pub struct Chooser {}

impl Chooser {
    pub fn next(&mut self, remaining: &BigUint, cells: &mut Cells) -> Turn {
        Turn::forced(if remaining.bits() < 4 && cells.tiles_needed(10000).is_some() {
            Engine::Tiles
        } else {
            Engine::HashLife
        })
    }

    pub fn record(&mut self, _: Engine, _: &BigUint, _: Duration, _: &mut Cells) {}

    pub fn rule_out(&mut self, _: Engine) {}
}
