//! What Codex leaves out of its payload but writes in the session's transcript.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::cli::files;

/// How much is read from either end of a transcript, which may be very long.
const WINDOW_BYTES: u64 = 1 << 20;
/// The arguments that choose neither a shell nor a wider sandbox.
const PLAIN_ARGUMENTS: [&str; 6] = ["cmd", "login", "max_output_tokens", "tty", "workdir", "yield_time_ms"];

pub struct Transcript(File);

#[derive(Deserialize)]
struct Line {
    payload: Item,
}

#[derive(Deserialize)]
struct Item {
    cwd: Option<String>,
    call_id: Option<String>,
    arguments: Option<String>,
    output: Option<serde::de::IgnoredAny>,
}

impl Transcript {
    pub fn open(path: &str) -> anyhow::Result<Option<Self>> {
        Ok(files::open(Path::new(path))?.map(Self))
    }

    /// Where the session began. The payload's `cwd` is wherever the model chose to run this call.
    pub fn session_dir(&self) -> Option<String> {
        self.items_from(0).next()?.cwd
    }

    /// Whether `command` is waiting to run, and only ever in the user's own shell inside the sandbox.
    pub fn shows_plain_call(&self, command: &str) -> bool {
        let size = self.0.metadata().map_or(0, |found| found.len());
        let mut waiting = HashMap::new();
        for item in self.items_from(size.saturating_sub(WINDOW_BYTES)) {
            let arguments = item.arguments.and_then(|json| serde_json::from_str::<Map<_, _>>(&json).ok());
            if let Some(arguments) = arguments.filter(|all| all.get("cmd").is_some_and(|cmd| cmd == command)) {
                waiting.insert(item.call_id, arguments.iter().all(is_plain));
            } else if item.output.is_some() {
                waiting.remove(&item.call_id);
            }
        }
        !waiting.is_empty() && waiting.into_values().all(|is_plain| is_plain)
    }

    fn items_from(&self, offset: u64) -> impl Iterator<Item = Item> {
        let window = (&self.0).seek(SeekFrom::Start(offset)).map_or(0, |_| WINDOW_BYTES);
        let lines = BufReader::new((&self.0).take(window)).split(b'\n').map_while(Result::ok);
        lines.filter_map(|line| Some(serde_json::from_slice::<Line>(&line).ok()?.payload))
    }
}

fn is_plain((name, value): (&String, &Value)) -> bool {
    PLAIN_ARGUMENTS.contains(&name.as_str())
        || value.is_null()
        || (name == "sandbox_permissions" && value == "use_default")
}
