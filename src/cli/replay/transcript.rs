//! The shell calls in one line of a transcript. Each line says by its shape whose it is.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::cli::hook::{CODEX_SHELLS, directory_of_call, program_name};

/// Who wrote a line.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Claude,
    Codex,
    Gemini,
    Copilot,
    /// `{"command"}` lines, which shvet's log also is.
    Commands,
}

pub struct Found {
    pub format: Format,
    pub command: String,
    pub cwd: Option<String>,
}

/// The bulk of a transcript is tool output, so a part is parsed only if it may hold a call.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Line<'a> {
    #[serde(rename = "type")]
    kind: Option<String>,
    session_id: Option<IgnoredAny>,
    #[serde(rename = "$set")]
    update: Option<IgnoredAny>,
    cwd: Option<String>,
    truncated: Option<bool>,
    #[serde(borrow)]
    command: Option<&'a RawValue>,
    message: Option<&'a RawValue>,
    payload: Option<&'a RawValue>,
    tool_calls: Option<&'a RawValue>,
    data: Option<&'a RawValue>,
}

#[derive(Default)]
pub struct Reader {
    /// Where the session of the current file began.
    pub session_dir: Option<String>,
    /// Hashes of the calls met so far. Gemini CLI repeats a call as its status changes, and a resumed session its past.
    seen: HashSet<u64>,
    hasher: RandomState,
}

impl Reader {
    /// `None` is a line that is not understood. Most lines of a transcript are understood and hold no call.
    pub fn calls_in(&mut self, text: &[u8]) -> Option<Vec<Found>> {
        let line: Line = serde_json::from_slice(text).ok().filter(|_| text.starts_with(b"{"))?;
        let part = |raw: Option<&RawValue>, needle: &str| match raw.filter(|raw| raw.get().contains(needle)) {
            Some(raw) => serde_json::from_str::<Value>(raw.get()).ok(),
            None => Some(Value::Null),
        };
        let mut found = Vec::new();
        match line.kind.as_deref() {
            Some("assistant") => {
                let message = part(line.message, "\"tool_use\"")?;
                for block in items(&message["content"]).filter(|block| block["type"] == "tool_use") {
                    let command = &block["input"]["command"];
                    if block["name"] == "Bash" || (block["name"] == "Monitor" && !command.is_null()) {
                        found.extend(self.once(Format::Claude, &block["id"], text_of(command)?, line.cwd.clone()));
                    }
                }
            }
            Some("session_meta" | "turn_context") => self.enter(&part(line.payload, "cwd")?["cwd"]),
            Some("response_item") => {
                let item = part(line.payload, "\"function_call\"")?;
                if matches!(item["name"].as_str(), Some("exec_command" | "shell" | "shell_command")) {
                    let arguments = object_of(&item["arguments"])?;
                    let command = text_of(&arguments["cmd"]).or_else(|| script_of(&arguments["command"]))?;
                    found.extend(self.once(
                        Format::Codex,
                        &item["call_id"],
                        command,
                        self.dir_of(&arguments["workdir"]),
                    ));
                }
            }
            Some("gemini") => {
                for call in items(&part(line.tool_calls, "run_shell_command")?)
                    .filter(|call| call["name"] == "run_shell_command")
                {
                    let (command, cwd) = (text_of(&call["args"]["command"])?, self.dir_of(&call["args"]["dir_path"]));
                    found.extend(self.once(Format::Gemini, &call["id"], command, cwd));
                }
            }
            Some("session.start" | "session.resume") => self.enter(&part(line.data, "cwd")?["context"]["cwd"]),
            Some("session.context_changed") => self.enter(&part(line.data, "cwd")?["cwd"]),
            Some("tool.execution_start") => {
                let call = part(line.data, "\"bash\"")?;
                if call["toolName"] == "bash" {
                    let command = text_of(&object_of(&call["arguments"])?["command"])?;
                    found.extend(self.once(Format::Copilot, &call["toolCallId"], command, self.session_dir.clone()));
                }
            }
            _ if line.session_id.is_some() || line.update.is_some() => {}
            Some(_) if line.command.is_none() => {}
            // Half a command would be judged wrongly.
            _ if line.truncated == Some(true) => return None,
            _ => {
                let command = serde_json::from_str(line.command?.get()).ok()?;
                found.push(Found { format: Format::Commands, command, cwd: line.cwd });
            }
        }
        Some(found)
    }

    fn enter(&mut self, dir: &Value) {
        self.session_dir = text_of(dir).or(self.session_dir.take());
    }

    fn dir_of(&self, argument: &Value) -> Option<String> {
        directory_of_call(self.session_dir.as_deref(), text_of(argument))
    }

    fn once(&mut self, format: Format, id: &Value, command: String, cwd: Option<String>) -> Option<Found> {
        let is_new = id.as_str().is_none_or(|id| self.seen.insert(self.hasher.hash_one((format as u8, id, &command))));
        is_new.then_some(Found { format, command, cwd })
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text_of(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}

/// Arguments come as an object, or as its JSON in a string.
fn object_of(value: &Value) -> Option<Value> {
    value.as_str().map_or_else(|| Some(value.clone()), |json| serde_json::from_str(json).ok())
}

/// Older versions of Codex give a program's words, most often `bash -lc SCRIPT`.
fn script_of(command: &Value) -> Option<String> {
    let Some(words) = command.as_array() else { return text_of(command) };
    let words: Vec<&str> = words.iter().map(Value::as_str).collect::<Option<_>>()?;
    Some(match words[..] {
        [shell, "-c" | "-lc", script] if CODEX_SHELLS.contains(&program_name(shell)) => script.into(),
        _ => words.iter().map(|word| shvet::quote(word).to_string()).collect::<Vec<_>>().join(" "),
    })
}
