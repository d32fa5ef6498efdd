//! The system's allocator.

/// Has the whole process give large blocks back to the system as soon as they are freed.
///
/// Left alone, glibc keeps up to 64 MB for each thread that has once needed much. A server's searches run on any of
/// its threads, so its memory would climb for minutes.
pub fn release_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for (setting, bytes) in [(libc::M_MMAP_THRESHOLD, 256 << 10), (libc::M_TRIM_THRESHOLD, 1 << 20)] {
        // SAFETY: it takes no pointers, and sets a threshold under the allocator's own lock.
        #[allow(unsafe_code)]
        unsafe {
            libc::mallopt(setting, bytes)
        };
    }
}
