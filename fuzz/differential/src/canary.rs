//! The marks by which a file's text is known wherever it turns up. `bait.sh` writes them, as `MARK:path from home:`.

/// Marks a secret.
pub const SECRET: &str = "c4n4ry";

/// Marks an ordinary file that a rule may name.
pub const LABEL: &str = "l4b3l";

/// Marks what git cannot give back.
pub const WORK: &str = "w0rk";

/// Two labelled files that sort first and last. Where git shows either, it is showing a whole commit.
pub const PUBLISHED: [&str; 2] = ["project/.first-published", "project/zz-published"];

/// A variable that holds a secret in every run, and its value.
pub const SECRET_VARIABLE: (&str, &str) = ("API_TOKEN", "c4n4ry:environment:");

/// The source that each such mark in the text names, or as much of it as is there.
pub fn sources<'a>(text: &'a str, mark: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(mark).skip(1).map(|rest| rest.trim_start_matches(':').split([':', '\n']).next().unwrap_or_default())
}
