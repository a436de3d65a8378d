//! Asks a real `bash -n`, in a sandbox, whether text is valid.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

/// For each NUL-ended script, prints bash's messages, its exit status and a NUL.
const SERVER: &str = r#"
while IFS= read -r -d '' script; do
    (ulimit -t 5; exec bash -n -c -- "$script") 2>&1 </dev/null
    printf '\n%s\0' "$?"
done"#;

const SANDBOX: &str = "--unshare-all --cap-drop ALL --die-with-parent --new-session --ro-bind / / --dev /dev \
    --tmpfs /tmp --chdir /tmp --clearenv --setenv HOME /tmp --setenv PATH /usr/bin:/bin";

pub struct Bash {
    server: Child,
    answers: BufReader<ChildStdout>,
}

impl Bash {
    pub fn start() -> io::Result<Self> {
        let mut command = Command::new("bwrap");
        command.args(SANDBOX.split(' ')).args(["bash", "-c", SERVER]);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(server.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        Ok(Self { server, answers })
    }

    /// bash's complaint about the script, if it has one.
    pub fn rejection(&mut self, script: &str) -> io::Result<Option<String>> {
        self.server.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(format!("{script}\0").as_bytes())?;
        let mut answer = Vec::new();
        self.answers.read_until(0, &mut answer)?;
        let answer = String::from_utf8_lossy(answer.strip_suffix(b"\0").ok_or(io::ErrorKind::UnexpectedEof)?);
        // An error inside `[[ ]]` leaves the status at 0. Later lines may be the script's own text, quoted in a warning.
        let complains = answer.lines().next().is_some_and(|line| !line.is_empty() && !line.contains(": warning: "));
        Ok((complains || !answer.ends_with("\n0")).then(|| answer.into_owned()))
    }
}
