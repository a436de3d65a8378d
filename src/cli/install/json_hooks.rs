//! Adding the hook to a host's JSON file and taking it out, with every other byte kept.

use anyhow::{Context, Result, ensure};
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode, CstStringLit};
use jsonc_parser::{ParseOptions, json};

use super::program;
use crate::cli::hook::Host;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// JSON with comments and trailing commas. Anything looser is a mistake that the host would not read either.
const DIALECT: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

fn events(host: Host) -> &'static [&'static str] {
    match host {
        Host::Claude => &["PreToolUse"],
        Host::Codex => &["PreToolUse", "PermissionRequest"],
        Host::Gemini => &["BeforeTool"],
        Host::Cursor => &["beforeShellExecution"],
        Host::Copilot => &["preToolUse"],
        Host::Opencode | Host::Pi | Host::Qwen | Host::Kimi | Host::Droid => &[],
    }
}

/// What goes in an event's list. A timeout lets the command through, so it is far past the hook's own deadline.
fn entry(host: Host, line: String) -> CstInputValue {
    match host {
        Host::Claude => json!({
            "matcher": "Bash|Monitor|PowerShell",
            "hooks": [{ "type": "command", "command": line, "timeout": 60 }]
        }),
        Host::Codex => json!({ "matcher": "^Bash$", "hooks": [{ "type": "command", "command": line, "timeout": 60 }] }),
        Host::Gemini => json!({
            "matcher": "^run_shell_command$",
            "hooks": [{ "type": "command", "name": "shvet", "command": line, "timeout": 60000 }]
        }),
        Host::Copilot => json!({ "type": "command", "matcher": "bash", "bash": line, "timeoutSec": 60 }),
        _ => json!({ "command": line, "timeout": 60 }),
    }
}

fn needs_version(host: Host) -> bool {
    matches!(host, Host::Cursor | Host::Copilot)
}

pub fn add(host: Host, text: &str, program: &str) -> Result<String> {
    let file = File::parse(text)?;
    let top = file.root.object_value_or_create().context("it does not hold a JSON object")?;
    if needs_version(host) && top.get("version").is_none() {
        top.insert(0, "version", json!(1));
    }
    let hooks = top.object_value_or_create("hooks").context("its `hooks` is not an object")?;
    let line = program::hook_line(program, host);
    for event in events(host) {
        let list = hooks.array_value_or_create(event).with_context(|| format!("its `hooks.{event}` is not a list"))?;
        let found = handlers(host, &list);
        if found.is_empty() {
            list.ensure_multiline();
            list.append(entry(host, line.clone()));
        }
        // The user may have changed the matcher or the timeout, so only the program is brought up to date.
        for handler in found.into_iter().filter(|handler| handler.program != program) {
            handler.line.replace_with(line.clone().into());
        }
    }
    Ok(file.text())
}

/// `None` means that the file held nothing but the hook.
pub fn remove(host: Host, text: &str) -> Result<Option<String>> {
    let file = File::parse(text)?;
    for (list, handler) in file.handlers(host) {
        handler.object.remove();
        if let Some(group) = handler.group.filter(|group| group.array_value("hooks").is_some_and(|rest| is_bare(&rest)))
        {
            group.remove();
        }
        if is_bare(&list) {
            list.parent().into_iter().for_each(|event| event.remove());
        }
    }
    let Some(top) = file.root.object_value() else { return Ok(Some(file.text())) };
    if top.object_value("hooks").is_some_and(|hooks| is_bare(&hooks)) {
        top.get("hooks").into_iter().for_each(|hooks| hooks.remove());
    }
    let rest: String = file.root.to_string().split_whitespace().collect();
    let is_empty = rest == "{}" || (needs_version(host) && rest == r#"{"version":1}"#);
    Ok((!is_empty).then(|| file.text()))
}

pub fn programs(host: Host, text: &str) -> Result<Vec<String>> {
    Ok(File::parse(text)?.handlers(host).into_iter().map(|(_, handler)| handler.program).collect())
}

/// The lines of shvet's hooks, and the events that have none.
pub fn lines_and_gaps(host: Host, text: &str) -> Result<(Vec<String>, Vec<&'static str>)> {
    let file = File::parse(text)?;
    let lines = file.handlers(host).into_iter().filter_map(|(_, handler)| handler.line.decoded_value().ok());
    let hooks = file.hooks();
    let has_handler = |event: &str| Some(!handlers(host, &hooks.as_ref()?.array_value(event)?).is_empty());
    Ok((lines.collect(), events(host).iter().copied().filter(|event| has_handler(event) != Some(true)).collect()))
}

/// Whether a list or an object holds nothing, not even a comment.
fn is_bare(container: &impl ToString) -> bool {
    container.to_string().split_whitespace().map(str::len).sum::<usize>() == 2
}

struct File {
    root: CstRootNode,
    prefix: &'static str,
}

impl File {
    fn parse(text: &str) -> Result<Self> {
        let prefix = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        let file = Self { root: CstRootNode::parse(&text[prefix.len()..], &DIALECT)?, prefix };
        // Of two equal keys a host reads the last, and the editor would change the first.
        for object in file.root.object_value().into_iter().chain(file.hooks()) {
            let mut names = std::collections::HashSet::new();
            for name in object.properties().iter().filter_map(|property| property.decoded_name()) {
                ensure!(names.insert(name.clone()), "it has the key `{name}` twice");
            }
        }
        Ok(file)
    }

    fn hooks(&self) -> Option<CstObject> {
        self.root.object_value()?.object_value("hooks")
    }

    /// shvet's hooks under any event, each with that event's list.
    fn handlers(&self, host: Host) -> Vec<(CstArray, Handler)> {
        let lists =
            self.hooks().into_iter().flat_map(|hooks| hooks.properties()).filter_map(|event| event.array_value());
        lists.flat_map(|list| handlers(host, &list).into_iter().map(move |handler| (list.clone(), handler))).collect()
    }

    fn text(&self) -> String {
        format!("{}{}", self.prefix, self.root)
    }
}

/// One of shvet's hooks.
struct Handler {
    object: CstObject,
    line: CstStringLit,
    program: String,
    /// The `{"matcher", "hooks"}` around it, on hosts that have one.
    group: Option<CstObject>,
}

fn handlers(host: Host, list: &CstArray) -> Vec<Handler> {
    let objects = |list: &CstArray| list.elements().iter().filter_map(CstNode::as_object).collect::<Vec<_>>();
    let handler = |object: CstObject, group: Option<&CstObject>| {
        let line = object.get("command").or_else(|| object.get("bash"))?.value()?.as_string_lit()?;
        let program = program::of_hook_line(&line.decoded_value().ok()?, host)?;
        Some(Handler { object, line, program, group: group.cloned() })
    };
    let mut found = Vec::new();
    for item in objects(list) {
        match item.array_value("hooks") {
            Some(members) => {
                found.extend(objects(&members).into_iter().filter_map(|member| handler(member, Some(&item))))
            }
            None => found.extend(handler(item, None)),
        }
    }
    found
}
