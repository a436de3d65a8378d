//! Judges a command against the real disk: `cargo run --example check -- 'cat .env'`.

use shvet::{Gate, OsFileSystem, Scratch, Settings};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let command = std::env::args().nth(1).ok_or("usage: check COMMAND")?;
    let cwd = std::env::current_dir()?.into_os_string().into_string().map_err(|_| "the directory is not UTF-8")?;
    let home = std::env::var("HOME").ok();

    let workspace = shvet::default_workspace(&cwd, home.as_deref(), &OsFileSystem);
    let gate = Gate::new(Settings { workspace, home, ..Settings::default() }, &OsFileSystem)?;
    let mut scratch = Scratch::new();
    let verdict = gate.check(&command, &cwd, &OsFileSystem, &mut scratch);
    println!("{}", verdict.decision());
    Ok(())
}
