//! The native half of `run.py`. It reads a JSON list of commands, and prints the nanoseconds of each one's fastest check.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;
use std::{env, io};

use shvet::{OsFileSystem, Preset, Scratch, Sources};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, workspace, rounds] = &Vec::from_iter(env::args())[..] else {
        return Err("usage: native WORKSPACE ROUNDS".into());
    };
    let commands: Vec<String> = serde_json::from_reader(io::stdin().lock())?;
    let sources = Sources { workspace: Some(workspace.into()), presets: Preset::STANDARD.into(), ..Sources::default() };
    let (gate, mut scratch) = (sources.load_alone()?.gate, Scratch::new());
    let mut fastest = vec![u128::MAX; commands.len()];
    for _ in 0..rounds.parse()? {
        for (command, time) in commands.iter().zip(&mut fastest) {
            let start = Instant::now();
            black_box(gate.check(command, workspace, &OsFileSystem, &mut scratch).decision());
            *time = start.elapsed().as_nanos().min(*time);
        }
    }
    Ok(serde_json::to_writer(io::stdout(), &fastest)?)
}
