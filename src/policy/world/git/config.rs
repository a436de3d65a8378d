//! git's configuration files.

/// Each line that is not blank or a comment, with the section that it is in.
fn settings(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut section = "";
    text.lines().filter_map(move |line| {
        let mut line = line.trim_start_matches('\u{feff}').trim();
        // A setting may follow its section's header on the same line.
        while let Some((header, rest)) = line.strip_prefix('[').and_then(|header| header.split_once(']')) {
            section = header.split([' ', '\t', '.']).next().unwrap_or("");
            line = rest.trim_start();
        }
        (!line.is_empty() && !line.starts_with(['#', ';'])).then_some((section, line))
    })
}

fn key_and_value(setting: &str) -> (&str, &str) {
    setting.split_once('=').map_or((setting, ""), |(key, value)| (key.trim_end(), value.trim().trim_matches('"')))
}

/// Whether a key is sure to name no program.
fn is_inert_key(section: &str, key: &str) -> bool {
    #[rustfmt::skip]
    const KEYS: [(&str, &[&str]); 9] = [
        ("core", &["repositoryformatversion", "filemode", "bare", "logallrefupdates", "ignorecase", "precomposeunicode",
            "symlinks", "autocrlf", "eol", "sparsecheckout", "sparsecheckoutcone", "untrackedcache", "longpaths"]),
        ("remote", &["url", "pushurl", "fetch", "push", "tagopt", "prune", "gh-resolved"]),
        ("user", &["name", "email"]),
        ("submodule", &["url", "active", "branch", "path"]),
        ("pull", &["rebase", "ff"]),
        ("push", &["default", "autosetupremote"]),
        ("extensions", &["objectformat", "worktreeconfig"]),
        ("init", &["defaultbranch"]),
        ("lfs", &["repositoryformatversion"]),
    ];
    let has_key = |keys: &[&str]| keys.iter().any(|inert| inert.eq_ignore_ascii_case(key));
    section.eq_ignore_ascii_case("branch")
        || KEYS.iter().any(|(name, keys)| name.eq_ignore_ascii_case(section) && has_key(keys))
}

/// Whether a configuration names no program, and no work tree that `is_expected_work_tree` refuses.
pub(super) fn is_inert(text: &str, mut is_expected_work_tree: impl FnMut(&str) -> bool) -> bool {
    // An escape, a continuation or a bracket in a quoted name could hide a section from this reader.
    let has_plain_header =
        |line: &str| line.split(']').next().is_none_or(|header| header.matches('"').count() % 2 == 0);
    !text.contains('\\')
        && text.lines().all(has_plain_header)
        && settings(text).all(|(section, setting)| match key_and_value(setting) {
            (key, value) if section == "core" && key == "worktree" => {
                !setting.contains(['#', ';', '"']) && is_expected_work_tree(value)
            }
            // `ext::command` and other remote helpers are programs.
            (key, value) => is_inert_key(section, key) && !value.contains("::"),
        })
}

/// Whether a configuration has a password, a token, or an address with one in it.
pub(super) fn has_credential(text: &str) -> bool {
    let has_secret_address = text.match_indices("://").any(|(at, _)| {
        let authority = text[at + 3..].split(['/', '\n', ' ']).next().unwrap_or("");
        // Over HTTP a token often stands where the user's name would.
        authority.rsplit_once('@').is_some_and(|(user, _)| user.contains(':') || !text[..at].ends_with("ssh"))
    });
    let has = |text: &str, word: &str| {
        text.as_bytes().windows(word.len()).any(|window| window.eq_ignore_ascii_case(word.as_bytes()))
    };
    has_secret_address
        || settings(text).any(|(_, setting)| {
            let (key, value) = key_and_value(setting);
            ["pass", "token", "secret", "extraheader", "apikey"]
                .iter()
                .any(|word| has(key, word) && !has(key, "askpass"))
                || has(value, "password=")
        })
}

/// The files that a configuration includes, under any condition.
pub(super) fn includes(text: &str) -> impl Iterator<Item = &str> {
    let is_include =
        |section: &str| section.eq_ignore_ascii_case("include") || section.eq_ignore_ascii_case("includeif");
    settings(text).filter(move |(section, _)| is_include(section)).map(|(_, setting)| key_and_value(setting).1)
}
