//! Findings in words.

use crate::present::text::percent;
use crate::{Member, Relation, Segment, Transform};

/// The limits up to which a measured turn, speed or share of the picture is no more than noise.
const LEVEL_DEGREES: f32 = 1.5;
const EVEN_SPEED: f32 = 0.04;
const EVEN_DRIFT_S: f32 = 0.7;
const WHOLE_PICTURE_SHARE: f32 = 0.9;

/// What a query is to an item, to stand between their names.
pub fn relation(relation: Relation) -> &'static str {
    match relation {
        Relation::Same => "same as",
        Relation::PartOf => "part of",
        Relation::Contains => "contains",
        Relation::Overlaps => "overlaps",
    }
}

/// What was done to the item to give the query.
pub fn changes(segment: &Segment) -> Vec<String> {
    let Transform { mirrored, degrees, speed, query_region, item_region, .. } = segment.transform;
    let [in_query, of_item] = [query_region, item_region].map(|[_, _, width, height]| width * height);
    // Only the ratio tells of an edit: the shared region can be an inner picture that both videos have.
    let zoom = in_query / of_item;
    let drift_s = (segment.query.seconds() - segment.item.seconds()).abs();
    let turn = match degrees.abs() {
        ..LEVEL_DEGREES => None,
        size if size > 180.0 - LEVEL_DEGREES => Some("upside down".into()),
        size => Some(format!("turned {size:.0}° {}", if degrees > 0.0 { "right" } else { "left" })),
    };
    let changes = [
        mirrored.then(|| "mirrored".into()),
        turn,
        (zoom.recip() < WHOLE_PICTURE_SHARE).then(|| format!("cropped to {}", percent(zoom.recip()))),
        (zoom < WHOLE_PICTURE_SHARE).then(|| format!("shrunk to {} of the frame", percent(zoom))),
        ((speed - 1.0).abs() > EVEN_SPEED && drift_s > EVEN_DRIFT_S).then(|| format!("at {speed:.2}× speed")),
    ];
    changes.into_iter().flatten().collect()
}

/// What a member of a cluster is to the copy to keep.
pub fn role(member: &Member, keep: &Member) -> &'static str {
    match member.relation {
        _ if member.item.name == keep.item.name => "keep",
        _ if member.item.hash == keep.item.hash => "identical",
        Relation::Same if member.item.facts.is_none() => "alike",
        Relation::Same => "copy",
        Relation::PartOf => "part",
        Relation::Contains => "has more",
        Relation::Overlaps => "overlaps",
    }
}

/// What is unusual about a member of a cluster.
pub fn remarks(member: &Member) -> impl Iterator<Item = String> {
    let remarks = [
        (member.item.facts.as_ref().is_some_and(|facts| facts.partial), "damaged"),
        (member.is_protected, "under --protect"),
        (member.is_link, "link to a file above"),
        (!member.is_selected, "outside the filters"),
    ];
    let absence = (!member.presence.is_available()).then(|| member.presence.to_string());
    absence.into_iter().chain(remarks.into_iter().filter(|(applies, _)| *applies).map(|(_, it)| it.into()))
}
