//! SIMD kernels. The level (AVX-512 with VNNI, AVX2, SSE, NEON or scalar) is chosen at run time, and
//! changes no result.

mod layout;
#[cfg(target_arch = "x86_64")]
mod maddubs;
mod number;
mod prefetch;
mod scan;
#[cfg(target_arch = "aarch64")]
mod sdot;
mod sheaf;
mod sweep;
mod tile;
#[cfg(target_arch = "x86_64")]
mod vnni;

use fearless_simd::{Level, dispatch};

pub(super) use self::number::{FLOAT_LANES, Number, float_sums};
pub(crate) use self::{
    layout::{CodeList, PackedBuf},
    number::dot,
    prefetch::prefetch,
    sheaf::{CutCode, MAX_LABEL, SHEAF_ROWS, Sheaf},
    sweep::{Sink, Sweep},
};

/// Runs `f` compiled for the best level that this CPU has.
///
/// That reaches only what is inlined, so mark the closure and what it calls `#[inline(always)]`.
#[inline]
pub(crate) fn vectorized<R>(f: impl FnOnce() -> R) -> R {
    dispatch!(Level::new(), _ => f())
}

/// Every level that this CPU can run.
#[cfg(test)]
pub(super) fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let lower = [
        best.as_avx2().map(Level::Avx2),
        best.as_sse4_2().map(Level::Sse4_2),
        best.as_sse2().map(Level::Sse2),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let lower = [None; 0];
    lower.into_iter().flatten().chain([best]).collect()
}
