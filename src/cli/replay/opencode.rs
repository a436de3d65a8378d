//! OpenCode's history, which is a SQLite database. The `sqlite3` program reads it, so that shvet holds no C.

use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::cli::dirs::Dirs;

/// The `type` of the lines that [`open`] gives.
pub const ROW: &str = "opencode.call";
/// For each version, the tables of its calls and sessions, and a query for each call's id, directory and arguments.
const QUERIES: [(&str, &str, &str); 2] = [
    (
        "part",
        "session",
        "SELECT json_extract(p.data, '$.callID') AS id, s.directory AS dir, json_extract(p.data, '$.state.input') AS input
         FROM part p JOIN session s ON s.id = p.session_id
         WHERE CASE WHEN json_valid(p.data) THEN json_extract(p.data, '$.tool') = 'bash' END ORDER BY p.rowid",
    ),
    (
        "session_message",
        "session_v2",
        "SELECT json_extract(c.value, '$.id') AS id, s.directory AS dir, json_extract(c.value, '$.state.input') AS input
         FROM session_message m JOIN session_v2 s ON s.id = m.session_id,
              json_each(CASE WHEN json_valid(m.data) THEN m.data END, '$.content') c
         WHERE CASE WHEN c.type = 'object' THEN json_extract(c.value, '$.name') IN ('shell', 'bash') END ORDER BY m.rowid",
    ),
];

pub fn database(dirs: &Dirs) -> Option<PathBuf> {
    Some(dirs.grants_file().ok()?.parent()?.with_file_name("opencode").join("opencode.db"))
}

pub fn is_database(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "db")
}

/// The shell calls, as JSON lines.
pub fn open(path: &Path) -> Result<impl Read + use<>> {
    let path = std::path::absolute(path)?;
    let mut names = String::new();
    Query::start(&path, "SELECT name FROM sqlite_master WHERE type = 'table'")?.read_to_string(&mut names)?;
    let has = |table: &str| names.lines().any(|name| name == table);
    let row = format!("json_object('type', '{ROW}', 'data', json_object('id', id, 'directory', dir, 'input', input))");
    let known = QUERIES.iter().filter(|(calls, sessions, _)| has(calls) && has(sessions));
    let sql: String =
        known.map(|(.., calls)| format!("SELECT {row} FROM ({calls}) WHERE input LIKE '{{%command%';")).collect();
    ensure!(!sql.is_empty(), "it is not a database of OpenCode's");
    Query::start(&path, &sql)
}

/// The output of `sqlite3`, which ends in an error if the program failed.
struct Query(Child);

impl Query {
    fn start(path: &Path, sql: &str) -> Result<Self> {
        let mut sqlite = Command::new("sqlite3");
        sqlite.args(["-init", "/dev/null", "-batch", "-readonly", "-list", "-noheader"]).arg(path).arg(sql);
        let child = sqlite.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        child.map(Self).context("reading OpenCode's history takes the `sqlite3` program")
    }
}

impl Read for Query {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.stdout.as_mut().ok_or(ErrorKind::BrokenPipe)?.read(buffer)?;
        if count > 0 || buffer.is_empty() || self.0.wait()?.success() {
            return Ok(count);
        }
        let complaint = io::read_to_string(self.0.stderr.as_mut().ok_or(ErrorKind::BrokenPipe)?)?;
        Err(io::Error::other(format!("sqlite3 says: {}", complaint.trim())))
    }
}
