//! The time to build, advance by 100 and measure 10,000 small patterns, one after another: from
//! cells, and from RLE.

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use life_explorer::{ReadOptions, Universe};

const PATTERNS: u64 = 10_000;
const SIDE: i64 = 8;

/// The 64 cells of each pattern, a bit for each.
fn patterns() -> impl Iterator<Item = u64> {
    (1..=PATTERNS).map(|number| {
        let bits = number.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (bits ^ bits >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
    })
}

fn time<T>(criterion: &mut Criterion, name: &str, inputs: Vec<T>, build: impl Fn(&T) -> Universe) {
    let work = |input: &T| {
        let mut universe = build(input);
        universe.advance(100u8).unwrap();
        black_box((universe.population(), universe.bounding_box()));
    };
    let mut group = criterion.benchmark_group("10000 small patterns");
    group.sampling_mode(SamplingMode::Flat).sample_size(10).warm_up_time(Duration::from_secs(1));
    group.bench_function(name, |bencher| bencher.iter(|| inputs.iter().for_each(work)));
    group.finish();
}

fn from_rle(criterion: &mut Criterion) {
    let rle = |bits: u64| {
        let letter = |at: i64| if bits >> at & 1 == 0 { 'b' } else { 'o' };
        let row = |y: i64| (0..SIDE).map(|x| letter(SIDE * y + x)).collect::<String>();
        (0..SIDE).map(row).collect::<Vec<_>>().join("$") + "!"
    };
    let options = ReadOptions::default();
    time(criterion, "read", patterns().map(rle).collect(), |text| {
        Universe::read(text.as_bytes(), &options).unwrap().universe
    });
}

fn from_cells(criterion: &mut Criterion) {
    let (rule, settings) = Default::default();
    time(criterion, "from_cells", patterns().collect(), |bits| {
        let live = (0..SIDE * SIDE).filter(|at| bits >> at & 1 != 0);
        Universe::from_cells(live.map(|at| (at % SIDE, at / SIDE)), &rule, &settings).unwrap()
    });
}

criterion_group!(benches, from_rle, from_cells);
criterion_main!(benches);
