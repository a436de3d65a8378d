//! Each host's tools that shvet judges. The same lists give the matchers that `install` writes.

use super::host::Host;
use super::payload::Protocol;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tool {
    Shell,
    Read,
    Search,
    /// Creates, replaces or removes a file.
    Write,
    /// Changes a file, and shows the model part of it.
    Edit,
    /// Applies a patch that starts with `*** Begin Patch`.
    Patch,
}

use Tool::{Edit, Patch, Read, Search, Shell, Write};

type Tools = &'static [(&'static str, Tool)];

#[rustfmt::skip]
fn of(protocol: Protocol) -> Tools {
    match protocol {
        Protocol::Claude | Protocol::ClaudePrompt => &[
            ("Bash", Shell), ("Monitor", Shell), ("PowerShell", Shell), ("Read", Read), ("Grep", Search),
            ("Write", Write), ("Edit", Edit), ("MultiEdit", Edit), ("NotebookEdit", Edit),
        ],
        Protocol::Codex => &[("Bash", Shell), ("apply_patch", Patch), ("view_image", Read)],
        Protocol::Gemini => &[
            ("run_shell_command", Shell), ("read_file", Read), ("read_many_files", Search), ("grep_search", Search),
            ("search_file_content", Search), ("write_file", Write), ("replace", Edit),
        ],
        Protocol::Cursor | Protocol::CursorTool => {
            &[("Shell", Shell), ("Bash", Shell), ("Read", Read), ("Grep", Search), ("Write", Write), ("Delete", Write)]
        }
        Protocol::Copilot => &[
            ("bash", Shell), ("powershell", Shell), ("view", Read), ("grep", Search), ("rg", Search), ("create", Write),
            ("edit", Edit), ("str_replace_editor", Edit), ("apply_patch", Patch),
        ],
        Protocol::VsCode => &[
            ("run_in_terminal", Shell), ("send_to_terminal", Shell), ("read_file", Read), ("create_file", Write),
            ("replace_string_in_file", Edit), ("multi_replace_string_in_file", Edit), ("insert_edit_into_file", Edit),
            ("edit_notebook_file", Edit), ("editFiles", Edit), ("apply_patch", Patch),
        ],
        Protocol::Opencode | Protocol::OpencodeAsking | Protocol::Pi => &[
            ("bash", Shell), ("shell", Shell), ("powershell", Shell), ("read", Read), ("grep", Search), ("write", Write),
            ("edit", Edit), ("multiedit", Edit), ("apply_patch", Patch), ("patch", Patch),
        ],
        Protocol::Qwen => &[
            ("run_shell_command", Shell), ("monitor", Shell), ("read_file", Read), ("grep_search", Search),
            ("write_file", Write), ("edit", Edit), ("notebook_edit", Edit),
        ],
        Protocol::Kimi => &[
            ("Bash", Shell), ("Read", Read), ("ReadMediaFile", Read), ("Grep", Search), ("Write", Write), ("Edit", Edit),
        ],
        Protocol::Droid => &[
            ("Execute", Shell), ("Read", Read), ("Grep", Search), ("Create", Write), ("Edit", Edit), ("MultiEdit", Edit),
            ("ApplyPatch", Patch),
        ],
    }
}

pub fn find(protocol: Protocol, name: &str) -> Option<Tool> {
    of(protocol).iter().find(|(known, _)| *known == name).map(|&(_, tool)| tool)
}

/// The names of the tools that the hook must be called for. Cursor has an event of its own for its shell.
pub fn hooked_tools(host: Host) -> impl Iterator<Item = &'static str> {
    let tools = of(Protocol::usual(host)).iter();
    tools.filter(move |(_, tool)| host != Host::Cursor || *tool != Shell).map(|&(name, _)| name)
}
