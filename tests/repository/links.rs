//! Links between the pages of the manual.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{assert_none, files, root};

fn pages() -> Vec<(PathBuf, String)> {
    let places = ["README.md", "ARCHITECTURE.md", "FORMAT.md", "CHANGELOG.md", "docs"];
    places.into_iter().flat_map(|place| files(place, "md")).collect()
}

/// The lines outside fenced code.
fn prose(page: &str) -> impl Iterator<Item = &str> {
    page.split("\n```").step_by(2).flat_map(str::lines)
}

/// The relative targets of links and pictures.
fn links(page: &str) -> impl Iterator<Item = &str> {
    let outside_code = prose(page).flat_map(|line| line.split('`').step_by(2));
    let targets =
        outside_code.flat_map(|text| text.split("](").skip(1).filter_map(|it| it.split(')').next()));
    targets.filter(|target| !target.contains("://"))
}

/// As GitHub makes them of headings.
fn anchors(page: &str) -> impl Iterator<Item = String> {
    prose(page).filter(|line| line.starts_with('#')).map(|line| {
        let heading = line.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        heading.chars().filter(|&letter| letter.is_alphanumeric() || "-_".contains(letter)).collect()
    })
}

fn resolves(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let page = root().join(page);
    let target = if file.is_empty() { page } else { page.with_file_name(file) };
    let has_anchor = || fs::read_to_string(&target).is_ok_and(|text| anchors(&text).any(|it| it == anchor));
    target.exists() && (anchor.is_empty() || has_anchor())
}

#[test]
fn every_relative_link_resolves() {
    let mut faults = Vec::new();
    for (path, text) in pages() {
        let broken = links(&text).filter(|link| !resolves(&path, link));
        faults.extend(broken.map(|link| format!("{} links to {link}", path.display())));
    }
    assert_none(&faults);
}

#[test]
fn the_readme_lists_every_page() {
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    let unlisted =
        files("docs", "md").into_iter().filter(|(path, _)| links(&readme).all(|it| path != Path::new(it)));
    assert_none(&unlisted.map(|(path, _)| format!("README.md lacks {}", path.display())).collect::<Vec<_>>());
}
