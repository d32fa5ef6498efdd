//! Tests that join near points of the pooled sets, and count the edges between the sets.
//!
//! Sets from one distribution mix, so that few mixed edges speak against it. Each test builds its graph on
//! the distinct points in sorted order, without knowing which set they came from. So ties between distances
//! favour neither set, and neither the order of the sets nor that of their points changes a result.

mod graph;
mod pool;
mod runs;
mod tree;

pub(super) use self::runs::FriedmanRafsky;
