//! The shapes of `--json`, which are those of the HTTP API too.

mod cluster;
mod common;
mod comparison;
mod hit;
mod info;
mod item;

use std::collections::BTreeMap;

use serde::Serialize;

pub use self::cluster::ClusterJson;
pub use self::common::FootageJson;
pub use self::comparison::{CopyJson, SetsJson};
pub use self::hit::HitJson;
pub use self::info::{ClustersJson, InfoJson};
pub use self::item::{ItemJson, NameJson};
use crate::present::text::is_unprintable;
use crate::{Metadata, Value};

/// JSON on one line, which is safe to show in a terminal.
pub fn text(object: &impl Serialize) -> serde_json::Result<String> {
    let mut line = String::new();
    // JSON lets more characters through than a terminal can take. They occur only inside strings.
    for character in serde_json::to_string(object)?.chars() {
        if is_unprintable(character) {
            line += &format!("\\u{:04x}", u32::from(character));
        } else {
            line.push(character);
        }
    }
    Ok(line)
}

pub type MetadataJson<'a> = BTreeMap<&'a str, serde_json::Value>;

pub fn metadata(metadata: &Metadata) -> MetadataJson<'_> {
    let bare = |value: &Value| match value {
        Value::Bool(value) => (*value).into(),
        Value::Integer(value) => (*value).into(),
        Value::Float(value) => (*value).into(),
        text => text.to_string().into(),
    };
    metadata.iter().map(|(key, value)| (key.as_str(), bare(value))).collect()
}

/// The word that JSON has for a variant.
pub fn word(variant: impl Serialize) -> String {
    serde_json::json!(variant).as_str().unwrap_or_default().into()
}

/// A time or a share, without the digits that are only the noise of a fit. Scores keep theirs, to sort by.
pub fn rounded(number: f32) -> f32 {
    // Adding zero turns -0 into 0.
    ((f64::from(number) * 1e4).round() / 1e4) as f32 + 0.0
}
