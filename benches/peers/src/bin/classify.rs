//! The command line of rust-bash-classify, built with the same compiler and profile as shvet.

fn main() {
    std::process::exit(bash_classify::cli::run());
}
