//! A card for each record of an item, which tells any snapshot since the first whether that record holds.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use super::{Census, Grams, text_of};
use crate::db::content::ContentId;
use crate::db::records::{self, Change, ContentRecord, OccurrenceId, OccurrenceRecord, POINTS, RootId};
use crate::db::schema::Records;
use crate::db::tables::NAMES;
use crate::db::{Date, Provenance, Result, Snapshot};
use crate::store::{Offset, View};

/// The cards that share a summary of their texts.
const DRAWER_CARDS: usize = 64;

pub(super) struct Card {
    pub(super) at: Offset,
    /// The record that replaced or removed it.
    ended_at: Option<Offset>,
    pub(super) content: ContentId,
    pub(super) text: Box<str>,
    pub(super) site: Option<Arc<str>>,
    pub(super) date: Option<Date>,
    pub(super) root: Option<RootId>,
    pub(super) point_count: usize,
    pub(super) seconds: Option<f32>,
    /// A video's size in bytes, its height and its codec.
    pub(super) file: Option<(u64, u32, Arc<str>)>,
}

pub(super) struct Register {
    generation: u32,
    /// The ends of the points column that it can answer for.
    pub(super) ends: RangeInclusive<Offset>,
    cards: Vec<Card>,
    drawers: Vec<Grams>,
    /// The place of each item's last card.
    latest: HashMap<OccurrenceId, usize>,
    /// The sites and codecs, each held once.
    labels: HashSet<Arc<str>>,
    /// Of all items, as of the last end.
    pub(super) census: OnceLock<Census>,
}

impl Register {
    pub(super) fn of(snapshot: &Snapshot) -> Result<Register> {
        let view = &snapshot.view;
        let mut offsets = view.stream(NAMES, &()).map(|entry| Ok(entry?.1)).collect::<Result<Vec<_>>>()?;
        offsets.sort_unstable();
        let mut register = Register {
            generation: view.generation(),
            ends: view.end(POINTS)..=view.end(POINTS),
            cards: Vec::with_capacity(offsets.len()),
            drawers: Vec::new(),
            latest: HashMap::with_capacity(offsets.len()),
            labels: HashSet::new(),
            census: OnceLock::new(),
        };
        // The points between the records are most of the column.
        let _scattered = view.scattered(POINTS)?;
        for (at, content_at) in offsets {
            register.add(at, snapshot.occurrence_at(at)?, &view.small(content_at, records::CONTENT)?);
        }
        Ok(register)
    }

    /// Takes in what was committed up to a later snapshot.
    pub(super) fn follow(mut self, snapshot: &Snapshot) -> Result<Register> {
        let view = &snapshot.view;
        if view.generation() != self.generation {
            drop(self);
            return Register::of(snapshot);
        }
        for record in view.records_from(POINTS, *self.ends.end()) {
            let (at, kind, payload) = record?;
            match Change::decode(kind, payload) {
                Some(Change::Occurrence(occurrence)) => {
                    let content = snapshot.record(occurrence.content)?;
                    self.end(occurrence.id, at);
                    self.add(at, occurrence, &content);
                }
                Some(Change::Removal(id)) => self.end(id, at),
                _ => {}
            }
        }
        Ok(Register { ends: *self.ends.start()..=view.end(POINTS), census: OnceLock::new(), ..self })
    }

    pub(super) fn is_behind(&self, view: &View) -> bool {
        (self.generation, *self.ends.end()) < (view.generation(), view.end(POINTS))
    }

    pub(super) fn covers(&self, view: &View) -> bool {
        self.generation == view.generation() && self.ends.contains(&view.end(POINTS))
    }

    /// The cards that held when the points column ended here, from the drawers that are worth opening.
    pub(super) fn as_of(
        &self,
        end: Offset,
        is_worth: impl Fn(&Grams) -> bool,
    ) -> impl Iterator<Item = &Card> {
        let drawers = self.cards.chunks(DRAWER_CARDS).zip(&self.drawers);
        let cards = drawers.filter(move |(_, grams)| is_worth(grams)).flat_map(|(cards, _)| cards);
        cards.filter(move |card| card.at < end && card.ended_at.is_none_or(|at| at >= end))
    }

    fn add(&mut self, at: Offset, occurrence: OccurrenceRecord, content: &ContentRecord) {
        let (origin, facts) = (Provenance::of(&occurrence.metadata), content.video.facts());
        let card = Card {
            at,
            ended_at: None,
            content: content.id,
            text: text_of(&occurrence.name, &origin).into(),
            site: origin.site.map(|site| self.label(&site)),
            date: origin.date,
            root: occurrence.place.map(|place| place.root),
            point_count: content.point_count,
            seconds: facts.map(|facts| facts.seconds),
            file: facts.map(|facts| (facts.size_bytes, facts.height, self.label(&facts.codec))),
        };
        let drawer = self.cards.len() / DRAWER_CARDS;
        self.drawers.resize_with(drawer + 1, || Grams::NONE);
        self.drawers[drawer].add(&card.text);
        self.latest.insert(occurrence.id, self.cards.len());
        self.cards.push(card);
    }

    fn end(&mut self, id: OccurrenceId, at: Offset) {
        if let Some(place) = self.latest.remove(&id) {
            self.cards[place].ended_at = Some(at);
        }
    }

    fn label(&mut self, text: &str) -> Arc<str> {
        self.labels.get(text).cloned().unwrap_or_else(|| {
            let label = Arc::<str>::from(text);
            self.labels.insert(label.clone());
            label
        })
    }
}
