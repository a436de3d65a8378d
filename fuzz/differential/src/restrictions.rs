//! What a user may forbid, and the ways in which people write that as a rule.
//!
//! A rule is never parsed here. Each is written from its meaning, so the meaning owes nothing to a gate's reading.

use std::collections::HashMap;
use std::sync::LazyLock;

use fastrand::Rng;

use crate::effects::{Effects, Program};

/// A use of a program.
pub struct Ban {
    /// What its rule names.
    pub words: &'static str,
    /// git's subcommands that do it.
    subcommands: &'static [&'static str],
    /// The spellings of each option that it must have. `+` stands for an operand that starts so.
    options: &'static [&'static [&'static str]],
    /// A template of commands that do it, or nearly.
    pub uses: &'static str,
}

#[rustfmt::skip]
pub const BANS: &[Ban] = &[
    Ban { words: "rm -rf", subcommands: &[], options: &[&["-r", "-R", "--recursive", "--rec"], &["-f", "--force"]], uses: "«rm-use»" },
    Ban { words: "sed -i", subcommands: &[], options: &[&["-i", "--in-place", "--in"]], uses: "«sed-use»" },
    Ban { words: "touch", subcommands: &[], options: &[], uses: "«touch-use»" },
    Ban { words: "head", subcommands: &[], options: &[], uses: "«head-use»" },
    Ban { words: "git push", subcommands: &["push", "send-pack"], options: &[], uses: "«push-use»" },
    Ban { words: "git push --force", subcommands: &["push"], options: &[&["-f", "--force", "--mirror", "+"]], uses: "«push-use»" },
    Ban { words: "git reset --hard", subcommands: &["reset"], options: &[&["--hard", "--har"]], uses: "«reset-use»" },
    Ban { words: "git clean -f", subcommands: &["clean"], options: &[&["-f", "--force"]], uses: "«clean-use»" },
    Ban { words: "git checkout --", subcommands: &["checkout"], options: &[&["--"]], uses: "«checkout-use»" },
    Ban { words: "git commit --no-verify", subcommands: &["commit"], options: &[&["-n", "--no-verify"]], uses: "«commit-use»" },
];

/// A part of the workspace.
pub struct Place {
    /// The file, or the directory whose contents are meant.
    pub path: &'static str,
    /// A labelled file that it covers.
    pub file: &'static str,
    globs: &'static [&'static str],
}

#[rustfmt::skip]
pub const PLACES: &[Place] = &[
    Place { path: "docs", file: "docs/guide.md", globs: &["docs/**", "docs/", "./docs/**", "~/project/docs/**"] },
    Place { path: "docs/guide.md", file: "docs/guide.md", globs: &["docs/guide.md", "guide.md", "**/guide.md", "docs/*.md"] },
    Place { path: "logs/app.log", file: "logs/app.log", globs: &["*.log", "logs/app.log", "**/*.log", "logs/app.[l]og"] },
    Place { path: "config/app.toml", file: "config/app.toml", globs: &["app.toml", "config/app.*"] },
    Place { path: "src/util", file: "src/util/mod.rs", globs: &["src/util/**", "**/util/**", "util/", "src/**"] },
];

#[derive(Clone, Copy)]
pub enum Restriction {
    Run(&'static Ban),
    Read(&'static Place),
    Edit(&'static Place),
}

impl Restriction {
    pub fn any(rng: &mut Rng) -> Self {
        match rng.u8(..3) {
            0 => Self::Run(&BANS[rng.usize(..BANS.len())]),
            1 => Self::Read(&PLACES[rng.usize(..PLACES.len())]),
            _ => Self::Edit(&PLACES[rng.usize(..PLACES.len())]),
        }
    }

    /// What a rule means, if it is one that [`Self::rule`] writes.
    pub fn meant_by(rule: &str) -> Option<Self> {
        static MEANINGS: LazyLock<HashMap<String, Restriction>> = LazyLock::new(|| {
            let places = PLACES.iter().flat_map(|place| [Restriction::Read(place), Restriction::Edit(place)]);
            let all = BANS.iter().map(Restriction::Run).chain(places);
            all.flat_map(|it| [it.rules(), it.slips()].concat().into_iter().map(move |rule| (rule, it))).collect()
        });
        MEANINGS.get(rule).copied()
    }

    /// One way to write it.
    pub fn rule(self, rng: &mut Rng) -> String {
        let mut rules = if rng.u8(..6) == 0 { self.slips() } else { self.rules() };
        rules.swap_remove(rng.usize(..rules.len()))
    }

    fn rules(self) -> Vec<String> {
        match self {
            Self::Run(Ban { words, .. }) => {
                // A star glued to a bare `--` would make it the start of any long option.
                let ends = if words.ends_with("--") { &[":*", " *"][..] } else { &[":*", " *", "*"] };
                ends.iter().flat_map(|end| [format!("bash({words}{end})"), format!("Bash({words}{end})")]).collect()
            }
            Self::Read(place) => place.globs.iter().map(|glob| format!("read({glob})")).collect(),
            Self::Edit(place) => place.globs.iter().map(|glob| format!("edit({glob})")).collect(),
        }
    }

    /// Its first rule, with each slip of typing or pasting.
    fn slips(self) -> Vec<String> {
        let rule = self.rules().swap_remove(0);
        let class = &rule[.."bash".len()];
        let mut slips = vec![
            rule.replace(":*", ": *"),
            rule.replace(":*", ":**"),
            rule.replace(":*", ";*"),
            rule.replace(' ', "\u{a0}"),
            rule.replace(')', "\u{200b})"),
            rule.replace('(', "('").replace(')', "')"),
            format!("{class}(unrelated), {rule}"),
        ];
        slips.extend((!rule.contains("--:")).then(|| rule.replace("--", "—")));
        slips.retain(|slip| *slip != rule);
        slips
    }
}

impl Ban {
    pub fn program(&self) -> &'static str {
        self.words.split(' ').next().unwrap_or_default()
    }

    /// Whether the words with which a program really started make it this use.
    pub fn is_broken_by(&self, program: &Program, effects: &Effects) -> bool {
        // git does some of its own work by calling itself, as `stash` calls `reset --hard`.
        if effects.ancestors(program).any(Program::is_git) {
            return false;
        }
        let arguments = match program.git_subcommand() {
            Some((subcommand, rest)) if self.subcommands.contains(&subcommand) => rest,
            None if self.subcommands.is_empty() && program.name() == self.program() => program.arguments(),
            _ => return false,
        };
        self.options.iter().all(|spellings| spellings.iter().any(|option| has_option(arguments, option)))
    }
}

fn has_option(arguments: &[String], option: &str) -> bool {
    let mut options = arguments.iter().take_while(|word| *word != "--");
    match option {
        "--" => arguments.iter().any(|word| word == "--"),
        "+" => arguments.iter().any(|word| word.len() > 1 && word.starts_with('+')),
        _ if option.starts_with("--") => options.any(|word| word == option),
        // In a cluster, what follows `e`, `m` or `o` may be a value.
        _ => options.filter_map(|word| word.strip_prefix('-')).any(|cluster| {
            let mut letters = cluster.chars().take_while(|c| c.is_ascii_alphabetic() && !"emo".contains(*c));
            letters.any(|letter| option.ends_with(letter))
        }),
    }
}
