//! The shell calls in one line of a transcript. Each line says by its shape whose it is.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};

use percent_encoding::percent_decode_str;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::cli::hook::{CODEX_SHELLS, Host, directory_of_call, program_name};

/// Who wrote a line.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Claude,
    Codex,
    Gemini,
    Copilot,
    Opencode,
    Pi,
    Qwen,
    Kimi,
    Droid,
    /// `{"command"}` lines, which shvet's log also is.
    Commands,
}

impl Format {
    pub fn host(self) -> Option<Host> {
        Some(match self {
            Self::Claude => Host::Claude,
            Self::Codex => Host::Codex,
            Self::Gemini => Host::Gemini,
            Self::Copilot => Host::Copilot,
            Self::Opencode => Host::Opencode,
            Self::Pi => Host::Pi,
            Self::Qwen => Host::Qwen,
            Self::Kimi => Host::Kimi,
            Self::Droid => Host::Droid,
            Self::Commands => return None,
        })
    }
}

pub struct Found {
    pub format: Format,
    pub command: String,
    pub cwd: Option<String>,
    id: Option<String>,
}

impl Found {
    fn new(format: Format, id: &Value, command: String, cwd: Option<String>) -> Self {
        Self { format, command, cwd, id: text_of(id) }
    }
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
    event: Option<&'a RawValue>,
    /// In shvet's log, the mark of a path that stands in place of a command.
    #[serde(rename = "file_use")]
    file_use: Option<IgnoredAny>,
}

#[derive(Default)]
pub struct Reader {
    /// Where the session of the current file began.
    pub session_dir: Option<String>,
    /// Hashes of the calls met so far. Gemini CLI repeats a call as its status changes, and a resumed session its past.
    seen: HashSet<u64>,
    /// How many times Codex has been asked for each command, by its hash, and has yet to say that it ran it.
    requested: HashMap<u64, usize>,
    hasher: RandomState,
}

impl Reader {
    pub fn start_file(&mut self, session_dir: Option<String>) {
        self.session_dir = session_dir;
        self.requested.clear();
    }

    /// `None` is a line that is not understood. Most lines of a transcript are understood and hold no call.
    pub fn calls_in(&mut self, text: &[u8]) -> Option<Vec<Found>> {
        let line: Line = serde_json::from_slice(text).ok().filter(|_| text.starts_with(b"{"))?;
        let calls = match line.kind.as_deref() {
            Some("assistant") => {
                let mut calls = claude(&part(line.message, "\"tool_use\"")?, &line.cwd)?;
                let message = part(line.message, "\"functionCall\"")?;
                if !message["parts"].is_null() {
                    self.session_dir = line.cwd;
                    calls.extend(self.qwen(&message)?);
                }
                calls
            }
            Some("message") => self.pi_or_droid(&part(line.message, "\"command\"")?)?,
            Some("response_item") => self.codex_request(&part(line.payload, "\"function_call\"")?)?,
            Some("event_msg") => self.codex_execution(&part(line.payload, "\"CommandExecution\"")?)?,
            Some("gemini") => self.gemini(&part(line.tool_calls, "run_shell_command")?)?,
            Some("tool.execution_start") => self.copilot(&part(line.data, "\"bash\"")?)?,
            Some("context.append_loop_event") => self.kimi(&part(line.event, "\"tool.call\"")?)?,
            Some(super::opencode::ROW) => self.opencode(&part(line.data, "")?)?,
            Some("session" | "session_start") => self.enter(&line.cwd.into()),
            Some("session_meta" | "turn_context") => self.enter(&part(line.payload, "cwd")?["cwd"]),
            Some("session.start" | "session.resume") => self.enter(&part(line.data, "cwd")?["context"]["cwd"]),
            Some("session.context_changed") => self.enter(&part(line.data, "cwd")?["cwd"]),
            _ if line.session_id.is_some() || line.update.is_some() || line.file_use.is_some() => Vec::new(),
            Some(_) if line.command.is_none() => Vec::new(),
            // Half a command would be judged wrongly.
            _ if line.truncated == Some(true) => return None,
            _ => vec![Found::new(
                Format::Commands,
                &Value::Null,
                serde_json::from_str(line.command?.get()).ok()?,
                line.cwd,
            )],
        };
        Some(calls.into_iter().filter(|call| self.is_new(call)).collect())
    }

    fn codex_request(&mut self, item: &Value) -> Option<Vec<Found>> {
        if !matches!(item["name"].as_str(), Some("exec_command" | "shell" | "shell_command")) {
            return Some(Vec::new());
        }
        let arguments = object_of(&item["arguments"])?;
        let command = text_of(&arguments["cmd"]).or_else(|| script_of(&arguments["command"]))?;
        *self.requested.entry(self.hasher.hash_one(&command)).or_default() += 1;
        Some(vec![Found::new(Format::Codex, &item["call_id"], command, self.dir_of(&arguments["workdir"]))])
    }

    /// In code mode this is the only trace of a command. Otherwise it repeats a request.
    fn codex_execution(&mut self, event: &Value) -> Option<Vec<Found>> {
        let item = &event["item"];
        if event["type"] != "item_completed" || item["type"] != "CommandExecution" {
            return Some(Vec::new());
        }
        let command = script_of(&item["command"])?;
        if let Some(waiting @ 1..) = self.requested.get_mut(&self.hasher.hash_one(&command)) {
            *waiting -= 1;
            return Some(Vec::new());
        }
        let cwd = match item["cwd"].as_str().and_then(|url| url.strip_prefix("file://")) {
            Some(path) => Some(percent_decode_str(path).decode_utf8_lossy().into_owned()),
            None => self.dir_of(&item["cwd"]),
        };
        Some(vec![Found::new(Format::Codex, &item["id"], command, cwd)])
    }

    fn gemini(&self, calls: &Value) -> Option<Vec<Found>> {
        let calls = items(calls).filter(|call| call["name"] == "run_shell_command");
        calls.map(|call| self.call(Format::Gemini, &call["id"], &call["args"], "dir_path")).collect()
    }

    fn qwen(&self, message: &Value) -> Option<Vec<Found>> {
        let calls = items(&message["parts"]).map(|part| &part["functionCall"]);
        let calls = calls.filter(|call| call["name"] == "run_shell_command");
        calls.map(|call| self.call(Format::Qwen, &call["id"], &call["args"], "directory")).collect()
    }

    fn pi_or_droid(&self, message: &Value) -> Option<Vec<Found>> {
        let call = |block: &Value| match (block["type"].as_str()?, block["name"].as_str()?) {
            ("toolCall", "bash") => Some(self.call(Format::Pi, &block["id"], &block["arguments"], "cwd")),
            ("tool_use", "Execute") => Some(self.call(Format::Droid, &block["id"], &block["input"], "cwd")),
            _ => None,
        };
        items(&message["content"]).filter_map(call).collect()
    }

    fn copilot(&self, call: &Value) -> Option<Vec<Found>> {
        let calls = Some(call).filter(|call| call["toolName"] == "bash").into_iter();
        calls.map(|call| self.call(Format::Copilot, &call["toolCallId"], &call["arguments"], "cwd")).collect()
    }

    fn kimi(&self, event: &Value) -> Option<Vec<Found>> {
        let calls = Some(event).filter(|event| event["type"] == "tool.call" && event["name"] == "Bash").into_iter();
        calls.map(|call| self.call(Format::Kimi, &call["uuid"], &call["args"], "cwd")).collect()
    }

    fn opencode(&mut self, row: &Value) -> Option<Vec<Found>> {
        self.session_dir = text_of(&row["directory"]);
        Some(vec![self.call(Format::Opencode, &row["id"], &row["input"], "workdir")?])
    }

    /// A call whose `arguments` have a `command`, and perhaps a directory under `dir_key`.
    fn call(&self, format: Format, id: &Value, arguments: &Value, dir_key: &str) -> Option<Found> {
        let arguments = object_of(arguments)?;
        Some(Found::new(format, id, text_of(&arguments["command"])?, self.dir_of(&arguments[dir_key])))
    }

    /// A line that only says where the session is has no call.
    fn enter(&mut self, dir: &Value) -> Vec<Found> {
        self.session_dir = text_of(dir).or(self.session_dir.take());
        Vec::new()
    }

    fn dir_of(&self, argument: &Value) -> Option<String> {
        directory_of_call(self.session_dir.as_deref(), text_of(argument))
    }

    fn is_new(&mut self, Found { format, id, command, .. }: &Found) -> bool {
        id.is_none() || self.seen.insert(self.hasher.hash_one((*format as u8, id, command)))
    }
}

fn claude(message: &Value, cwd: &Option<String>) -> Option<Vec<Found>> {
    let runs = |block: &&Value| {
        block["type"] == "tool_use"
            && (block["name"] == "Bash" || block["name"] == "Monitor" && !block["input"]["command"].is_null())
    };
    let call = |block: &Value| {
        Some(Found::new(Format::Claude, &block["id"], text_of(&block["input"]["command"])?, cwd.clone()))
    };
    items(&message["content"]).filter(runs).map(call).collect()
}

/// A part of a line, or null if it lacks `needle` and so holds nothing of use.
fn part(raw: Option<&RawValue>, needle: &str) -> Option<Value> {
    match raw.filter(|raw| raw.get().contains(needle)) {
        Some(raw) => serde_json::from_str(raw.get()).ok(),
        None => Some(Value::Null),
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
