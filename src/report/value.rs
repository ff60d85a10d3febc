//! The value of a report.

use std::borrow::Cow;

use num_bigint::{BigInt, BigUint};
use serde::Serialize;
use serde_with::{As, DisplayFromStr};

use crate::geometry::Rect;

/// What a field holds.
#[derive(Clone, PartialEq, Debug, Serialize)]
#[serde(untagged)]
pub enum Value {
    /// Nothing.
    Null,
    /// True or false.
    Bool(bool),
    /// A whole number that stays below 2^53.
    Count(u64),
    /// A measure.
    Real(f64),
    /// A whole number that can outgrow 2^53, and so is a string in JSON.
    Integer(#[serde(with = "As::<DisplayFromStr>")] BigInt),
    /// Text, which may come from a file.
    Text(String),
    /// Several of a kind.
    List(Vec<Value>),
    /// Named parts.
    Fields(Fields),
}

/// Named values, in order.
#[derive(Clone, PartialEq, Debug, Default)]
pub struct Fields(Vec<(Cow<'static, str>, Value)>);

impl Fields {
    /// Adds a field. `None` is [`Value::Null`].
    #[must_use]
    pub fn with(mut self, name: impl Into<Cow<'static, str>>, value: impl Into<Value>) -> Self {
        self.0.push((name.into(), value.into()));
        self
    }

    /// Adds a field, unless there is no value for it.
    #[must_use]
    pub fn with_any(self, name: &'static str, value: Option<impl Into<Value>>) -> Self {
        value.into_iter().fold(self, |fields, value| fields.with(name, value))
    }

    /// Adds all of the others.
    #[must_use]
    pub fn and(mut self, others: Self) -> Self {
        self.0.extend(others.0);
        self
    }

    /// `x` and `y`.
    pub fn point(x: &BigInt, y: &BigInt) -> Self {
        Self::default().with("x", x).with("y", y)
    }

    /// The value at a path of names with dots between them.
    pub fn get(&self, path: &str) -> Option<&Value> {
        let (name, rest) =
            path.split_once('.').map_or((path, None), |(name, rest)| (name, Some(rest)));
        match (&self.0.iter().find(|field| field.0 == name)?.1, rest) {
            (value, None) => Some(value),
            (Value::Fields(inner), Some(rest)) => inner.get(rest),
            _ => None,
        }
    }
}

impl Serialize for Fields {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

macro_rules! values_from {
    ($($variant:ident: $($source:ty),*;)*) => {$($(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )*)*};
}

values_from! {
    Bool: bool;
    Count: u16, u64;
    Real: f64;
    Integer: BigInt, BigUint;
    Text: String, &str;
    Fields: Fields;
}

impl<T: Clone + Into<Value>> From<&T> for Value {
    fn from(value: &T) -> Self {
        value.clone().into()
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Count(count as u64)
    }
}

impl From<Rect> for Value {
    fn from(it: Rect) -> Self {
        let edges = Fields::default()
            .with("left", it.left())
            .with("top", it.top())
            .with("right", it.right());
        edges
            .with("bottom", it.bottom())
            .with("width", it.width())
            .with("height", it.height())
            .into()
    }
}
