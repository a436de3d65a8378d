//! Arithmetic. It evaluates any variable that it names, so only numbers and variables known to hold them are harmless.

use super::state::{State, States};
use super::values::{Atom, MAX_SMALL_DIGITS, Value, Values, is_number};

/// What a harmless expression is made of.
#[derive(Default)]
pub(super) struct Terms {
    unknown_numbers: u32,
    may_be_negative: bool,
    /// Whether it may have a `**`, and whether the next character may complete one.
    has_power: bool,
    after_star: bool,
}

impl Terms {
    pub fn value(&self) -> Value {
        // In zsh `2**-1` is `0.5`, and `-(0**-1)` is `-Inf`.
        if self.has_power {
            return Value::PLAIN;
        }
        // Adding a value to itself in a loop overflows soon enough.
        if self.may_be_negative || self.unknown_numbers > 1 { Value::INTEGER } else { Value::NUMBER }
    }

    /// Whether every value is a number or nothing.
    pub fn add_value(&mut self, value: Value, values: &Values) -> bool {
        self.unknown_numbers += 1;
        self.after_star &= values.texts(value).flatten().any(str::is_empty);
        values.atoms(value).iter().all(|&atom| {
            self.may_be_negative |= atom == Atom::Negative;
            match atom {
                Atom::Text(run) => run.is_empty() || self.add_digits(values.str(run)),
                _ => matches!(atom, Atom::Number | Atom::Negative),
            }
        })
    }

    fn add_digits(&mut self, text: &str) -> bool {
        self.may_be_negative |= is_number(text) && text.len() > MAX_SMALL_DIGITS;
        is_number(text)
    }

    /// Whether the text has only operators that assign nothing, numbers, and variables that hold numbers.
    pub fn add_text(&mut self, text: &str, state: State, states: &mut States<'_>) -> bool {
        let is_operator = |c: char| "+-*/%()<>=!&|^~?: \t".contains(c);
        if !text.chars().all(|c| is_operand(c) || is_operator(c)) || assigns(text) {
            return false;
        }
        for byte in text.bytes() {
            self.has_power |= core::mem::replace(&mut self.after_star, byte == b'*') && byte == b'*';
        }
        self.may_be_negative |= text.contains(['-', '*', '~', '<', '^']);
        text.split(is_operator).filter(|operand| !operand.is_empty()).all(|operand| {
            self.add_digits(operand)
                || matches!(states.look_up(operand, state), (value, Some(_)) if self.add_value(value, states.values))
        })
    }
}

pub(super) fn is_operand(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Whether the text has an operator that changes a variable.
fn assigns(text: &str) -> bool {
    let bytes = text.as_bytes();
    let mut at = 0;
    while at < bytes.len() {
        at += match &bytes[at..] {
            [b'+', b'+', ..] | [b'-', b'-', ..] | [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] => return true,
            [b'=' | b'!' | b'<' | b'>', b'=', ..] => 2,
            [b'=', ..] => return true,
            _ => 1,
        };
    }
    false
}
