//! The layers of `src/`, as the table in ARCHITECTURE.md has them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::{assert_none, files, root};

/// They only start the tool, or hand internals to the benchmarks.
const NO_LAYERS: [&str; 2] = ["bin", "internals"];
/// The layers that are built on the public API alone.
const FRONTS: [&str; 3] = ["present", "serve", "cli"];
const PLATFORM_WORDS: [&str; 8] =
    ["target_os", "target_family", "target_env", "rustix", "libc::", "std::os", "\"/proc/", "\"/dev/"];

/// From the lowest to the highest.
fn layers() -> Vec<String> {
    let page = fs::read_to_string(root().join("ARCHITECTURE.md")).unwrap();
    page.lines().filter_map(|row| Some(row.strip_prefix("| `")?.split_once("/` |")?.0.into())).collect()
}

/// One file's code, without comments and tests.
struct Source {
    path: String,
    layer: String,
    /// How many `super`s lead to the crate's root.
    depth: usize,
    code: String,
}

fn sources() -> Vec<Source> {
    let is_test = |path: &Path| path.ends_with("tests.rs") || path.iter().any(|part| part == "tests");
    let source = |(path, text): (PathBuf, String)| {
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        let is_code = |line: &&str| !line.trim_start().starts_with("//") && !line.contains("cfg(all(test");
        Source {
            layer: path.iter().nth(1).unwrap().display().to_string(),
            depth: path.iter().count() - 1 - usize::from(path.ends_with("mod.rs")),
            path: path.display().to_string(),
            code: lines.filter(is_code).collect::<Vec<_>>().join("\n"),
        }
    };
    let sources = files("src", "rs").into_iter().filter(|(path, _)| !is_test(path)).map(source);
    sources.filter(|it| it.layer != "lib.rs" && !NO_LAYERS.contains(&it.layer.as_str())).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// What each path that starts with `start` names next: `a` and `B` of `crate::{a::{C, D}, B}`.
fn heads<'a>(code: &'a str, start: &str) -> Vec<&'a str> {
    let mut heads = Vec::new();
    for path in code.split(start).skip(1) {
        let (mut depth, mut is_head) = (0, true);
        for piece in path.split_inclusive(['{', '}', ',']) {
            heads.extend(words(piece).next().filter(|_| is_head && (depth > 0 || piece != "{")));
            depth += i32::from(piece.ends_with('{')) - i32::from(piece.ends_with('}'));
            is_head = depth == 1 && !piece.ends_with('}');
            if depth <= 0 || !path.starts_with('{') {
                break;
            }
        }
    }
    heads
}

/// The layer of each name that the crate's root offers: the layers themselves, and what they export.
fn homes(sources: &[Source]) -> BTreeMap<String, String> {
    let mut homes: BTreeMap<_, _> = layers().into_iter().map(|layer| (layer.clone(), layer)).collect();
    for source in sources.iter().filter(|it| it.depth == 1 && !FRONTS.contains(&it.layer.as_str())) {
        for export in source.code.split("\npub use ").skip(1) {
            let names = words(export.split(';').next().unwrap());
            let types = names.filter(|name| name.starts_with(char::is_uppercase));
            homes.extend(types.map(|name| (name.into(), source.layer.clone())));
        }
    }
    homes
}

impl Source {
    /// What it takes from the crate's root.
    fn imports(&self) -> Vec<&str> {
        [heads(&self.code, "crate::"), heads(&self.code, &"super::".repeat(self.depth))].concat()
    }
}

#[test]
fn paths_are_read_through_braces() {
    let code = "use crate::{a::{C, D}, B,\n e::F};\nfn f(x: crate::g::H, y: Y) { crate::i(x, y) }";
    assert_eq!(heads(code, "crate::"), ["a", "B", "e", "g", "i"]);
}

#[test]
fn each_layer_uses_only_those_before_it() {
    let (layers, sources) = (layers(), sources());
    let (homes, rank) = (homes(&sources), |layer: &str| layers.iter().position(|it| it == layer));
    assert_eq!(homes["Db"], "db");
    let mut faults = Vec::new();
    for source @ Source { path, layer, .. } in &sources {
        assert!(rank(layer).is_some(), "ARCHITECTURE.md does not list {layer}/");
        let used = source.imports().into_iter().filter_map(|name| homes.get(name));
        faults.extend(used.filter(|it| rank(it) > rank(layer)).map(|it| format!("{path} uses {it}/")));
    }
    assert_none(&faults);
}

#[test]
fn only_one_module_knows_the_platform() {
    let mut faults = Vec::new();
    for Source { path, code, .. } in sources().iter().filter(|it| it.layer != "platform") {
        let names_a_family = |line: &str| words(line).any(|word| ["unix", "windows"].contains(&word));
        let is_bound = |line: &&str| {
            PLATFORM_WORDS.iter().any(|word| line.contains(word))
                || (line.contains("cfg") && names_a_family(line))
        };
        faults.extend(code.lines().filter(is_bound).map(|line| format!("{path}: {}", line.trim())));
    }
    assert_none(&faults);
}

/// Private methods are beyond a reader of text. `fronts.rs` has the compiler find those.
#[test]
fn the_fronts_name_only_what_is_exported() {
    let (layers, sources) = (layers(), sources());
    let homes = homes(&sources);
    let is_inner = |name: &&str| match name.starts_with(char::is_uppercase) {
        true => !homes.contains_key(*name),
        false => layers.iter().any(|layer| layer == name) && !FRONTS.contains(name),
    };
    let mut faults = Vec::new();
    for front in sources.iter().filter(|it| FRONTS.contains(&it.layer.as_str())) {
        let inner = front.imports().into_iter().filter(is_inner);
        faults.extend(inner.map(|name| format!("{} uses crate::{name}", front.path)));
    }
    assert_none(&faults);
}
