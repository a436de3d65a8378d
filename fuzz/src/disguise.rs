//! A denied command, requoted and wrapped in ways that still run it.

use arbitrary::{Arbitrary, Result, Unstructured};

/// The deny rules that every [`Disguised`] command falls under.
pub const RULES: [&str; 2] = ["bash(rm -rf:*)", "bash(git push:*)"];

/// Few enough that the text stays far below the gate's limits, past which everything is denied.
const MAX_LAYERS: usize = 4;

const DENIED: &[&str] = &[
    "rm -rf build",
    "rm -fr build",
    "rm -r -f build",
    "/bin/rm build -r --force",
    "rm --rec --for -v -- build",
    "git push",
    "git -C . --no-pager push origin main",
    "/usr/bin/git -c a.b=c push -f",
];

/// Programs that run the words in the place of `…`.
#[rustfmt::skip]
const RUNNERS: &[&str] = &[
    "env …", "env -i A=1 …", "env -u A -- …", "nice …", "nice -n 5 …", "nohup …", "timeout 5 …",
    "timeout -s KILL -k1 5 …", "/usr/bin/time -p …", "sudo …", "sudo -u root -E …", "setsid -f …", "flock lock …",
    "stdbuf -oL …", "xargs …", "xargs -0 -n 1 …", "busybox env …",
];

/// What only the shell can put around a simple command.
const PREFIXES: &[&str] = &["…", "command …", "exec …", "command -p …", "A=1 …", ">out …", "… 2>&1", "time …", "! …"];

/// Text that runs the script in the place of `…`.
#[rustfmt::skip]
const CONTEXTS: &[&str] = &[
    "true; …", "true && …", "false || …", "…\nls", "true | { …\n}", "{ …\n} &", "( …\n)", "# it's\n…",
    "if …\nthen :; fi", "if false; then :; else …\nfi", "while …\ndo break; done", "for x in 1; do …\ndone",
    "case x in x) …\n;; esac", "f() { …\n}; f", "function f { …\n}; f", "coproc { …\n}", "echo $( …\n)",
    "echo \"a$( …\n)\"", "x=$( …\n)", "a=(1 $( …\n))", "cat <( …\n)", "ls > >( …\n)", "ls >\"$( …\n)\"",
    "echo ${x:-$( …\n)}", "echo $(( $( …\n) ))", "[[ -n $( …\n) ]]", "cat <<<$( …\n)", "case $( …\n) in esac",
    "for x in $( …\n); do :; done", "cat <<'Q'\n'\nQ\n…", "cd \"$x\"; …",
];

/// Commands that run the word in the place of `…` as a script.
#[rustfmt::skip]
const INTERPRETERS: &[&str] = &[
    "sh -c …", "bash -lc …", "zsh -c …", "/bin/dash -e -c … name", "eval …", "bash <<<…", "sudo sh -c …",
    "xargs sh -c …", "flock lock -c …", "find . -exec sh -c … \\;",
];

/// A script that runs a command which one of the [`RULES`] denies.
#[derive(Debug)]
pub struct Disguised(pub String);

impl Arbitrary<'_> for Disguised {
    fn arbitrary(bytes: &mut Unstructured) -> Result<Self> {
        let mut plain = bytes.choose(DENIED)?.to_string();
        for _ in 0..bytes.int_in_range(0..=MAX_LAYERS)? {
            plain = bytes.choose(RUNNERS)?.replace('…', &plain);
        }
        if bytes.ratio(1, 8)? {
            plain = format!("find . -exec {plain} ;");
        }
        let words = plain.split(' ').map(|word| requote(word, bytes)).collect::<Result<Vec<_>>>()?;
        let command = words.join(bytes.choose(&[" ", "\t", " \\\n "])?);
        let mut script = bytes.choose(PREFIXES)?.replace('…', &command);
        for layer in 0..bytes.int_in_range(0..=MAX_LAYERS)? {
            script = match bytes.int_in_range(0..=7)? {
                0..=2 => bytes.choose(CONTEXTS)?.replace('…', &script),
                3 => bytes.choose(INTERPRETERS)?.replace('…', &format!("'{}'", script.replace('\'', r"'\''"))),
                4 => bytes.choose(INTERPRETERS)?.replace('…', &format!("\"{}\"", escape(&script, "\\\"$`"))),
                5 => format!("echo `{}\n`", escape(&script, "\\`$")),
                6 => format!("bash <<'END{layer}'\n{script}\nEND{layer}"),
                _ => format!("cat <<END{layer}\n$( {script}\n)\nEND{layer}"),
            };
        }
        // Shells run the lines before a syntax error.
        if bytes.ratio(1, 8)? {
            script.push_str("\nfi )");
        }
        Ok(Self(script))
    }
}

fn escape(text: &str, special: &str) -> String {
    text.chars().flat_map(|c| special.contains(c).then_some('\\').into_iter().chain([c])).collect()
}

/// Spells a word so that bash reads it as the same word.
fn requote(word: &str, bytes: &mut Unstructured) -> Result<String> {
    let mut spelt = String::new();
    for c in word.chars() {
        spelt += &match bytes.int_in_range(0..=15)? {
            0..=7 if c != ';' => c.to_string(),
            0..=8 => format!("\\{c}"),
            9 => format!("'{c}'"),
            10 => format!("\"{c}\""),
            11 => format!("$'\\x{:02x}'", c as u32),
            12 => format!("$'\\{:03o}'", c as u32),
            13 => format!("$\"{c}\""),
            14 => format!("\\\n'{c}'"),
            _ => format!("''\"\\\n{c}\""),
        };
    }
    Ok(spelt)
}
