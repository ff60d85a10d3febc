//! The patterns of `life search -`.

use std::io::{self, Read};

use life_explorer::search::Options;
use life_explorer::{Error, ReadOptions, Universe};

use super::Args;
use crate::process::stop;

/// Without `--rule`, it sets the rule of the search to that of the first pattern.
pub fn patterns(
    args: &Args,
    options: &mut Options,
) -> impl Iterator<Item = Result<Universe, Error>> + Send + use<> {
    let mut reading = ReadOptions::default();
    reading.rule = args.rule.is_some().then(|| options.rule.clone().into());
    reading.is_part = reading.rule.is_some();
    reading.settings = options.settings.clone();
    let all = Universe::read_all(io::BufReader::with_capacity(1 << 20, Stdin), &reading);
    let mut patterns = all.map(|loaded| {
        // A reader may take a read that was stopped for a damaged file, or for the end of one.
        if stop::requested().is_some() { Err(Error::Cancelled) } else { Ok(loaded?.universe) }
    });
    let first = patterns.next();
    if let Some(Ok(first)) = &first {
        options.rule = first.rule().clone();
    }
    first.into_iter().chain(patterns)
}

/// Standard input, which cannot keep the search from stopping and saving its haul.
struct Stdin;

impl Read for Stdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut bytes = vec![0; buffer.len()];
        let (count, bytes) =
            stop::unless_blocked(move || Ok((io::stdin().read(&mut bytes)?, bytes)))?;
        buffer[..count].copy_from_slice(&bytes[..count]);
        Ok(count)
    }
}
