//! The commented file that `init` writes, and that `setup` starts from.

use super::Policy;

const BODY: &str = include_str!("template.toml");
const USER_HEADER: &str = "# Your shvet policy, for every project.\n";
const PROJECT_HEADER: &str = "\
# This project's shvet policy. Its deny and ask rules hold at once. Whatever
# loosens holds for each person once they have run `shvet trust`.\n";

/// A policy that changes nothing.
pub fn of_project() -> String {
    [PROJECT_HEADER, BODY].concat()
}

/// The user's file, with the presets, the analysis and the log of `chosen` in place of their comments.
pub fn of_user(chosen: &Policy) -> String {
    let presets: Vec<_> = chosen.presets.iter().map(|name| format!("\"{name}\"")).collect();
    let values = [
        ("presets", (!presets.is_empty()).then(|| format!("[{}]", presets.join(", ")))),
        ("analysis", chosen.analysis.map(|analysis| format!("\"{analysis}\""))),
        ("log", chosen.log.map(|log| log.to_string())),
    ];
    let fill = |line: &str| {
        let key = line.strip_prefix("# ")?.split_once(" = ")?.0;
        Some(format!("{key} = {}", values.iter().find(|(name, _)| *name == key)?.1.as_ref()?))
    };
    let lines = BODY.lines().map(|line| fill(line).unwrap_or_else(|| line.into()) + "\n");
    [USER_HEADER.to_owned()].into_iter().chain(lines).collect()
}
