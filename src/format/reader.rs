//! The patterns of a file, which is a text or a zip archive.

use std::io::Read;

use super::ReadOptions;
use super::attributes::Found;
use super::bundle::Bundle;
use super::options::Wanted;
use super::rules::Rules;
use super::sequence::{Next, read_next};
use super::text::{Buffered, Sampled, Source, sampled};
use crate::base::Error;

pub struct Reader<R> {
    input: Input<R>,
    rules: Rules,
    wanted: Wanted,
}

enum Input<R> {
    Unopened(R),
    Text(Box<Buffered<Source<Sampled<R>>>>, Next),
    Zip(Bundle),
    Over,
}

impl<R: Read> Reader<R> {
    pub fn new(input: R, options: &ReadOptions, wanted: Wanted) -> Self {
        Self { input: Input::Unopened(input), rules: Rules::new(options), wanted }
    }

    /// The first call gives a pattern or an error. After a bad pattern, the next one can be read.
    pub fn next(&mut self) -> Result<Option<Found>, Error> {
        let Self { input, rules, wanted } = self;
        *input = match std::mem::replace(input, Input::Over) {
            Input::Unopened(bytes) => match sampled(bytes, Bundle::MAGIC.len())? {
                bytes if bytes.get_ref().0.get_ref() == Bundle::MAGIC => {
                    Input::Zip(Bundle::open(bytes, rules)?)
                }
                bytes => Input::Text(Box::new(Buffered::open(bytes)?), Next::First),
            },
            opened => opened,
        };
        match input {
            Input::Text(text, next) => read_next(&mut **text, next, rules, *wanted),
            Input::Zip(bundle) => bundle.next(rules, *wanted),
            Input::Unopened(_) | Input::Over => Ok(None),
        }
    }
}
