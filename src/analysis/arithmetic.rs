//! Arithmetic. It evaluates any variable that it names, so only numbers and variables known to hold them are harmless.

use super::state::{Flow, State};
use super::survey::is_expansion;
use super::values::{Atom, MAX_SMALL_DIGITS, Value, is_number};
use super::{Code, Walker};
use crate::syntax::{Kind, Node};

/// What a harmless expression is made of.
#[derive(Default)]
struct Terms {
    unknown_numbers: u32,
    may_be_negative: bool,
}

impl Walker<'_> {
    pub(super) fn arithmetic(&mut self, node: Node<'_>, state: State) -> Value {
        let first = self.work.surveyed.len();
        let mut terms = Terms::default();
        let mut harmless = self.context.deep && !self.source[node.span().range()].starts_with("$[");
        let mut after_operand = false;
        for part in node.children() {
            if is_expansion(part.kind()) {
                self.survey_part(part, state);
                // Next to a name, digits would make another name.
                harmless &= !after_operand && self.add_number(self.work.surveyed[first].value, &mut terms);
                self.work.surveyed.truncate(first);
                after_operand = true;
            } else {
                let text = part.text();
                harmless &= matches!(part.kind(), Kind::Text { .. } | Kind::Literal)
                    && !(after_operand && text.starts_with(is_operand))
                    && self.add_text_terms(text, state, &mut terms);
                after_operand = text.ends_with(is_operand) || (after_operand && text.is_empty());
            }
        }
        if !harmless {
            self.doubt(Code::Arithmetic, node.span());
        }
        // Adding a value to itself in a loop overflows soon enough.
        if harmless && (terms.may_be_negative || terms.unknown_numbers > 1) { Value::INTEGER } else { Value::NUMBER }
    }

    pub(super) fn arithmetic_command(&mut self, node: Node<'_>, state: State) -> Flow {
        self.arithmetic(node, state);
        // dash runs the text in two subshells. That is harmless where it is one command, named by a number.
        let text = self.source[node.span().range()].trim_start_matches(['(', ' ']).trim_end_matches([')', ' ']);
        let name = text.split(' ').next().unwrap_or("");
        let is_inert =
            |c: char| c.is_ascii_alphanumeric() || matches!(c, ' ' | '_' | '+' | '-' | '/' | '%' | '=' | '!');
        if self.context.deep
            && !(name.starts_with(|c: char| c.is_ascii_digit()) && !name.contains('/') && text.chars().all(is_inert))
        {
            self.doubt(Code::ShellDifference, node.span());
        }
        state.into()
    }

    /// Whether every value is a number or nothing.
    fn add_number(&self, value: Value, terms: &mut Terms) -> bool {
        terms.unknown_numbers += 1;
        self.work.values.atoms(value).iter().all(|&atom| match atom {
            Atom::Number => true,
            Atom::Negative => {
                terms.may_be_negative = true;
                true
            }
            Atom::Text(run) => {
                terms.may_be_negative |= run.len() > MAX_SMALL_DIGITS;
                run.is_empty() || is_number(self.work.values.str(run))
            }
            _ => false,
        })
    }

    fn add_text_terms(&mut self, text: &str, state: State, terms: &mut Terms) -> bool {
        let is_operator = |c: char| "+-*/%()<>=!&|^~?: \t".contains(c);
        if !text.chars().all(|c| is_operand(c) || is_operator(c)) || assigns(text) {
            return false;
        }
        terms.may_be_negative |= text.contains(['-', '*', '~', '<', '^']);
        text.split(is_operator).filter(|operand| !operand.is_empty()).all(|operand| {
            if is_number(operand) {
                terms.may_be_negative |= operand.len() > MAX_SMALL_DIGITS;
                return true;
            }
            let (value, slot) = self.lookup(operand, state);
            slot.is_some() && self.add_number(value, terms)
        })
    }
}

fn is_operand(c: char) -> bool {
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
