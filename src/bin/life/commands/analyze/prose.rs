//! An analysis in words.

use std::ops::RangeInclusive;

use life_explorer::BigUint;
use life_explorer::analysis::{
    Analysis, Ending, Growth, Limit, Linear, Motion, Options, Periodic, Sample, Tally, Undecided,
};

use crate::text::grouped;

/// The rest of a sentence that begins with the pattern's name, and lines of detail, some empty.
pub fn describe(analysis: &Analysis, options: &Options) -> (String, Vec<String>) {
    match analysis {
        Analysis::Periodic(it) => periodic(it, analysis.kind()),
        Analysis::Dies(it) => {
            (format!("dies at generation {} ({})", grouped(&it.lifespan), peak(&it.peak)), vec![])
        }
        Analysis::Settles(it) => settles(it),
        Analysis::Linear(it) => linear(it, analysis.kind()),
        Analysis::Grows(it) => grows(it),
        Analysis::Undecided(it) => undecided(it, options),
        _ => (format!("is {}", analysis.kind()), vec![]),
    }
}

fn periodic(it: &Periodic, kind: &str) -> (String, Vec<String>) {
    let is_still = kind == "still_life";
    let mut verdict = match kind {
        _ if is_still => "is a still life".to_owned(),
        "oscillator" => format!("is an oscillator with {}", motion(&it.motion)),
        _ => format!("is a {kind} with {}", motion(&it.motion)),
    };
    if let Some(name) = it.name {
        verdict += &format!(": {name}");
    }
    let of_change = [
        it.modulus.as_ref().map(|modulus| format!("mod {}", grouped(modulus))),
        it.heat.map(|heat| format!("heat {}", rounded(heat))),
        it.volatility.map(|volatility| format!("volatility {}", rounded(volatility))),
    ];
    let measures = [it.population_range.as_ref().map(cells)]
        .into_iter()
        .chain(of_change.into_iter().filter(|_| !is_still))
        .chain([it.symmetry.map(|symmetry| format!("symmetry {symmetry}"))]);
    let is_one_object =
        matches!(&it.census[..], [only] if Some(&only.apgcode) == it.apgcode.as_ref());
    let parts = if is_one_object { String::new() } else { labelled("made of", &it.census) };
    let measures = measures.flatten().collect::<Vec<_>>().join(", ");
    (verdict, vec![measures, it.apgcode.clone().unwrap_or_default(), parts])
}

fn settles(it: &Ending) -> (String, Vec<String>) {
    let exactly = it.population.clone()..=it.population.clone();
    let cells = cells(it.population_range.as_ref().unwrap_or(&exactly));
    let verdict = format!(
        "settles at generation {} with {cells} ({})",
        grouped(&it.lifespan),
        peak(&it.peak)
    );
    (verdict, vec![census(&it.census)])
}

fn linear(it: &Linear, kind: &str) -> (String, Vec<String>) {
    let mut engines = it.engines.iter().map(motion);
    let verdict = format!("is a {kind} with {}", engines.next().unwrap_or_default());
    let gain = format!(
        "gains {} every {}, checked to generation {}",
        counted(&it.gain, "cell"),
        counted(&it.interval, "generation"),
        grouped(&it.checked_to)
    );
    let others = engines.map(|engine| format!("and another active part with {engine}"));
    (verdict, others.chain([labelled("each period adds", &it.emits), gain]).collect())
}

fn grows(it: &Growth) -> (String, Vec<String>) {
    let verdict = format!("grows like t^{:.2}, as far as was observed", it.order);
    (verdict, vec![format!("from {} to {}", sample(&it.from), sample(&it.to))])
}

fn undecided(it: &Undecided, options: &Options) -> (String, Vec<String>) {
    let reason = match (it.limit, options.timeout, &options.period) {
        (Limit::Period, _, Some(period)) => {
            let verdict =
                format!("is undecided: it is not back after {}", counted(period, "generation"));
            return (verdict, vec![]);
        }
        (Limit::Generations, ..) => {
            format!("within --max-gens {}", grouped(options.max_generations))
        }
        (Limit::Time, Some(timeout), _) => format!("within --timeout {}s", timeout.as_secs_f64()),
        (Limit::Memory, ..) => "for lack of memory".to_owned(),
        _ => "because it was stopped".to_owned(),
    };
    let meeting = it.meeting.as_ref().map(|generation| {
        format!(
            "all its objects are periodic, but two may meet at generation {}",
            grouped(generation)
        )
    });
    let seen = format!("{} ({})", sample(&it.last), peak(&it.peak));
    (format!("is undecided {reason}"), vec![seen, meeting.unwrap_or_default()])
}

fn motion(motion: &Motion) -> String {
    let period = format!("period {}", grouped(&motion.period));
    match motion.speed() {
        Some(speed) => {
            format!("{period} and speed {speed}, moving by ({}, {})", motion.dx, motion.dy)
        }
        None => period,
    }
}

pub fn census(tallies: &[Tally]) -> String {
    let words = |it: &Tally| format!("{} {}", grouped(it.count), it.name.unwrap_or(&it.apgcode));
    tallies.iter().map(words).collect::<Vec<_>>().join(", ")
}

fn labelled(label: &str, tallies: &[Tally]) -> String {
    if tallies.is_empty() { String::new() } else { format!("{label} {}", census(tallies)) }
}

fn counted(count: &BigUint, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if *count == 1u8.into() { "" } else { "s" })
}

fn cells(range: &RangeInclusive<BigUint>) -> String {
    let most = counted(range.end(), "cell");
    if range.start() == range.end() {
        most
    } else {
        format!("{} to {most}", grouped(range.start()))
    }
}

fn sample(it: &Sample) -> String {
    format!("{} at generation {}", counted(&it.population, "cell"), grouped(&it.generation))
}

fn peak(it: &Sample) -> String {
    format!("peak {} at generation {}", grouped(&it.population), grouped(&it.generation))
}

fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}
