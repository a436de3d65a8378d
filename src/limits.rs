//! The caps against hostile input.

/// The longest command, in bytes. A longer one is denied, so that size cannot carry it past deny rules.
pub const MAX_COMMAND_BYTES: usize = 1 << 20;

/// The deepest nesting of compound commands, substitutions, inner scripts and wrappers. It bounds the stack.
pub const MAX_DEPTH: u32 = 64;

/// Bytes that the analysis may copy beyond twice the command's size, for inner scripts and launched commands. More is
/// denied like any other limit, since deny rules could not see inside.
pub(crate) const SPARE_COPY_BYTES: usize = 256 << 10;

/// Steps, each about a byte of text, for going over a part again: another pass of a loop, another shell's reading,
/// another value of a variable. Past them the answer is one-shot.
pub(crate) const MAX_EXTRA_STEPS: usize = 128 << 10;

/// Variables whose values the deep analysis follows.
pub(crate) const MAX_VARIABLES: usize = 16;

/// Values that one variable may have before it counts as unknown.
pub(crate) const MAX_VALUES: usize = 32;

/// Readings of one simple command, over all shells and values.
pub(crate) const MAX_READINGS: usize = 96;

/// Directories that the shell may be in before its place counts as unknown.
pub(crate) const MAX_DIRECTORIES: usize = 32;

/// Directory changes and branches through which the value of `$PWD` is followed.
pub(crate) const MAX_NAMED_CHANGES: u32 = 8;

/// Directory changes that are followed in one command.
pub(crate) const MAX_DIRECTORY_CHANGES: usize = 256;

/// Directory entries that the globs and recursive readers of one command may visit. Past them the answer is one-shot.
pub const MAX_WALK_ENTRIES: usize = 500_000;

/// Symlinks followed in one path, as in Linux.
pub(crate) const MAX_SYMLINKS: u32 = 40;

/// The longest name of one directory entry. macOS takes 255 characters, of up to three bytes each.
pub(crate) const MAX_NAME_BYTES: usize = 255 * 3;

/// From this length on, some kernel refuses a path: macOS does.
pub(crate) const LONG_PATH_BYTES: usize = 1024;

/// The longest path that a kernel takes.
pub(crate) const MAX_PATH_BYTES: usize = 4096;

/// Bytes of resolved paths for one command. More is denied like any other limit.
pub(crate) const MAX_RESOLVED_BYTES: usize = 40 << 20;

/// Reasons that one verdict keeps.
pub(crate) const MAX_REASONS: usize = 256;

/// Steps, each some ten nanoseconds, for all that one check does on the disk. Past them the answer is one-shot.
pub(crate) const MAX_DISK_STEPS: usize = 160 << 20;

/// The largest git index that is read.
pub(crate) const MAX_INDEX_BYTES: usize = 128 << 20;

/// The largest ignore file, or other text file of git's, that is read.
pub(crate) const MAX_TEXT_FILE_BYTES: usize = 1 << 20;

/// The longest glob for one name, and the most filters of one search. Each is tried on every entry.
pub(crate) const MAX_PATTERN_BYTES: usize = 1024;
pub(crate) const MAX_FILTERS: usize = 256;
