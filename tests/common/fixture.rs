//! The tree that `corpus/make-fixture` builds, on the disk and in memory.

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use shvet::MemoryFileSystem;

/// Where the in-memory fixture stands.
pub const HOME: &str = "/home/dev";
pub const WORKSPACE: &str = "/home/dev/project";

/// The world of a case that names none.
pub const PLAIN: &str = "plain";

/// Builds one world on the disk, with `home` as its root.
pub fn disk_world(home: &Path, world: &str) {
    let mut bash = Command::new("bash");
    bash.args(["-c", include_str!("../../corpus/make-fixture"), "make-fixture"]).arg(home).arg(world);
    let status = bash.env_clear().env("PATH", env::var_os("PATH").unwrap()).status().unwrap();
    assert!(status.success(), "cannot build the world {world}");
}

/// Builds the plain world on the disk, with `home` as its root and a real repository in `project`.
pub fn disk_fixture(home: &Path) {
    disk_world(home, PLAIN);
}

/// One world in memory, under [`HOME`].
pub fn memory_world(world: &str) -> MemoryFileSystem {
    let directory = tempfile::tempdir().unwrap();
    let home = directory.path().canonicalize().unwrap().join("dev");
    disk_world(&home, world);
    let mut files = MemoryFileSystem::new();
    load(&home, home.to_str().unwrap(), &mut files);
    files.add_file("/etc/hostname", "box\n").add_dir("/tmp").add_dir("/usr");
    files
}

/// The plain world in memory, under [`HOME`].
pub fn memory_fixture() -> MemoryFileSystem {
    static FILES: LazyLock<MemoryFileSystem> = LazyLock::new(|| memory_world(PLAIN));
    FILES.clone()
}

fn load(path: &Path, disk_home: &str, files: &mut MemoryFileSystem) {
    // Memory holds only UTF-8 names, so any other gets the replacement character.
    let name = path.to_string_lossy().replacen(disk_home, HOME, 1);
    if path.is_symlink() {
        files.add_symlink(&name, fs::read_link(path).unwrap().to_str().unwrap());
    } else if path.is_dir() {
        files.add_dir(&name);
        fs::read_dir(path).unwrap().for_each(|entry| load(&entry.unwrap().path(), disk_home, files));
    } else {
        // A linked work tree and its git directory name each other by absolute paths.
        match String::from_utf8(fs::read(path).unwrap()) {
            Ok(text) => files.add_file(&name, text.replace(disk_home, HOME)),
            Err(binary) => files.add_file(&name, binary.as_bytes()),
        };
    }
}
