//! Why a file is not listed.

use std::fmt;

use crate::db::Redundancy;

/// Why a member of a cluster is not redundant. It displays as a phrase.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Withheld {
    /// It lies under a protected path, or is another path to a file that does.
    Protected,
    /// It or the kept copy is inside an archive, or was not stored from a file.
    NotLoose,
    /// Its drive or folder is not there.
    Offline,
    /// The copy to keep is inside an archive, so this is the loose file that the others are checked against.
    StandIn,
    /// Its file is gone, or is not what was stored.
    Changed,
    /// The kept file is gone, or is not what was stored.
    KeptChanged,
    /// It is a symbolic link, or another path to a file that is kept or listed.
    Link,
    /// It is cut off or damaged, so not all of it can be compared.
    Damaged,
    /// The kept file is cut off or damaged.
    KeptDamaged,
    /// It is in the cluster through other copies or a verdict, and does not match the kept file itself.
    NoMatch,
    /// It has footage before, between or after what it shares.
    Longer,
    /// Its frame shows something around the kept file's picture, other than plain bars.
    Wider,
    /// It has at least twice as many pixels for the same picture.
    Sharper,
    /// It has more than one video track.
    MoreVideoTracks,
    /// It has a subtitle track that the kept file lacks.
    Subtitles,
    /// It has chapters, a location, attached files or a data track that the kept file lacks.
    Extras,
    /// It has sound that the kept file lacks, or keeps channels apart that the kept file mixes.
    OtherSound,
    /// It has colour that the kept file lacks.
    OtherColour,
    /// At some moment it shows something that the kept file does not, such as a caption or other text.
    OtherPicture,
    /// One of the two files could not be read or decoded, for this cause. It is tried again next time.
    Unchecked(String),
}

impl Withheld {
    pub(super) fn unless_redundant(found: Redundancy) -> Result<(), Withheld> {
        Err(match found {
            Redundancy::Redundant => return Ok(()),
            Redundancy::OtherSound => Withheld::OtherSound,
            Redundancy::OtherColour => Withheld::OtherColour,
            Redundancy::OtherPicture => Withheld::OtherPicture,
            Redundancy::HasSubtitles => Withheld::Subtitles,
            Redundancy::Longer => Withheld::Longer,
            Redundancy::Wider => Withheld::Wider,
            Redundancy::MoreVideoTracks => Withheld::MoreVideoTracks,
        })
    }
}

impl fmt::Display for Withheld {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Withheld::Protected => "protected",
            Withheld::NotLoose => "it or the kept copy is not a loose file",
            Withheld::Offline => "its drive or folder is offline",
            Withheld::StandIn => "kept, since the best copy is inside an archive",
            Withheld::Changed => "gone or changed since it was stored",
            Withheld::KeptChanged => "the kept file is gone or has changed",
            Withheld::Link => "a link, or the same file under another path",
            Withheld::Damaged => "damaged, so it cannot be compared in full",
            Withheld::KeptDamaged => "the kept file is damaged",
            Withheld::NoMatch => "does not match the kept file directly",
            Withheld::Longer => "has footage that the kept file lacks",
            Withheld::Wider => "shows more around the picture",
            Withheld::Sharper => "has a higher resolution than the kept file",
            Withheld::MoreVideoTracks => "has several video tracks",
            Withheld::Subtitles => "has subtitles that the kept file lacks",
            Withheld::Extras => "has chapters, a location or attached data that the kept file lacks",
            Withheld::OtherSound => "has sound that the kept file lacks",
            Withheld::OtherColour => "has colours that the kept file lacks",
            Withheld::OtherPicture => "shows text or detail that the kept file lacks",
            Withheld::Unchecked(cause) => return write!(f, "could not be checked: {cause}"),
        })
    }
}

pub(super) fn require(holds: bool, or_else: Withheld) -> Result<(), Withheld> {
    if holds { Ok(()) } else { Err(or_else) }
}
