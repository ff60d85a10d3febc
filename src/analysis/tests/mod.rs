mod details;
mod engines;
mod families;
mod known;
mod leaps;
mod liars;
mod properties;
mod stands;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::base::Settings;
use crate::format::ReadOptions;

use crate::tree::Tree;

/// Rules whose small soups mostly settle. The last has a background that blinks.
const ISOTROPIC: [&str; 6] =
    ["Life", "Life", "B36/S23", "B3678/S34678", "B2-a/S12", "B01245/S0125"];

fn soup() -> impl Strategy<Value = Vec<(i64, i64)>> {
    let cell = |at: i64| (at % 10 - 5, at / 10 - 5);
    any::<u128>()
        .prop_map(move |bits| (0..100).filter(|at| bits >> at & 1 != 0).map(cell).collect())
}

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1103);
    ProptestConfig {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    }
}

fn words(census: &[Tally]) -> String {
    let word = |it: &Tally| format!("{} {}", it.count, it.name.unwrap_or(&it.apgcode));
    census.iter().map(word).collect::<Vec<_>>().join(", ")
}

fn cells_of(name: &str) -> Vec<(i64, i64)> {
    read(name, "Life").tree().unwrap().cells().unwrap()
}

fn read(text: &str, rule: &str) -> Universe {
    let text = crate::catalog::find(text).map_or(text, |entry| entry.rle());
    let options = ReadOptions { rule: Some(rule.into()), ..ReadOptions::default() };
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
    pattern
        .analyze_with(&Options { max_generations, timeout: None, ..Options::default() }, go_on)
        .unwrap()
}

fn analyze(pattern: &Universe) -> Analysis {
    analyze_within(pattern, 1 << 40)
}
