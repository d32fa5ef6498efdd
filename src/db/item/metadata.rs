//! A caller's own facts about an item.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

/// An item's metadata, by key.
pub type Metadata = BTreeMap<String, Value>;

/// One value of an item's metadata. Values of different types are never equal.
// The order of the variants is part of the file format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Value {
    /// Yes or no.
    Bool(bool),
    /// A whole number.
    Integer(i64),
    /// Any other number.
    Float(f64),
    /// Text.
    Text(String),
}

impl Value {
    /// A number or a truth value if that would print as the same text, and otherwise the text, as for `007`.
    pub fn from_text(text: &str) -> Value {
        let is_fraction = |number: &f64| number.is_finite() && number.fract() != 0.0;
        let typed = [
            text.parse().ok().map(Value::Bool),
            text.parse().ok().map(Value::Integer),
            text.parse().ok().filter(is_fraction).map(Value::Float),
        ];
        typed.into_iter().flatten().find(|value| value.to_string() == text).unwrap_or_else(|| text.into())
    }
}

macro_rules! value_from {
    ($variant:ident: $($source:ty),*) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Value {
                Value::$variant(value.into())
            }
        }
    )*};
}

value_from!(Bool: bool);
value_from!(Integer: i32, u32, i64);
value_from!(Float: f32, f64);
value_from!(Text: &str, String);

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Bool(value) => value.fmt(f),
            Value::Integer(value) => value.fmt(f),
            Value::Float(value) => value.fmt(f),
            Value::Text(value) => value.fmt(f),
        }
    }
}
