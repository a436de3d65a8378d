//! Where projects keep the tools that they install for themselves.

/// The directory in which `npx` looks for a [`Use::InstalledTool`](super::Use::InstalledTool).
pub(crate) const INSTALLED_TOOLS: &str = "node_modules/.bin/";

/// Whether a project's program of this name is by custom a link to the system's, as in a virtual environment.
pub(crate) fn is_linked_interpreter(name: &str) -> bool {
    name.starts_with("python")
}
