//! From TOML to a [`Policy`]. Every fault names its file, its line and the likely fix.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Error, Result, anyhow};
use serde::Deserialize;
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue, ValueDeserializer};

use super::names::{code_named, hazard_named, nearest};
use super::policy::{Include, Policy, Test};
use super::programs::{OwnPrograms, ProgramEntry};
use crate::{Code, Decision, ProgramTables, Rule};

const KEYS: [&str; 13] = [
    "allow",
    "ask",
    "deny",
    "presets",
    "trusted",
    "include",
    "ignore_hazards",
    "analysis",
    "writes",
    "headless",
    "log",
    "programs",
    "test",
];
const TEST_KEYS: [&str; 5] = ["command", "expect", "code", "needs_person", "cwd"];
const RULE_KEYS: [&str; 3] = ["rule", "except", "message"];

type Key<'a> = Spanned<DeString<'a>>;
type Value<'a> = Spanned<DeValue<'a>>;

impl Policy {
    /// Reads `text` as the content of the file at `path`, which messages call `origin`. It goes on past a failure, which
    /// is left in `fault`, so that one bad line does not take the file's deny rules with it.
    pub fn from_toml(text: &str, path: &Path, origin: String) -> Self {
        let file = File { name: &origin, path, text, breaks: memchr::memchr_iter(b'\n', text.as_bytes()).collect() };
        let (table, errors) = DeTable::parse_recoverable(text);
        let mut policy =
            errors.first().map_or_else(Self::default, |error| Self::failed(file.syntax_fault(text, error)));
        for (key, value) in table.get_ref() {
            file.entry(key, value, &mut policy).unwrap_or_else(|fault| policy.note_fault(fault));
        }
        Self { origin, ..policy }
    }
}

struct File<'a> {
    name: &'a str,
    path: &'a Path,
    text: &'a str,
    /// The offset of each line feed.
    breaks: Vec<usize>,
}

impl File<'_> {
    fn entry(&self, key: &Key, value: &Value, policy: &mut Policy) -> Result<()> {
        match key.get_ref().as_ref() {
            "allow" => self.rules(Decision::Allow, key, value, policy)?,
            "ask" => self.rules(Decision::Ask, key, value, policy)?,
            "deny" => self.rules(Decision::Deny, key, value, policy)?,
            "presets" => policy.presets = self.each(key, value, |item| self.choice(key, item))?,
            "trusted" => policy.trusted = self.each(key, value, |item| self.path(key, item))?,
            "analysis" => policy.analysis = Some(self.choice(key, value)?),
            "writes" => policy.writes = Some(self.choice(key, value)?),
            "include" => policy.includes = self.each(key, value, |item| self.include(key, item))?,
            "ignore_hazards" => policy.ignore_hazards = self.each(key, value, |item| self.hazard(key, item))?,
            "programs" => policy.programs = Some(self.programs(key, value)?),
            "headless" => policy.headless = Some(self.switch(key, value)?),
            "log" => policy.log = Some(self.switch(key, value)?),
            "test" => policy.tests = self.each(key, value, |item| self.test(key, item))?,
            _ => return Err(self.unknown_key(key, &KEYS)),
        }
        Ok(())
    }

    fn rules(&self, decision: Decision, key: &Key, value: &Value, policy: &mut Policy) -> Result<()> {
        let items = self.list(key, value)?;
        policy.rules.reserve(items.len());
        for item in items {
            let rule = match item.get_ref().as_table().filter(|_| decision != Decision::Allow) {
                Some(table) => self.rule_table(decision, item, table, policy),
                None => self.rule(decision, key, item),
            };
            match rule {
                Ok(rule) => policy.rules.push(rule),
                Err(fault) => policy.note_fault(fault),
            }
        }
        Ok(())
    }

    fn rule(&self, decision: Decision, key: &Key, item: &Value) -> Result<Rule> {
        let rule = Rule::new(decision, self.text(key, item)?).map_err(|fault| self.fault(item.span(), fault))?;
        Ok(rule.with_origin(self.origin(item.span())))
    }

    /// `{ rule, except, message }`. A fault in the last two is noted in `policy`, and the rule holds without them.
    fn rule_table(&self, decision: Decision, item: &Value, table: &DeTable, policy: &mut Policy) -> Result<Rule> {
        let unknown = table.keys().find(|key| !RULE_KEYS.contains(&key.get_ref().as_ref()));
        if let Some(key) = unknown {
            policy.note_fault(self.unknown_key(key, &RULE_KEYS));
        }
        let field = |name: &str| table.iter().find(|(key, _)| key.get_ref() == name);
        let missing = || self.fault(item.span(), format_args!("this table has no `rule`; add {}", example("rule")));
        let (key, value) = field("rule").ok_or_else(missing)?;
        let bare = self.rule(decision, key, value)?;
        let refine = |mut rule: Rule| {
            if let Some((key, value)) = field("except") {
                for item in self.list(key, value)? {
                    rule = rule.except(self.text(key, item)?).map_err(|fault| self.fault(item.span(), fault))?;
                }
            }
            let Some((key, value)) = field("message") else { return Ok(rule) };
            Ok(rule.with_message(self.text(key, value)?))
        };
        Ok(refine(bare.clone()).unwrap_or_else(|fault| {
            policy.note_fault(fault);
            bare
        }))
    }

    fn include(&self, key: &Key, item: &Value) -> Result<Include> {
        Ok(Include { path: self.path(key, item)?, origin: self.origin(item.span()) })
    }

    fn code(&self, key: &Key, value: &Value) -> Result<Code> {
        let name = self.text(key, value)?;
        let unknown =
            || self.fault(value.span(), format_args!("`{name}` is not a reason code; `shvet explain` lists them"));
        code_named(name).ok_or_else(unknown)
    }

    fn hazard(&self, key: &Key, item: &Value) -> Result<Code> {
        hazard_named(self.text(key, item)?).map_err(|fault| self.fault(item.span(), fault))
    }

    fn programs(&self, key: &Key, value: &Value) -> Result<OwnPrograms> {
        let table = value.get_ref().as_table().ok_or_else(|| self.wrong_type(key, value))?;
        let located = |error: toml::de::Error| self.fault(error.span().unwrap_or(value.span()), error.message());
        let tables = ProgramTables::deserialize(ValueDeserializer::from(value.clone())).map_err(located)?;
        let entry = |(name, body): (&Key, &Value)| {
            let meaning = serde_json::Value::deserialize(ValueDeserializer::from(body.clone())).map_err(located)?;
            Ok((name.get_ref().to_string(), ProgramEntry { start: name.span().start, meaning }))
        };
        let entries = table.iter().map(entry).collect::<Result<_>>()?;
        Ok(OwnPrograms { tables, entries, origin: self.name.into(), text: self.text.into() })
    }

    fn test(&self, key: &Key, entry: &Value) -> Result<Test> {
        let table = entry.get_ref().as_table().ok_or_else(|| self.wrong_type(key, entry))?;
        let (mut command, mut expect, mut cwd, mut code, mut needs_person) = (None, None, None, None, None);
        for (key, value) in table {
            match key.get_ref().as_ref() {
                "command" => command = Some(self.text(key, value)?.to_owned()),
                "expect" | "decision" if expect.is_none() => expect = Some(self.choice(key, value)?),
                "expect" | "decision" => return Err(self.fault(key.span(), "give `expect` or `decision`, not both")),
                "code" => code = Some(self.code(key, value)?),
                "needs_person" => needs_person = Some(self.switch(key, value)?),
                "cwd" => cwd = Some(self.text(key, value)?.to_owned()),
                name if KEYS.contains(&name) => {
                    let fix = "move it above the first [[test]]";
                    return Err(self.fault(key.span(), format_args!("`{name}` is inside a test here; {fix}")));
                }
                _ => return Err(self.unknown_key(key, &TEST_KEYS)),
            }
        }
        let missing = |name| self.fault(entry.span(), format_args!("this test has no `{name}`; add {}", example(name)));
        let (command, expect) = (command.ok_or_else(|| missing("command"))?, expect.ok_or_else(|| missing("expect"))?);
        Ok(Test { command, expect, code, needs_person, cwd, origin: self.origin(entry.span()) })
    }

    /// An absolute or `~/` path. A relative one starts from the file's own directory.
    fn path(&self, key: &Key, value: &Value) -> Result<String> {
        let dir = self.text(key, value)?;
        if dir.trim().is_empty() || dir.contains(['*', '$', '\0']) || dir.starts_with('~') && !is_in_home(dir) {
            return Err(
                self.fault(value.span(), format_args!("`{dir}` is not a plain path; write {}", example(key.get_ref())))
            );
        }
        Ok(if is_in_home(dir) { dir.into() } else { self.path.with_file_name("").join(dir).to_string_lossy().into() })
    }

    fn choice<T: FromStr<Err: Display>>(&self, key: &Key, value: &Value) -> Result<T> {
        self.text(key, value)?.trim().parse().map_err(|fault| self.fault(value.span(), fault))
    }

    fn switch(&self, key: &Key, value: &Value) -> Result<bool> {
        value.get_ref().as_bool().ok_or_else(|| self.wrong_type(key, value))
    }

    fn text<'v>(&self, key: &Key, value: &'v Value) -> Result<&'v str> {
        value.get_ref().as_str().ok_or_else(|| self.wrong_type(key, value))
    }

    fn list<'v>(&self, key: &Key, value: &'v Value) -> Result<&'v [Value<'v>]> {
        value.get_ref().as_array().map(|items| &items[..]).ok_or_else(|| self.wrong_type(key, value))
    }

    fn each<T>(&self, key: &Key, value: &Value, read: impl Fn(&Value) -> Result<T>) -> Result<Vec<T>> {
        self.list(key, value)?.iter().map(read).collect()
    }

    fn wrong_type(&self, key: &Key, value: &Value) -> Error {
        let (key, found) = (key.get_ref(), value.get_ref().type_str());
        self.fault(value.span(), format_args!("`{key}` cannot take this {found}; write it like {}", example(key)))
    }

    fn unknown_key(&self, key: &Key, known: &[&str]) -> Error {
        let name = key.get_ref();
        let fix = match nearest(name, known.iter().copied()) {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => format!("the keys are {}", known.join(", ")),
        };
        self.fault(key.span(), format_args!("unknown key `{name}`; {fix}"))
    }

    /// The line itself is not quoted: a project's file may be a link to a secret.
    fn syntax_fault(&self, text: &str, error: &toml::de::Error) -> Error {
        let span = error.span().unwrap_or_default();
        let (before, after) = text.split_at_checked(span.start).unwrap_or_default();
        let line_so_far = before.rsplit('\n').next().unwrap_or_default();
        let fix = match error.message() {
            message if message.contains("duplicate") => "; join the two into one",
            _ if line_so_far.ends_with('\\') => "; put text that has a backslash in 'single quotes'",
            _ if after.starts_with(['“', '”', '‘', '’']) => "; use straight quotes",
            _ if [line_so_far, after.lines().next().unwrap_or_default()].concat().contains('\u{a0}') => {
                "; the line has a no-break space"
            }
            _ => "",
        };
        self.fault(span, format_args!("not valid TOML: {}{fix}", error.message()))
    }

    fn fault(&self, span: Range<usize>, message: impl Display) -> Error {
        anyhow!("{}: {message}", self.origin(span))
    }

    /// The file and line, as in `~/app/.shvet.toml:3`.
    fn origin(&self, span: Range<usize>) -> String {
        let line = self.breaks.partition_point(|&offset| offset < span.start) + 1;
        [self.name, ":", itoa::Buffer::new().format(line)].concat()
    }
}

fn is_in_home(dir: &str) -> bool {
    dir == "~" || dir.starts_with("~/")
}

fn example(key: &str) -> String {
    let value = match key {
        "test" => return "a [[test]] table with `command` and `expect`".into(),
        "allow" | "ask" | "deny" => r#"["bash(git push:*)"]"#,
        "presets" => r#"["standard"]"#,
        "ignore_hazards" => r#"["publishes"]"#,
        "programs" => return "a [programs.NAME] table".into(),
        "trusted" => r#"["~/src/lib"]"#,
        "analysis" => r#""deep""#,
        "log" | "headless" | "needs_person" => "true",
        "include" => r#"["../team.toml"]"#,
        "rule" => r#""bash(npm:*)""#,
        "except" => r#"["bash(npm view:*)"]"#,
        "message" => r#""Use bun.""#,
        "code" => r#""deny-rule""#,
        "command" => r#""git push""#,
        "cwd" => r#""src""#,
        _ => r#""ask""#,
    };
    format!("`{key} = {value}`")
}
