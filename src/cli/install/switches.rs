//! The settings by which each host stops running the hook, though it is installed.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::cli::dirs::Dirs;
use crate::cli::files;
use crate::cli::hook::{Host, managed_claude_files};
use crate::policy::own_files_in;

/// A sentence for each switch that is off.
pub fn switched_off(host: Host, project: Option<&str>, dirs: &Dirs) -> Vec<String> {
    let managed = if host == Host::Claude { managed_claude_files(dirs) } else { Vec::new() };
    let mut paths: Vec<PathBuf> = host.guarded_files(dirs, project).map(PathBuf::from).chain(managed.clone()).collect();
    if host == Host::Copilot {
        // It reads a project's settings for Claude Code too.
        let of_claude = project.map(|top| Host::Claude.project_dir(top));
        paths.extend(of_claude.iter().flat_map(|dir| own_files_in(".claude").map(|name| dir.join(name))));
    }
    paths.sort();
    paths.dedup();
    let sentence = |path: &PathBuf| {
        let key = switch(host, path, managed.contains(path))?;
        Some(format!("`{}` in {} switches hooks off", key[1..].replace('/', "."), dirs.abbreviate(path)))
    };
    paths.iter().filter_map(sentence).collect()
}

/// A file of settings in JSON or TOML, if it can be read.
pub fn read(path: &Path) -> Option<Value> {
    let text = files::read_text(path).ok()??;
    let text = text.trim_start_matches('\u{feff}');
    match path.extension()?.to_str()? {
        "toml" => toml::from_str(text).ok(),
        _ => jsonc_parser::parse_to_serde_value(text, &Default::default()).ok(),
    }
}

/// The JSON pointer of a switch that is off in the file.
fn switch(host: Host, path: &Path, is_managed: bool) -> Option<&'static str> {
    let settings = read(path)?;
    let switches: &[(&str, bool)] = match host {
        Host::Claude if is_managed => &[("/disableAllHooks", true), ("/allowManagedHooksOnly", true)],
        Host::Claude | Host::Copilot | Host::Qwen => &[("/disableAllHooks", true)],
        Host::Codex => &[("/features/hooks", false), ("/features/codex_hooks", false)],
        Host::Gemini => &[("/hooksConfig/enabled", false)],
        Host::Droid if path.ends_with(host.hook_file()) => &[("/hooksDisabled", true)],
        Host::Droid => &[("/hooks/hooksDisabled", true)],
        Host::Cursor | Host::Opencode | Host::Pi | Host::Kimi => &[],
    };
    let off = switches.iter().find(|(key, off)| settings.pointer(key).is_some_and(|value| value == off));
    // Gemini lists a hook by its name or, if it has none, by its command.
    const DISABLED: &str = "/hooksConfig/disabled";
    let mut disabled =
        settings.pointer(DISABLED).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
    let is_listed = disabled.any(|name| name == "shvet" || name.contains("shvet hook gemini"));
    off.map(|&(key, _)| key).or(is_listed.then_some(DISABLED))
}
