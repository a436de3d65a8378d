//! Adding the hook to a host's JSON file and taking it out, with every other byte kept.

use anyhow::{Context, Result, ensure};
use jsonc_parser::cst::{CstArray, CstNode, CstObject, CstRootNode, CstStringLit};
use jsonc_parser::{ParseOptions, json};

use super::entry;
use super::program::{self, HookLine};
use super::target::Target;
use crate::cli::hook::{Host, hooked_tools};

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

fn needs_version(host: Host) -> bool {
    matches!(host, Host::Cursor | Host::Copilot)
}

pub fn add(target: &Target, text: &str, program: &str) -> Result<String> {
    let host = target.host;
    let file = File::parse(target, text)?;
    let top = file.root.object_value_or_create().context("it does not hold a JSON object")?;
    if needs_version(host) && top.get("version").is_none() {
        top.insert(0, "version", json!(1));
    }
    let hooks = if file.is_flat { Some(top) } else { top.object_value_or_create("hooks") };
    let hooks = hooks.context("its `hooks` is not an object")?;
    for event in entry::events(host) {
        let list = hooks.array_value_or_create(event).with_context(|| format!("its `{event}` is not a list"))?;
        if handlers(host, &list).is_empty() {
            list.ensure_multiline();
            list.append(entry::new(host, event, program::hook_line(program, host)));
        }
        handlers(host, &list).into_iter().for_each(|handler| handler.bring_up_to_date(host, program));
    }
    // Version 0.1 also answered Codex's prompts.
    if let Some(list) = hooks.array_value("PermissionRequest").filter(|_| host == Host::Codex) {
        handlers(host, &list).into_iter().for_each(|handler| handler.remove_from(&list));
    }
    Ok(file.text())
}

/// `None` means that the file held nothing but the hook.
pub fn remove(target: &Target, text: &str) -> Result<Option<String>> {
    let host = target.host;
    let file = File::parse(target, text)?;
    for (list, handler) in file.handlers(host) {
        handler.remove_from(&list);
    }
    let Some(top) = file.root.object_value() else { return Ok(Some(file.text())) };
    if top.object_value("hooks").is_some_and(|hooks| is_bare(&hooks)) {
        top.get("hooks").into_iter().for_each(|hooks| hooks.remove());
    }
    let rest: String = file.root.to_string().split_whitespace().collect();
    let is_empty = rest == "{}" || (needs_version(host) && rest == r#"{"version":1}"#);
    Ok((!is_empty).then(|| file.text()))
}

pub fn lines(target: &Target, text: &str) -> Result<Vec<HookLine>> {
    Ok(File::parse(target, text)?.handlers(target.host).into_iter().map(|(_, handler)| handler.line).collect())
}

/// The events that have no hook of shvet's, and the tools that its matchers do not name.
pub fn gaps(target: &Target, text: &str) -> Result<(Vec<&'static str>, Vec<&'static str>)> {
    let host = target.host;
    let file = File::parse(target, text)?;
    let hooks = file.hooks();
    let has_handler = |event: &str| Some(!handlers(host, &hooks.as_ref()?.array_value(event)?).is_empty());
    let events = entry::events(host).iter().copied().filter(|event| has_handler(event) != Some(true));
    let matchers: Vec<String> =
        file.handlers(host).iter().filter_map(|(_, handler)| handler.matcher()?.decoded_value().ok()).collect();
    let is_wide = matchers.is_empty() || matchers.iter().any(|matcher| matcher.is_empty() || matcher.contains('*'));
    let is_named =
        |tool: &str| matchers.iter().any(|matcher| matcher.split(['^', '(', '|', ')', '$']).any(|it| it == tool));
    Ok((events.collect(), hooked_tools(host).filter(|tool| !is_wide && !is_named(tool)).collect()))
}

/// Whether a list or an object holds nothing, not even a comment.
fn is_bare(container: &impl ToString) -> bool {
    container.to_string().split_whitespace().map(str::len).sum::<usize>() == 2
}

struct File {
    root: CstRootNode,
    prefix: &'static str,
    /// Whether the events stand at the top of the file, and not under `hooks`.
    is_flat: bool,
}

impl File {
    fn parse(target: &Target, text: &str) -> Result<Self> {
        let prefix = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        let is_flat = target.host == Host::Droid && target.path.ends_with(Host::Droid.hook_file());
        let file = Self { root: CstRootNode::parse(&text[prefix.len()..], &DIALECT)?, prefix, is_flat };
        // Of two equal keys a host reads the last, and the editor would change the first.
        let is_edited = |name: &String| name == "hooks" || entry::events(target.host).contains(&name.as_str());
        for object in file.root.object_value().into_iter().chain(file.hooks()) {
            let mut names = std::collections::HashSet::new();
            for name in object.properties().iter().filter_map(|property| property.decoded_name()).filter(is_edited) {
                ensure!(names.insert(name.clone()), "it has the key `{name}` twice");
            }
        }
        Ok(file)
    }

    fn hooks(&self) -> Option<CstObject> {
        let top = self.root.object_value()?;
        if self.is_flat { Some(top) } else { top.object_value("hooks") }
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
    literal: CstStringLit,
    line: HookLine,
    /// The `{"matcher", "hooks"}` around it, on hosts that have one.
    group: Option<CstObject>,
}

impl Handler {
    fn matcher(&self) -> Option<CstStringLit> {
        self.group.as_ref().unwrap_or(&self.object).get("matcher")?.value()?.as_string_lit()
    }

    /// Flags, a timeout and a matcher that the user chose stay, as does a matcher that other hooks share.
    fn bring_up_to_date(self, host: Host, program: &str) {
        let matcher = self.matcher().and_then(|literal| Some((literal.decoded_value().ok()?, literal)));
        if matcher.as_ref().is_none_or(|(text, _)| entry::is_own_matcher(host, text)) {
            if let Some((key, value)) = entry::failing_closed(host).filter(|(key, _)| self.object.get(key).is_none()) {
                self.object.append(key, value);
            }
            let members = self.group.as_ref().and_then(|group| group.array_value("hooks"));
            let is_alone = members.is_none_or(|members| members.elements().len() == 1);
            if let Some((_, literal)) = matcher.filter(|(text, _)| is_alone && *text != entry::matcher(host)) {
                literal.replace_with(entry::matcher(host).into());
            }
        }
        if self.line.program != program {
            self.literal.replace_with(self.line.with_program(program).into());
        }
    }

    /// Takes with it the group and the event's `list`, if nothing else is in them.
    fn remove_from(self, list: &CstArray) {
        self.object.remove();
        if let Some(group) = self.group.filter(|group| group.array_value("hooks").is_some_and(|rest| is_bare(&rest))) {
            group.remove();
        }
        if is_bare(list) {
            list.parent().into_iter().for_each(|event| event.remove());
        }
    }
}

fn handlers(host: Host, list: &CstArray) -> Vec<Handler> {
    let objects = |list: &CstArray| list.elements().iter().filter_map(CstNode::as_object).collect::<Vec<_>>();
    let handler = |object: CstObject, group: Option<&CstObject>| {
        let literal = object.get("command").or_else(|| object.get("bash"))?.value()?.as_string_lit()?;
        let line = HookLine::read(&literal.decoded_value().ok()?, host)?;
        Some(Handler { object, literal, line, group: group.cloned() })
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
