//! The stable codes of reasons, which the analysis and the policy both give.

use core::fmt;

/// How much a finding weighs. The heaviest decides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Tier {
    #[default]
    Allow,
    /// It asks, and a grant can answer for it.
    Grantable,
    /// It asks each time.
    OneShot,
    /// It asks each time, because not all that the command does can be seen.
    Opaque,
    /// It asks a person, because the harm cannot be undone.
    Hazard,
    Deny,
}

macro_rules! codes {
    ($($variant:ident $name:literal $tier:ident $summary:literal $help:literal)+) => {
        /// The kind of a [`Reason`](crate::Reason). The names never change.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $summary] $variant),+
        }

        impl Code {
            /// Every code, from those that deny to those that allow.
            pub const ALL: &'static [Self] = &[$(Self::$variant),+];

            /// The name in answers, such as `secret-file`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name),+
                }
            }

            /// What it means, in one sentence.
            pub fn summary(self) -> &'static str {
                match self {
                    $(Self::$variant => $summary),+
                }
            }

            /// Why it matters and what to do about it, in a short paragraph.
            pub fn help(self) -> &'static str {
                match self {
                    $(Self::$variant => $help),+
                }
            }

            pub(crate) fn tier(self) -> Tier {
                match self {
                    $(Self::$variant => Tier::$tier),+
                }
            }
        }
    };
}

codes! {
    Limit "limit" Deny "The command is too large or too deeply nested to be judged."
        "A command may be 1 MiB long and nested 64 deep. Anything larger is denied, so that size cannot carry it past the deny rules. Split it, or put the text in a file."
    DenyRule "deny-rule" Deny "A deny rule matches."
        "Deny rules come first and nothing overrides them. They see through quoting, wrappers, inner scripts and the order and spelling of options. Use another command, or remove the rule."
    GitWrite "git-write" Deny "It writes to a `.git` file or directory."
        "Git runs what its hooks and configuration name, so no rule allows a command to write there directly. Use git's own commands."
    Wipe "wipe" Deny "It would wipe the root directory, the home directory or a disk."
        "This is always denied. Name the files that should go."
    WritesDenied "writes-denied" Deny "It writes in the workspace, and the setting `writes` is `deny`."
        "Set `writes` to `ask` or `workspace` to permit such commands."
    Headless "headless" Deny "It needs approval, and nobody is there to give it."
        "In headless mode every ask becomes a deny. The other reasons say what would allow the command."

    LosesWork "loses-work" Hazard "It would destroy work that git cannot give back."
        "Changed and untracked files, a stash, or commits that no other ref has would be gone for good. Commit or stash first, or name the files one by one. The same command passes where nothing would be lost."
    DeletesOutside "deletes-outside" Hazard "It would delete a tree outside the workspace, or change its owner or mode."
        "Nothing there can be given back. Name the files one by one, and guard a variable in a path as `${DIR:?}`. Things inside the cache and temporary directories pass."
    RewritesRemote "rewrites-remote" Hazard "It would overwrite or delete what others share on a remote."
        "A forced push, a deleted branch, tag, release or repository, or an administrator's merge. Push to a branch of your own, with `--force-with-lease` if need be."
    DestroysData "destroys-data" Hazard "It would destroy a database's or a volume's data."
        "Dropping, truncating, resetting and flushing cannot be undone, nor can `DELETE` or `UPDATE` with no `WHERE`. Take a backup first. Queries, forward migrations and databases in memory or in a temporary directory pass."
    ChangesInfrastructure "changes-infrastructure" Hazard "It would delete or change running infrastructure."
        "Look at the plan or a dry run first, and let a person confirm it. Plans and reads pass."
    Publishes "publishes" Hazard "It would release to a registry, or take a release back."
        "Others can fetch a release at once, and its version cannot be used again. Packing and dry runs pass."
    RunsDownload "runs-download" Hazard "It would run code from the network that nobody has read."
        "Save the download to a file, read it, and run it in a later command."
    ExposesSecret "exposes-secret" Hazard "It would print a secret, or send one to the network."
        "Whatever a command prints goes to the model and stays in its transcript. Keep a token in a variable or pass it straight to the command that needs it, and filter the environment by name."
    HarmsSystem "harms-system" Hazard "It would stop the machine or unrelated processes, or destroy its schedule or storage."
        "Kill one process by its id, its port or a narrow pattern, and leave the machine itself to a person."

    Syntax "syntax" Opaque "Part of the command is not valid shell, or not understood."
        "A shell runs the lines before a syntax error, and may read the rest in a way that shvet does not. Fix the syntax."
    ShellDifference "shell-difference" Opaque "bash, dash and zsh read this differently."
        "The host does not say which shell will run the command, so a form that they take apart differently cannot be approved. Write it the POSIX way."
    Substitution "substitution" Opaque "A command's output becomes part of another command."
        "The words that the outer command gets are not known until it runs. Run the inner command first and write its result out. The deep analysis follows harmless substitutions."
    Arithmetic "arithmetic" Opaque "Arithmetic may run commands that are hidden in a variable."
        "Shells evaluate a variable's value as an expression, and expand any subscript in it. The deep analysis accepts arithmetic on literals and known numbers."
    Conditional "conditional" Opaque "`[[ … ]]` may evaluate text, and dash reads its operators as redirects and commands."
        "Use `[ … ]` or `test`. The deep analysis accepts plain file, string and number tests."
    Definition "definition" Opaque "It defines a function or alias, or otherwise changes what a name runs."
        "After this, a program's name may mean something else. Write the commands out."
    CommandName "command-name" Opaque "The program's name is not literal."
        "The name comes from a variable, a substitution or a glob. Write it out."
    Shell "shell" Opaque "It starts a shell, which can run anything."
        "Run the commands directly. The deep analysis follows a literal `sh -c` script, and lets a rule or grant that names the file allow `bash FILE`."
    Evaluation "evaluation" Opaque "It has the shell evaluate text or a file as code, or changes how the shell behaves."
        "`eval`, `source`, `trap`, some `${…}` operators and some options of builtins run text that shvet cannot see. The deep analysis lets a rule or grant that names the file allow `source FILE`."
    WrapperOption "wrapper-option" Opaque "A wrapper has an option that is not understood, so its command cannot be found."
        "`env`, `nice`, `timeout` and their like are seen through only with options that the catalog lists. Leave the option out."
    RedirectTarget "redirect-target" Opaque "A redirect's target is not one known file."
        "It is a variable, a glob or a stream that may hold another file. Write the file's name out."
    Assignment "assignment" Opaque "It sets a variable that changes what later commands do."
        "The shell or a program reads this variable, or the form of the assignment evaluates text. Put the assignment before the one command that needs it, where a rule or grant can name it."
    TooManyValues "too-many-values" Opaque "Its words could take too many values to list."
        "Braces, loops and variables multiply, and shvet follows only so many. Split the command."
    UnknownDirectory "unknown-directory" Opaque "It uses a relative path in a directory that is not known."
        "After `cd -`, `popd`, a `cd` in a loop or a `cd` to a variable, a relative path could be anywhere. Change to a literal directory, or use absolute paths."

    OwnSettings "own-settings" OneShot "It may change shvet's own policy, grants or hooks."
        "No rule, preset or grant allows this, or a command could approve itself. Approve it once, or run it yourself."
    AskRule "ask-rule" OneShot "An ask rule matches."
        "Ask rules beat allow rules and grants. Approve the command once, or remove the rule."
    ReadDenied "read-denied" OneShot "It reads a path that a `read` deny rule matches."
        "Leave the path out, or approve the command once."
    SecretFile "secret-file" OneShot "It reads or writes a file that holds secrets."
        "`.env` files, private keys and credentials are guarded everywhere. A search can leave them out with `--exclude` or `--include`. Only a `read` or `edit` allow rule that names the file lifts the guard."
    SecretVariable "secret-variable" OneShot "It expands a variable of unknown value, which may be a secret."
        "Write the value out. The deep analysis follows variables that the command itself assigns."
    PrintsSecret "prints-secret" OneShot "It prints the environment or a credential."
        "Whatever a command prints goes to the model. Approve it once if that is what you want."
    ProtectedFile "protected-file" OneShot "It writes a file that runs code later or holds permissions."
        "Shell startup files, hooks, editor tasks, agents' settings and devices are guarded everywhere. Only an `edit` allow rule that names the file lifts the guard."
    EmptiesInput "empties-input" OneShot "It empties a file that it reads."
        "The shell empties the target of `>` before the program starts, and `sed -n -i` keeps only what it prints. Write to another file, and move that into place."
    Connection "connection" OneShot "A redirect opens a network connection."
        "bash connects to the host in `/dev/tcp/HOST/PORT`. Use a program that a rule can name."
    UnknownWord "unknown-word" OneShot "A word's value is not known, and could be any option or path."
        "Write the value out. If it is only to be printed, put it in double quotes."
    PossibleMatch "possible-match" OneShot "A glob or a number could complete a deny or ask rule."
        "Write the words out."
    Launcher "launcher" OneShot "A program is told to start another, or to run code that cannot be seen."
        "`xargs`, `find -exec`, `rg --pre` and their like decide at run time what the other program gets, so only an exact allow rule covers them. The deep analysis follows `find` into a read-only program."
    DeepGlob "deep-glob" OneShot "A glob has a directory after its wildcard, so no one directory bounds its matches."
        "Use a glob whose wildcard is in the last component, name the directories, or use `find`."
    GlobSymlink "glob-symlink" OneShot "The directory of a glob holds a symlink."
        "A match could lead anywhere. Name the files."
    GlobMatch "glob-match" OneShot "A name that a glob or `find` yields would change the command's meaning."
        "The name would be taken as an option, be split into words, or stand where the program expects a pattern or a value. Quote the glob, or start it with `./`."
    UnprovenPath "unproven-path" OneShot "Where a path leads cannot be seen."
        "The file system could not be read there, the path depends on the process that opens it, or the command itself moves, links, unpacks or rewrites it first. Run the steps one at a time."
    LargeWalk "large-walk" OneShot "It would visit too many files to check."
        "shvet looks at up to 500,000 entries for one command. Search a smaller directory, or exclude the large ones."

    Unlisted "unlisted" Grantable "The command is not known to be read-only."
        "The program, or this use of it, is not in the known-safe set. Keep one of the grants on offer, add an allow rule, or switch on the preset that covers it."
    ForeignRepository "foreign-repository" Grantable "git would use a repository that is not the workspace's own."
        "Git runs programs that a repository's configuration and hooks name, even for `git status`. Keep the grant if you trust that repository."
    ReadOutside "read-outside" Grantable "It reads outside the workspace."
        "Keep the grant for that directory, add a `read` allow rule, or list the directory under `trusted`."
    WriteOutside "write-outside" Grantable "It writes outside the workspace."
        "Keep the `edit` grant on offer, add an `edit` allow rule, or list the directory under `trusted`."
    WriteNeedsApproval "write-needs-approval" Grantable "It writes in the workspace, and the setting `writes` is `ask`."
        "Keep the `edit` grant on offer, or set `writes` to `workspace`."

    AllowRule "allow-rule" Allow "An allow rule matches."
        "The rule vouches for the program. Its paths were still checked."
    Grant "grant" Allow "A grant covers it."
        "`shvet grant list` shows the grants that are kept, and `shvet grant revoke` takes one back."
    Preset "preset" Allow "A preset covers it."
        "`standard` stands for `edit`, `dev`, `remote`, `scratch`, `deps`, `git` and `services`; `cloud` and `share` are apart. Each is off unless the policy switches it on."
    KnownSafe "known-safe" Allow "It is known to be read-only."
        "The catalog lists the program and each of its options as harmless, and its paths were checked."
}

impl Code {
    /// Whether it names a harm that cannot be undone, for which a person is needed.
    pub fn is_hazard(self) -> bool {
        self.tier() == Tier::Hazard
    }

    /// The kinds of hazard.
    pub fn hazards() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|code| code.is_hazard())
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
