//! Cell updates a second on one core: of each kernel alone, and of the tile engine on a dense torus.

// The kernels are private to the library, so they are compiled in again, and only partly used.
#[allow(dead_code, unused_imports)]
#[path = "../src/base/mod.rs"]
mod base;
#[allow(dead_code, unused_imports)]
#[path = "../src/geometry/mod.rs"]
mod geometry;
#[allow(dead_code, unused_imports)]
#[path = "../src/kernel/mod.rs"]
mod kernel;
#[allow(dead_code, unused_imports)]
#[path = "../src/rule/mod.rs"]
mod rule;

use std::hint::black_box;
use std::num::NonZeroUsize;
use std::time::Duration;

use base::Kernel;
use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use kernel::{InstructionSet, Stepper, Window};
use life_explorer::{Engine, Settings, Universe};

const RULES: [&str; 5] =
    ["B3/S23", "B36/S23", "B3/S2-i34q", "B2n3/S23-q", "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e"];

fn random_words() -> impl FnMut() -> u64 {
    let mut state = 0x9e37_79b9_7f4a_7c15_u64;
    move || {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        state
    }
}

/// A whole window for 16 generations.
fn window(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("window");
    group.throughput(Throughput::Elements((Window::SIDE * Window::SIDE * 16) as u64));
    let mut word = random_words();
    let fates: Vec<_> = (0..512).map(|cells| cells != 0 && word() & 1 != 0).collect();
    let random = ("random", [rule::Table::from_fn(|cells| fates[cells]); 2]);
    let named = RULES.map(|name| (name, *name.parse::<rule::Rule>().unwrap().tables()));
    for kernel in Kernel::available() {
        for (kind, tables) in named.iter().chain([&random]) {
            let mut stepper = Stepper::new(tables, InstructionSet::detect(kernel).unwrap());
            let mut window = Window { rows: std::array::from_fn(|_| word()) };
            group.bench_function(format!("{}/{kind}", kernel.name()), |bencher| {
                bencher.iter(|| stepper.advance(black_box(&mut window), black_box(16), false));
            });
        }
    }
}

/// The base case of HashLife, on a glider among blocks.
fn centre(criterion: &mut Criterion) {
    let mut start = Window::EMPTY;
    start.rows[24..27].copy_from_slice(&[2 << 20, 4 << 20, 7 << 20]);
    for y in [3, 4, 20, 21, 42, 43, 57, 58] {
        start.rows[y] = 3 << 40;
    }
    let life: rule::Rule = RULES[0].parse().unwrap();
    for kernel in Kernel::available() {
        let instructions = InstructionSet::detect(kernel).unwrap();
        let mut stepper = Stepper::new(life.tables(), instructions);
        criterion.bench_function(&format!("centre/{}", kernel.name()), |bencher| {
            bencher.iter(|| {
                let mut window = black_box(start);
                instructions.vectorised(
                    #[inline(always)]
                    || stepper.advance_centre(&mut window, black_box(16), false),
                );
                window
            });
        });
    }
}

/// A soup so young that no tile sleeps.
fn torus(criterion: &mut Criterion) {
    const SIDE: u64 = 1024;
    const GENERATIONS: u64 = 256;
    let mut word = random_words();
    let mut row = || (0..SIDE).map(|_| if word() & 1 == 0 { 'b' } else { 'o' }).collect::<String>();
    let body = (0..SIDE).map(|_| row()).collect::<Vec<_>>().join("$\n");
    let soup = format!("x = {SIDE}, y = {SIDE}, rule = B3/S23:T{SIDE},{SIDE}\n{body}!");

    let mut group = criterion.benchmark_group("torus");
    group.throughput(Throughput::Elements(SIDE * SIDE * GENERATIONS)).sample_size(30);
    for kernel in life_explorer::Kernel::available() {
        let mut settings = Settings::default();
        (settings.engine, settings.threads, settings.kernel) =
            (Engine::Tiles, NonZeroUsize::new(1), Some(kernel));
        let on_tiles = || {
            let mut universe: Universe = soup.parse().unwrap();
            universe.set_settings(&settings).unwrap();
            universe.advance(16u8).unwrap();
            universe
        };
        group.bench_function(kernel.name(), |bencher| {
            bencher.iter_batched_ref(
                on_tiles,
                |universe| universe.advance(GENERATIONS).unwrap(),
                BatchSize::PerIteration,
            );
        });
    }
}

criterion_group! {
    name = kernels;
    config = Criterion::default().warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    targets = window, centre, torus
}
criterion_main!(kernels);
