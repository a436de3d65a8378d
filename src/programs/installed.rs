//! Where projects keep the tools that they install for themselves.

use super::flow::lists;

/// The directory in which `npx` looks for a [`Use::InstalledTool`](super::Use::InstalledTool).
pub(crate) const INSTALLED_TOOLS: &str = "node_modules/.bin/";

/// Whether a project's program of this name is by custom a link to the system's, as in a virtual environment.
pub(crate) fn is_linked_interpreter(name: &str) -> bool {
    name.starts_with("python")
}

/// The directory that a program may empty though no word names it, even where that is a link.
pub(crate) fn emptied_by(program: &str, installs: bool) -> Option<&'static str> {
    const EMPTIED: [(&str, bool, &str); 7] = [
        ("npm pnpm yarn bun deno", true, "node_modules"),
        ("uv poetry pipenv rye", true, ".venv"),
        ("composer", true, "vendor"),
        ("pdm", false, ".venv"),
        ("vite astro ng", false, "dist"),
        ("next", false, ".next"),
        ("nuxt", false, ".nuxt"),
    ];
    let found = EMPTIED.iter().find(|(programs, to_install, _)| (installs || !to_install) && lists(programs, program));
    found.map(|(.., directory)| *directory)
}
