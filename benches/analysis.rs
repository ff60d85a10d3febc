//! The time to analyse two methuselahs, and a thousand soups one after another on one core.

use std::hint::black_box;
use std::num::NonZeroUsize;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use life_explorer::{ReadOptions, Universe, catalog};

const SOUPS: u64 = 1000;

fn analyze(text: &str) -> &'static str {
    let mut options = ReadOptions::default();
    options.settings.threads = NonZeroUsize::new(1);
    let universe = Universe::read(text.as_bytes(), &options).unwrap().universe;
    black_box(universe.analyze().unwrap()).kind()
}

/// The RLE of a 16 x 16 square of density one half. Each row comes from SplitMix64.
fn soup(number: u64) -> String {
    let row = |y: u64| {
        let mut bits = (16 * number + y + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (48..64).map(|x| if bits >> x & 1 == 0 { 'b' } else { 'o' }).collect::<String>()
    };
    (0..16).map(row).collect::<Vec<_>>().join("$") + "!"
}

fn analysis(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("analysis");
    group.sampling_mode(SamplingMode::Flat).sample_size(10).warm_up_time(Duration::from_secs(1));
    for name in ["rpentomino", "lidka"] {
        let rle = catalog::find(name).unwrap().rle();
        group.bench_function(name, |bencher| bencher.iter(|| assert_eq!(analyze(rle), "settles")));
    }
    let soups: Vec<String> = (0..SOUPS).map(soup).collect();
    group.bench_function("1000 soups", |bencher| {
        bencher.iter(|| soups.iter().for_each(|soup| assert_ne!(analyze(soup), "undecided")));
    });
    group.finish();
}

criterion_group!(benches, analysis);
criterion_main!(benches);
