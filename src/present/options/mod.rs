//! Options that several commands take. The server reads its parameters with the same definitions.

mod filters;
mod grouping;
mod method;
mod reach;
mod values;

pub use self::filters::{Filters, host};
pub use self::grouping::{Grouping, Order, Protection};
pub use self::method::{MethodOptions, Settings};
pub use self::reach::Reach;
pub use self::values::{distance, key_value, one_of};

/// A mistake in the options that clap cannot see. The tool exits with 2 for it, as clap does.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(String);

impl Usage {
    pub fn new(message: impl Into<String>) -> Usage {
        Usage(message.into())
    }
}
