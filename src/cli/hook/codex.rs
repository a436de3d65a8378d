//! What Codex leaves out of its payload, where `cwd` is wherever the model chose to run this call.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use serde::Deserialize;

use crate::cli::files;

const MAX_LINE_BYTES: u64 = 1 << 20;

#[derive(Deserialize)]
struct Line {
    payload: Session,
}

#[derive(Deserialize)]
struct Session {
    cwd: String,
}

/// Where the session began, from the first line of its transcript.
pub fn session_dir(transcript: &str) -> Option<String> {
    let file = files::open(Path::new(transcript)).ok()??;
    let first = BufReader::new(file.take(MAX_LINE_BYTES)).lines().next()?.ok()?;
    Some(serde_json::from_str::<Line>(&first).ok()?.payload.cwd)
}
