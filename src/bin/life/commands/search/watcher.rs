//! What goes on beside a search: the bar, the announcements and the saves.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use life_explorer::Rule;
use life_explorer::search::{Find, Haul, Status};

use super::files::{self, Keeper};
use super::{Args, report};
use crate::output::file;
use crate::process::{messages, progress, stop};
use crate::text::grouped;

/// What turns up within this many soups is not announced as rare.
const COMMON_WITHIN: u64 = 1000;
/// New still lifes come all the time, so only those with this many cells are announced.
const LARGE_STILL_LIFE: u64 = 24;
const MOST_UNSETTLED_ANNOUNCED: usize = 20;

pub struct Watcher<'a> {
    output: Option<&'a Path>,
    keeper: Option<Keeper>,
    save_every: Duration,
    next_save: Duration,
    failure: Option<anyhow::Error>,
    /// The soups of the haul at the start, and when it was last looked through.
    first_soups: u64,
    seen_soups: u64,
    /// Apgcodes, and the ids of soups that do not settle.
    seen: HashSet<String>,
}

impl<'a> Watcher<'a> {
    pub fn new(args: &'a Args, rule: &Rule, haul: &Haul) -> anyhow::Result<Self> {
        let apgcodes = haul.census().into_iter().map(|find| find.apgcode.clone());
        let unsettled = haul.unsettled().take(MOST_UNSETTLED_ANNOUNCED);
        Ok(Self {
            output: args.output.as_deref(),
            keeper: args.keep.as_ref().map(|folder| Keeper::new(folder, rule)).transpose()?,
            save_every: args.save_every,
            next_save: args.save_every,
            failure: None,
            first_soups: haul.soups(),
            seen_soups: haul.soups(),
            seen: apgcodes.chain(unsettled.map(|(soup, _)| soup.to_string())).collect(),
        })
    }

    pub fn observe(&mut self, status: &Status) -> ControlFlow<()> {
        let Status { haul, done, total, .. } = *status;
        if std::mem::replace(&mut self.seen_soups, haul.soups()) != haul.soups() {
            self.announce(haul);
            if stop::elapsed() >= self.next_save {
                let output = self.output.filter(|path| !file::is_stream(path));
                self.failure = self.save(output, haul).err();
                self.next_save = stop::elapsed().saturating_add(self.save_every);
            }
        }
        progress::show(|| {
            let rate = grouped((done as f64 / stop::elapsed().as_secs_f64()).round());
            let soups = grouped(self.first_soups + done);
            let share = total.map(|total| done as f64 / total.max(1) as f64);
            (share, format!("{soups} soups  {rate} soups/s"))
        });
        if self.failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Saves for the last time. A save that failed earlier is an error too.
    pub fn finish(mut self, haul: &Haul) -> anyhow::Result<()> {
        self.announce(haul);
        self.save(self.output, haul).and(self.failure.map_or(Ok(()), Err))
    }

    fn save(&mut self, output: Option<&Path>, haul: &Haul) -> anyhow::Result<()> {
        output.map(|path| files::write(path, haul)).transpose()?;
        self.keeper.as_mut().map_or(Ok(()), |keeper| keeper.keep(haul))
    }

    fn announce(&mut self, haul: &Haul) {
        if haul.soups() < COMMON_WITHIN {
            return;
        }
        for find in haul.census() {
            if !self.seen.contains(&find.apgcode)
                && self.seen.insert(find.apgcode.clone())
                && haul.is_rare(find)
                && is_notable(find)
                && let Some(soup) = find.samples.first()
            {
                let (object, soup) = (report::label(find), report::pattern(haul, soup));
                messages::note(format_args!("found {object} in {soup}"));
            }
        }
        for (soup, kind) in haul.unsettled().take(MOST_UNSETTLED_ANNOUNCED) {
            if self.seen.insert(soup.to_string()) {
                let soup = report::pattern(haul, soup);
                messages::note(format_args!("{soup} does not settle: {kind}"));
            }
        }
    }
}

fn is_notable(find: &Find) -> bool {
    let class = find.apgcode.split('_').next().and_then(|class| class.strip_prefix("xs"));
    class.and_then(|cells| cells.parse().ok()).is_none_or(|cells: u64| cells >= LARGE_STILL_LIFE)
}
