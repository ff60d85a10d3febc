//! A collision with what comes of it, as a report.

use life_explorer::analysis::{Analysis, Ending, Record};
use life_explorer::report::{Fields, Report, prose};
use life_explorer::{Error, Format, Universe};

use crate::text::grouped;

pub struct Outcome {
    pub rle: String,
    pub record: Record,
}

impl Outcome {
    pub fn new(pattern: &Universe, record: Record) -> Result<Self, Error> {
        Ok(Self { rle: bare_rle(pattern)?, record })
    }

    pub fn ending(&self) -> Option<&Ending> {
        match &self.record.analysis {
            Analysis::Dies(ending) | Analysis::Settles(ending) => Some(ending),
            _ => None,
        }
    }
}

/// The cells alone, on one line.
fn bare_rle(pattern: &Universe) -> Result<String, Error> {
    let mut file = Vec::new();
    pattern.write(&mut file, Format::Rle)?;
    let file = String::from_utf8_lossy(&file);
    let mut lines = file.lines().skip_while(|line| line.starts_with('#')).skip(1);
    let mut body = String::new();
    while !body.ends_with('!')
        && let Some(line) = lines.next()
    {
        body += line;
    }
    Ok(body)
}

impl Report for Outcome {
    const COLUMNS: &'static str = "rle,rule,kind,lifespan,final_population,census,ash_apgcode";

    fn fields(&self) -> Fields {
        Fields::default().with("rle", &self.rle).and(self.record.fields())
    }

    fn text(&self) -> Vec<String> {
        let outcome = match &self.record.analysis {
            Analysis::Dies(end) => format!("dies at generation {}", grouped(&end.lifespan)),
            Analysis::Settles(end) if !end.census.is_empty() => format!(
                "settles at generation {}: {}",
                grouped(&end.lifespan),
                prose::census(&end.census)
            ),
            other => prose::describe(other, &self.record.options).0,
        };
        vec![format!("{} {outcome}", self.rle)]
    }
}
