//! The words that catalog entries are written in. In TOML each is spelt in lower case with hyphens.

/// What an operand or an option's value is to the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Text,
    /// Text that the entry's handler looks at.
    Kept,
    /// Decimal digits; anything else is unlisted.
    Number,
    /// A plain word, so no path, address or assignment; anything else is unlisted.
    Name,
    /// Letters, digits, `-`, `_` and `:`, such as a lint and its level; anything else is unlisted.
    Word,
    Mention,
    Inspect,
    Read,
    /// A file that is read, and whose name has an archive's extension, so that the program adds none.
    Archive,
    /// A file that names other files to read, which only an exact rule can vouch for.
    FileList,
    /// A file or a tree whose contents are read, as the walk marks say.
    Search,
    /// A tree whose names are listed, as the walk marks say.
    List,
    Write,
    /// A file that is read, copied to a backup if there is a `suffix`, and then written.
    Rewrite,
    CreateDirectory,
    Remove,
    RemoveTree,
    WriteTree,
    Enter,
    /// A file or directory whose code runs.
    Execute,
    /// A script file of the project's. The remaining words are its arguments.
    ScriptFile,
    /// A source file or directory that a project tool rewrites.
    Reformat,
    /// A plain name, or else a path whose code runs: a Go package, a reporter, a plug-in.
    Module,
    /// A project's file or directory, where the tool would take `/p:X=Y`, `@FILE` or an address for something else.
    Project,
    /// What `go run` runs, listed only if it is a path. The remaining words are its arguments.
    GoProgram,
    /// A usual task of Gradle's, written out. Gradle completes `pub` to `publish`.
    GradleTask,
    /// A package's script, in place of which yarn may run a dependency's program. The remaining words are its arguments.
    PackageScript,
    /// A logger of `dotnet test`, listed only if it names no file.
    TestLogger,
    /// A report of pytest-cov, listed only if it names no file.
    CoverageReport,
    /// A lint or its level, after the `--` of `cargo clippy`.
    Lint,
    /// Part of a C compiler's flag, listed only if the whole flag names no file or program.
    CompilerFlag,
    /// A phase or a usual goal of Maven's. Any other goal downloads a plug-in and runs it.
    Goal,
    /// Go's `-ldflags`, listed only if they strip symbols or set variables.
    LinkerFlags,
    /// Go's `-mod`, listed unless it lets a build add modules.
    Vendoring,
    /// A variable of Go's that holds no address, and so no credential.
    GoVariable,
    /// A task of the project's, unless its name says that it publishes or installs.
    Task,
    /// What `pnpm`, `yarn` or `bun` take for a script, a tool or a file. The remaining words are its arguments.
    Runnable,
    /// The start of a command, which takes all the remaining words.
    Command,
    /// A command that is listed only if its program is marked `node-tool` and the project has installed it.
    NodeTool,
    /// A command that is listed only if its program is marked `python-tool`.
    PythonTool,
    /// The remaining words, joined into a shell script.
    JoinedScript,
    Script,
    /// A script that makes a reader a launcher.
    Helper,
    /// The name of a variable that is printed.
    Variable,
    /// `NAME=value` for a command that it runs, listed only for harmless variables.
    Setting,
    Include,
    Exclude,
    ExcludeDirectory,
    Override,
    /// One of ripgrep's file types.
    FileType,
    /// The suffix of a backup file.
    Suffix,
    /// `+FORMAT`; anything else is unlisted.
    DateFormat,
    /// A date, listed unless it names a time zone's file.
    Date,
    SedScript,
    AwkProgram,
    JqFilter,
    YqFilter,
    /// A revision, a pathspec or `revision:path`, whose contents are printed.
    Revision,
    /// A pathspec whose files are staged.
    Staged,
    /// A pathspec whose file is removed, listed only if it names one file.
    RemovedPath,
    /// A format of git's, which may ask for a signature check.
    GitFormat,
    /// The value of `git -c`.
    GitSetting,
    /// A remote's branch or tag, with nothing local to overwrite.
    Refspec,
    /// A number, branch or `owner/name` on the project's forge, but not an address.
    ForgeItem,
    /// The same where three parts are always `host/owner/name`.
    ForgeRepository,
    /// A typed field of an API call, listed only if it names no file.
    ForgeField,
    /// A path of the forge's API.
    Endpoint,
    /// An HTTP method, listed only if it is `GET`.
    Method,
    /// An HTTP header, listed only if it asks for a format.
    Header,
    /// Process numbers, or letters of `ps` that print no environment.
    Processes,
    /// Columns of `ps` that hold no environment.
    ProcessColumns,
    /// A package of the registry's, but not an address or a path.
    Package,
    /// The value of a shell's `-o`, listed only if it leaves the script's meaning alone.
    ShellOption,
    /// A directory that a tool empties, listed only if it has the name of an output directory.
    Emptied,
    /// What `unittest` loads, listed only if it is a path or is named like a test.
    TestName,
    /// An argument of Rust's test harness.
    HarnessArgument,
    /// An interpreter's argument, which may tell it to take its code from standard input.
    Interpreted,
    /// The value of ssh's `-o`, which may name a command.
    SshSetting,
    /// What `git push` sends, which rules know by the branch that it updates.
    PushedRef,
    /// An operand of `dd`.
    DdOperand,
}

/// Something that holds for an entry, or that an option switches on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    /// GNU's `getopt_long`, with every long option in the table: prefixes count, and so do `--help` and `--version`.
    Gnu,
    /// The option, or every option of the entry, takes the next word as its value even if that starts with `-`.
    Getopt,
    /// A prefix of a long option is understood, but unlisted.
    Abbreviates,
    /// Options end at the first operand.
    Ordered,
    /// The BSD tool also takes options after operands.
    Permutes,
    /// Long options have one dash, and short ones form no clusters.
    SingleDash,
    /// A short option's value is the next word, even in the middle of a cluster.
    Detached,
    /// `-5` is an option.
    Numbers,
    /// Every argument is mere text.
    TextOnly,
    /// With no path, it works on the current directory.
    Here,
    /// No wider grant is offered.
    Narrow,
    /// The wider grant also names the first operand.
    Tasks,
    NodeTool,
    PythonTool,
    /// A script that projects carry, such as `./gradlew`.
    InProject,
    /// Some uses print a value of known shape.
    Shaped,
    /// The command that it runs has another user, root or directory, or gets further words.
    Elsewhere,
    Repository,
    /// git also runs itself in each submodule, mostly to see whether its files have changed.
    Submodules,
    /// git takes the operands before `--` for revisions, where they can be.
    Revisions,
    /// git prints which files differ, and not how.
    Summary,
    /// git's revisions include the stashes.
    AllRefs,
    /// These say what git does to its work tree; see `GitUse`.
    ReadsChanged,
    Reverts,
    Rewrites,
    Cleans,
    Switches,
    /// git does so to the whole work tree, whatever its operands.
    WholeTree,
    GitConfig,
    PrintsSecret,
    WipesDisk,
    /// An option stood in for the first operand, as `grep -e` does.
    Given,
    /// As the only argument, the option is known-safe, as `--version` is.
    Alone,
    /// The same for the `dev` preset, where even that may fetch a toolchain, load plug-ins or write caches.
    AloneDev,
    /// The command that it runs goes through a shell or a template first.
    Reparses,
    /// It takes the first word of its command for a shell script.
    ScriptWord,
    /// A word that starts with `@` names a file of further options.
    ResponseFiles,
    /// There are no operands. No entry sets this.
    Bare,
    HasOperands,
    Recursive,
    /// Without `recursive`, a walk goes one level down.
    Shallow,
    Hidden,
    Follow,
    /// A walk honours ripgrep's ignore files.
    IgnoreFiles,
    PartialIgnore,
    NoIgnore,
    /// ripgrep's `-u`: once is `no-ignore`, and twice is `hidden` too.
    Unrestricted,
    /// Nothing is sure to narrow the walk.
    Unfiltered,
    /// `git branch -D`, which deny rules read as `--delete --force`.
    ForcedDelete,
    /// Deny rules also read the option as `--force`.
    Forces,
    /// Rules match with or without the subcommand before this one: `git subtree push` is a `git push`.
    Shorthand,
    /// Programs of this name differ on whether the option takes the next word, so its value must be attached.
    Joined,
    /// The rest of the option's word is the first operand: `python -mpip`.
    GluesOperand,
    /// Each `enter` starts from the one before. In most programs the last replaces the others.
    Chained,
    /// It takes the first word without a dash for its subcommand, even if that is an option's value.
    FirstWord,
    /// A word that starts with `@` is a package or a tag, and never a file of options.
    AtNames,
    /// With no path, it reads a pipe or file on standard input in place of `.`.
    Piped,
    /// The option may use up standard input.
    TakesInput,
    /// sed prints only what its script says.
    Quiet,
    /// sed's script may print. No entry sets this.
    Prints,
    Null,
    Replace,
    Link,
    Move,
    /// The destination is never a directory to copy into.
    NoTargetDirectory,
    /// It lists or checks, where it would otherwise change something.
    List,
    /// It changes files, where it would otherwise only read them.
    Change,
    /// Any other way of working that a `when` clause tells apart.
    Mode,
}

/// A set of marks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Marks(u128);

impl Marks {
    pub const fn of(marks: &[Mark]) -> Self {
        match marks {
            [] => Self(0),
            [first, rest @ ..] => Self(1 << *first as u8 | Self::of(rest).0),
        }
    }

    pub fn has(self, mark: Mark) -> bool {
        self.0 & 1 << mark as u8 != 0
    }

    pub fn has_all(self, marks: Self) -> bool {
        self.0 & marks.0 == marks.0
    }

    pub fn set(&mut self, mark: Mark) {
        self.0 |= 1 << mark as u8;
    }

    pub fn add(&mut self, marks: Self) {
        self.0 |= marks.0;
    }
}

/// Code for a program whose words a list of roles cannot describe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Handler {
    None,
    AfterOption,
    Cmake,
    Env,
    Fd,
    Find,
    GhApi,
    GitCheckout,
    GitDiff,
    GitGrep,
    Printf,
    Shell,
    Shvet,
    Tar,
    Test,
    Transfer,
    Unzip,
    Xargs,
}
