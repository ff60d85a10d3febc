//! Options that several commands share, to `#[command(flatten)]`, and the parsers of their values.

pub mod number;
pub mod units;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use life_explorer::{AddressSpace, BigUint, Engine, Kernel, ReadOptions, Rect, Settings};

use crate::process::{memory, progress, stop};
use crate::text::grouped;

/// How far to advance.
#[derive(clap::Args)]
#[group(multiple = false)]
pub struct Span {
    /// Advance by N generations: 100000, 1e30, 2^64+1
    #[arg(short, long, value_name = "N", value_parser = number::count, allow_negative_numbers = true)]
    pub gens: Option<BigUint>,
    /// Advance up to generation G, from the one that the file is at
    #[arg(long, value_name = "G", value_parser = number::count, allow_negative_numbers = true)]
    pub to: Option<BigUint>,
}

impl Span {
    pub fn is_given(&self) -> bool {
        self.gens.is_some() || self.to.is_some()
    }

    /// The generation to reach from `start`, which is `start` itself if no option was given.
    pub fn target(&self, start: &BigUint) -> anyhow::Result<BigUint> {
        match (&self.gens, &self.to) {
            (Some(gens), _) => Ok(start + gens),
            (_, Some(to)) => not_before(to, start, "--to").map(|()| to.clone()),
            _ => Ok(start.clone()),
        }
    }
}

/// `I/N`, for the Ith of N parts.
pub fn shard(text: &str) -> anyhow::Result<(u64, u64)> {
    let (part, parts) = text.split_once('/').context("write I/N, such as 7/100")?;
    let small = |text| number::count(text)?.try_into().ok().context("it is too large");
    Ok((small(part)?, small(parts)?))
}

/// Refuses a generation that a pattern at `start` has already passed.
pub fn not_before(generation: &BigUint, start: &BigUint, option: &str) -> anyhow::Result<()> {
    if generation < start {
        let start = grouped(start);
        bail!("the pattern is already at generation {start}, past {option} {generation}");
    }
    Ok(())
}

/// How to read a pattern.
#[derive(clap::Args)]
pub struct Input {
    /// Replace the file's rule: B36/S23, B3/S23:T100,100, 345/2/4, WireWorld, FILE.rule
    #[arg(short, long, value_name = "RULE")]
    pub rule: Option<String>,
    /// Look for NAME.rule here, before the pattern's folder and LIFE_RULES; may be repeated
    #[arg(long, value_name = "DIR", value_parser = folder, value_hint = clap::ValueHint::DirPath)]
    rule_dir: Vec<PathBuf>,
    /// Count the marks of History and Super rules too; with a two-state rule, draw the envelope
    #[arg(long)]
    marks: bool,
    /// Save and draw only the live cells of a History or Super pattern, in its base rule
    #[arg(long, conflicts_with = "marks")]
    pub no_marks: bool,
}

impl Input {
    pub fn options(&self, settings: &Settings) -> ReadOptions {
        let mut options = ReadOptions::default();
        (options.rule, options.rule_dirs) =
            (self.rule.as_deref().map(Into::into), self.rule_dir.clone());
        (options.marks, options.settings) = (self.marks, settings.clone());
        options
    }
}

pub fn folder(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("there is no such folder")
}

/// A part of the plane.
#[derive(clap::Args)]
pub struct Window {
    /// Keep only the cells in this window
    #[arg(long, value_name = "LEFT,TOP,WIDTH,HEIGHT", value_parser = number::rectangle, allow_hyphen_values = true)]
    pub crop: Option<Rect>,
}

/// The memory option alone, for commands that never advance.
#[derive(clap::Args)]
pub struct Memory {
    /// The most memory to use: 512M, 8GiB [default: half of what there is]
    #[arg(long, value_name = "SIZE", value_parser = units::memory, help_heading = RESOURCES)]
    pub memory: Option<u64>,
}

impl Memory {
    /// All universes that get these settings, or a clone of them, share the one budget.
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.memory = usize::try_from(memory::budget(self.memory)).unwrap_or(usize::MAX);
        settings.control = progress::control().memory(settings.memory);
        settings
    }
}

/// The heading in `--help` for options about time, memory and processors.
pub const RESOURCES: &str = "Resources";

pub const ENGINES: [(&str, Engine); 5] = [
    ("auto", Engine::Auto),
    ("hashlife", Engine::HashLife),
    ("tiles", Engine::Tiles),
    ("streams", Engine::Streams),
    ("naive", Engine::Naive),
];

/// The option that limits the time of a whole command.
#[derive(clap::Args)]
pub struct TimeLimit {
    /// Stop after this long: 90s, 5m, 1h30m
    #[arg(long, value_name = "TIME", value_parser = units::time, help_heading = RESOURCES)]
    timeout: Option<Duration>,
}

impl TimeLimit {
    pub fn enforce(&self) {
        if let Some(timeout) = self.timeout {
            stop::set_timeout(timeout);
        }
    }
}

/// The option for the number of threads.
#[derive(clap::Args)]
pub struct Threads {
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = number::threads, help_heading = RESOURCES)]
    threads: Option<NonZeroUsize>,
}

impl Threads {
    /// As many as were asked for, or fewer if `ulimit -v` leaves no room for them.
    pub fn count(&self) -> NonZeroUsize {
        let wanted = self.threads.unwrap_or_else(|| Settings::default().thread_count());
        AddressSpace::allowed().map_or(wanted, |allowed| allowed.threads.min(wanted))
    }

    /// [`count`](Self::count) for [`Settings`]. A short run is spared the counting of cores.
    fn setting(&self) -> Option<NonZeroUsize> {
        AddressSpace::allowed().map(|_| self.count()).or(self.threads)
    }
}

/// What advancing may use.
#[derive(clap::Args)]
pub struct Resources {
    /// The way to advance; all give the same cells
    #[arg(long, default_value = "auto", value_parser = one_of(ENGINES), help_heading = RESOURCES)]
    pub engine: Engine,
    /// The vector instructions to use [default: the fastest]
    #[arg(long, value_parser = kernel(), help_heading = RESOURCES)]
    pub kernel: Option<Kernel>,
    #[command(flatten)]
    pub threads: Threads,
    #[command(flatten)]
    pub memory: Memory,
}

impl Resources {
    /// See [`Memory::settings`].
    pub fn settings(&self) -> Settings {
        let mut settings = self.memory.settings();
        (settings.engine, settings.kernel) = (self.engine, self.kernel);
        settings.threads = self.threads.setting();
        settings
    }
}

/// A parser for one of some named values, which help and completions then list.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    let choices: Vec<_> = choices.into_iter().collect();
    PossibleValuesParser::new(choices.iter().map(|&(name, _)| name)).try_map(move |given| {
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&given));
        chosen.map(|&(_, value)| value).ok_or("not one of the choices")
    })
}

pub fn kernel() -> impl TypedValueParser<Value = Kernel> {
    let kernels = [Kernel::Avx512, Kernel::Avx2, Kernel::Neon, Kernel::Portable];
    one_of(kernels.map(|kernel| (kernel.name(), kernel))).try_map(|kernel| {
        Kernel::available()
            .contains(&kernel)
            .then_some(kernel)
            .ok_or("this processor cannot run it")
    })
}
