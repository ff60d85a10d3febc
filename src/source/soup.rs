//! Catagolue's soups as patterns: `soup:SYMMETRY:ID`, or an address that ends in
//! `hashsoup/SYMMETRY/ID/RULE`. The cells follow from the id, so nothing is downloaded.

use super::Source;
use crate::base::Error;
use crate::search::Symmetry;

/// `None` unless the text is meant as a soup.
pub fn resolve(text: &str) -> Option<Result<Source, Error>> {
    let parts: Vec<String> = match text.strip_prefix("soup:") {
        Some(rest) => rest.splitn(2, ':').map(Into::into).collect(),
        None => {
            let (site, rest) = text.split_once("hashsoup/")?;
            if !site.starts_with("http") && !site.starts_with("catagolue") {
                return None;
            }
            let path = rest.split(['?', '#']).next().unwrap_or(rest);
            path.trim_end_matches('/').split('/').map(unescaped).collect()
        }
    };
    Some(match &parts[..] {
        [symmetry, id, rule @ ..] if !id.is_empty() && rule.len() < 2 => {
            soup(symmetry, id, rule.first())
        }
        _ => Err(Error::Invalid(format!("{text} is no soup; write one like soup:C1:k_abc123"))),
    })
}

fn soup(symmetry: &str, id: &str, rule: Option<&String>) -> Result<Source, Error> {
    let rule = rule.map(|rule| rule.parse()).transpose()?;
    Ok(Source::Soup { symmetry: symmetry.parse()?, id: id.to_owned(), rule })
}

/// A part of an address with its `%2B` and the like spelled out.
fn unescaped(part: &str) -> String {
    percent_encoding::percent_decode_str(part).decode_utf8_lossy().into_owned()
}

pub fn label(symmetry: Symmetry, id: &str) -> String {
    format!("soup:{symmetry}:{id}")
}
