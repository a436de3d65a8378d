//! The `shvet` command.

fn main() {}
