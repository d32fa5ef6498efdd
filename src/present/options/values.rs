//! The values of options, from their text.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::Value;

pub fn distance(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|distance: &f32| !distance.is_nan()).ok_or("give a number")
}

/// `KEY=VALUE`.
pub fn key_value(text: &str) -> Result<(String, Value), &'static str> {
    let (key, text) =
        text.split_once('=').filter(|(key, _)| !key.is_empty()).ok_or("write it as KEY=VALUE")?;
    Ok((key.into(), Value::from_text(text)))
}

/// Parses a choice by its name, and lists the names in the help.
pub fn one_of<T>(all: &'static [T], name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync,
{
    PossibleValuesParser::new(all.iter().map(|&choice| name(choice)))
        .try_map(move |given| all.iter().copied().find(|&choice| name(choice) == given).ok_or("unknown name"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_typed_only_where_nothing_is_lost() {
        let value = |text: &str| key_value(&format!("key={text}")).unwrap().1;
        assert_eq!(["7", "-1.5", "true"].map(value), [7.into(), (-1.5).into(), true.into()]);
        for text in ["007", "1.50", "inf", "a=b", "", "100000000000000000000"] {
            assert_eq!(value(text), text.into());
        }
        assert!(key_value("=1").is_err() && key_value("key").is_err());
    }
}
