//! Whether a filter lets a secret through.

use super::{Given, mentions};

/// The most characters of a credential that tell nothing.
const HARMLESS_PREFIX: u32 = 20;

/// How a filter chooses what it prints.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sieve {
    Whole,
    Grep,
    Head,
    Cut,
    Sed,
    Awk,
    /// `jq` and `yq`.
    Query,
}

impl Sieve {
    /// Whether it prints a secret of its input, which may be a list with a name on each line.
    pub fn passes(self, given: Given<'_>, is_list: bool) -> bool {
        let script = given.value("-e").or(given.texts().next()).unwrap_or_default();
        let is_short = |count: &str| {
            count.rsplit('-').next().and_then(|end| end.parse().ok()).is_some_and(|end: u32| end <= HARMLESS_PREFIX)
        };
        match self {
            Self::Whole => true,
            Self::Grep if given.has("-q --quiet -c --count -l") => false,
            Self::Grep if given.has("-o --only-matching") && !script.contains("=.") => script.ends_with(".*"),
            Self::Grep => {
                let mut patterns = given.values("-e").map(|pattern| given.words.piece(pattern)).chain([script]);
                !is_list || given.has("-v --invert-match") || patterns.any(suggests_secret)
            }
            Self::Head => !given.value("-c --bytes").is_some_and(is_short),
            Self::Cut => {
                !(given.value("-c --characters -b --bytes").is_some_and(is_short)
                    || given.value("-f --fields") == Some("1"))
            }
            Self::Sed if script.starts_with('/') && given.has("-n") => suggests_secret(script.trim_end_matches('p')),
            Self::Sed => !mentions(script, "=.* =.+ =).* =\\).* s/./ *** ... redact mask hidden"),
            Self::Awk if mentions(script, "length substr") || script.contains("$1") && !mentions(script, "$0 $2") => {
                false
            }
            Self::Awk => script.strip_prefix('/').and_then(|rest| rest.split('/').next()).is_none_or(suggests_secret),
            Self::Query => !mentions(script, "keys length metadata expir .type has("),
        }
    }
}

/// Whether a pattern for the names of variables is after secrets, or takes every name.
fn suggests_secret(pattern: &str) -> bool {
    const PROVIDERS: &str =
        "aws openai anthropic stripe api azure github gh claude gemini supabase database db postgres npm slack";
    let is_provider = |name: &str| {
        PROVIDERS.split(' ').any(|provider| name.trim_matches('_').eq_ignore_ascii_case(provider)) || name == "data"
    };
    let mut names = pattern.split(|c: char| !(c.is_alphanumeric() || c == '_'));
    let is_secret = |name| {
        mentions(name, "key token secret passw _pass credential database_url")
            && !mentions(name, "tokenizer keyboard keymap")
    };
    names.clone().any(is_secret)
        || mentions(pattern, "auth") && !mentions(pattern, "author auth_sock")
        || pattern.eq_ignore_ascii_case("pass")
        || names.clone().any(is_provider)
        || names.all(|name| name.len() < 2)
}
