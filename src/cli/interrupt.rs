//! Ctrl-C, and the polite `kill`.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::cli::exit::Exit;

/// Whether the next signal ends the process on the spot. That never harms a store.
static IS_ARMED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));

pub fn listen() -> io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        // Actions run in this order, so a signal arms only the one after it.
        flag::register_conditional_shutdown(signal, Exit::Interrupted as i32, IS_ARMED.clone())?;
        flag::register(signal, IS_ARMED.clone())?;
    }
    Ok(())
}

/// Lets the caller wind up after the first signal; a second still ends the process. The function that it gives
/// tells whether the first has come.
pub fn catch_first() -> impl Fn() -> bool {
    IS_ARMED.store(false, Ordering::SeqCst);
    || IS_ARMED.load(Ordering::SeqCst)
}
