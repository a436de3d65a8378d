//! Shows untrusted text on a terminal.

use core::fmt;

/// Displays text with control, bidirectional and invisible characters escaped, so that it cannot move the cursor,
/// start a new line or reorder what a person reads.
///
/// ```
/// use shvet::syntax::Escaped;
///
/// assert_eq!(Escaped("é\n\x1b[2K\u{202e}").to_string(), r"é\n\u{1b}[2K\u{202e}");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shown = 0;
        for (at, hidden) in self.0.match_indices(is_hidden) {
            write!(f, "{}{}", &self.0[shown..at], hidden.escape_default())?;
            shown = at + hidden.len();
        }
        f.write_str(&self.0[shown..])
    }
}

fn is_hidden(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fff9}'..='\u{fffb}' | '\u{e0000}'..='\u{e007f}')
}
