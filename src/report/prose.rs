//! An analysis in words.

use std::ops::RangeInclusive;

use num_bigint::BigUint;

use crate::analysis::{
    Analysis, Census, Changes, Course, Ending, Growth, Limit, Linear, Motion, Object, Options,
    Periodic, RuleRange, Sample, Stream, Tally, Undecided,
};
use crate::base::text::grouped;
use crate::geometry::Turn;

/// What is not looked for under a rule that has no separate objects.
pub const LEFT_OUT: &str = "this rule has no separate objects, so these are left out: apgcode, census, heat, rule range, guns and puffers";
/// What follows the number of things that are too many to list.
pub const IN_JSON: &str = ", which --json lists";
/// More objects or streams than this are only counted.
const MOST_LISTED: usize = 8;

/// The longest apgcodes that are shown whole: on a line of their own, and among other words.
const LONGEST_CODES: (usize, usize) = (100, 28);

/// The lines for a pattern of this name, and what is said of it.
pub fn paragraph(name: &str, (verdict, details): (String, Vec<String>)) -> Vec<String> {
    let details =
        details.into_iter().filter(|line| !line.is_empty()).map(|line| format!("  {line}"));
    [format!("{name} {verdict}")].into_iter().chain(details).collect()
}

/// The rest of a sentence that begins with the pattern's name, and lines of detail, some empty.
pub fn describe(analysis: &Analysis, options: &Options) -> (String, Vec<String>) {
    let (verdict, mut details) = match analysis {
        Analysis::Periodic(it) => periodic(it, analysis.kind()),
        Analysis::Dies(it) => {
            (format!("dies at generation {} ({})", grouped(&it.lifespan), ending_peak(it)), vec![])
        }
        Analysis::Settles(it) => settles(it),
        Analysis::Linear(it) => linear(it, analysis.kind()),
        Analysis::Grows(it) => grows(it),
        Analysis::Undecided(it) => undecided(it, options),
        Analysis::Empty => ("is empty".to_owned(), vec![]),
    };
    let (objects, rules) = match analysis {
        Analysis::Periodic(it) => (&it.objects[..], &it.rule_range),
        Analysis::Dies(it) | Analysis::Settles(it) => (&it.objects[..], &it.rule_range),
        Analysis::Linear(it) => (&[][..], &it.rule_range),
        _ => return (verdict, details),
    };
    if options.rule_range {
        details.extend(rule_range(rules.as_deref()));
    }
    details.extend(
        objects.first().map(|first| format!("at generation {}:", grouped(&first.generation))),
    );
    details.extend(objects.iter().map(object));
    (verdict, details)
}

fn rule_range(it: Option<&RuleRange>) -> Vec<String> {
    let Some(it) = it else {
        return vec![
            "no rule range: the rule is not isotropic, or there is too much to follow".to_owned(),
        ];
    };
    let ranges = [("isotropic", Some(&it.isotropic)), ("totalistic", it.totalistic.as_ref())];
    Vec::from(ranges.map(|(kind, range)| match range {
        Some(range) => format!("{kind} rules from {} to {}", range.start(), range.end()),
        None => format!("no {kind} rule"),
    }))
}

fn object(it: &Object) -> String {
    format!("  {} {}", name(it.name, &it.apgcode), place(it))
}

/// `still life`, `period-2 oscillator`, `c/4 diagonal spaceship`
pub fn behaviour(period: &BigUint, speed: Option<&str>) -> String {
    match speed {
        Some(speed) => format!("{speed} spaceship"),
        None if *period == 1u8.into() => "still life".to_owned(),
        None => format!("period-{} oscillator", grouped(period)),
    }
}

/// Where an object is, how it is turned, its phase and its course.
pub fn place(it: &Object) -> String {
    let mut line = format!("at ({}, {})", it.bounds.left(), it.bounds.top());
    if let Some(turn) = it.turn().filter(|&turn| turn != Turn::default() && !it.motion.moves()) {
        line += &format!(", {turn}");
    }
    if it.orientation.is_some() && it.motion.period != 1u8.into() {
        line += &format!(", phase {}", it.phase);
    }
    line + &it.course().map(|it| format!(", {}", course(&it))).unwrap_or_default()
}

pub(super) fn course(it: &Course) -> String {
    let offset =
        if it.offset == 0.into() { String::new() } else { format!(" at offset {}", it.offset) };
    format!("heading {} on lane {}, timing {}{offset}", it.direction, it.lane, it.timing)
}

fn stream(it: &Stream) -> String {
    let ship = format!(
        "1 {} every {}, {}",
        name(it.name, &it.apgcode),
        counted(&it.spacing, "generation"),
        course(&it.course)
    );
    if it.lane_step == 0.into() {
        ship
    } else {
        format!("{ship}, each {:+} lanes on", it.lane_step)
    }
}

pub(super) fn changes(it: Option<&Changes>) -> Vec<String> {
    let line = |label: &str, objects: &[Object]| {
        let placed = |it: &Object| {
            format!("{} at ({}, {})", name(it.name, &it.apgcode), it.bounds.left(), it.bounds.top())
        };
        match objects.len() {
            0 => String::new(),
            1..=MOST_LISTED => {
                format!("{label} {}", Vec::from_iter(objects.iter().map(placed)).join(", "))
            }
            count => format!("{label} {} objects{IN_JSON}", grouped(count)),
        }
    };
    it.map(|it| vec![line("lost", &it.lost), line("gained", &it.gained)]).unwrap_or_default()
}

/// The rest of a sentence that begins with the pattern's name, and lines of detail.
pub fn describe_census(it: &Census) -> (String, Vec<String>) {
    let objects: BigUint = it.tallies.iter().map(|tally| &tally.count).sum();
    let (objects, active) = (counted(&objects, "object"), counted(&it.active_count, "active part"));
    let width = it.tallies.first().map_or(0, |most| grouped(&most.count).len());
    let tally = |it: &Tally<BigUint>| format!("{:>width$} {}", grouped(&it.count), kind(it));
    let shown = if it.objects.is_empty() { MOST_LISTED } else { usize::MAX };
    let parts = it.active.iter().take(shown).map(|part| {
        let (cells, bounds) = (counted(&part.population, "cell"), &part.bounds);
        format!(
            "active: {cells} in {} x {} at ({}, {})",
            bounds.width(),
            bounds.height(),
            bounds.left(),
            bounds.top()
        )
    });
    let others = &it.active_count - it.active.len().min(shown);
    let others =
        (others > BigUint::ZERO).then(|| format!("and {}", counted(&others, "more active part")));
    let placed = it.objects.iter().map(object);
    let lines = it
        .tallies
        .iter()
        .map(tally)
        .chain(parts)
        .chain(others)
        .chain((!it.objects.is_empty()).then(|| "objects:".to_owned()))
        .chain(placed);
    (
        format!("has {objects} and {active} at generation {}", grouped(&it.generation)),
        lines.collect(),
    )
}

pub(super) fn name(name: Option<&str>, apgcode: &str) -> String {
    name.map_or_else(|| shortened(apgcode, LONGEST_CODES.1), str::to_owned)
}

fn shortened(apgcode: &str, longest: usize) -> String {
    if apgcode.len() > longest {
        format!("{}...", &apgcode[..longest - 3])
    } else {
        apgcode.to_owned()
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
        it.strict_volatility
            .filter(|&strict| Some(strict) != it.volatility)
            .map(|strict| format!("strict volatility {}", rounded(strict))),
        it.rotor.as_ref().map(|rotor| format!("rotor {}", grouped(rotor))),
        it.stator.as_ref().map(|stator| format!("stator {}", grouped(stator))),
    ];
    let measures = [it.population_range.as_ref().map(cells)]
        .into_iter()
        .chain(of_change.into_iter().filter(|_| !is_still))
        .chain([it.symmetry.map(|symmetry| format!("symmetry {symmetry}"))]);
    let is_one_object =
        matches!(&it.census[..], [only] if Some(&only.apgcode) == it.apgcode.as_ref());
    let parts = if is_one_object { String::new() } else { labelled("made of", &it.census) };
    let measures = measures.flatten().collect::<Vec<_>>().join(", ");
    (
        verdict,
        vec![
            measures,
            shortened(it.apgcode.as_deref().unwrap_or_default(), LONGEST_CODES.0),
            parts,
        ],
    )
}

fn settles(it: &Ending) -> (String, Vec<String>) {
    let exactly = it.population.clone()..=it.population.clone();
    let cells = cells(it.population_range.as_ref().unwrap_or(&exactly));
    let is_one_object = it.census.iter().map(|tally| tally.count).sum::<u64>() <= 1;
    let change = match &it.motion {
        Some(whole) if is_one_object => match whole.speed() {
            Some(speed) => format!("becomes a period-{} {speed} spaceship", grouped(&whole.period)),
            None if whole.period == 1u8.into() => "becomes a still life".to_owned(),
            None => format!("becomes a period-{} oscillator", grouped(&whole.period)),
        },
        Some(whole) if !whole.moves() && whole.period > 1u8.into() => {
            format!("settles into period {}", grouped(&whole.period))
        }
        _ => "settles".to_owned(),
    };
    let verdict = format!(
        "{change} {} generation {} with {cells} ({})",
        if it.is_lifespan_exact { "at" } else { "by" },
        grouped(&it.lifespan),
        ending_peak(it)
    );
    let note = if it.is_census_split {
        ""
    } else {
        "; what stays is counted as one, being too much to take apart"
    };
    (verdict, [vec![census(&it.census) + note], changes(it.changes.as_ref())].concat())
}

fn ending_peak(it: &Ending) -> String {
    match it.is_peak_exact && it.is_lifespan_exact {
        true => peak(&it.peak),
        false => format!("peak at least {}", grouped(&it.peak.population)),
    }
}

fn linear(it: &Linear, kind: &str) -> (String, Vec<String>) {
    let mut engines = it.engines.iter().map(motion);
    let mut verdict = format!("is a {kind} with {}", engines.next().unwrap_or_default());
    if it.since > BigUint::ZERO {
        verdict += &format!(", since generation {}", grouped(&it.since));
    }
    let gain = format!(
        "gains {} every {}",
        counted(&it.gain, "cell"),
        counted(&it.interval, "generation")
    );
    let others = engines.map(|engine| format!("and another active part with {engine}"));
    let streams = match it.streams.len() {
        ..=MOST_LISTED => it.streams.iter().map(stream).collect(),
        count => vec![format!("{} streams{IN_JSON}", grouped(count))],
    };
    let output = [labelled("each period adds", &it.emits)].into_iter().chain(streams).chain([gain]);
    (verdict, others.chain(output).chain(changes(it.changes.as_ref())).collect())
}

fn grows(it: &Growth) -> (String, Vec<String>) {
    let verdict = match it.is_settled {
        true => format!("grows like t^{:.2}, as far as was observed", it.order),
        false => "grows, but its order had not settled down as far as was observed".to_owned(),
    };
    (verdict, vec![format!("from {} to {}", sample(&it.from), sample(&it.to))])
}

fn undecided(it: &Undecided, options: &Options) -> (String, Vec<String>) {
    let reason = match (it.limit, options.timeout, &options.period) {
        (Limit::Period, _, Some(period)) => {
            let verdict = format!("is not back after {}", counted(period, "generation"));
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
    let periods = &it.periods_ruled_out;
    let periods =
        (*periods > BigUint::ZERO).then(|| format!("it has no period up to {}", grouped(periods)));
    (
        format!("is undecided {reason}"),
        vec![seen, periods.unwrap_or_default(), meeting.unwrap_or_default()],
    )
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

/// `8 block, 6 glider`
pub fn census(tallies: &[Tally]) -> String {
    let words = |it: &Tally| format!("{} {}", grouped(it.count), kind(it));
    tallies.iter().map(words).collect::<Vec<_>>().join(", ")
}

fn kind<Count>(it: &Tally<Count>) -> String {
    // Everybody knows the glider's.
    let speed = it.speed.as_ref().filter(|_| it.name != Some("glider"));
    name(it.name, &it.apgcode) + &speed.map_or_else(String::new, |speed| format!(" ({speed})"))
}

fn labelled(label: &str, tallies: &[Tally]) -> String {
    if tallies.is_empty() { String::new() } else { format!("{label} {}", census(tallies)) }
}

pub(super) fn counted(count: &BigUint, noun: &str) -> String {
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
