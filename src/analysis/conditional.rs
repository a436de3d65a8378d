//! `[[ … ]]`, of which the deep analysis follows the tests that evaluate nothing.

use super::expand::Mode;
use super::reading::Reading;
use super::state::{Flow, State};
use super::survey::has_wildcard;
use super::values::is_number;
use super::{Act, Code, Origin, Walker, WordId};
use crate::programs::{Use, WordKind};
use crate::syntax::{Kind, Node};

impl Walker<'_> {
    pub(super) fn conditional(&mut self, node: Node<'_>, state: State) -> Flow {
        let mut reading = Reading::new(self.work.surveyed.len());
        node.children().for_each(|child| self.survey(child, state));
        self.work.progress.clock = self.work.progress.clock.next();
        // In dash a line break would start a command.
        let mut harmless = self.context.deep && !self.source[node.span().range()].contains('\n');
        loop {
            harmless = harmless && self.tests_are_harmless(node, state, &mut reading);
            if !self.next_reading(&mut reading, node.span()) {
                break;
            }
        }
        if !harmless {
            self.doubt(Code::Conditional, node.span());
        }
        state.into()
    }

    fn tests_are_harmless(&mut self, node: Node<'_>, state: State, reading: &mut Reading) -> bool {
        let mut children = node.children();
        for index in 0.. {
            let mut words = [None; 3];
            let (mut count, mut joined) = (0, false);
            for child in children.by_ref() {
                let written = &self.source[child.span().range()];
                // dash runs what follows `&&` or `||` as a command, which is harmless if none has that name.
                let is_operator =
                    written.starts_with('-') && written[1..].bytes().all(|byte| byte.is_ascii_alphabetic());
                match child.kind() {
                    Kind::TestOperator if matches!(child.text(), "&&" | "||") => {
                        joined = true;
                        break;
                    }
                    Kind::Literal if count == 0 && written == "!" => {}
                    Kind::Literal | Kind::Word if count < 3 && (index == 0 || count > 0 || is_operator) => {
                        self.expand(child, Mode::Single, state, reading);
                        let word = self.out.last_word();
                        // dash expands a pattern as a glob before it finds that there is no such command.
                        let text = self.out.word(word);
                        if child.kind() == Kind::Word
                            && self.out.kind(word) != WordKind::Glob
                            && has_wildcard(text)
                            && text.contains('/')
                        {
                            return false;
                        }
                        words[count] = Some((word, written));
                        count += 1;
                    }
                    _ => return false,
                }
            }
            if !self.test_is_harmless(words, state) {
                return false;
            }
            if !joined {
                break;
            }
        }
        true
    }

    /// Judges one test, from its words and the way each is written.
    fn test_is_harmless(&mut self, words: [Option<(WordId, &str)>; 3], state: State) -> bool {
        let is_numeric = |word: WordId| {
            let text = self.out.word(word);
            matches!(self.out.kind(word), WordKind::Literal | WordKind::Token)
                && (text.is_empty() || is_number(text.strip_prefix('-').unwrap_or(text)))
        };
        match words {
            [Some(_), None, None] | [Some((_, "-n" | "-z")), Some(_), None] => true,
            [Some(_), Some((_, "=" | "==" | "!=")), Some(_)] => true,
            [Some((left, _)), Some((_, "-eq" | "-ne" | "-lt" | "-le" | "-gt" | "-ge")), Some((right, _))] => {
                is_numeric(left) && is_numeric(right)
            }
            [Some((_, "-e" | "-f" | "-d" | "-s" | "-r" | "-w" | "-x" | "-L" | "-h")), Some((file, _)), None] => {
                self.inspect(file, state)
            }
            [Some((left, _)), Some((_, "-nt" | "-ot" | "-ef")), Some((right, _))] => {
                self.inspect(left, state) && self.inspect(right, state)
            }
            _ => false,
        }
    }

    fn inspect(&mut self, word: WordId, state: State) -> bool {
        let origin = match self.out.kind(word) {
            WordKind::Literal => Origin::Argument,
            WordKind::Glob => Origin::Glob,
            _ => return false,
        };
        let act = Act::Use { how: Use::Inspect, filtered_by: None };
        self.add_access(act, self.out.word_run(word), word, origin, state.place, None);
        true
    }
}
