//! A program's words to what they read, write and run. This layer knows nothing of the syntax tree or of rules.
//!
//! `catalog/*.toml` holds the knowledge, in the terms of `vocabulary`. `arguments` splits words by it, `reading` and
//! `roles` turn them into facts, and `special` reads the few programs that have a language of their own.

mod arguments;
mod describe;
mod dev;
mod facts;
#[path = "catalog/layout.rs"]
mod layout;
mod name;
mod operands;
mod output;
mod preset;
mod reading;
mod roles;
mod special;
mod spell;
mod table;
mod variables;
mod vocabulary;
mod words;

pub(crate) use describe::{Host, describe};
pub use facts::Preset;
pub(crate) use facts::*;
pub(crate) use name::{bare_name, is_wrapper};
pub use preset::UnknownPreset;
pub(crate) use spell::{OptionId, Token, spell};
pub(crate) use variables::{Variable, is_dev_assignment, variable};
pub(crate) use words::*;
