//! The gate, through the library's public API.

#[path = "../common/mod.rs"]
mod common;
mod corpus;
