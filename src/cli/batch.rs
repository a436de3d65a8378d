//! The `--batch` protocol: one JSON request a line in, one answer a line out.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::os::fd::AsFd;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::lines::{Line, Lines};
use super::style;

const SHAPE: &str = r#"expected {"command": "...", "cwd": "..."}"#;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request<'a> {
    #[serde(borrow)]
    pub command: Cow<'a, str>,
    pub cwd: Option<String>,
    pub session: Option<String>,
    pub workspace: Option<String>,
    /// Any value, which the answer repeats.
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    /// Whether the batch has waited for input since the last request, in which time files may have changed.
    #[serde(skip)]
    pub follows_wait: bool,
}

/// Calls `answer` to append the JSON for each line. A line that fails gets an error object, and the batch goes on.
pub fn serve(mut answer: impl FnMut(Request, &mut Vec<u8>) -> Result<()>) -> Result<()> {
    // `Stdout` would look for line ends in all that is written, and flush at them.
    let mut out = BufWriter::with_capacity(64 << 10, File::from(io::stdout().as_fd().try_clone_to_owned()?));
    let mut lines = Lines::new(io::stdin().lock());
    let (mut json, mut follows_wait) = (Vec::new(), false);
    for number in 1u64.. {
        let before_waiting = || {
            follows_wait = true;
            out.flush()
        };
        let Some(line) = lines.next(before_waiting)? else { break };
        json.clear();
        let request = request(line);
        let id = request.as_ref().map_or_else(|_| id_of_bad(line), |request| request.id);
        let answered = request.and_then(|request| {
            answer(Request { follows_wait: std::mem::take(&mut follows_wait), ..request }, &mut json)
        });
        if let Err(error) = answered {
            json.clear();
            style::write_json(&mut json, &serde_json::json!({"error": format!("{error:#}"), "line": number}))?;
        }
        if let Some(id) = id {
            // In valid JSON a carriage return is only a blank, but a reader may take it for the end of the line.
            write!(out, "{{\"id\":{},", id.get().replace('\r', " "))?;
        }
        out.write_all(&json[usize::from(id.is_some())..])?;
    }
    Ok(out.flush()?)
}

/// The `id` of a line that is no request, so that its error can still be told from the others.
fn id_of_bad(line: Line<'_>) -> Option<&RawValue> {
    let (Line::Whole(bytes) | Line::TooLong(bytes)) = line;
    serde_json::from_slice::<HashMap<String, &RawValue>>(bytes).ok()?.remove("id")
}

fn request(line: Line<'_>) -> Result<Request<'_>> {
    match line {
        Line::Whole(bytes) => {
            let text = str::from_utf8(bytes).context("the line is not UTF-8")?.trim_start_matches('\u{feff}');
            ensure!(!text.trim().is_empty(), "the line is blank");
            // serde would also take an array for a struct.
            ensure!(text.trim_start().starts_with('{'), SHAPE);
            serde_json::from_str(text).context(SHAPE)
        }
        // The 6 MiB that were kept are passed on as the command, which the gate then denies with the code `limit`.
        Line::TooLong(start) => Ok(Request { command: String::from_utf8_lossy(start), ..Request::default() }),
    }
}
