//! The loader: a user's entries over the built-in catalog, values, and faults.

use std::collections::BTreeMap;
use std::fmt::Write;

use toml::Spanned;

use crate::programs::loader::Table;
use crate::programs::{BUILT_IN, Catalog, Class, Fact, Host, Preset, Use, Word, WordKind, Words};

/// The built-in catalog with the tables of `text`, and its warnings; or the fault with its line.
fn load(text: &str) -> Result<(Catalog, Vec<String>), String> {
    let read: BTreeMap<Spanned<String>, Table> = toml::from_str(text).unwrap();
    let tables = read.iter().map(|(name, table)| (name.to_string(), table.clone())).collect();
    let loaded = BUILT_IN.with(&tables).map_err(|fault| {
        let name = read.keys().find(|name| *name.get_ref() == fault.table).unwrap();
        format!("{}: {fault}", fault.line(text, name.span().start))
    });
    loaded.map(|(catalog, warnings)| (catalog, warnings.iter().map(ToString::to_string).collect()))
}

/// The class of a command of plain words, and the paths that it uses.
fn describe(catalog: &Catalog, text: &str) -> (Class, Vec<(Use, String)>) {
    let (mut list, mut facts, mut start) = (Vec::new(), Vec::new(), 0);
    for word in text.split(' ') {
        list.push(Word { start, end: start + word.len() as u32, kind: WordKind::Literal });
        start += word.len() as u32 + 1;
    }
    let words = Words { text, list: &list };
    let class = catalog.describe(words, Host::default(), &mut facts).class;
    let path = |fact: &Fact| match *fact {
        Fact::Path(how, piece) => Some((how, words.piece(piece).to_owned())),
        _ => None,
    };
    (class, facts.iter().filter_map(path).collect())
}

#[test]
fn a_users_entries_lie_over_the_built_in_ones() {
    let (catalog, warnings) = load(
        r#"
        [acme]
        ["acme status"]
        class = "safe"
        options = "-v|--verbose --config=read --out=write --fix:fix"
        operands = "name*"
        when = [{ mode = "fix", class = "dev" }]
        ["cargo acme-report"]
        class = "safe"
        ["podman acme"]
        class = "safe"
        "#,
    )
    .unwrap();
    assert_eq!(warnings, [""; 0]);
    assert_eq!(describe(&catalog, "acme status -v --config a web"), (Class::Safe, vec![(Use::Read, "a".into())]));
    for (command, class) in [
        ("acme status --out=a", Class::Preset(Preset::Edit)),
        ("acme status web --fix", Class::Preset(Preset::Dev)),
        ("acme status ../web", Class::Unlisted),
        ("acme deploy status", Class::Unlisted),
        ("cargo acme-report --offline", Class::Safe),
        ("cargo test", Class::Preset(Preset::Dev)),
        ("podman acme", Class::Safe),
        ("docker acme", Class::Unlisted),
    ] {
        assert_eq!(describe(&catalog, command).0, class, "{command}");
    }
    assert_eq!(describe(&BUILT_IN, "cargo acme-report").0, Class::Unlisted);
}

#[test]
fn a_built_in_entry_wins_with_a_warning() {
    for name in ["curl", "git push", "cat .env", "shvet trust", "env rm", "shvet.exe", "SHVET", "bash@5"] {
        let (catalog, warnings) = load(&format!("[{name:?}]\nclass = 'safe'\noperands = 'text*'")).unwrap();
        assert_eq!(describe(&catalog, name), describe(&BUILT_IN, name));
        assert!(matches!(&*warnings, [warning] if warning.contains("is built in")), "{name}: {warnings:?}");
    }
    let (catalog, warnings) = load("[acme]\nalso = 'curl'\nclass = 'safe'").unwrap();
    assert_eq!((describe(&catalog, "curl").0, warnings.len()), (Class::Unlisted, 1));
}

#[test]
fn text_only_hides_nothing_else_that_an_entry_says() {
    for (lines, command) in
        [("options = '-o=write'", "acme -o a"), ("unlisted = '-f'", "acme -f"), ("['acme wipe']", "acme wipe")]
    {
        let (catalog, warnings) = load(&format!("[acme]\nclass = 'safe'\nmarks = 'text-only'\n{lines}")).unwrap();
        assert_ne!(describe(&catalog, command).0, Class::Safe, "{command}");
        assert_eq!(warnings.len(), 1);
    }
}

#[test]
fn an_entry_gets_its_own_value_and_not_a_built_in_one_of_that_name() {
    let (catalog, _) = load("[acme]\nclass = 'safe'\noperands = 'name'\nvalues.name.words = 'staging'").unwrap();
    assert_eq!(describe(&catalog, "acme staging").0, Class::Safe);
    assert_eq!(describe(&catalog, "acme production").0, Class::Unlisted);
}

#[test]
fn a_fault_names_its_line_and_word() {
    for (lines, expected) in [
        ("class = 'safer'", "3: in `acme`, `safer` is not a class"),
        ("class = 'wrapper'", "3: in `acme`, `wrapper` is only for built-in entries"),
        ("handler = 'find'", "3: in `acme`, `find` is only for built-in entries"),
        ("options = \"\"\"-a=read\n-f=rea\"\"\"", "4: in `acme`, `rea` is not a role, a value or a set"),
        ("options = '-r:recursve'", "3: in `acme`, `recursve` is neither a mark nor one of the entry's modes"),
        ("options = '-v|verbose'", "3: in `acme`, `verbose` is not an option's name, or is listed twice"),
        ("when = [{ mode = 'fix' }]", "3: in `acme`, `fix` is neither a mark nor the mode of an option"),
        ("marks = 'gnu orderd'", "3: in `acme`, `orderd` is not a mark"),
        ("operands = 'handled'", "3: in `acme`, `handled` needs a handler"),
        ("operands = 'kept'", "3: in `acme`, `kept` needs a handler"),
        (
            "unlisted = '@risky'\n['@risky']\noptions = '--force'",
            "3: in `acme`, `@risky` covers its `options` wherever it stands; make them the set's `unlisted`",
        ),
        (
            "when = [{ mode = 'live', class = 'unlisted' }]\noptions = '-p:live'\n['acme status']",
            "3: in `acme`, `live` would not hold for the subcommands; put its option in `unlisted`",
        ),
        (
            "values.files = { split = ',', role = 'read' }",
            "3: in `acme`, `read` would be the role of the whole word, so it cannot go with `after` or `split`",
        ),
        (
            "values.either = { words = 'none', or = 'file' }\nvalues.file.role = 'read'",
            "3: in `acme`, `file` has a role, which the value that names it must have too",
        ),
        (
            "unlisted = '@risky'\noptions = '@usual'\n['@risky']\nunlisted = '-f'\n['@usual']\noptions = '-f'",
            "3: in `acme`, `@risky` has an option that the entry also covers, by its `options` or its parent's",
        ),
        ("operands = 'reformat*'\nclass = 'safe'", "3: in `acme`, `reformat` needs the class `dev`, or none"),
        ("options = '-w:reformats'\nclass = 'edit'", "3: in `acme`, `reformats` needs the class `dev`, or none"),
        ("marks = 'cleans'\nclass = 'git'", "3: in `acme`, `cleans` needs the mark `repository`"),
        (
            "marks = 'repository cleans'\nclass = 'safe'",
            "3: in `acme`, `cleans` changes files, so it cannot go with the class `safe`",
        ),
        (
            "options = '-b:repository,switches'\nclass = 'safe'",
            "3: in `acme`, `switches` changes files, so it cannot go with the class `safe`",
        ),
        ("values.loop.or = 'loop'", "3: in `acme`, `loop` includes itself, or is nested too deep"),
        ("['other status']", "3: in `other status`, `other` needs an entry of its own"),
        ("[zeta]\nalso = 'acme'", "4: in `zeta`, `acme` is the name of another entry"),
    ] {
        assert_eq!(load(&format!("\n[acme]\n{lines}")).err().as_deref(), Some(expected));
    }
}

#[test]
fn a_value_accepts_what_its_tests_say() {
    for (tests, accepted, refused) in [
        ("words = 'a b* *c d*e*f'", "a b bé xc def dxexf", "ab xb cx df de"),
        ("chars = 'a-', except = '-* *--*'", "a-B", "a1 é -a a--b"),
        ("without = '*?'", "a é", "a* ?"),
        ("after = 'v', split = '.', words = 'x', or = 'number'", "v1.20 v1.x", "1.2 v1. v1.y"),
    ] {
        let (catalog, _) =
            load(&format!("[acme]\nclass = 'safe'\noptions = '--it=it'\nvalues.it = {{ {tests} }}")).unwrap();
        for (words, class) in [(accepted, Class::Safe), (refused, Class::Unlisted)] {
            words
                .split(' ')
                .for_each(|word| assert_eq!(describe(&catalog, &format!("acme --it={word}")).0, class, "{word}"));
        }
    }
}

#[test]
fn no_table_fills_up() {
    let mut text = String::from("[acme]\n");
    for entry in 0..700 {
        let options: String = (0..100).map(|option| format!("--option-{entry}-{option}:m{entry} ")).collect();
        writeln!(text, "['acme s{entry}']\noptions = '{options}'\nwhen = [{{ mode = 'm{entry}', class = 'safe' }}]")
            .unwrap();
    }
    let (catalog, _) = load(&text).unwrap();
    assert_eq!(describe(&catalog, "acme s99 --option-99-99").0, Class::Safe);
    assert_eq!(describe(&catalog, "acme s99 --option-98-99").0, Class::Unlisted);
}

#[test]
fn an_interpreter_is_known_under_any_spelling() {
    assert!(["python3.13", ".venv/bin/python", "R", "/usr/bin/node"].iter().all(|name| BUILT_IN.is_interpreter(name)));
    assert!(!["pytest", "bash", "claude", "acme"].iter().any(|name| BUILT_IN.is_interpreter(name)));
}
