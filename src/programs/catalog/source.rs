//! The catalog's TOML files as data. The build script and the catalog's tests share this module.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

/// One program, subcommand or shared option set. `docs/adding-a-program.md` describes each key.
#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Entry {
    pub also: String,
    pub aliases: String,
    pub class: Option<String>,
    pub marks: String,
    pub inherit: String,
    pub handler: Option<String>,
    pub options: String,
    pub unlisted: String,
    pub bsd: String,
    pub operands: Option<String>,
    pub when: Vec<Mode>,
    pub allow: Option<String>,
    pub refuse: Option<String>,
    #[serde(skip)]
    pub family: String,
}

/// What changes when a mark is set.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mode {
    pub mark: String,
    pub class: Option<String>,
    pub operands: Option<String>,
    #[serde(default)]
    pub marks: String,
}

/// Every entry under `directory`, by its full name.
pub fn load(directory: &Path) -> Result<BTreeMap<String, Entry>, String> {
    let mut catalog = BTreeMap::new();
    for file in std::fs::read_dir(directory).map_err(|error| format!("{}: {error}", directory.display()))? {
        let path = file.map_err(|error| error.to_string())?.path();
        if path.extension().is_none_or(|extension| extension != "toml") {
            continue;
        }
        let located = |error: &dyn std::fmt::Display| format!("{}: {error}", path.display());
        let text = std::fs::read_to_string(&path).map_err(|error| located(&error))?;
        let entries: BTreeMap<String, Entry> = toml::from_str(&text).map_err(|error| located(&error))?;
        for (name, mut entry) in entries {
            entry.family = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            if catalog.insert(name.clone(), entry).is_some() {
                return Err(located(&format!("`{name}` is also defined in another file")));
            }
        }
    }
    Ok(catalog)
}
