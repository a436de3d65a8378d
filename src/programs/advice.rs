//! How to keep a recursive reader away from one file, for the message that says it would open it.

/// The words of the advice, which stand around the file's name.
pub(crate) enum Exclusion {
    /// `before`, the name with `sign` in front as one shell word, and `after`.
    Option { before: &'static str, sign: &'static str, after: &'static str },
    /// Advice that needs no name.
    Other(&'static str),
}

pub(crate) fn exclusion(program: &str) -> Option<Exclusion> {
    Some(match super::bare_name(program) {
        "grep" | "egrep" | "fgrep" => {
            Exclusion::Option { before: "`--exclude=", sign: "", after: "`, or use `--include`" }
        }
        "diff" => Exclusion::Option { before: "`--exclude=", sign: "", after: "`" },
        "rg" => Exclusion::Option { before: "`-g ", sign: "!", after: "`" },
        "git" => Exclusion::Other("have git ignore it, or name the other files"),
        _ => return None,
    })
}
