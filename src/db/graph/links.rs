//! What each match means for clusters, kept beside it so that clustering reads no comparison.

use super::{Disturbance, Node};
use crate::cluster::{Bond, Part};
use crate::copy::{Comparison, Link, link};
use crate::db::content::ContentId;
use crate::db::tables::LINKS;
use crate::db::{Result, Snapshot, Verdict};

impl Snapshot {
    /// What a match makes of two videos, of which the first is its query.
    pub(super) fn link_of(&self, [a, b]: [ContentId; 2], comparison: &Comparison) -> Result<Option<Link>> {
        Ok(link(comparison, &self.common_of(a)?, &self.common_of(b)?))
    }

    /// Follows a match that is new, gone, or to be seen in a new light.
    pub(in crate::db) fn relink(
        &mut self,
        pair: [ContentId; 2],
        comparison: Option<&Comparison>,
        disturbance: &mut Disturbance,
    ) -> Result<()> {
        let link = comparison.map(|comparison| self.link_of(pair, comparison)).transpose()?;
        self.set_link(pair, link.flatten(), disturbance)
    }

    pub(in crate::db) fn set_link(
        &mut self,
        [a, b]: [ContentId; 2],
        link: Option<Link>,
        disturbance: &mut Disturbance,
    ) -> Result<()> {
        // Two parts of one video go together only if they match, with or without a link.
        disturbance.unsure.extend([a, b]);
        let former = self.view.get(LINKS, &(a, b))?;
        if link == former {
            return Ok(());
        }
        for (key, link) in [((a, b), link), ((b, a), link.map(Link::flipped))] {
            match link {
                Some(link) => self.view.put(LINKS, &key, &link)?,
                None => self.view.remove(LINKS, &key),
            }
        }
        let [was_copy, is_copy] = [former, link].map(|link| matches!(link, Some(Link::Same { .. })));
        // Only videos have seats.
        if !self.holds_video() || (!was_copy && !is_copy) {
            return Ok(());
        }
        disturbance.relinked.extend([a, b]);
        let (one, other) = (self.seat(a)?, self.seat(b)?);
        if let Some(head) = one.group().filter(|&head| other.group() == Some(head)) {
            self.count_links(head, i32::from(is_copy) - i32::from(was_copy), disturbance)?;
        }
        match (one.is_core && other.is_core, one.head == other.head) {
            (true, true) if !is_copy => disturbance.frayed.extend([a, b]),
            (true, false) if is_copy => disturbance.dissolved.extend([one.head, other.head]),
            _ => {}
        }
        Ok(())
    }

    pub(in crate::db) fn links_of(&self, id: ContentId) -> Result<Vec<(ContentId, Link)>> {
        Ok(self.view.scan(LINKS, &id)?.into_iter().map(|((_, other), link)| (other, link)).collect())
    }

    /// The videos that it is linked to as a whole copy, the oldest first.
    pub(super) fn copies_of(&self, id: ContentId) -> impl Iterator<Item = Result<ContentId>> {
        self.view.stream(LINKS, &id).filter_map(|entry| match entry {
            Ok(((_, other), link)) => matches!(link, Link::Same { .. }).then_some(Ok(other)),
            Err(error) => Some(Err(error.into())),
        })
    }

    pub(super) fn bonds_of(&self, node: Node) -> Result<Vec<(Node, Bond)>> {
        let mut bonds = Vec::new();
        for (other, link) in self.links_of(node.id)? {
            if let Link::Same { distance } = link {
                bonds.push((self.node(other)?, Bond::Match { distance }));
            }
        }
        bonds
            .extend(self.verdicts_of(node.hash)?.into_iter().map(|(other, verdict)| (other, verdict.into())));
        Ok(bonds)
    }

    /// The link as one video within another, if it is that.
    pub(super) fn part(&self, node: Node, (other, link): (ContentId, Link)) -> Result<Option<Part<Node>>> {
        Ok(match link {
            Link::PartOf(inclusion) => Some(Part { part: node, whole: self.node(other)?, inclusion }),
            Link::Contains(inclusion) => Some(Part { part: self.node(other)?, whole: node, inclusion }),
            Link::Same { .. } => None,
        })
    }

    pub(super) fn kept_apart_from(&self, node: Node) -> Result<Vec<Node>> {
        let verdicts = self.verdicts_of(node.hash)?.into_iter();
        Ok(verdicts.filter(|(_, verdict)| *verdict == Verdict::Different).map(|(other, _)| other).collect())
    }
}
