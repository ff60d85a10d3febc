//! A line of `life search --rules`.

use num_bigint::BigUint;

use super::{Fields, Report, Value};
use crate::base::text::grouped;
use crate::search::RuleSurvey;

impl Report for RuleSurvey {
    const COLUMNS: &'static str =
        "rule,soups,explodes,unsettled,still_lifes,periods,speeds,longest_lifespan,longest_soup";

    fn fields(&self) -> Fields {
        Fields::default()
            .with("rule", self.rule.to_string())
            .with("soups", BigUint::from(self.soups))
            .with("explodes", self.explodes)
            .with("unsettled", self.unsettled)
            .with("still_lifes", self.still_lifes)
            .with("periods", Value::from_iter(self.periods.iter().map(|&it| BigUint::from(it))))
            .with("speeds", Value::from_iter(&self.speeds))
            .with("longest_lifespan", self.longest.as_ref().map(|it| BigUint::from(it.1)))
            .with("longest_soup", self.longest.as_ref().map(|it| it.0.to_string()))
    }

    fn text(&self) -> Vec<String> {
        let (rule, soups, unsettled) = (&self.rule, grouped(self.soups), grouped(self.unsettled));
        if self.explodes {
            return vec![format!("{rule} explodes: {unsettled} of {soups} soups do not settle")];
        }
        let listed = |label: &str, items: Vec<String>| {
            (!items.is_empty()).then(|| format!("{label} {}", items.join(", ")))
        };
        let findings = [
            Some(format!("{} kinds of still life", grouped(self.still_lifes))),
            listed("periods", self.periods.iter().map(u64::to_string).collect()),
            listed("speeds", self.speeds.clone()),
            self.longest
                .as_ref()
                .map(|(_, lifespan)| format!("longest lifespan {}", grouped(lifespan))),
            (self.unsettled > 0).then(|| format!("{unsettled} do not settle")),
        ];
        vec![format!(
            "{rule} in {soups} soups: {}",
            Vec::from_iter(findings.into_iter().flatten()).join("; ")
        )]
    }
}
