//! Each node is a string with a letter for each second of footage, and a digit to tell copies apart.

use std::convert::Infallible;

use crate::cluster::{Part, attach};
use crate::copy::Inclusion;

fn footage(node: &str) -> &str {
    node.trim_end_matches(char::is_numeric)
}

fn part<'a>(part: &'a str, whole: &'a str) -> Part<&'a str> {
    let (part_s, whole_s) = (footage(part).len() as f32, footage(whole).len() as f32);
    Part { part, whole, inclusion: Inclusion { part_s, whole_s, share: part_s / whole_s } }
}

/// What attaches where, given a link for every node that lies within another, in either order.
fn attached<'a>(groups: &[&[&'a str]], lone: &[&'a str]) -> Vec<(&'a str, &'a str)> {
    let nodes = [groups.concat(), lone.to_vec()].concat();
    let pairs = nodes.iter().flat_map(|&a| nodes.iter().map(move |&b| (a, b)));
    let within = pairs.filter(|&(a, b)| footage(a) != footage(b) && b.contains(footage(a)));
    let mut parts: Vec<_> = within.map(|(a, b)| part(a, b)).collect();
    let found = attached_by(groups, &parts);
    parts.reverse();
    assert_eq!(attached_by(groups, &parts), found);
    found
}

fn attached_by<'a>(groups: &[&[&'a str]], parts: &[Part<&'a str>]) -> Vec<(&'a str, &'a str)> {
    let matches = |a: &str, b: &str| Ok::<_, Infallible>(footage(a).chars().any(|second| b.contains(second)));
    let attached = attach(groups.iter().copied(), parts, matches, |_| Ok(Vec::new())).unwrap();
    attached.into_iter().map(|(node, (host, _))| (node, host)).collect()
}

#[test]
fn an_excerpt_attaches_to_its_source_whether_or_not_that_has_copies() {
    assert_eq!(attached(&[&["abcde1", "abcde2"]], &["bc"]), [("bc", "abcde1")]);
    assert_eq!(attached(&[], &["abcde", "bc"]), [("bc", "abcde")]);
}

#[test]
fn one_match_with_a_larger_group_is_not_enough() {
    assert_eq!(attached_by(&[&["abcde1", "abcde2"]], &[part("bc", "abcde1")]), []);
}

#[test]
fn a_whole_attaches_only_to_what_fills_most_of_it() {
    assert_eq!(attached(&[&["abc1", "abc2"]], &["abcxy", "abcpqrs"]), [("abcxy", "abc1")]);
    assert_eq!(attached(&[], &["abc", "abcxy", "pqabc"]), [("abcxy", "abc"), ("pqabc", "abc")]);
}

#[test]
fn a_compilation_never_brings_its_sources_together() {
    assert_eq!(attached(&[], &["abcxy", "abc", "xy"]), [("abc", "abcxy")]);
    assert_eq!(attached(&[], &["abxyz", "ab", "xyz"]), [("xyz", "abxyz")]);
    assert_eq!(attached(&[], &["abxy", "ab", "xy"]), [("ab", "abxy")]);
    assert_eq!(attached(&[&["abc1", "abc2"]], &["abcxy", "xy"]), [("abcxy", "abc1")]);
    assert_eq!(attached(&[&["abcxy1", "abcxy2"]], &["abc", "xy"]), [("abc", "abcxy1")]);
    assert_eq!(attached(&[&["abc1", "abc2"], &["xy1", "xy2"]], &["abcxy"]), [("abcxy", "abc1")]);
}

#[test]
fn excerpts_that_overlap_all_attach() {
    assert_eq!(attached(&[], &["abcdef", "abcd", "cdef"]), [("abcd", "abcdef"), ("cdef", "abcdef")]);
}

#[test]
fn an_excerpt_that_was_refused_can_take_its_own_parts() {
    let found = attached(&[], &["abcdefghijkl", "abcde", "hijk", "ij"]);
    assert_eq!(found, [("abcde", "abcdefghijkl"), ("ij", "hijk")]);
}
