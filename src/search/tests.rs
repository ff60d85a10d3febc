use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use super::exact::{Exact, Fate};
use super::objects::{Objects, summed};
use super::quick::Quick;
use super::*;
use crate::base::{Control, Kernel, Settings};
use crate::universe::Universe;

fn options(rule: &str, symmetry: &str, soups: u64) -> Options {
    let (rule, symmetry) = (rule.parse().unwrap(), symmetry.parse().ok());
    Options { rule, symmetry, root: "k_test".into(), soups: Some(soups), ..Options::default() }
}

fn go_on(_: &Status) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

fn searched(options: &Options) -> Haul {
    let mut haul = Haul::new(options);
    assert_eq!(haul.search(options, go_on).unwrap(), Outcome::Finished);
    haul
}

/// Holds the quick path to the exact one, and gives the number of soups that it decided.
fn decided(rule: &str, kernel: Kernel, soups: impl Iterator<Item = Vec<(i64, i64)>>) -> usize {
    let mut exact = Exact::new(&rule.parse().unwrap(), Settings::default()).unwrap();
    let mut quick = Quick::new(&rule.parse().unwrap(), Some(kernel), 1 << 20).unwrap();
    let (mut objects, mut counts) = (Objects::default(), Vec::new());
    let is_decided = |soup: &Vec<(i64, i64)>| {
        let soup = &crate::geometry::sorted(soup.iter().copied());
        let Some(bound) = quick.settle(soup, &mut objects, &mut counts) else { return false };
        let Ok(Fate::Settles { lifespan, census }) = exact.fate(soup, false, &Control::default())
        else {
            panic!("{rule}: {soup:?} does not settle");
        };
        assert_eq!(summed(&counts), summed(&objects.number(census)), "{rule}: {soup:?}");
        assert!(lifespan <= bound, "{rule}: {soup:?} lives for {lifespan}, not {bound}");
        true
    };
    soups.filter(is_decided).count()
}

#[test]
fn the_quick_path_decides_nearly_every_soup_and_agrees_with_the_exact_one() {
    for (rule, symmetry, soups) in [
        ("B3/S23", "C1", 60),
        ("B3/S23", "D8_1", 30),
        ("B3/S23", "D2_+1", 20),
        ("B3/S23", "2x128", 10),
        ("B36/S23", "C2_4", 30),
        ("B3/S2-i34q", "C1", 60),
        ("B3678/S34678", "D4_x1", 30),
        ("B2/S34H", "C1", 30),
        ("B0123478/S01234678", "C1", 30),
        ("B01245/S0125", "C1", 30),
    ] {
        let symmetry: Symmetry = symmetry.parse().unwrap();
        for kernel in [Kernel::available()[0], Kernel::Strict] {
            let all = (0..soups).map(|at| symmetry.soup(&format!("k_test{at}")));
            let decided = decided(rule, kernel, all);
            assert!(decided >= soups * 9 / 10, "{rule} {symmetry}: {decided} of {soups}");
        }
    }
}

#[test]
fn ships_that_are_put_aside_still_hit_and_miss_what_they_would() {
    let cells = |pattern: &str| {
        let small =
            |(x, y): (crate::BigInt, crate::BigInt)| (x.try_into().unwrap(), y.try_into().unwrap());
        Universe::open(pattern).unwrap().cells().unwrap().map(small).collect::<Vec<(i64, i64)>>()
    };
    let targets = ["2o$2o!", "3o!", "bo$o$3o!", "3o$o$bo!", "bo2bo$o$o3bo$4o!"].map(cells);
    let glider = cells("bo$2bo$3o!");
    let mut random = fastrand::Rng::with_seed(16);
    let scene = |at: usize| {
        // Each target is where the glider comes close to it after about 400 generations.
        let [x, y] = [[100, 100], [100, 100], [200, 0], [200, 200], [300, 100]][at % 5];
        let (dx, dy) = (x + random.i64(-10..=10), y + random.i64(-10..=10));
        let target = targets[at % 5].iter().map(|&(x, y)| (x + dx, y + dy));
        target.chain(glider.iter().copied()).collect()
    };
    assert_eq!(decided("B3/S23", Kernel::Strict, (0..150).map(scene)), 150);
}

#[test]
fn the_longest_lived_soups_have_the_lifespans_of_an_analysis() {
    let options = options("B3/S23", "C1", 40);
    let mut exact = Exact::new(&options.rule, Settings::default()).unwrap();
    let lifespan = |number| {
        let soup = Symmetry::default().soup(&format!("k_test{number}"));
        let Ok(Fate::Settles { lifespan, .. }) =
            exact.fate(&crate::geometry::sorted(soup), false, &Control::default())
        else {
            panic!("{number}")
        };
        (std::cmp::Reverse(lifespan), number)
    };
    let mut expected = Vec::from_iter((0..40).map(lifespan));
    expected.sort();
    let haul = searched(&options);
    let found = haul.longest().map(|(soup, lifespan)| (std::cmp::Reverse(lifespan), soup.number));
    assert_eq!(Vec::from_iter(found), expected[..10]);
}

#[test]
fn a_haul_depends_on_neither_threads_kernel_memory_nor_shards() {
    let mut options = options("B3/S23", "D2_x", 200);
    options.settings.threads = NonZeroUsize::new(3);
    let whole = searched(&options);
    let threads = NonZeroUsize::new(1);
    let kernel = Some(Kernel::Portable);
    options.settings = Settings { threads, kernel, memory: 16 << 20, ..Settings::default() };
    let shard = |part| searched(&Options { shard: Some((part, 3)), ..options.clone() });
    let [a, b, c] = [1, 2, 0].map(shard);
    let some = Haul::merge([c.clone(), a.clone()]).unwrap();
    assert_eq!(some.missing(), b.ranges());
    assert_eq!(Haul::merge([b.clone(), c, a.clone(), b.clone()]).unwrap(), whole);

    let mut resumed: Haul = serde_json::from_str(&serde_json::to_string(&some).unwrap()).unwrap();
    assert_eq!(resumed, some);
    resumed.search(&options, go_on).unwrap();
    assert_eq!(resumed, whole);

    let error = Haul::merge([some, Haul::merge([a, b]).unwrap()]).unwrap_err().to_string();
    assert!(error.contains("k_test0 to k_test65"), "{error}");
}

#[test]
fn given_patterns_count_like_the_soups_that_they_are() {
    let soups = options("B36/S23", "C1", 30);
    let given = Options { symmetry: None, ..soups.clone() };
    let patterns = |first: u64| {
        let cells = (first..).map(|at| Symmetry::default().soup(&format!("k_test{at}")));
        cells.map(|cells| Universe::from_cells(cells, &soups.rule, &Settings::default()))
    };
    let mut haul = Haul::new(&given);
    haul.search_patterns(patterns(0).take(10), &given, go_on).unwrap();
    assert!(haul.clone().search_patterns(patterns(1), &given, go_on).is_err());
    haul.search_patterns(patterns(0), &given, go_on).unwrap();
    let made = searched(&soups);
    assert_eq!((haul.census(), &haul.longest), (made.census(), &made.longest));
    let (longest, _) = haul.longest().next().unwrap();
    let population = |haul: &Haul| haul.soup(longest, &soups.rule).unwrap().population();
    assert_eq!(population(&haul), population(&made));
}

#[test]
fn soups_on_a_torus_and_verified_soups_are_counted() {
    let torus = searched(&Options { verify: true, ..options("B3/S23:T20,20", "C1", 4) });
    let plane = searched(&Options { verify: true, ..options("B3/S23", "C1", 4) });
    assert_eq!([torus.longest().count(), plane.longest().count()], [4, 4]);
    assert_ne!(torus.census(), plane.census());
}

#[test]
fn every_kernel_gives_an_isotropic_soup_its_lifespan() {
    for kernel in Kernel::available() {
        let mut options =
            Options { root: "k_x".into(), first: 8, ..options("B3/S2-i34q", "C1", 1) };
        options.settings.kernel = Some(kernel);
        assert_eq!(searched(&options).longest().next().unwrap().1, 125, "{kernel:?}");
    }
}

#[test]
fn a_replicator_is_set_aside_and_an_explosion_ends_the_search() {
    let mut highlife = options("B36/S23", "C1", 1);
    (highlife.root, highlife.first) = ("k_open".to_owned(), 447);
    assert_eq!(Vec::from_iter(searched(&highlife).unsettled().map(|it| it.1)), ["grows"]);
    let seeds = options("B2/S", "C1", 1000);
    assert_eq!(Haul::new(&seeds).search(&seeds, go_on).unwrap(), Outcome::Explodes);
}

#[test]
fn soups_are_verified_in_other_families() {
    for rule in ["23/3/3", "R2,C0,M1,S6..9,B7..8,NM", "B2/S34H"] {
        let haul = searched(&Options { verify: true, ..options(rule, "C1", 12) });
        assert!(haul.soups() == 12 && !haul.census().is_empty(), "{rule}");
    }
}

#[test]
fn a_survey_sums_a_rule_up() {
    let survey = |rule| RuleSurvey::of(&options(rule, "C1", 60), go_on).unwrap();
    let life = survey("B3/S23");
    assert_eq!((life.explodes, life.periods[0], &*life.speeds[0]), (false, 2, "c/4 diagonal"));
    assert!(life.still_lifes > 5 && life.longest.is_some());
    assert_eq!((survey("B2/S").explodes, survey("B2/S").soups), (true, 16));
}
