//! What shvet's coverage-guided fuzz targets share.

pub mod bash;
pub mod disguise;
pub mod gates;
pub mod grammar;
pub mod tokens;
