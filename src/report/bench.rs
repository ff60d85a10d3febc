//! Circuits and syntheses, as fields and in words.

use num_bigint::{BigInt, BigUint};

use super::analysis::{changes, object, tally};
use super::prose::{self, counted};
use super::value::{Fields, Value};
use crate::base::text::grouped;
use crate::build::{Circuit, Signal, Synthesis};
use crate::geometry::{Orientation, Turn};

impl Circuit {
    /// The fields of `life circuit --json`.
    pub fn fields(&self) -> Fields {
        let output = |it: &Signal| {
            let delay =
                if let Signal::Herschel(it) = it { Some(BigInt::from(it.delay)) } else { None };
            signal(it).with_any("delay", delay).with_any("colour", self.colour_of(it))
        };
        let gaps = Value::from_iter(self.also_works.iter().map(|&gap| BigInt::from(gap)));
        Fields::default()
            .with("period", BigInt::from(self.period))
            .with("input", signal(&self.input))
            .with("outputs", Value::from_iter(self.outputs.iter().map(output)))
            .with("restored", self.restored_after.is_some())
            .with_any("restored_after", self.restored_after.map(BigInt::from))
            .with_any("repeat_time", self.repeat_time.map(BigInt::from))
            .with_any("also_works", self.restored_after.map(|_| gaps))
            .and(changes(self.changes.as_ref()))
    }

    /// The rest of a sentence that begins with the pattern's name, and lines of detail.
    pub fn describe(&self) -> (String, Vec<String>) {
        let kind = if self.period == 1 {
            "stable".to_owned()
        } else {
            format!("period-{}", grouped(self.period))
        };
        let verdict = match (self.restored_after, self.repeat_time) {
            (None, _) => "is not restored".to_owned(),
            (_, Some(time)) => format!("is a {kind} circuit with repeat time {}", grouped(time)),
            _ => {
                format!("is a {kind} circuit with no repeat time: its output meets the next input")
            }
        };
        let mut lines = vec![format!("in:  {}", signal_in_words(&self.input))];
        for output in &self.outputs {
            let delay = if let Signal::Herschel(it) = output {
                format!(", after {}", generations(it.delay))
            } else {
                String::new()
            };
            let colour =
                self.colour_of(output).map(|it| format!(", colour {it}")).unwrap_or_default();
            lines.push(format!("out: {}{delay}{colour}", signal_in_words(output)));
        }
        lines.extend(self.outputs.is_empty().then(|| "out: nothing".to_owned()));
        lines.extend(
            self.restored_after.map(|time| format!("restored after {}", generations(time))),
        );
        if !self.also_works.is_empty() {
            let gaps = Vec::from_iter(self.also_works.iter().map(u64::to_string));
            lines.push(format!("also works with a gap of {}", gaps.join(", ")));
        }
        (verdict, [lines, prose::changes(self.changes.as_ref())].concat())
    }

    fn colour_of(&self, output: &Signal) -> Option<&'static str> {
        output
            .changes_colour_of(&self.input)
            .map(|changes| if changes { "changed" } else { "preserved" })
    }
}

fn generations(count: u64) -> String {
    counted(&count.into(), "generation")
}

fn signal(it: &Signal) -> Fields {
    match it {
        Signal::Ship(ship) => object(ship),
        Signal::Herschel(herschel) => {
            let (rotate, flip) = Turn::from(herschel.orientation).rotate_and_flip();
            Fields::default()
                .with("name", "Herschel")
                .with("bounding_box", &herschel.bounds)
                .with("rotate", rotate)
                .with("flip", flip)
        }
    }
}

fn signal_in_words(it: &Signal) -> String {
    match it {
        Signal::Ship(ship) => {
            format!(
                "{} {}",
                prose::name(ship.name, &ship.apgcode),
                ship.course().as_ref().map(prose::course).unwrap_or_default()
            )
        }
        Signal::Herschel(it) => {
            let turn = if it.orientation == Orientation::Identity {
                String::new()
            } else {
                format!(", {}", it.orientation)
            };
            format!("Herschel at ({}, {}){turn}", it.bounds.left(), it.bounds.top())
        }
    }
}

impl Synthesis {
    /// The fields of `life synthesis --json`.
    pub fn fields(&self) -> Fields {
        let meeting = self.meeting.as_ref();
        Fields::default()
            .with("gliders", BigInt::from(self.gliders))
            .with("valid", meeting.is_none())
            .with_any("meeting", meeting.map(|it| Value::from_iter(it.objects.iter().map(object))))
            .with_any("generations_ago", meeting.map(|it| BigInt::from(it.generations_ago)))
            .with("target", Value::from_iter(self.target.iter().map(tally)))
            .with("result", self.result.fields())
    }

    /// The rest of a sentence that begins with the pattern's name, and lines of detail.
    pub fn describe(&self) -> (String, Vec<String>) {
        let cost = counted(&BigUint::from(self.gliders), "glider");
        let verdict = match &self.meeting {
            None => format!("is a valid step of {cost}"),
            Some(_) => format!("is a step of {cost}, but not a valid one"),
        };
        let target =
            if self.target.is_empty() { "none".to_owned() } else { prose::census(&self.target) };
        let (result, details) = prose::describe(&self.result.analysis, &self.result.options);
        let meeting = self.meeting.as_ref().map(ToString::to_string).unwrap_or_default();
        (
            verdict,
            [vec![meeting, format!("target: {target}"), format!("result: it {result}")], details]
                .concat(),
        )
    }
}
