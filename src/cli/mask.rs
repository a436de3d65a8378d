//! Taking credentials out of a command before it is logged. It goes by the usual shapes, and so can miss one.

/// A plain word, so that a masked command is still judged like the original when the log is replayed.
const MASK: &str = "REDACTED";
/// The endings, in lower case, of a variable, option, header or field whose value is a credential.
const SECRET_NAMES: [&str; 16] = [
    "token",
    "secret",
    "password",
    "passwd",
    "passphrase",
    "pwd",
    "pass",
    "apikey",
    "_key",
    "-key",
    "secretkey",
    "credential",
    "credentials",
    "authorization",
    "auth",
    "cookie",
];
/// How the tokens of well-known services start.
const TOKEN_STARTS: [&str; 22] = [
    "ghp_",
    "gho_",
    "ghu_",
    "ghs_",
    "ghr_",
    "github_pat_",
    "glpat-",
    "sk-",
    "sk_live_",
    "sk_test_",
    "rk_live_",
    "xoxb-",
    "xoxp-",
    "xoxa-",
    "xapp-",
    "AKIA",
    "ASIA",
    "AIza",
    "npm_",
    "pypi-",
    "hf_",
    "eyJ",
];
const MIN_TOKEN_BYTES: usize = 20;
/// A sentence is searched for this many, which keeps the work linear.
const MAX_QUOTED_CREDENTIALS: usize = 16;
const SCHEMES: [&str; 3] = ["bearer ", "basic ", "token "];
/// Programs and subcommands, each with an option that takes a password.
#[rustfmt::skip]
const PASSWORD_OPTIONS: [(&str, &str); 7] = [
    ("mysql", "-p"), ("mariadb", "-p"), ("sshpass", "-p"), ("login", "-p"), ("mongosh", "-p"), ("redis-cli", "-a"),
    ("secret", "--body"),
];

pub fn credentials(text: &str) -> String {
    mask(text, &mut |_| {})
}

/// The same for a sentence about `command`, which may quote a credential without the words that announce it.
pub fn credentials_from(command: &str, sentence: &str) -> String {
    let (mut sentence, mut left) = (credentials(sentence), MAX_QUOTED_CREDENTIALS);
    mask(command, &mut |secret| {
        if left > 0 {
            (sentence, left) = (sentence.replace(secret, MASK), left - 1);
        }
    });
    sentence
}

fn mask(text: &str, found: &mut dyn FnMut(&str)) -> String {
    let (mut masked, mut rest, mut password_option) = (String::with_capacity(text.len()), text, None);
    while let Some(start) = rest.find(is_name_part) {
        let (gap, from_word) = rest.split_at(start);
        let word = &from_word[..from_word.find(|letter| !is_name_part(letter)).unwrap_or(from_word.len())];
        let program = PASSWORD_OPTIONS.iter().find(|(program, _)| word.starts_with(program));
        password_option =
            program.map(|(_, option)| *option).or(password_option.filter(|_| !gap.contains([';', '|', '&', '\n'])));
        masked += gap;
        match secret_at(word, from_word, password_option).filter(|(start, end)| start < end) {
            Some((start, end)) => {
                found(&from_word[start..end]);
                masked.extend([&from_word[..start], MASK]);
                rest = &from_word[end..];
            }
            None => {
                masked += word;
                rest = &from_word[word.len()..];
            }
        }
    }
    masked + rest
}

fn is_name_part(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "_-.".contains(letter)
}

/// Where in `text`, which starts with `word`, the credential lies that this word is or announces.
fn secret_at(word: &str, text: &str, password_option: Option<&str>) -> Option<(usize, usize)> {
    let (after, name) = (&text[word.len()..], word.to_ascii_lowercase());
    let is_secret_name = SECRET_NAMES.iter().any(|ending| name.ends_with(ending)) && !matches!(word, "PWD" | "OLDPWD");
    if word.len() >= MIN_TOKEN_BYTES && TOKEN_STARTS.iter().any(|start| word.starts_with(start)) {
        Some((0, word.len()))
    } else if word == "-----BEGIN" {
        let body = text[..text.floor_char_boundary(64)].find("PRIVATE KEY-----")? + "PRIVATE KEY-----".len();
        Some((body, text[body..].find("-----END").map_or(text.len(), |end| body + end)))
    } else if let Some(address) = after.strip_prefix("://") {
        let host =
            address.find(|letter: char| letter.is_whitespace() || "/'\"".contains(letter)).unwrap_or(address.len());
        let (start, at) = (word.len() + "://".len(), address[..host].rfind('@')?);
        let password = address[..at].find(':')? + 1;
        (!address[password..].starts_with('$')).then_some((start + password, start + at))
    } else if let Some(option) = password_option.filter(|option| word.starts_with(option)) {
        value_at(text, option.len() + usize::from(text[option.len()..].starts_with([' ', '='])))
    } else if matches!(word, "-u" | "--user") && after.starts_with([' ', '=']) {
        let (start, end) = value_at(text, word.len() + 1)?;
        let password = start + text[start..end].find(':')? + 1;
        (!text[password..].starts_with(['$', '/'])).then_some((password, end))
    } else if is_secret_name || name == "bearer" {
        let unquoted = after.trim_start_matches(['\\', '"', '\'']);
        let takes_next_word =
            word.starts_with("--") || name == "bearer" || name.contains("secret_") || name.contains("_auth");
        let value = unquoted.strip_prefix(['=', ':']).or(after.strip_prefix(' ').filter(|_| takes_next_word))?;
        let value = if unquoted.starts_with('=') { value } else { value.trim_start_matches(' ') };
        let scheme =
            SCHEMES.iter().find(|it| value.get(..it.len()).is_some_and(|start| start.eq_ignore_ascii_case(it)));
        value_at(text, text.len() - value.len() + scheme.map_or(0, |scheme| scheme.len()))
    } else {
        None
    }
}

/// The value that starts at `start`, inside its quotes. A variable, a substitution or an option is no credential.
fn value_at(text: &str, start: usize) -> Option<(usize, usize)> {
    let opening = ["\\\"", "\"", "'"].into_iter().find(|quote| text[start..].starts_with(quote));
    let start = start + opening.map_or(0, str::len);
    let value = &text[start..];
    if value.starts_with(['$', '`']) && opening != Some("'") || value.starts_with('-') && opening.is_none() {
        return None;
    }
    let length = match opening {
        Some(quote) => value.find(quote),
        None => value.find(|letter: char| letter.is_whitespace() || "'\";&|<>()".contains(letter)),
    };
    Some((start, start + length.unwrap_or(value.len())))
}
