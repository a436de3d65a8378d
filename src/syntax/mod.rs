//! Shell text to a syntax tree. This layer knows nothing of programs, files or rules.

mod arena;
mod ast;
pub(crate) mod braces;
mod escaped;
mod lexer;
mod node;
mod parser;
mod print;
mod reasons;

pub use ast::{Ast, Children, Node};
pub(crate) use braces::{BraceError, Braces, expand_braces};
pub use escaped::Escaped;
pub use node::{Kind, ParameterOp, RedirectOp, Span};
pub use parser::Parser;
pub use reasons::{Divergence, OpaqueReason};
