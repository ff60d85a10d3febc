//! A haul as JSON. Every later version reads what this one writes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_with::{As, DisplayFromStr};

use super::coverage::{Coverage, SoupRange};
use super::format;
use super::haul::{Find, GIVEN, Haul, SoupId};
use crate::base::Error;

/// A number in a string, since it can outgrow 2^53.
type Decimal = As<DisplayFromStr>;

#[derive(Serialize, Deserialize)]
struct Fields {
    rule: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rule_map: Option<String>,
    symmetry: String,
    root: Option<String>,
    #[serde(with = "Decimal")]
    soups: u64,
    census: Vec<Object>,
    longest: Vec<Lived>,
    unsettled: Vec<Unsettled>,
    #[serde(with = "Decimal")]
    unsettled_count: u64,
    ranges: Vec<Numbers>,
    missing: Vec<Numbers>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    patterns: BTreeMap<String, String>,
    format: u32,
}

#[derive(Serialize, Deserialize)]
struct Object {
    apgcode: String,
    name: Option<String>,
    #[serde(with = "Decimal")]
    count: u64,
    samples: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Lived {
    soup: String,
    #[serde(with = "Decimal")]
    lifespan: u64,
}

#[derive(Serialize, Deserialize)]
struct Unsettled {
    soup: String,
    kind: String,
}

#[derive(Serialize, Deserialize)]
struct Numbers {
    root: String,
    #[serde(with = "Decimal")]
    first: u64,
    #[serde(with = "Decimal")]
    soups: u64,
}

impl Numbers {
    fn of(SoupRange { root, numbers }: SoupRange) -> Self {
        Self { root, first: numbers.start, soups: numbers.end - numbers.start }
    }

    fn range(&self) -> std::ops::Range<u64> {
        self.first..self.first.saturating_add(self.soups)
    }
}

impl Serialize for Haul {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let object = |find: &Find| Object {
            apgcode: find.apgcode.clone(),
            name: find.name.clone(),
            count: find.count,
            samples: find.samples.iter().map(SoupId::to_string).collect(),
        };
        let lived = |(id, age): (&SoupId, _)| Lived { soup: id.to_string(), lifespan: age };
        let unsettled =
            |(id, kind): (&SoupId, &str)| Unsettled { soup: id.to_string(), kind: kind.into() };
        let fields = Fields {
            rule: self.rule.clone(),
            rule_map: self.rule_map.clone(),
            symmetry: self.symmetry_name().into(),
            root: self.root().map(Into::into),
            soups: self.soups(),
            census: self.census().into_iter().map(object).collect(),
            longest: self.longest().map(lived).collect(),
            unsettled: self.unsettled().map(unsettled).collect(),
            unsettled_count: self.unsettled_count,
            ranges: self.coverage.counted().map(Numbers::of).collect(),
            missing: self.coverage.missing().map(Numbers::of).collect(),
            patterns: self.patterns.iter().map(|(id, rle)| (id.to_string(), rle.clone())).collect(),
            format: self.format,
        };
        fields.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Haul {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Fields::deserialize(deserializer)?.into_haul().map_err(D::Error::custom)
    }
}

impl Fields {
    fn into_haul(self) -> Result<Haul, String> {
        if self.format > format::LATEST {
            return Err(format!("its format, {}, is that of a later version", self.format));
        }
        let mut coverage = Coverage::default();
        self.root.iter().for_each(|root| coverage.plan(root, 0..0));
        self.ranges.iter().for_each(|numbers| coverage.count(&numbers.root, numbers.range()));
        self.missing.iter().for_each(|numbers| coverage.plan(&numbers.root, numbers.range()));
        if coverage.soups() != self.soups {
            return Err(format!("its ranges do not hold {} soups", self.soups));
        }
        let id = |id: &String| match coverage.locate(id) {
            Some((root, number)) => Ok(SoupId { number, root: root.into() }),
            None => Err(format!("the soup {id} is in none of its ranges")),
        };
        let find = |Object { apgcode, name, count, samples }| {
            let samples = samples.iter().map(id).collect::<Result<_, _>>()?;
            Ok((apgcode.clone(), Find { apgcode, name, count, samples }))
        };
        let lived = |it: Lived| Ok((Reverse(it.lifespan), id(&it.soup)?));
        let unsettled = |it: Unsettled| Ok((id(&it.soup)?, it.kind));
        let pattern = |(soup, rle)| Ok((id(&soup)?, rle));
        let symmetry = (self.symmetry != GIVEN).then(|| self.symmetry.parse());
        Ok(Haul {
            rule: self.rule,
            rule_map: self.rule_map,
            symmetry: symmetry.transpose().map_err(|error: Error| error.to_string())?,
            census: self.census.into_iter().map(find).collect::<Result<_, String>>()?,
            longest: self.longest.into_iter().map(lived).collect::<Result<_, String>>()?,
            unsettled: self.unsettled.into_iter().map(unsettled).collect::<Result<_, String>>()?,
            unsettled_count: self.unsettled_count,
            patterns: self.patterns.into_iter().map(pattern).collect::<Result<_, String>>()?,
            coverage,
            format: self.format,
        })
    }
}
