//! Soups a second on one core, from a cold start.

use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use life_explorer::search::{Haul, Options};

const SOUPS: u64 = 20_000;

fn search(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("search");
    group.sampling_mode(SamplingMode::Flat).sample_size(10).warm_up_time(Duration::from_secs(1));
    group.throughput(Throughput::Elements(SOUPS));
    for (rule, symmetry) in
        [("B3/S23", "C1"), ("B3/S23", "D2_+1"), ("B3/S23", "D8_1"), ("B38/S238", "C1")]
    {
        let mut options = Options::default();
        (options.rule, options.symmetry) = (rule.parse().unwrap(), symmetry.parse().ok());
        (options.root, options.soups) = ("k_open".to_owned(), Some(SOUPS));
        options.settings.threads = NonZeroUsize::new(1);
        group.bench_function(format!("{rule} {symmetry}"), |bencher| {
            bencher.iter(|| {
                let mut haul = Haul::new(&options);
                haul.search(&options, |_| ControlFlow::Continue(())).unwrap();
                assert_eq!(haul.soups(), SOUPS);
            });
        });
    }
    group.finish();
}

criterion_group!(benches, search);
criterion_main!(benches);
