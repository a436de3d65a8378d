//! The `shvet` command.
//!
//! With glibc it skips Rust's start-up code, which reads `/proc/self/maps` so as to name a stack overflow. That takes
//! a tenth of a hook call's time, and a host makes one before every command.
#![cfg_attr(all(target_os = "linux", target_env = "gnu", not(test)), no_main)]

mod cli;

#[cfg(not(all(target_os = "linux", target_env = "gnu", not(test))))]
fn main() -> std::process::ExitCode {
    cli::main()
}

/// Does the rest of what Rust's start-up code does. glibc hands the arguments to `std` by itself.
#[cfg(all(target_os = "linux", target_env = "gnu", not(test)))]
#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    use std::process::{self, ExitCode};
    const PANICKED: u8 = 101;

    // SAFETY: these calls touch no memory but a static string, and no other thread exists.
    unsafe {
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        // A file opened later must not take the place of a closed standard stream.
        for stream in 0..3 {
            if libc::fcntl(stream, libc::F_GETFD) < 0 {
                libc::open(c"/dev/null".as_ptr(), libc::O_RDWR);
            }
        }
    }
    let status = std::panic::catch_unwind(cli::main).ok();
    // `ExitCode` does not give its number up.
    let number = (0..=u8::MAX).find(|&number| status == Some(ExitCode::from(number)));
    process::exit(number.unwrap_or(PANICKED).into())
}
