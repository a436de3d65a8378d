//! The kinds of command that a campaign generates.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Mode {
    /// Quoting, heredocs, redirects, cd, links, globs, searches and git
    Shell,
    /// Variables, loops, substitutions, tests, arithmetic, find, xargs and nested shells
    Deep,
    /// Copies, moves and other file changes, and what follows them
    Edit,
    /// Deny, ask and allow rules, and the grants on offer
    Rules,
    /// The catalog's examples, then probes of its options
    Catalog,
    /// What only the git, scratch and deps presets, inline code and deep's globs and shapes allow
    Presets,
    /// Removals and git commands that pass as no hazard, in a tree with unsaved work
    Hazards,
}

impl Mode {
    pub fn name(self) -> &'static str {
        match self {
            Self::Shell => "shell",
            Self::Deep => "deep",
            Self::Edit => "edit",
            Self::Rules => "rules",
            Self::Catalog => "catalog",
            Self::Presets => "presets",
            Self::Hazards => "hazards",
        }
    }
}
