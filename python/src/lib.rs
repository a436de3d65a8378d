//! The native half of the Python package. `shvet/_native.pyi` gives its types.

use std::cell::RefCell;
use std::fmt::Display;
use std::path::{self, PathBuf};
use std::str::FromStr;
use std::sync::{PoisonError, RwLock};

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyString;
use shvet::limits::MAX_COMMAND_BYTES;
use shvet::syntax::Parser;
use shvet::{Decision, Grant, Loaded, OsFileSystem, Preset, Rule, Scratch, Sources};

pyo3::import_exception!(shvet._errors, PolicyError);

/// Room for the JSON of nearly every answer.
const USUAL_ANSWER_BYTES: usize = 1000;

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

fn policy_error(error: impl Display) -> PyErr {
    PolicyError::new_err(error.to_string())
}

fn value_error(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

fn named<T: FromStr<Err: Display>>(name: &str) -> PyResult<T> {
    name.parse().map_err(policy_error)
}

/// The keyword arguments of `shvet.Gate`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Options {
    workspace: Option<PathBuf>,
    home: Option<PathBuf>,
    policy: Option<String>,
    allow: Vec<String>,
    ask: Vec<String>,
    deny: Vec<String>,
    presets: Vec<String>,
    ignore_hazards: Vec<String>,
    trusted: Vec<PathBuf>,
    analysis: Option<String>,
    writes: Option<String>,
    headless: bool,
}

impl Options {
    fn into_sources(self) -> PyResult<Sources> {
        let mut sources = Sources {
            workspace: self.workspace,
            home: self.home,
            text: self.policy,
            ignore_hazards: self.ignore_hazards.iter().map(|name| named(name)).collect::<PyResult<_>>()?,
            trusted: self.trusted,
            analysis: self.analysis.as_deref().map(named).transpose()?,
            writes: self.writes.as_deref().map(named).transpose()?,
            headless: self.headless,
            ..Sources::default()
        };
        for (decision, texts) in [(Decision::Deny, self.deny), (Decision::Ask, self.ask), (Decision::Allow, self.allow)]
        {
            for text in texts {
                let rule =
                    Rule::new(decision, &text).map_err(|error| policy_error(format_args!("{decision}: {error}")));
                sources.rules.push(rule?);
            }
        }
        for name in self.presets {
            let presets = Preset::named(&name).map_err(|error| policy_error(format_args!("`{name}`: {error}")));
            sources.presets.extend(presets?);
        }
        Ok(sources)
    }
}

#[pyclass(frozen, module = "shvet._native")]
struct Gate {
    gate: RwLock<shvet::Gate>,
    #[pyo3(get)]
    workspace: Option<String>,
    #[pyo3(get)]
    warnings: Vec<String>,
}

#[pymethods]
impl Gate {
    /// With a `directory`, the options add to the policy that the command line uses there.
    #[new]
    fn new(py: Python, options: Options, directory: Option<PathBuf>, session: Option<&str>) -> PyResult<Self> {
        let sources = options.into_sources()?;
        let loaded = py.detach(|| match directory {
            Some(directory) => sources.load_for(directory, session),
            None => sources.load_alone(),
        });
        let Loaded { gate, warnings, .. } = loaded.map_err(policy_error)?;
        Ok(Self { workspace: gate.workspace().map(str::to_owned), gate: RwLock::new(gate), warnings })
    }

    /// The decision, whether it needs a person, and the whole answer as JSON. An empty `cwd` is not known.
    fn check<'py>(&self, py: Python<'py>, command: &str, cwd: &str) -> PyResult<(Bound<'py, PyString>, bool, Vec<u8>)> {
        if command.trim_ascii_start().is_empty() && command.len() <= MAX_COMMAND_BYTES {
            return Err(value_error("the command is empty"));
        }
        let absolute = (!cwd.is_empty() && !cwd.starts_with('/')).then(|| path::absolute(cwd)).transpose()?;
        let cwd = absolute.as_deref().map_or(cwd.into(), |dir| dir.to_string_lossy());
        let (decision, needs_person, json) = py.detach(|| {
            let gate = self.gate.read().unwrap_or_else(PoisonError::into_inner);
            SCRATCH.with_borrow_mut(|scratch| {
                let verdict = gate.check(command, &cwd, &OsFileSystem, scratch);
                let mut json = Vec::with_capacity(USUAL_ANSWER_BYTES);
                let written = serde_json::to_writer(&mut json, &verdict);
                (verdict.decision(), verdict.needs_person(), written.map(|()| json))
            })
        });
        Ok((PyString::new(py, decision.name()), needs_person, json.map_err(value_error)?))
    }

    fn grant(&self, py: Python, rule: &str, dir: &str) -> PyResult<()> {
        let grant = Grant::new(rule, dir).map_err(policy_error)?;
        py.detach(|| self.gate.write().unwrap_or_else(PoisonError::into_inner).add_grant(grant, &OsFileSystem));
        Ok(())
    }
}

/// The answer of `shvet parse --json`.
#[pyfunction]
fn parse(py: Python, command: &str) -> PyResult<Vec<u8>> {
    py.detach(|| serde_json::to_vec(&Parser::new().parse(command))).map_err(value_error)
}

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<Gate>()?;
    module.add_function(wrap_pyfunction!(parse, module)?)
}
