//! The measures that a caller can choose by name.

use std::{fmt, str::FromStr};

use super::{SetDistance, chamfer::Chamfer};

/// How two items are compared.
///
/// ```
/// use simdb::Measure;
///
/// assert_eq!("chamfer".parse(), Ok(Measure::Chamfer));
/// assert_eq!(Measure::Copy.to_string(), "copy");
/// assert!("chamfre".parse::<Measure>().is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Measure {
    /// Whether two videos share footage, checked on their pictures. The default for video.
    Copy,
    /// The mean distance from a point to the other set's nearest, averaged over both directions.
    Chamfer,
}

impl Measure {
    /// Every measure.
    pub const ALL: &[Measure] = &[Measure::Copy, Measure::Chamfer];

    /// The name on the command line and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Measure::Copy => "copy",
            Measure::Chamfer => "chamfer",
        }
    }

    /// `None` for a measure that needs more than points.
    pub(crate) fn of_points(self) -> Option<&'static dyn SetDistance> {
        match self {
            Measure::Copy => None,
            Measure::Chamfer => Some(&Chamfer),
        }
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Measure {
    type Err = UnknownMeasure;

    fn from_str(name: &str) -> Result<Measure, UnknownMeasure> {
        let measure = Measure::ALL.iter().find(|measure| measure.name() == name);
        measure.copied().ok_or_else(|| UnknownMeasure(name.to_owned()))
    }
}

/// A name that no [`Measure`] has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no measure named {0:?}; choose one of: {names}", names = names())]
pub struct UnknownMeasure(String);

fn names() -> String {
    Measure::ALL.iter().map(|measure| measure.name()).collect::<Vec<_>>().join(", ")
}
