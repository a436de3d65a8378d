//! Finds the heap that a host needs if it refuses commands past a length, and shows that a stack is large enough:
//! `cargo run --release --example budget -- COMMAND_BYTES STACK_KIB`. Too small a stack ends the process.

use std::error::Error;

use shvet::limits::MAX_DEPTH;
use shvet::{Analysis, Gate, MemoryFileSystem, Scratch, Settings};

/// Each is repeated up to the length.
const REPEATED: &[&str] =
    &["a;", "a|", "a ", "ls *;", "cd a;", "cd a&&>b;", "cat a;", ">a ", "$a", "`a`", "a {1..99};"];

/// Each is nested to every depth up to the limit.
const NESTED: &[(&str, &str)] = &[
    ("( ", " )"),
    ("echo \"$(", ")\""),
    ("echo ${a:-$(", ")}"),
    ("if a; then ", "; fi"),
    ("for a in b; do ", "; done"),
    ("case a in a) ", ";; esac"),
    ("eval ", ""),
    ("sudo ", ""),
    ("xargs ", ""),
];

fn main() -> Result<(), Box<dyn Error>> {
    let numbers: Vec<usize> = std::env::args().skip(1).map(|number| number.parse()).collect::<Result<_, _>>()?;
    let [command_bytes, stack_kib] = numbers[..] else { return Err("usage: budget COMMAND_BYTES STACK_KIB".into()) };

    let mut files = MemoryFileSystem::new();
    files.add_file("/app/README.md", "").add_dir("/app/a");
    let settings = Settings { workspace: Some("/app".into()), analysis: Analysis::Deep, ..Settings::default() };
    let gate = Gate::new(settings, &files)?;

    let repeated = REPEATED.iter().map(|piece| piece.repeat(command_bytes / piece.len()));
    let nested = NESTED.iter().flat_map(|(open, close)| {
        (1..=MAX_DEPTH as usize + 1).map(|depth| format!("{}grep -r a .{}", open.repeat(depth), close.repeat(depth)))
    });
    let commands: Vec<_> = repeated.chain(nested).filter(|command| command.len() <= command_bytes).collect();

    // One scratch meets them all, since it keeps the capacity that each leaves behind.
    let check_all = move || {
        let mut scratch = Scratch::new();
        for command in &commands {
            gate.check(command, "/app", &files, &mut scratch);
        }
    };
    let thread = std::thread::Builder::new().stack_size(stack_kib << 10);
    let heap = thread.spawn(|| allocation_counter::measure(check_all))?.join().map_err(|_| "a check panicked")?;
    println!("commands of up to {command_bytes} bytes: {} KiB of heap at the peak", heap.bytes_max.div_ceil(1024));
    Ok(())
}
