//! The `simdb` tool.

fn main() {}
