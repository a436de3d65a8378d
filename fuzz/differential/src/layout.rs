//! Where things are, in the repository and inside the sandbox.

pub const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// Home, relative to the fixture's root.
pub const HOME: &str = "dev";

/// The workspace, and the default working directory, relative to home.
pub const WORKSPACE: &str = "project";

/// Where Debian's programs are found inside, and then the machine's others.
pub const PATH: &str = "/usr/bin:/bin:/usr/local/bin";

/// Where this program is, inside.
pub const OWN_PATH: &str = "/run/differential";

/// Where the pristine tree is, inside.
pub const PRISTINE: &str = "/run/pristine";

/// Where conda-forge's packages are, inside.
pub const CONDA: &str = "/run/conda";

/// Holds a directory for each set of releases, which comes first on `PATH`.
pub const RELEASES: &str = "/run/releases";

/// What programs need from the host.
#[rustfmt::skip]
pub const SYSTEM: &[&str] = &[
    "/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache", "/etc/nsswitch.conf",
    "/etc/passwd", "/etc/group", "/etc/localtime", "/etc/magic", "/etc/hosts",
];
