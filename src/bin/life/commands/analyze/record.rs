//! An analysis as a report: the library's record, and where the pattern came from.

use life_explorer::analysis::{Analysis, Limit, Record};
use life_explorer::report::{Fields, Report, prose};

pub struct Analyzed {
    pub pattern: String,
    pub source: String,
    /// Its place in a file of many.
    pub index: Option<usize>,
    pub record: Record,
}

impl Analyzed {
    /// Why there is no answer, if there is none.
    pub fn limit(&self) -> Option<Limit> {
        match &self.record.analysis {
            Analysis::Undecided(undecided) => Some(undecided.limit),
            _ => None,
        }
    }
}

impl Report for Analyzed {
    const COLUMNS: &'static str = "pattern,source,rule,generation,population,kind,period,dx,dy,speed,\
        apgcode,name,mod,heat,volatility,symmetry,lifespan,final_population,min_population,\
        max_population,peak_generation,peak_population,ash_width,ash_height,census,emits,order,\
        last_generation,last_population,limit,back,rotor,stator,min_rule,max_rule,\
        min_totalistic_rule,max_totalistic_rule,objects,index,peak_exact,lifespan_exact,\
        ash_apgcode,strict_volatility,since,streams,lost,gained,no_period_up_to";

    fn fields(&self) -> Fields {
        Fields::default()
            .with("pattern", &self.pattern)
            .with("source", &self.source)
            .with_any("index", self.index)
            .and(self.record.fields())
    }

    fn text(&self) -> Vec<String> {
        let (verdict, mut details) = prose::describe(&self.record.analysis, &self.record.options);
        details.extend(self.record.left_out().map(|_| prose::LEFT_OUT.to_owned()));
        prose::paragraph(&self.pattern, (verdict, details))
    }
}
