//! Seeds, ranked signatures and their T** projections.
