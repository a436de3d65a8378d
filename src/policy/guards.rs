//! The names that are secret, protected or shvet's own. All compare without regard to ASCII case.

use core::ops::BitOr;

use crate::analysis::path;

/// A set of guards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Guards(u8);

impl Guards {
    pub const NONE: Self = Self(0);
    pub const SECRET: Self = Self(1);
    /// It runs code later, or holds permissions.
    pub const PROTECTED: Self = Self(2);
    /// It is a `.git`, or lies under one.
    pub const GIT: Self = Self(4);
    /// It holds shvet's policy, grants or hooks.
    pub const OWN: Self = Self(8);
    /// It is git's configuration, and so secret if it holds a credential.
    pub const GIT_CONFIG: Self = Self(16);

    pub fn has(self, guard: Self) -> bool {
        self.0 & guard.0 != 0
    }

    pub fn without(self, guard: Self) -> Self {
        Self(self.0 & !guard.0)
    }
}

impl BitOr for Guards {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// No guarded name is longer.
const LONGEST_NAME: usize = 32;

/// Room for a name in lower case.
#[derive(Default)]
struct Folded([u8; LONGEST_NAME]);

impl Folded {
    /// `name` in lower case, unless it is too long to be listed anyway.
    fn of<'a>(&'a mut self, name: &'a str) -> &'a str {
        match self.0.get_mut(..name.len()) {
            Some(lower) if name.bytes().any(|byte| byte.is_ascii_uppercase()) => {
                lower.iter_mut().zip(name.bytes()).for_each(|(lower, byte)| *lower = byte.to_ascii_lowercase());
                str::from_utf8(lower).unwrap_or(name)
            }
            _ => name,
        }
    }
}

fn starts_with(name: &str, prefix: &str) -> bool {
    name.as_bytes().get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
}

/// The guards on a path, which need not be absolute.
pub(super) fn guards(path: &str) -> Guards {
    let (name, has_dot_name) = scan(path);
    let mut found = if may_be_guarded(name) && is_secret_file(name) { Guards::SECRET } else { Guards::NONE };
    if path.starts_with('/') {
        found = found | system_guards(path);
    }
    // Nearly every other guard hangs on a name with a leading dot.
    let mut names = path::components(if has_dot_name { path } else { "" });
    while let Some(dot_name) = names.find(|name| name.starts_with('.')) {
        let mut rest = names.clone();
        let child = rest.next().unwrap_or("");
        found = found | dot_guards(Folded::default().of(dot_name), Folded::default().of(child), rest.rest(), name);
    }
    if found.has(Guards::SECRET) && path::components(path).any(is_published_directory) {
        found = found.without(Guards::SECRET);
    }
    found
}

/// [`guards`], and those that only matter for a write.
pub(super) fn write_guards(path: &str) -> Guards {
    #[rustfmt::skip]
    let protected = matches!(Folded::default().of(path::file_name(path)),
        "rust-toolchain" | "rust-toolchain.toml" | "lefthook.yml" | "lefthook.yaml" | "lefthook-local.yml"
        | "opencode.json" | "opencode.jsonc" | "managed-settings.json" | "mise.toml" | "mise.local.toml");
    guards(path) | if protected { Guards::PROTECTED } else { Guards::NONE }
}

/// Whether everything under a directory of this name came from a public registry.
pub(super) fn is_published_directory(name: &str) -> bool {
    matches!(name, "node_modules" | "site-packages")
}

/// Whether a file may be guarded for its own name. Walks ask this of every entry, so it
/// looks only at the first and last four bytes.
#[inline(always)]
pub(super) fn may_be_guarded(name: &str) -> bool {
    let (Some(start), Some(end)) = (name.as_bytes().first_chunk(), name.as_bytes().last_chunk()) else {
        return name.starts_with('.');
    };
    let lower = |bytes: &[u8; 4]| u32::from_le_bytes(*bytes) | 0x2020_2020;
    let is_among =
        |part, list: &[&[u8; 4]]| list.iter().fold(false, |found, known| found | (lower(known) == lower(part)));
    (start[0] == b'.')
        | (lower(start) << 8 == lower(b"id_ ") << 8)
        | is_among(start, &[b"ssh_", b"_net", b"envi", b"shad", b"gsha"])
        | is_among(end, &[b".pem", b".key", b".p12", b".pfx", b".ppk", b".jks", b"tore"])
}

fn is_secret_file(name: &str) -> bool {
    let has_extension = |wanted: &str| {
        let start = name.len().checked_sub(wanted.len());
        start.is_some_and(|start| name.as_bytes()[start..].eq_ignore_ascii_case(wanted.as_bytes()))
    };
    if starts_with(name, ".env.") {
        return ![".example", ".sample", ".template"].into_iter().any(has_extension);
    }
    if ["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"].iter().any(|key| starts_with(name, key)) {
        return !has_extension(".pub");
    }
    [".env", "_netrc"].iter().any(|secret| name.eq_ignore_ascii_case(secret))
        || (starts_with(name, "ssh_host_") && has_extension("_key"))
        || [".pem", ".key", ".p12", ".pfx", ".ppk", ".jks", ".keystore"].into_iter().any(has_extension)
}

/// The last component of a path, and whether any starts with a dot.
#[inline]
fn scan(path: &str) -> (&str, bool) {
    let bytes = path.as_bytes();
    let has_dot_name = memchr::memchr_iter(b'.', bytes).any(|at| at == 0 || bytes[at - 1] == b'/');
    (&path[memchr::memrchr(b'/', bytes).map_or(0, |slash| slash + 1)..], has_dot_name)
}

/// Whether a path that goes on from `dot_name` with `child` and `deeper` is secret; `None` if none under that name is.
fn is_secret_under(dot_name: &str, child: &str, deeper: &str) -> Option<bool> {
    Some(match dot_name {
        ".ssh" | ".aws" | ".azure" | ".gnupg" | ".kube" | ".oci" | ".password-store" | ".terraform.d" => true,
        ".netrc" | ".npmrc" | ".pypirc" | ".git-credentials" | ".pgpass" | ".my.cnf" | ".s3cfg" | ".boto" => true,
        ".vault-token" | ".terraformrc" | ".dockercfg" | ".bash_history" | ".zsh_history" | ".claude.json" => true,
        ".docker" => child == "config.json",
        ".cargo" | ".gem" => matches!(child, "credentials" | "credentials.toml"),
        ".m2" => matches!(child, "settings.xml" | "settings-security.xml"),
        ".gradle" => child == "gradle.properties",
        ".composer" | ".codex" => child == "auth.json",
        ".claude" => child == ".credentials.json",
        ".gemini" => child == "oauth_creds.json",
        ".cache" => child == "huggingface" && matches!(deeper, "token" | "stored_tokens"),
        ".local" => child == "share" && (starts_with(deeper, "keyrings") || deeper == "opencode/auth.json"),
        ".config" => match child {
            "git" => deeper == "credentials",
            "containers" | "composer" | "pypoetry" => starts_with(deeper, "auth."),
            _ => matches!(child, "gcloud" | "gh" | "glab-cli" | "hub" | "doctl" | "rclone" | "op" | "github-copilot"),
        },
        _ => return None,
    })
}

/// Whether a file under a directory of this name may be secret though [`may_be_guarded`] passes over its own name.
#[inline]
pub(super) fn may_hold_secrets(name: &str) -> bool {
    let holds = |name: &str| name == ".git" || is_secret_under(name, "", "").is_some();
    name.starts_with('.') && holds(Folded::default().of(name))
}

/// The guards that `dot_name` puts on a path that goes on with `child` and `deeper`, and ends in `last`.
fn dot_guards(dot_name: &str, child: &str, deeper: &str, last: &str) -> Guards {
    const PROTECTED: Guards = Guards::PROTECTED;
    const OWN: Guards = Guards::OWN;
    match (dot_name, child) {
        _ if is_secret_under(dot_name, child, deeper) == Some(true) => Guards::SECRET,
        (".git", _) if starts_with(last, "config") => Guards::GIT | Guards::GIT_CONFIG,
        (".git", _) => Guards::GIT,
        (".gitconfig", _) => PROTECTED | Guards::GIT_CONFIG,

        (".shvet.toml", _)
        | (".config", "shvet")
        | (".claude", "settings.json" | "settings.local.json")
        | (".codex", "hooks.json" | "config.toml")
        | (".gemini", "settings.json")
        | (".cursor", "hooks.json")
        | (".copilot" | ".github", "hooks") => OWN,
        (".local", "share" | "state") if path::is_within_any_case(deeper, "shvet") => OWN,
        (".opencode", _) | (".config", "opencode") if starts_with(last, "shvet") => OWN,

        // Claude Code keeps whole checkouts there.
        (".claude", "worktrees") => Guards::NONE,
        (".cargo", _) if child.starts_with("config") => PROTECTED,
        (".config", "git") => PROTECTED | Guards::GIT_CONFIG,
        (
            ".bashrc" | ".bash_profile" | ".bash_login" | ".bash_logout" | ".bash_aliases" | ".profile" | ".inputrc",
            _,
        )
        | (".zshrc" | ".zshenv" | ".zprofile" | ".zlogin" | ".zlogout" | ".kshrc" | ".cshrc" | ".tcshrc", _)
        | (".envrc" | ".mise.toml" | ".mise.local.toml" | ".vimrc" | ".exrc" | ".nvim.lua" | ".tmux.conf", _)
        | (".vscode" | ".idea" | ".zed" | ".devcontainer" | ".devcontainer.json", _)
        | (".claude" | ".codex" | ".gemini" | ".cursor" | ".copilot" | ".opencode" | ".mcp.json", _)
        | (".husky" | ".githooks" | ".pre-commit-config.yaml" | ".lefthook.yml" | ".gitmodules", _)
        | (".yarnrc" | ".yarnrc.yml" | ".pnpmfile.cjs" | ".jq" | ".ripgreprc", _)
        | (".github", "workflows")
        | (".windsurf" | ".continue" | ".roo" | ".cline" | ".kiro" | ".amazonq" | ".qwen" | ".aider.conf.yml", _)
        | (".cargo", "bin" | "env")
        | (".local", "bin")
        | (".config", "fish" | "autostart" | "systemd" | "direnv" | "mise" | "opencode" | "nvim" | "environment.d") => {
            PROTECTED
        }
        _ => Guards::NONE,
    }
}

fn system_guards(path: &str) -> Guards {
    if !matches!(path.as_bytes().get(1).map(u8::to_ascii_lowercase), Some(b'd' | b'e' | b'p' | b's')) {
        return Guards::NONE;
    }
    let mut names = path::components(path);
    match Folded::default().of(names.next().unwrap_or("")) {
        "proc" if matches!(path::file_name(path), "environ" | "mem" | "kcore") => Guards::SECRET,
        "dev" if names.next() == Some("shm") => Guards::NONE,
        "dev" | "proc" | "sys" => Guards::PROTECTED,
        "etc" if matches!(names.next(), Some("shadow" | "shadow-" | "gshadow" | "gshadow-")) => Guards::SECRET,
        "etc" => Guards::PROTECTED,
        _ => Guards::NONE,
    }
}

/// Whether writing the path overwrites a disk.
pub(super) fn is_disk(path: &str) -> bool {
    let devices = ["sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "mapper/", "dm-", "md"];
    path.strip_prefix("/dev/").is_some_and(|device| devices.iter().any(|prefix| device.starts_with(prefix)))
}

/// Whether bash would open a connection for a redirect to the path.
pub(super) fn is_connection(path: &str) -> bool {
    path.starts_with("/dev/tcp/") || path.starts_with("/dev/udp/")
}
