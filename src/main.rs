//! The `shvet` command.
#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    shvet::main()
}
