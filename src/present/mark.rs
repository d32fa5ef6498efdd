//! What a person can say about items, and take back.

use serde::{Deserialize, Serialize};

use super::options::Usage;
use super::text;
use crate::{Batch, ContentHash, Name, Snapshot, Verdict};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Same,
    Different,
    Unmark,
    Keep,
    Unkeep,
    Retire,
    Unretire,
}

/// A mark, on as many items as it takes.
#[derive(Clone)]
pub struct Marking {
    mark: Mark,
    names: Vec<Name>,
    /// The content that the person saw under each name. Empty if any will do.
    hashes: Vec<ContentHash>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MarkingJson {
    pub mark: Mark,
    pub items: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub hashes: Vec<String>,
}

impl Marking {
    pub fn new(mark: Mark, names: Vec<Name>) -> Result<Marking, Usage> {
        let wanted = if matches!(mark, Mark::Same | Mark::Different | Mark::Unmark) { 2 } else { 1 };
        if names.len() != wanted {
            return Err(Usage::new(format!("this mark takes {}", text::count(wanted, "item"))));
        }
        Ok(Marking { mark, names, hashes: Vec::new() })
    }

    pub fn expecting(self, hashes: Vec<ContentHash>) -> Result<Marking, Usage> {
        if !hashes.is_empty() && hashes.len() != self.names.len() {
            return Err(Usage::new(format!("`hashes`: give {}, one for each item", self.names.len())));
        }
        Ok(Marking { hashes, ..self })
    }

    /// An item that has other content now than is expected.
    pub fn replaced(&self, snapshot: &Snapshot) -> crate::Result<Option<&Name>> {
        for (name, hash) in self.names.iter().zip(&self.hashes) {
            if snapshot.item(name)?.is_some_and(|item| item.hash != *hash) {
                return Ok(Some(name));
            }
        }
        Ok(None)
    }

    /// Records it, and gives the mark that takes it back, if there is one.
    pub fn apply(&self, batch: &mut Batch) -> crate::Result<Option<Marking>> {
        let names = &self.names;
        let undo = match self.mark {
            Mark::Same => batch.mark(&names[0], &names[1], Verdict::Same).map(|()| Some(Mark::Unmark)),
            Mark::Different => {
                batch.mark(&names[0], &names[1], Verdict::Different).map(|()| Some(Mark::Unmark))
            }
            Mark::Unmark => batch.undo_mark(&names[0], &names[1]).map(|_| None),
            Mark::Keep => batch.keep(&names[0]).map(|()| Some(Mark::Unkeep)),
            Mark::Unkeep => batch.undo_keep(&names[0]).map(|()| None),
            Mark::Retire => batch.set_retired(&names[0], true).map(|()| Some(Mark::Unretire)),
            Mark::Unretire => batch.set_retired(&names[0], false).map(|()| None),
        };
        Ok(undo?.map(|mark| Marking { mark, ..self.clone() }))
    }

    pub fn json(&self, spell: impl Fn(&Name) -> String) -> MarkingJson {
        MarkingJson {
            mark: self.mark,
            items: self.names.iter().map(spell).collect(),
            hashes: self.hashes.iter().map(ToString::to_string).collect(),
        }
    }

    /// What was done, with the names on lines of their own.
    pub fn words(&self) -> String {
        let done = match self.mark {
            Mark::Same => "Marked as same",
            Mark::Different => "Marked as different",
            Mark::Unmark => "Took back the last verdict on",
            Mark::Keep => "Marked as the copy to keep",
            Mark::Unkeep => "Took back the last choice of",
            Mark::Retire => "Marked as retired",
            Mark::Unretire => "Marked as no longer retired",
        };
        self.names.iter().fold(format!("{done}:"), |words, name| format!("{words}\n  {}", text::name(name)))
    }
}
