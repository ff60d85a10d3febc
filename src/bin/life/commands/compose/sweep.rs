//! Parts with ranges: a pattern for each choice of the numbers, one after another in one stream.

use std::path::Path;

use anyhow::bail;
use life_explorer::{BigUint, Format, SaveOptions};

use super::part::Written;
use super::{Composition, Loader};
use crate::commands::built::Outputs;
use crate::output::pattern::Saver;
use crate::output::{file, template};
use crate::process::exit::{Exit, Usage};
use crate::process::{messages, progress};
use crate::text::grouped;

/// `start` has the parts before the first with a range. Each pattern is named for its numbers.
pub fn run(
    start: &Composition,
    parts: &[(String, Written)],
    loader: &mut Loader,
    outputs: &Outputs,
) -> anyhow::Result<Exit> {
    let count: BigUint =
        parts.iter().map(|(_, part)| part.count()).product::<Result<_, _>>().map_err(Usage)?;
    let Ok(count) = u32::try_from(&count) else {
        bail!(Usage(format!(
            "the sweep has {} patterns, and the limit is {}",
            grouped(count),
            grouped(u32::MAX)
        )));
    };
    let path = outputs.output.as_deref().unwrap_or(Path::new("-"));
    let mut options =
        SaveOptions::for_path(path, Some(Saver::new(path, &outputs.saving)?.format()))?;
    if options.format != Format::Rle || template::has(path, template::GENERATION) {
        bail!(Usage("the patterns of a sweep go into one file or pipe, as RLE".to_owned()));
    }
    options.max_size = Some(outputs.saving.max_size);
    messages::note(format_args!("the sweep has {} patterns", grouped(count)));
    file::write(&template::with_name(path, "composition".as_ref()), |sink| {
        for number in 0..count {
            progress::show(|| (Some(f64::from(number) / f64::from(count)), "sweeping".to_owned()));
            let (mut index, mut composition) = (number.into(), start.for_a_sweep()?);
            let chosen = parts
                .iter()
                .rev()
                .map(|(_, part)| part.nth(&mut index))
                .collect::<Result<Vec<_>, _>>();
            let mut name = Vec::new();
            for ((place, _), (part, swept)) in
                parts.iter().zip(chosen.map_err(Usage)?.into_iter().rev())
            {
                composition.add(place, part, loader)?;
                name.extend(Some(swept).filter(|words| !words.is_empty()));
            }
            let mut pattern = composition.finish()?;
            pattern.metadata_mut().name = Some(name.join("; "));
            pattern.write_as(&mut *sink, &options)?;
        }
        Ok(Exit::Done)
    })
}
