mod arrays;
mod exports;
mod text;

use super::{NamedSet, SetReader};

fn read_with(reader: &SetReader, bytes: impl AsRef<[u8]>) -> Result<Vec<NamedSet>, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    reader.read(&file).map_err(|error| error.reason())
}

/// The sets in one line, such as `a: 1 2, 3 4 at 0 0.5 | b: 5 6 at 0`, or the reason for refusing them.
fn shown_with(reader: &SetReader, bytes: impl AsRef<[u8]>) -> String {
    let words = |numbers: &[f32]| numbers.iter().map(f32::to_string).collect::<Vec<_>>().join(" ");
    let show = |NamedSet { member, set, metadata, .. }: &NamedSet| {
        let parts = [
            member.as_ref().map(|id| format!("{id}:")),
            Some(set.floats().points().map(words).collect::<Vec<_>>().join(", ")),
            set.times().map(|times_s| format!("at {}", words(times_s))),
            metadata.get("label").map(|label| format!("is {label}")),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    };
    read_with(reader, bytes)
        .map_or_else(|reason| reason, |sets| sets.iter().map(show).collect::<Vec<_>>().join(" | "))
}

fn shown(bytes: impl AsRef<[u8]>) -> String {
    shown_with(&SetReader::new(), bytes)
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, words: &str) {
    let reason = read_with(&SetReader::new(), bytes).expect_err(words);
    assert!(reason.contains(words), "{words:?} is not in {reason:?}");
}
