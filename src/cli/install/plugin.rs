//! OpenCode has no command hooks, so it gets a plugin that runs `shvet hook opencode`.

use anyhow::{Result, ensure};

const SOURCE: &str = include_str!("opencode-plugin.js");
const DECLARATION: &str = "const SHVET = ";

/// The plugin, to take the place of `existing`.
pub fn with_program(existing: Option<&str>, path: &str) -> Result<String> {
    let is_foreign = existing.is_some_and(|text| !text.is_empty() && program(text).is_none());
    ensure!(!is_foreign, "it is not the plugin that shvet writes; move it away first");
    let declare = |path: &str| format!("{DECLARATION}{};", serde_json::Value::from(path));
    Ok(SOURCE.replacen(&declare("shvet"), &declare(path), 1))
}

/// The program that the plugin runs. `None` means that this is not shvet's plugin.
pub fn program(text: &str) -> Option<String> {
    let value = text.lines().find_map(|line| line.strip_prefix(DECLARATION)?.trim_end().strip_suffix(';'))?;
    serde_json::from_str(value).ok()
}
