//! What names say about files that are not guarded: which a tool makes again, and which hold others' published code.

use super::is_secret_name;
use super::patterns::agree;
use crate::text::path;

/// Directories that builds, tests and package managers fill.
#[rustfmt::skip]
const OUTPUT_DIRECTORIES: &[&str] = &[
    "build", "dist", "target", "out", "obj", "_build", "_site", "coverage", "htmlcov", "node_modules", "bower_components",
    "__pycache__", "*.egg-info", "*.dist-info", "cmake-build-*", "DerivedData", "dist-newstyle", "zig-out", "storybook-static",
    "playwright-report", "test-results", "venv", ".venv", ".next", ".nuxt", ".output", ".svelte-kit", ".astro", ".angular",
    ".docusaurus", ".expo", ".vite", ".turbo", ".parcel-cache", ".cache", ".nyc_output", ".pytest_cache", ".mypy_cache",
    ".ruff_cache", ".hypothesis", ".tox", ".nox", ".eggs", ".gradle", ".build", ".dart_tool", ".stack-work", ".zig-cache",
];

const OUTPUT_FILES: &[&str] =
    &[".DS_Store", "Thumbs.db", "*.pyc", "*.pyo", "*.tsbuildinfo", ".eslintcache", ".coverage"];

const DATABASES: &[&str] =
    &["*.db", "*.sqlite", "*.sqlite3", "*.db3", "*.duckdb", "*.rdb", "*.mdb", "*.realm", "PG_VERSION", "ibdata1"];

/// Where dependencies' sources, toolchains and agents' skills are kept, from home.
#[rustfmt::skip]
const DEPENDENCIES_IN_HOME: &[&str] = &[
    ".cargo/registry", ".cargo/git/checkouts", ".rustup/toolchains", "go/pkg/mod", "sdk/go1*", "sdk/gotip",
    ".m2/repository", ".gradle/caches/modules-*", ".ivy2/cache", ".nuget/packages", ".pub-cache/hosted",
    ".hex/packages", ".gem/ruby", ".rbenv/versions", ".rvm/gems", ".pyenv/versions", ".nvm/versions", ".asdf/installs",
    ".sdkman/candidates", ".bun/install/cache", ".local/lib/python*", ".local/share/uv/python",
    ".local/share/mise/installs", ".local/share/pnpm/store", ".local/share/virtualenvs", ".cache/uv/archive-*",
    ".cache/pypoetry/virtualenvs", ".cache/zig/p", ".elan/toolchains", ".ghcup/ghc", ".opam/*/lib", ".claude/skills",
    ".claude/plugins/cache", ".claude/plugins/marketplaces", ".codex/skills", ".codex/plugins/cache", ".agents/skills",
    ".gemini/skills", ".cursor/skills", ".copilot/skills", ".config/opencode/skills",
];

/// The same, and system headers, from the root.
#[rustfmt::skip]
const DEPENDENCIES_IN_ROOT: &[&str] = &[
    "usr/include", "usr/local/include", "usr/lib/python*", "usr/local/lib/python*", "usr/lib/node_modules",
    "usr/local/lib/node_modules", "usr/lib/go", "usr/lib/go-*", "usr/lib/golang", "usr/local/go", "go/pkg/mod",
    "usr/lib/jvm", "usr/lib/gcc", "usr/lib/llvm-*", "usr/local/cargo/registry", "usr/local/rustup/toolchains",
    "opt/homebrew/include", "opt/homebrew/lib", "opt/homebrew/Cellar", "usr/local/Cellar",
    "Library/Developer/CommandLineTools", "Applications/Xcode.app/Contents/Developer",
];

fn is_among(name: &str, patterns: &[&str]) -> bool {
    let fits = |pattern: &str| match pattern.split_once('*') {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => name == pattern,
    };
    patterns.iter().any(|pattern| agree(pattern.bytes(), name.bytes()) && fits(pattern))
}

pub(crate) fn is_output_directory(name: &str) -> bool {
    is_among(name, OUTPUT_DIRECTORIES)
}

pub(crate) fn is_output_file(name: &str) -> bool {
    is_among(name, OUTPUT_FILES)
}

pub(crate) fn is_database(name: &str) -> bool {
    is_among(name, DATABASES)
}

/// Whether a file that git ignores cannot be made again.
pub(crate) fn is_precious(file: &str, in_output: bool) -> bool {
    is_secret_name(file) || !in_output && is_database(path::file_name(file))
}

/// Whether the real `path` lies where dependencies are kept. `home` is real too.
pub(crate) fn is_dependency(path: &str, home: Option<&str>) -> bool {
    let starts = |place: &str, mut names: path::Components<'_>| {
        path::components(place).all(|part| names.next().is_some_and(|name| is_among(name, &[part])))
    };
    let is_in = |places: &[&str], path: &str| {
        places.iter().any(|place| agree(place.bytes(), path.bytes()) && starts(place, path::components(path)))
    };
    home.and_then(|home| path::below(path, home)).is_some_and(|path| is_in(DEPENDENCIES_IN_HOME, path))
        || is_in(DEPENDENCIES_IN_ROOT, path.trim_start_matches('/'))
}
