//! Times `tensor` beside its peers.

fn main() {}
