//! What shvet's coverage-guided fuzz targets share.

pub mod bash;
pub mod disguise;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/common/fixture.rs"]
mod fixture;
pub mod gates;
pub mod grammar;
pub mod tokens;
