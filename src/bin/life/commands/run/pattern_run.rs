//! The run of one pattern: from sample to sample, with checkpoints in between.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail};
use life_explorer::{BigUint, Condition, Error, Format, Outlook, Progress, Universe, Watch};

use super::RunPlan;
use super::checkpoint::{self, Checkpoint};
use super::sample::{Layout, Sample};
use crate::args::{not_before, number};
use crate::output::states::StateCounts;
use crate::output::{file, stdout, template};
use crate::process::exit::{self, Exit};
use crate::process::{messages, progress, stop};
use crate::source::Pattern;
use crate::text::grouped;

pub struct PatternRun<'a, 'b> {
    pub plan: &'a mut RunPlan<'b>,
    pub pattern: &'a mut Pattern,
    pub start: BigUint,
    pub target: BigUint,
    /// False while there is only a condition to end the run. The target then keeps ahead of the pattern.
    pub has_limit: bool,
    /// Goes ahead until the condition holds.
    watch: Option<Watch<'a>>,
    /// The `-o` file, with `{gen}` still to fill in.
    pub output: Option<PathBuf>,
    pub checkpoint: Option<Checkpoint>,
    /// The generation of the latest report.
    pub reported: Option<BigUint>,
    pub began: Duration,
    rule: String,
    /// Whether marks are stepped only for the files, so that the reports leave them out.
    hides_marks: bool,
    layout: Layout,
    exit: Exit,
}

impl<'a, 'b> PatternRun<'a, 'b> {
    /// Refuses now whatever can be known to fail later.
    pub fn new(
        plan: &'a mut RunPlan<'b>,
        pattern: &'a mut Pattern,
        condition: Option<&'a Condition>,
    ) -> anyhow::Result<Self> {
        let args = plan.args;
        let start = pattern.universe.generation().clone();
        let target = target_from(&start, args).with_context(|| pattern.label())?;

        let mut output = None;
        if let Some((files, _)) = &mut plan.output {
            let name = files.claim(pattern)?;
            let last = template::with_generation(&name, &target, &target);
            files.prepare(&last, pattern)?;
            file::check(&last)?;
            output = Some(name);
        }
        let mut checkpoint = None;
        if let Some(files) = &mut plan.checkpoints {
            let path = files.claim(pattern)?;
            files.prepare(&path, pattern)?;
            let last = output.as_ref().map(|it| template::with_generation(it, &target, &target));
            checkpoint::check_name(&path, last.as_deref())?;
            file::check(&path)?;
            if path.exists() && !pattern.is_from(&path) {
                let path = path.display();
                messages::note(format_args!(
                    "{path} will be replaced; to continue from it, give it as the pattern"
                ));
            }
            checkpoint = Some(Checkpoint::new(path, args.checkpoint_every, &start));
        }

        let mut layout = Layout::Alone;
        if args.series.is_given() {
            stop::watch();
            layout = Layout::TableRow { first: true, width: grouped(&target).len().clamp(10, 41) };
        }
        let watch = condition.map(|it| Watch::new(&pattern.universe, it)).transpose()?;
        let (rule, began) = (pattern.universe.rule().to_string(), stop::elapsed());
        let hides_marks = (output.is_some() || checkpoint.is_some()) && pattern.restore_marks()?;
        pattern.universe.drop_marks();
        let (reported, exit) = (None, Exit::Done);
        Ok(Self {
            plan,
            pattern,
            start,
            target,
            has_limit: args.span().is_given(),
            watch,
            output,
            checkpoint,
            reported,
            began,
            rule,
            hides_marks,
            layout,
            exit,
        })
    }

    pub fn run(mut self) -> anyhow::Result<Exit> {
        let hold = stop::hold();
        self.plan.reporter.new_paragraph();
        if let Err(error) = self.take_samples() {
            return self.rescue(error, hold);
        }
        if self.plan.args.verify {
            let (label, target) = (self.pattern.label(), grouped(&self.target));
            let verdict = "every cell agrees with the naive stepper";
            messages::note(format_args!("{label}: verified to generation {target}: {verdict}"));
        }
        Ok(self.exit)
    }

    fn take_samples(&mut self) -> anyhow::Result<()> {
        let saves_each =
            self.output.as_ref().is_some_and(|name| template::has(name, template::GENERATION));
        let series = self.plan.args.series.series();
        self.pattern.universe.head_for(self.target.clone());
        let end = if self.has_limit { self.target.clone() } else { number::beyond_all() };
        let mut samples = series.generations(self.start.clone(), end.clone());
        loop {
            // Once nobody reads the reports, only the files are left to make.
            let is_wanted = saves_each || self.plan.reporter.is_open();
            let sample = samples.next().filter(|_| is_wanted);
            let generation = self.watch_up_to(sample.unwrap_or_else(|| end.clone()))?;
            self.advance_to(&generation)?;
            let is_last = generation == self.target && self.watch.is_none();
            if self.checkpoint.as_ref().is_some_and(|it| is_last || it.is_due(&generation)) {
                self.save_checkpoint();
            }
            let cropped = self.cropped()?;
            if saves_each || is_last {
                self.save(cropped.as_ref())?;
            }
            if is_last {
                return self.report(cropped.as_ref(), None);
            }
            // Before the report, which would otherwise have to be repeated with its reason.
            stop::check()?;
            self.report(cropped.as_ref(), None)?;
            stdout::flush_if_due()?;
            progress::show_between_advances(&self.pattern.universe, &self.start, &self.target);
        }
    }

    /// Gives the generation of the next report: this sample, or an earlier one at which the run ends. The
    /// pattern keeps up with the watch, so that a stop or a checkpoint has the work so far.
    fn watch_up_to(&mut self, sample: BigUint) -> anyhow::Result<BigUint> {
        while let Some(watch) = &mut self.watch {
            let (label, text) =
                (self.pattern.label(), self.plan.args.until.as_deref().unwrap_or_default());
            let miss = match watch.look(Some(&sample)).context(label.clone())? {
                Outlook::HoldsAt(generation) => {
                    (self.target, self.watch, self.has_limit) = (generation, None, true);
                    break;
                }
                Outlook::NotUpTo(generation) if self.has_limit && generation == self.target => {
                    format!("{text} does not hold up to generation {}", grouped(&generation))
                }
                Outlook::NotUpTo(generation) => {
                    self.target = generation.clone().max(self.target.clone());
                    self.advance_to(&generation)?;
                    if generation == sample {
                        break;
                    }
                    if self.checkpoint.as_ref().is_some_and(|it| it.is_due(&generation)) {
                        self.save_checkpoint();
                    }
                    continue;
                }
                Outlook::NeverAfter(generation) => {
                    self.target = generation.max(self.target.clone());
                    format!("{text} will never hold")
                }
            };
            messages::plain(format_args!("{label}: {miss}"));
            (self.watch, self.has_limit, self.exit) = (None, true, self.exit.max(Exit::Different));
        }
        Ok(sample.min(self.target.clone()))
    }

    fn advance_to(&mut self, generation: &BigUint) -> anyhow::Result<()> {
        while self.pattern.universe.generation() < generation {
            let mut flushed = Ok(());
            let observer = |progress: &Progress| {
                if flushed.is_ok() {
                    flushed = stdout::flush_if_due();
                }
                let wants_saving =
                    self.checkpoint.as_ref().is_some_and(|it| it.interrupts(progress));
                if flushed.is_err() || wants_saving {
                    return ControlFlow::Break(());
                }
                progress::observe(progress, &self.start, &self.target)
            };
            let universe = &mut self.pattern.universe;
            let generations = generation - universe.generation();
            let advanced = if self.plan.args.verify {
                universe.advance_verified(generations, observer)
            } else {
                universe.advance_with(generations, observer)
            };
            flushed?;
            match advanced {
                Err(Error::Cancelled) if stop::requested().is_none() => self.save_checkpoint(),
                advanced => advanced.with_context(|| self.pattern.label())?,
            }
        }
        Ok(())
    }

    /// A checkpoint that fails is no reason to give up the run, and the next may succeed.
    fn save_checkpoint(&mut self) {
        if let Some(checkpoint) = &mut self.checkpoint
            && let Err(error) = checkpoint.save(&self.pattern.universe)
        {
            self.exit = self.exit.max(exit::report(&error));
        }
    }

    /// The cells in the window of `--crop`, if there is one.
    pub fn cropped(&self) -> Result<Option<Universe>, Error> {
        let window = self.plan.args.window.crop.as_ref();
        window.map(|window| self.pattern.universe.cropped(window)).transpose()
    }

    /// The `-o` file for the generation that the pattern is at.
    pub fn output_path(&self) -> Option<PathBuf> {
        let fill = |name: &Path| {
            template::with_generation(name, self.pattern.universe.generation(), &self.target)
        };
        self.output.as_deref().map(fill)
    }

    fn save(&mut self, cropped: Option<&Universe>) -> anyhow::Result<()> {
        let (Some(path), Some((files, saver))) = (self.output_path(), &mut self.plan.output) else {
            return Ok(());
        };
        files.prepare(&path, self.pattern)?;
        self.plan.args.window.crop.iter().for_each(|window| self.pattern.record_crop(window));
        // To break off a macrocell file would only be to write the same again as a partial one.
        let stoppable = saver.format() != Format::Macrocell || file::is_stream(&path);
        let universe = cropped.unwrap_or(&self.pattern.universe);
        saver.save(universe, &path, stoppable)
    }

    pub fn report(
        &mut self,
        cropped: Option<&Universe>,
        stopped: Option<&'static str>,
    ) -> anyhow::Result<()> {
        let universe = cropped.unwrap_or(&self.pattern.universe);
        let live = if self.hides_marks { universe.without_marks()? } else { None };
        let universe = live.as_ref().unwrap_or(universe);
        let mut sample = Sample::of(universe, &self.pattern.name, &self.rule, self.layout);
        sample.index = self.pattern.index;
        (sample.verified, sample.stopped) = (self.plan.args.verify && stopped.is_none(), stopped);
        // Neither a table nor CSV has columns for these, and they cost a walk of the tree.
        let style = self.plan.args.style;
        if style.json || (!style.csv && matches!(self.layout, Layout::Alone)) {
            sample.states = StateCounts::of(universe)?;
        }
        if let Layout::TableRow { first, .. } = &mut self.layout {
            *first = false;
        }
        self.reported = Some(universe.generation().clone());
        Ok(self.plan.reporter.print(&sample)?)
    }
}

fn target_from(start: &BigUint, args: &super::Args) -> anyhow::Result<BigUint> {
    if let Some(first) = args.series.at.first() {
        not_before(first, start, "--at")?;
    }
    let target = args.span().target(start)?;
    if let Some(last) =
        args.series.at.last().filter(|&last| *last > target && args.span().is_given())
    {
        bail!("the run ends at generation {}, before --at {last}", grouped(&target));
    }
    Ok(target)
}
