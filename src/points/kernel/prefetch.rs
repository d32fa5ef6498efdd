//! Asking for memory before it is needed.

const LINE_BYTES: usize = 64;

/// Starts to load these values into the cache, so that many loads from a map overlap. It changes no result.
#[inline(always)]
pub(crate) fn prefetch<T>(values: &[T]) {
    let start = values.as_ptr().cast::<u8>();
    let skew = start.addr() % LINE_BYTES;
    (0..skew + size_of_val(values))
        .step_by(LINE_BYTES)
        .for_each(|at| line(start.wrapping_add(at).wrapping_sub(skew)));
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
#[inline(always)]
fn line(address: *const u8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 has SSE, and a prefetch neither reads nor faults.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
}

/// Stable Rust has the instruction for no other processor.
#[cfg(not(target_arch = "x86_64"))]
fn line(_: *const u8) {}
