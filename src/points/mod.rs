//! Point sets, metrics and the SIMD kernels under them.
