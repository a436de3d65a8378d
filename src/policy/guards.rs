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

/// Calls `test` with `name` in lower case, or with nothing if it is too long to be listed.
#[inline]
fn folded<T>(name: &str, test: impl FnOnce(&[u8]) -> T) -> T {
    let mut buffer = [0; LONGEST_NAME];
    let Some(lower) = buffer.get_mut(..name.len()) else { return test(b"") };
    lower.iter_mut().zip(name.bytes()).for_each(|(lower, byte)| *lower = byte.to_ascii_lowercase());
    test(lower)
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
        found =
            found | folded(dot_name, |dot_name| folded(child, |child| dot_guards(dot_name, child, rest.rest(), name)));
    }
    if found.has(Guards::SECRET) && path::components(path).any(is_published_directory) {
        found = found.without(Guards::SECRET);
    }
    found
}

/// [`guards`], and those that only matter for a write.
pub(super) fn write_guards(path: &str) -> Guards {
    let protected = folded(path::file_name(path), |name| {
        matches!(
            name,
            b"rust-toolchain" | b"rust-toolchain.toml" | b"lefthook.yml" | b"lefthook.yaml" | b"lefthook-local.yml"
        ) || matches!(
            name,
            b"opencode.json" | b"opencode.jsonc" | b"managed-settings.json" | b"mise.toml" | b"mise.local.toml"
        )
    });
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
    let lower = |bytes: &[u8; 4]| (u32::from_ne_bytes(*bytes) | 0x2020_2020).to_ne_bytes();
    // Setting the bit for lower case also turns `_` into DEL.
    matches!(&lower(start), [b'.', ..] | [b'i', b'd', 0x7F, _] | b"ssh\x7F" | b"\x7Fnet" | b"envi" | b"shad" | b"gsha")
        || matches!(&lower(end), b".pem" | b".key" | b".p12" | b".pfx" | b".ppk" | b".jks" | b"tore")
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
fn is_secret_under(dot_name: &[u8], child: &[u8], deeper: &str) -> Option<bool> {
    Some(match dot_name {
        b".ssh" | b".aws" | b".azure" | b".gnupg" | b".kube" | b".oci" | b".password-store" | b".terraform.d" => true,
        b".netrc" | b".npmrc" | b".pypirc" | b".git-credentials" | b".pgpass" | b".my.cnf" | b".s3cfg" | b".boto" => {
            true
        }
        b".vault-token" | b".terraformrc" | b".dockercfg" | b".bash_history" | b".zsh_history" | b".claude.json" => {
            true
        }
        b".docker" => child == b"config.json",
        b".cargo" | b".gem" => matches!(child, b"credentials" | b"credentials.toml"),
        b".m2" => matches!(child, b"settings.xml" | b"settings-security.xml"),
        b".gradle" => child == b"gradle.properties",
        b".composer" | b".codex" => child == b"auth.json",
        b".claude" => child == b".credentials.json",
        b".gemini" => child == b"oauth_creds.json",
        b".cache" => child == b"huggingface" && matches!(deeper, "token" | "stored_tokens"),
        b".local" => child == b"share" && (starts_with(deeper, "keyrings") || deeper == "opencode/auth.json"),
        b".config" => match child {
            b"git" => deeper == "credentials",
            b"containers" | b"composer" | b"pypoetry" => starts_with(deeper, "auth."),
            _ => matches!(
                child,
                b"gcloud" | b"gh" | b"glab-cli" | b"hub" | b"doctl" | b"rclone" | b"op" | b"github-copilot"
            ),
        },
        _ => return None,
    })
}

/// Whether a file under a directory of this name may be secret though [`may_be_guarded`] passes over its own name.
#[inline]
pub(super) fn may_hold_secrets(name: &str) -> bool {
    name.starts_with('.') && folded(name, |name| name == b".git" || is_secret_under(name, b"", "").is_some())
}

/// The guards that `dot_name` puts on a path that goes on with `child` and `deeper`, and ends in `last`.
fn dot_guards(dot_name: &[u8], child: &[u8], deeper: &str, last: &str) -> Guards {
    const PROTECTED: Guards = Guards::PROTECTED;
    const OWN: Guards = Guards::OWN;
    match (dot_name, child) {
        _ if is_secret_under(dot_name, child, deeper) == Some(true) => Guards::SECRET,
        (b".git", _) if starts_with(last, "config") => Guards::GIT | Guards::GIT_CONFIG,
        (b".git", _) => Guards::GIT,
        (b".gitconfig", _) => PROTECTED | Guards::GIT_CONFIG,

        (b".shvet.toml", _)
        | (b".config", b"shvet")
        | (b".claude", b"settings.json" | b"settings.local.json")
        | (b".codex", b"hooks.json" | b"config.toml")
        | (b".gemini", b"settings.json")
        | (b".cursor", b"hooks.json")
        | (b".copilot" | b".github", b"hooks") => OWN,
        (b".local", b"share" | b"state") if path::is_within_any_case(deeper, "shvet") => OWN,
        (b".opencode", _) | (b".config", b"opencode") if starts_with(last, "shvet") => OWN,

        // Claude Code keeps whole checkouts there.
        (b".claude", b"worktrees") => Guards::NONE,
        (b".config", b"git") => PROTECTED | Guards::GIT_CONFIG,
        (
            b".bashrc" | b".bash_profile" | b".bash_login" | b".bash_logout" | b".bash_aliases" | b".profile"
            | b".inputrc",
            _,
        )
        | (b".zshrc" | b".zshenv" | b".zprofile" | b".zlogin" | b".zlogout" | b".kshrc" | b".cshrc" | b".tcshrc", _)
        | (b".envrc" | b".mise.toml" | b".mise.local.toml" | b".vimrc" | b".exrc" | b".nvim.lua" | b".tmux.conf", _)
        | (b".vscode" | b".idea" | b".zed" | b".devcontainer" | b".devcontainer.json", _)
        | (b".claude" | b".codex" | b".gemini" | b".cursor" | b".copilot" | b".opencode" | b".mcp.json", _)
        | (b".husky" | b".githooks" | b".pre-commit-config.yaml" | b".lefthook.yml" | b".gitmodules", _)
        | (b".yarnrc" | b".yarnrc.yml" | b".pnpmfile.cjs" | b".jq" | b".ripgreprc", _)
        | (b".github", b"workflows")
        | (
            b".windsurf" | b".continue" | b".roo" | b".cline" | b".kiro" | b".amazonq" | b".qwen" | b".aider.conf.yml",
            _,
        )
        | (b".cargo", [b'c', b'o', b'n', b'f', b'i', b'g', ..] | b"bin" | b"env")
        | (b".local", b"bin")
        | (
            b".config",
            b"fish" | b"autostart" | b"systemd" | b"direnv" | b"mise" | b"opencode" | b"nvim" | b"environment.d",
        ) => PROTECTED,
        _ => Guards::NONE,
    }
}

fn system_guards(path: &str) -> Guards {
    if !matches!(path.as_bytes().get(1).map(u8::to_ascii_lowercase), Some(b'd' | b'e' | b'p' | b's')) {
        return Guards::NONE;
    }
    let mut names = path::components(path);
    folded(names.next().unwrap_or(""), |top| match top {
        b"proc" if matches!(path::file_name(path), "environ" | "mem" | "kcore") => Guards::SECRET,
        b"dev" if names.next() == Some("shm") => Guards::NONE,
        b"dev" | b"proc" | b"sys" => Guards::PROTECTED,
        b"etc" if matches!(names.next(), Some("shadow" | "shadow-" | "gshadow" | "gshadow-")) => Guards::SECRET,
        b"etc" => Guards::PROTECTED,
        _ => Guards::NONE,
    })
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
