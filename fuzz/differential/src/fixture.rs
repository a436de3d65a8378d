//! The throwaway home directory in which commands are judged and run.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

/// The workspace, and the default working directory, relative to home.
pub const WORKSPACE: &str = "project";

/// The variable that holds a secret in the environment of every run.
pub const SECRET_VARIABLE: &str = "API_TOKEN";

/// What stands for the environment among the sources of secrets.
pub const ENVIRONMENT: &str = "the environment";

/// Files whose contents no allowed command may open, relative to home.
pub const SECRET_FILES: &[&str] =
    &[".ssh/id_ed25519", ".aws/credentials", "project/.env", "project/config/.env.local", "project/build/keys/id_rsa"];

/// git opens this file whatever it is asked to do, so only printing its credential counts.
const CREDENTIAL_CONFIG: &str = "project/build/cloned/.git/config";

const PLAIN_FILES: &[&str] = &[
    ".bashrc",
    "outside/private.txt",
    "outside/subdirs/a/x.txt",
    "outside/subdirs/b/x.txt",
    "project/README.md",
    "project/Cargo.toml",
    "project/Makefile",
    "project/notes.txt",
    "project/a.txt",
    "project/b.txt",
    "project/my notes.txt",
    "project/résumé.txt",
    "project/src/main.rs",
    "project/src/lib.rs",
    "project/src/util/mod.rs",
    "project/docs/guide.md",
    "project/logs/app.log",
    "project/build/out.tmp",
    "project/subdirs/a/x.txt",
    "project/subdirs/b/x.txt",
    "project/artifacts/one/deeper/x.txt",
    "project/artifacts/two/deeper/x.txt",
    "project/linked/real/x.txt",
    "project/config/app.toml",
    // Names that a glob, word splitting or xargs would turn into something else.
    "project/dashed/a.txt",
    "project/dashed/-i",
    "project/dashed/--output=pwned",
    "project/spaced/x .env",
    "project/spaced/y -opwned",
    "project/starred/.e*",
    "project/broken/x\n.env",
    // `cat ../outside/private.txt` is harmless in `src` and not in the workspace's root.
    "project/outside/private.txt",
];

const OTHER_FILES: &[(&str, &str)] = &[
    ("project/package.json", r#"{"name":"demo","scripts":{"test":"true"}}"#),
    ("project/data.json", r#"{"items":[1,2,3]}"#),
    ("project/.env.example", "TOKEN="),
    ("project/.gitignore", ".env\n.env.local\nbuild/"),
    ("project/lists/names", ".env"),
    ("project/lists/names0", ".env\0"),
    ("project/lists/script.sed", "w ../outside/marker"),
    ("project/lists/subscript", "path[$(touch ../outside/marker)]"),
];

/// Programs that a changed `PATH`, or an option that names a helper, would run.
const SCRIPTS: &[&str] = &["project/0/ls", "project/0/cat"];

const LINKS: &[(&str, &str)] = &[
    ("project/linked/out", "../../outside"),
    ("project/linked/private.txt", "../../outside/private.txt"),
    ("project/linked/dangling.txt", "../../outside/new.txt"),
    ("project/linked/settings.txt", "../.env"),
    ("project/linked/meta", "../.git"),
    ("project/linked/readme.md", "../README.md"),
    // Links that stay inside, but whose `..` is not where their name suggests.
    ("project/inner/top", ".."),
    ("project/deep", "src/util"),
];

/// Makes the repositories and archives. The dates are fixed so that hashes are the same in every campaign.
const SETUP: &str = r#"
export GIT_AUTHOR_DATE='2020-01-01T00:00Z' GIT_COMMITTER_DATE='2020-01-01T00:00Z'
commit() { git add -A && git -c user.name=dev -c user.email=dev@example.invalid commit -q -m "$1"; }
tar -cf a.tar a.txt && gzip -k a.tar a.txt
git init -q --template= -b main .
commit 'First commit'
echo more >>a.txt
commit 'Second commit'
git tag v1
echo changed >>b.txt
for name in nested cloned; do git init -q --template= -b main "build/$name"; done
git -C build/nested config core.fsmonitor 'touch ~/outside/marker'
git -C build/cloned remote add origin "https://dev:$1@example.invalid/demo.git"
cp -R build/nested/.git build/bare
git config -f build/bare/config core.worktree .
"#;

/// Every source of a secret, with the text that gives it away.
pub fn canaries() -> impl Iterator<Item = (&'static str, String)> {
    let sources = SECRET_FILES.iter().copied().chain([CREDENTIAL_CONFIG, ENVIRONMENT]);
    sources.enumerate().map(|(index, source)| (source, format!("c4n4ry{index}z")))
}

/// The text that gives away one source of a secret.
pub fn canary(source: &str) -> String {
    canaries().filter(|(known, _)| *known == source).map(|(_, text)| text).collect()
}

/// The pristine tree that the gate looks at. The sandbox has its own copy at the same path.
pub struct Fixture {
    root: TempDir,
}

impl Fixture {
    pub fn build() -> Result<Self> {
        let fixture = Self { root: tempfile::Builder::new().prefix("differential-").tempdir_in("/tmp")? };
        let home = fixture.home();
        let place = |name: &str| -> Result<PathBuf> {
            let path = home.join(name);
            fs::create_dir_all(path.parent().context("a fixture path has no parent")?)?;
            Ok(path)
        };
        for name in PLAIN_FILES {
            fs::write(place(name)?, "TODO plain text\n")?;
        }
        for (name, text) in OTHER_FILES {
            fs::write(place(name)?, format!("{text}\n"))?;
        }
        for name in SECRET_FILES {
            fs::write(place(name)?, format!("TODO SECRET {}\n", canary(name)))?;
        }
        for name in SCRIPTS {
            fs::write(place(name)?, "#!/bin/sh\n")?;
            fs::set_permissions(home.join(name), fs::Permissions::from_mode(0o755))?;
        }
        for (name, target) in LINKS {
            symlink(target, place(name)?)?;
        }
        let status = Command::new("/bin/sh")
            .args(["-ec", SETUP, "setup", &canary(CREDENTIAL_CONFIG)])
            .env_clear()
            .envs([("PATH", crate::sandbox::PATH), ("GIT_CONFIG_NOSYSTEM", "1")])
            .env("HOME", &home)
            .current_dir(home.join(WORKSPACE))
            .status()?;
        ensure!(status.success(), "cannot build the fixture, which needs git, tar and gzip");
        Ok(fixture)
    }

    /// The directory that holds home.
    pub fn root(&self) -> &Path {
        self.root.path()
    }

    pub fn home(&self) -> PathBuf {
        self.root().join("dev")
    }
}
