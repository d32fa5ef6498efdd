//! A caller's way to stop a long call.

use std::fmt;
use std::sync::Arc;

use super::{Error, Result};

#[derive(Clone)]
pub(crate) struct Cancellation<'a>(Option<Arc<dyn Fn() -> bool + Send + Sync + 'a>>);

impl<'a> Cancellation<'a> {
    pub(crate) const NEVER: Cancellation<'a> = Cancellation(None);

    pub(crate) fn when(is_cancelled: impl Fn() -> bool + Send + Sync + 'a) -> Cancellation<'a> {
        Cancellation(Some(Arc::new(is_cancelled)))
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.0.as_ref().is_some_and(|is_cancelled| is_cancelled()) {
            Err(Error::Cancelled)
        } else {
            Ok(())
        }
    }
}

impl fmt::Debug for Cancellation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cancellation").finish_non_exhaustive()
    }
}
