//! An entry of `[programs]` to start from, for a program that the catalog does not know.

use shvet::{Code, Programs, Segment, Verdict};

use crate::cli::style::{CODE, STRONG};

const MAX_OPTIONS: usize = 12;
const MAX_NAME_BYTES: usize = 40;

/// It describes the first such program as the command uses it.
pub fn to_start_from(verdict: &Verdict, programs: &Programs) -> Option<String> {
    let unlisted = verdict.reasons().filter(|reason| reason.code() == Code::Unlisted);
    let is_new = |segment: &Segment| segment.words().next().is_some_and(|name| is_name(name) && !programs.knows(name));
    let segment = unlisted.filter_map(|reason| reason.segment()).find(is_new)?;
    let (program, arguments) = (segment.words().next()?, segment.words().skip(1));
    let mut lines = vec![format!("[programs.{program}]")];
    lines.extend(
        arguments.clone().next().filter(|word| is_name(word)).map(|it| format!("[programs.\"{program} {it}\"]")),
    );
    lines.push("class = \"safe\"".into());

    let mut options = Vec::new();
    for option in arguments.take_while(|word| *word != "--").flat_map(options_in) {
        if options.len() < MAX_OPTIONS && !options.contains(&option) {
            options.push(option);
        }
    }
    lines.push(format!("options = \"{}\"  # `--in=read` and `--out=write` take a file", options.join(" ")));
    lines.push("operands = \"read*\"  # or `text*`, if they name no files".into());
    let lines: String = lines.iter().map(|line| format!("    {CODE}{line}{CODE:#}\n")).collect();
    Some(format!(
        "{STRONG}help:{STRONG:#} if `{program}` only reads here, describe it at the end of your policy file\n{lines}"
    ))
}

/// The options that a word seems to give, as an entry lists them.
fn options_in(word: &str) -> Vec<String> {
    match (word.strip_prefix("--"), word.strip_prefix('-')) {
        (Some(long), _) => {
            let (name, sign) = long.split_once('=').map_or((long, ""), |(name, _)| (name, "="));
            Vec::from_iter(is_name(name).then(|| format!("--{name}{sign}")))
        }
        (_, Some(letters)) => {
            let letters = letters.chars().take_while(char::is_ascii_alphabetic).take(MAX_OPTIONS);
            letters.map(|letter| format!("-{letter}")).collect()
        }
        _ => Vec::new(),
    }
}

/// Whether it needs no quoting in TOML or escaping on a terminal.
fn is_name(word: &str) -> bool {
    word.len() <= MAX_NAME_BYTES
        && word.starts_with(|first: char| first.is_ascii_alphabetic())
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}
