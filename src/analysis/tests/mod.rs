mod known;
mod properties;

use super::*;
use crate::tree::Tree;
use crate::{ReadOptions, Settings};

fn read(text: &str, rule: &str) -> Universe {
    let text = crate::catalog::find(text).map_or(text, |entry| entry.rle());
    let options = ReadOptions { rule: Some(rule.parse().unwrap()), ..ReadOptions::default() };
    Universe::read(text.as_bytes(), &options).unwrap().universe
}

fn universe(cells: impl IntoIterator<Item = (i64, i64)>, rule: &str) -> Universe {
    let settings = Settings::default();
    let tree = Tree::from_cells(cells, settings.memory).unwrap();
    Universe::from_tree(tree, rule.parse().unwrap(), BigUint::ZERO, &settings).unwrap()
}

fn go_on(_: &Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

/// With no limit on the time, so that a busy machine gets the same answer.
fn analyze_within(pattern: &Universe, max_generations: u64) -> Analysis {
    pattern.analyze_with(&Options { max_generations, timeout: None, period: None }, go_on).unwrap()
}

fn analyze(pattern: &Universe) -> Analysis {
    analyze_within(pattern, 1 << 40)
}
