//! OpenCode and Pi have no command hooks, so each gets a plugin that runs `shvet hook`.

use anyhow::{Result, ensure};
use serde_json::json;

use crate::cli::hook::{Host, hooked_tools};

const DECLARATION: &str = "const SHVET = ";
const CHECKSUM: &str = "// Checksum: ";
/// That of the plugin of version 0.1, which does not state its own.
const FIRST_CHECKSUM: &str = "c588776b4d24df9fcd46fb9303aede33f2aa461e";

/// The plugin, to take the place of `existing`.
pub fn with_program(host: Host, existing: Option<&str>, path: &str) -> Result<String> {
    existing.map_or(Ok(()), ensure_unedited)?;
    let (name, tools) = (host.name(), Vec::from_iter(hooked_tools(host)));
    let text = format!(
        "// shvet's plugin for {}. `shvet install {name}` writes this file, and `shvet uninstall` removes it.\n\n\
         {DECLARATION}{};\nconst HOST = \"{name}\";\nconst TOOLS = {};\n\n{}{}\n",
        host.title(),
        json!(path),
        json!(tools),
        include_str!("plugins/call.js"),
        if host == Host::Pi { include_str!("plugins/pi.js") } else { include_str!("plugins/opencode.js") },
    );
    Ok(format!("{text}{CHECKSUM}{}\n", checksum(&text)?))
}

/// Fails if replacing or removing the file would lose someone's work.
pub fn ensure_unedited(text: &str) -> Result<()> {
    if text.is_empty() {
        return Ok(());
    }
    ensure!(program(text).is_some(), "it is not the plugin that shvet writes; move it away first");
    let stated = text.lines().find_map(|line| line.strip_prefix(CHECKSUM)).unwrap_or(FIRST_CHECKSUM);
    ensure!(checksum(text)? == stated, "it has been edited by hand; move it away first");
    Ok(())
}

/// The program that the plugin runs. `None` means that this is not shvet's plugin.
pub fn program(text: &str) -> Option<String> {
    let value = text.lines().find_map(|line| line.strip_prefix(DECLARATION)?.trim_end().strip_suffix(';'))?;
    serde_json::from_str(value).ok()
}

/// It leaves out the program's path, and what a checkout or an editor changes unasked.
fn checksum(text: &str) -> Result<String> {
    let lines = text.trim_start_matches('\u{feff}').trim_end().lines();
    let counted = lines.filter(|line| !line.starts_with(DECLARATION) && !line.starts_with(CHECKSUM));
    let code = counted.collect::<Vec<_>>().join("\n").trim_end().to_owned() + "\n";
    Ok(gix_object::compute_hash(gix_hash::Kind::Sha1, gix_object::Kind::Blob, code.as_bytes())?.to_string())
}
