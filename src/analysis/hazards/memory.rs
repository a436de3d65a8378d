//! What the command has put in words, variables and files so far, whichever branch it was in.

use alloc::{string::String, vec::Vec};

use super::Load;
use crate::analysis::{Effects, PlaceId, Run, WordId, WordIds};
use crate::programs::{StandIn, WordKind};

/// How many variables, and how many files, are remembered. The oldest gives way.
const MOST_REMEMBERED: usize = 64;

#[derive(Clone, Copy, Default)]
pub(super) struct Variable {
    pub load: Load,
    /// Whether it is known not to be empty.
    pub is_filled: bool,
}

#[derive(Default)]
pub(crate) struct Memory {
    names: String,
    variables: Vec<(Run, Variable)>,
    /// Each path is a run of the effects' text.
    files: Vec<(Run, PlaceId, Load)>,
    /// The path and the text of each shell script that the command writes, as runs of the effects' text.
    scripts: Vec<(Run, Run)>,
    /// In order.
    words: Vec<(WordId, Load)>,
}

fn push_newest<T>(list: &mut Vec<T>, item: T) {
    if list.len() == MOST_REMEMBERED {
        list.remove(0);
    }
    list.push(item);
}

impl Memory {
    pub(super) fn clear(&mut self) {
        self.names.clear();
        self.variables.clear();
        self.files.clear();
        self.scripts.clear();
        self.words.clear();
    }

    pub(super) fn has_loads(&self) -> bool {
        !(self.words.is_empty() && self.files.is_empty())
    }

    pub fn load_words(&mut self, words: WordIds, load: Load) {
        self.words.extend(words.iter().map(|word| (word, load)));
    }

    pub(super) fn word(&self, word: WordId) -> Load {
        self.words.binary_search_by_key(&word, |(word, _)| *word).map(|at| self.words[at].1).unwrap_or_default()
    }

    pub fn assign(&mut self, name: &str, load: Load, is_filled: bool) {
        let name = Run::append(&mut self.names, name);
        push_newest(&mut self.variables, (name, Variable { load, is_filled }));
    }

    pub(super) fn variable(&self, name: &str) -> Option<Variable> {
        self.variables.iter().rfind(|(known, _)| self.names[known.range()] == *name).map(|(_, variable)| *variable)
    }

    pub(super) fn write(&mut self, path: Run, place: PlaceId, load: Load) {
        if !load.is_empty() {
            push_newest(&mut self.files, (path, place, load));
        }
    }

    pub(super) fn write_script(&mut self, path: Run, text: Run) {
        push_newest(&mut self.scripts, (path, text));
    }

    pub(super) fn script(&self, effects: &Effects, path: &str) -> Option<Run> {
        let is_same = |known: Run| effects.str(known).trim_start_matches("./") == path.trim_start_matches("./");
        self.scripts.iter().rfind(|script| is_same(script.0)).map(|script| script.1)
    }

    /// What `path`, which is in `word`, holds. After a change of directory, a relative path may be the end of another.
    pub fn contents(&self, effects: &Effects, word: WordId, path: &str, place: PlaceId) -> Load {
        if effects.kind(word) == WordKind::Shaped(StandIn::Pipe) {
            return self.word(word);
        }
        let path = path.trim_start_matches("./");
        let ends = |long: &str, short: &str| long.strip_suffix(short).is_some_and(|rest| rest.ends_with('/'));
        let is_same = |&&(known, written_in, _): &&(Run, PlaceId, Load)| {
            let known = effects.str(known).trim_start_matches("./");
            known == path || written_in != place && (ends(known, path) || ends(path, known))
        };
        self.files.iter().rfind(is_same).map(|&(_, _, load)| load).unwrap_or_default()
    }
}
