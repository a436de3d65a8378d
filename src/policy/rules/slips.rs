//! Slips of typing and pasting in a rule, and what the rule was plainly meant to be.

use alloc::{format, string::String, vec, vec::Vec};

use super::split;
use crate::policy::Decision;
use crate::syntax::{Braces, expand_braces};

/// Puts one kind of slip right. It gives each text that may be meant, and the same text or none where it sees no slip.
type Repair = fn(&str) -> Vec<String>;

/// Each kind of slip, in the order in which they are put right.
const SLIPS: [(&str, Repair); 14] = [
    ("an invisible character", invisible_characters),
    ("a no-break or other unusual space", |text| vec![text.replace(|c: char| c.is_whitespace() && !c.is_ascii(), " ")]),
    ("a curly quote or full-width character", |text| vec![text.chars().map(typewritten).collect()]),
    ("several rules in one string", |text| rules_in(text).filter(|rules| rules.len() > 1).unwrap_or_default()),
    ("quotes or punctuation round it", |text| rules_in(text).unwrap_or_default()),
    ("quotes or brackets round its body", |text| in_body(text, unwrapped)),
    ("a line break", |text| in_body(text, line_breaks)),
    ("a long dash", |text| in_body(text, long_dashes)),
    ("a list in its body", |text| in_body(text, listed)),
    ("a shell prompt or comment", |text| in_body(text, without_prompt)),
    ("a mistyped `:*`", |text| in_body(text, ending)),
    ("a colon in place of a space", |text| in_body(text, colons)),
    ("a star straight after `~`", |text| in_body(text, starred_home)),
    ("a backslash or `**` in place of a slash", |text| in_body(text, separators)),
];

/// A rule with more possible meanings than this is not plainly meant as any of the later ones.
const MAX_MEANT: usize = 256;

/// A longer rule was not typed, and some repairs take more than linear time.
const MAX_TYPED_BYTES: usize = 4096;

const QUOTES: [char; 3] = ['\'', '"', '`'];

pub(super) struct Slips {
    names: Vec<&'static str>,
    /// The rules that were meant.
    pub meant: Vec<String>,
}

/// The slips in a rule, if putting them right gives rules that are all valid.
pub(super) fn find(text: &str, is_valid: impl Fn(&str) -> bool) -> Option<Slips> {
    if text.len() > MAX_TYPED_BYTES || is_ordinary(text) {
        return None;
    }
    let mut slips = Slips { names: Vec::new(), meant: vec![text.into()] };
    for (name, repair) in SLIPS {
        let mut repaired: Vec<String> = Vec::new();
        for text in &slips.meant {
            let texts = Some(repair(text)).filter(|texts| !texts.is_empty()).unwrap_or_else(|| vec![text.clone()]);
            for text in texts {
                if repaired.len() < MAX_MEANT && !repaired.contains(&text) {
                    repaired.push(text);
                }
            }
        }
        if repaired != slips.meant {
            slips.names.push(name);
            slips.meant = repaired;
        }
    }
    // Where only some are valid and the rule as written is not, an error says more than a rule that half holds.
    let was_valid = is_valid(text);
    let all = slips.meant.len();
    slips.meant.retain(|meant| is_valid(meant));
    (!slips.names.is_empty() && !slips.meant.is_empty() && (was_valid || slips.meant.len() == all)).then_some(slips)
}

/// Whether a rule is made only of what no slip is made of, as nearly all are. It spares them the repairs.
fn is_ordinary(text: &str) -> bool {
    split(text).is_some_and(|(class, body)| {
        let body = body.strip_suffix(":*").unwrap_or(body);
        let is_ordinary = |byte: u8| byte.is_ascii_alphanumeric() || b" -_./=~*".contains(&byte);
        let is_suspect = |bytes: &[u8]| matches!(bytes, b" ~*" | b" **" | b"**." | b"...");
        class.len() == 4
            && class.bytes().chain(body.bytes()).all(is_ordinary)
            && !body.as_bytes().windows(3).any(is_suspect)
    })
}

impl Slips {
    pub fn warning(&self, decision: Decision, text: &str, is_valid: bool) -> String {
        let names = self.names.join(" and ");
        let meant: Vec<String> = self.meant.iter().map(|meant| format!("`{meant}`")).collect();
        let (any, all) = (meant.join(" or "), meant.join(" and "));
        match (decision, is_valid) {
            (Decision::Allow, true) => {
                format!("`{text}` has {names}, and allows only what it spells out; you may mean {any}")
            }
            (Decision::Allow, false) => format!("`{text}` has {names}, and allows nothing; you may mean {any}"),
            (_, true) => format!("`{text}` has {names}, so it is also taken to mean {all}"),
            (_, false) => format!("`{text}` has {names}, so it is taken to mean {all}"),
        }
    }
}

/// A zero-width character may stand inside a word, or in place of the space between two.
fn invisible_characters(text: &str) -> Vec<String> {
    let is_invisible = |c: char| {
        matches!(c, '\u{ad}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
            || (c.is_control() && !c.is_whitespace() && c != '\0')
    };
    let is_bash = text.to_ascii_lowercase().contains("bash(");
    let mut spaced = String::new();
    for part in text.split(is_invisible) {
        let parts_words =
            spaced.ends_with(char::is_alphanumeric) && part.starts_with(|c: char| c.is_alphanumeric() || c == '-');
        spaced.extend([if is_bash && parts_words && spaced.contains('(') { " " } else { "" }, part]);
    }
    vec![text.replace(is_invisible, ""), spaced]
}

fn typewritten(c: char) -> char {
    match c {
        '‘' | '’' | '‚' | '‛' | '‹' | '›' => '\'',
        '“' | '”' | '„' | '‟' | '«' | '»' => '"',
        '∗' | '⁎' | '✱' => '*',
        '！'..='～' => char::from((u32::from(c) - 0xFEE0) as u8),
        _ => c,
    }
}

/// The rules in `"read(a)", "read(b)",` or `- bash(x)`. `None` if anything but punctuation stands round them.
fn rules_in(text: &str) -> Option<Vec<String>> {
    let is_filler = |c: char| c.is_whitespace() || QUOTES.contains(&c) || ",;.|&[]-•\\".contains(c);
    let starts_rule = |text: &str| {
        let class = text.split_once('(').map_or("", |(class, _)| class.trim_end());
        ["bash", "read", "edit"].iter().any(|known| class.eq_ignore_ascii_case(known))
    };
    let (mut rules, mut rest) = (Vec::new(), text.trim_start_matches(is_filler));
    while !rest.is_empty() {
        let (end, next) = rest.match_indices(')').find_map(|(at, _)| {
            let next = rest[at + 1..].trim_start_matches(is_filler);
            let next = ["and ", "or "].iter().find_map(|word| next.strip_prefix(word)).unwrap_or(next);
            (next.is_empty() || starts_rule(next)).then_some((at, next))
        })?;
        rules.push(starts_rule(rest).then(|| rest[..=end].into())?);
        rest = next;
    }
    Some(rules)
}

/// Applies a repair to what stands between the parentheses, and tells it whether that is a command.
fn in_body(text: &str, repair: fn(&str, bool) -> Vec<String>) -> Vec<String> {
    let Some((class, body)) = split(text) else { return Vec::new() };
    let body = body.trim_end();
    let bodies = repair(body, class.eq_ignore_ascii_case("bash"));
    bodies.iter().map(|new| if new == body { text.into() } else { format!("{class}({new})") }).collect()
}

/// `bash("git push:*")`, `bash('git push':*)`, `bash(bash(git push:*))` and `read(a))`.
fn unwrapped(body: &str, is_command: bool) -> Vec<String> {
    if let Some([rule]) = rules_in(body).as_deref() {
        return split(rule).map(|(_, inner)| inner.into()).into_iter().collect();
    }
    if let Some(inner) = body.strip_suffix(')').filter(|inner| !inner.contains('(') && !inner.ends_with('\\')) {
        return vec![inner.into()];
    }
    let quoted = body.strip_prefix(QUOTES).and_then(|rest| rest.split_once(&body[..1]));
    let is_slip = |&(inner, after): &(&str, &str)| {
        // `bash('/opt/my tools/x':*)` needs its quotes.
        let is_program = inner.starts_with(['/', '.']) && !inner.contains(" -") && !inner.contains('*');
        let is_ending = after.trim_start_matches([':', ';', ' ', '*', '/']).is_empty();
        is_ending && !(is_command && (is_program || !(after.is_empty() || inner.contains(' '))))
    };
    quoted.filter(is_slip).map(|(inner, after)| format!("{inner}{after}")).into_iter().collect()
}

/// A rule that was wrapped where it was copied from. In quotes a line break is meant.
fn line_breaks(body: &str, is_command: bool) -> Vec<String> {
    let lines: Vec<&str> = body.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).collect();
    if body.contains(QUOTES) { Vec::new() } else { vec![lines.join(if is_command { " " } else { "" })] }
}

/// At the start of a word, a long dash may have been one hyphen or two. The first guess goes by the name's length.
fn long_dashes(body: &str, is_command: bool) -> Vec<String> {
    let is_dash = |c: char| matches!(c, '‐'..='―' | '−' | '﹘' | '﹣');
    let with_two_hyphens = |is_long: fn(usize) -> bool| {
        let mut is_quoted = false;
        let words = body.split(' ').map(|word| {
            let (name, was_quoted) = (word.strip_prefix(is_dash), is_quoted);
            is_quoted ^= word.matches(QUOTES).count() % 2 == 1;
            match name.filter(|name| is_command && !name.starts_with(|c| c == '-' || is_dash(c))) {
                _ if was_quoted && is_command => word.into(),
                Some(name) if is_long(name.find([':', '*', '=']).unwrap_or(name.len())) => {
                    format!("--{}", name.replace(is_dash, "-"))
                }
                _ => word.replace(is_dash, "-"),
            }
        });
        words.collect::<Vec<String>>().join(" ")
    };
    let guesses: [fn(usize) -> bool; 3] =
        [|length| length == 0 || length > 3, |length| length == 0, |length| length != 1];
    guesses.map(with_two_hyphens).into()
}

/// `read(*.pem, *.key)`, `bash(rm:*, sudo:*)` and `bash(git {push,pull}:*)`.
fn listed(body: &str, is_command: bool) -> Vec<String> {
    if is_command && body.contains(QUOTES) {
        return Vec::new();
    }
    if body.contains('{') {
        let mut braces = Braces::default();
        let expanded = expand_braces(body, &mut braces).ok().filter(|_| is_command && body.contains(','));
        return expanded.into_iter().flatten().map(String::from).collect();
    }
    let body = match is_command {
        // The comma of `cut -d, -f1` is a value.
        true if body.contains(" -") => body.replace("*,", "*\0"),
        true => body.replace("*,", "*\0").replace(", ", "\0"),
        false => body.replace([',', '|'], "\0"),
    };
    let is_list = !body.contains("\\\0") && (is_command || !body.contains('['));
    let items = body.split('\0').map(|item| item.trim().trim_matches(QUOTES));
    items.filter(|item| is_list && body.contains('\0') && !item.is_empty()).map(String::from).collect()
}

/// `bash($ git push)` and `bash(git push:* # never)`.
fn without_prompt(body: &str, is_command: bool) -> Vec<String> {
    let body = body.strip_prefix("$ ").filter(|_| is_command).unwrap_or(body);
    vec![body.split_once(" # ").filter(|_| !body.contains(QUOTES)).map_or(body, |(before, _)| before.trim_end()).into()]
}

/// `: *`, `:**`, `;*`, `::*`, `:.*`, `:`, ` **` and ` ...`. After a path, they stand for all that is in it.
fn ending(body: &str, is_command: bool) -> Vec<String> {
    let dotted = [":.*", " ...", "…", ":..."].iter().find_map(|dots| body.strip_suffix(dots));
    let head = dotted.unwrap_or(body).trim_end_matches([':', ';', '*', ' ', '\t']);
    // The `;` of `find -exec x \;` is a word.
    let (head, tail) = body.split_at(body.len().min(head.len() + usize::from(head.ends_with('\\'))));
    let misplaced = tail.strip_suffix(":*").unwrap_or(tail);
    let is_slip = dotted.is_some()
        || (misplaced.contains([':', ';']) && tail.contains('*'))
        || (is_command && (tail == ":" || tail.contains(" **")));
    let meant = format!("{head}{}", if is_command { ":*" } else { "" });
    if is_slip && !head.is_empty() { vec![meant] } else { Vec::new() }
}

/// `bash(git:push:*)` and `bash(git push:* --force)`.
fn colons(body: &str, is_command: bool) -> Vec<String> {
    if !is_command || body.contains(QUOTES) {
        return Vec::new();
    }
    let (head, ending) = body.strip_suffix(":*").map_or((body, ""), |head| (head, ":*"));
    let (program, rest) = head.split_at(head.find(' ').unwrap_or(head.len()));
    let is_name = program.starts_with(char::is_alphanumeric) && !program.contains(['=', '/']);
    let head = format!("{}{rest}", if is_name { program.replace(':', " ") } else { program.into() });
    vec![head.replace(":* ", " * ").replace(":*|", " *|") + ending]
}

/// `bash(rm -rf ~*)`, in which the shell would take `~*` for another user's home.
fn starred_home(body: &str, is_command: bool) -> Vec<String> {
    if is_command { vec![body.replace(" ~*", " $HOME*")] } else { Vec::new() }
}

/// `read(src\keys)` and `read(docs/**.md)`.
fn separators(body: &str, is_command: bool) -> Vec<String> {
    let has_backslashes = !body.contains('/')
        && body
            .split('\\')
            .skip(1)
            .any(|name| name.starts_with(|c: char| c.is_alphanumeric() || c == '.') || name.starts_with("**"));
    let body = if has_backslashes { body.replace('\\', "/") } else { body.into() };
    if is_command { Vec::new() } else { vec![body.replace("/**.", "/**/*.")] }
}
