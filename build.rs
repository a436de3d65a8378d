//! Loads the tables under `src/programs/catalog`, and writes the records out as the statics of `src/programs/built_in.rs`.

extern crate alloc;

#[path = "src/code.rs"]
#[allow(dead_code, reason = "only for the kinds of hazard")]
mod code;
#[path = "src/programs"]
#[allow(dead_code, unused_imports, reason = "the library reads the records")]
mod programs {
    pub mod catalog;
    mod facts;
    pub mod loader;
    mod preset;
    mod words;

    pub(crate) use {facts::*, words::*};
}

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::{env, fs};

use programs::catalog::{Catalog, NameTable};
use programs::loader::Fault;
use serde::de::DeserializeOwned;
use toml::Spanned;

const DIRECTORY: &str = "src/programs/catalog";

fn main() {
    println!("cargo::rerun-if-changed={DIRECTORY}");
    let file = Path::new(&env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("catalog.rs");
    if let Err(error) = load().and_then(|catalog| Ok(fs::write(file, render(&catalog))?)) {
        error.to_string().lines().for_each(|line| println!("cargo::error={line}"));
    }
}

fn load() -> Result<Catalog, Box<dyn Error>> {
    let catalog = load_from(DIRECTORY, |tables| Catalog::default().with(tables).map(|(catalog, _)| catalog))?;
    load_from(&format!("{DIRECTORY}/hazards"), |tables| catalog.with_hazards(tables))
}

/// Hands the tables of a directory's files to `loader`, and says where a fault is.
fn load_from<T: DeserializeOwned>(
    directory: &str,
    loader: impl Fn(&BTreeMap<String, T>) -> Result<Catalog, Fault>,
) -> Result<Catalog, Box<dyn Error>> {
    let (mut tables, mut origins) = (BTreeMap::new(), BTreeMap::new());
    for file in fs::read_dir(directory)? {
        let path = file?.path();
        if path.extension().is_some_and(|extension| extension == "toml") {
            let (text, path) = (fs::read_to_string(&path)?, path.display().to_string());
            let read: BTreeMap<Spanned<String>, T> =
                toml::from_str(&text).map_err(|error| format!("{path}: {error}"))?;
            for (name, table) in read {
                if let Some((other, _)) = origins.insert(name.get_ref().clone(), (path.clone(), name.span().start)) {
                    return Err(format!("{path}: `{name}` is also defined in {other}").into());
                }
                tables.insert(name.into_inner(), table);
            }
        }
    }
    loader(&tables).or_else(|fault| {
        let (path, start) = &origins[&fault.table];
        Err(format!("{path}:{}: {fault}", fault.line(&fs::read_to_string(path)?, *start)).into())
    })
}

/// The `Debug` form of each record is Rust.
fn render(catalog: &Catalog) -> String {
    let Catalog {
        text,
        names: NameTable { heads, texts, targets },
        entries,
        modes,
        slots,
        options,
        printings,
        values,
        hazardous,
        harms,
        hazardous_programs,
        programs,
        shared,
    } = catalog;
    let constants = catalog.words(*shared).filter(|(name, _)| !name.starts_with('@')).map(|(name, row)| {
        format!("pub(super) const {}: NamedValue = NamedValue({row});\n", name.to_uppercase().replace('-', "_"))
    });
    let catalog = format!(
        "pub(crate) static BUILT_IN: Catalog = Catalog {{
            text: Borrowed({text:?}), entries: Borrowed(&{entries:?}),
            names: NameTable {{ heads: Borrowed(&{heads:?}), texts: Borrowed(&{texts:?}), targets: Borrowed(&{targets:?}) }},
            modes: Borrowed(&{modes:?}), slots: Borrowed(&{slots:?}), options: Borrowed(&{options:?}),
            printings: Borrowed(&{printings:?}), values: Borrowed(&{values:?}), programs: {programs:?}, shared: {shared:?},
            hazardous: Borrowed(&{hazardous:?}), harms: Borrowed(&{harms:?}), hazardous_programs: {hazardous_programs:?},
        }};\n"
    );
    constants.chain([catalog]).collect()
}
