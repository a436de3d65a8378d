//! What a program prints, and where that ends up.

use super::streams::Secret;
use super::{Load, Sink, Watched};
use crate::analysis::{Code, Run};
use crate::programs::flow::{Given, Listed, Part, Sieve, holds_secret};
use crate::programs::{Fact, Piece, Use};

pub(super) fn watch(watched: &mut Watched<'_>, part: Part) {
    let (words, streams) = (watched.out.view(watched.call.words), &mut watched.space.streams);
    let (all_words, is_piped) = (Some(words.len() as u32), streams.output.sink == Sink::Pipe);
    // A patch that is kept anywhere is not lost.
    let listed = if streams.output.sink == Sink::Shown { None } else { Listed::by(words) };
    let listed = listed.filter(|&listed| is_piped || listed != Listed::Patch);
    match part {
        Part::Echo => {
            if is_piped {
                streams.print_text(words);
            }
            // `printf -v` assigns, and `%.4s` cuts.
            if watched.space.memory.has_loads()
                && words.len() > 1
                && words.text(1) != "-v"
                && !words.text(1).contains("%.")
            {
                let load = pieces(watched).fold(Load::default(), |load, word| load | watched.load_of(word));
                emit(watched, load, None);
            }
        }
        Part::Environment
            if !(1..words.len()).any(|word| matches!(words.text(word), "-i" | "--help" | "--version")) =>
        {
            for &fact in watched.facts {
                match fact {
                    Fact::PrintsSecret => emit(watched, Load::secret(Secret::Environment), all_words),
                    Fact::PrintsVariable(name) => print_variable(watched, name),
                    _ => {}
                }
            }
        }
        Part::Vault(vault) | Part::Forge(vault, _)
            if vault.may_print(words) && vault.prints(Given::read(words, &mut watched.space.tokens)) =>
        {
            emit(watched, Load::secret(Secret::Credential), all_words);
        }
        Part::Filter(sieve) => {
            if is_piped && sieve == Sieve::Whole {
                streams.copy_text();
            }
            if let (Sink::File(file), Some(text), Sieve::Whole) = (streams.output.sink, streams.input_text(), sieve)
                && watched.out.word(file).ends_with(".sh")
            {
                let text = Run::append(&mut watched.out.text, text);
                watched.space.memory.write_script(watched.out.word_run(file), text);
            }
            if !streams.input.load.is_empty() || watched.space.memory.has_loads() {
                filter(watched, sieve);
            }
        }
        // In `ps eww`, but not in `ps -e`, the letter asks for each process's environment.
        Part::Ps if watched.facts.contains(&Fact::PrintsSecret) && !words.text(1).starts_with('-') => {
            emit(watched, Load::secret(Secret::Environment), all_words)
        }
        _ if listed.is_some() => {
            let found = Run::new(watched.first_access, watched.out.accesses.len());
            emit(watched, Load { listed, found, ..Load::default() }, None);
        }
        Part::Xargs if watched.facts.contains(&Fact::RunsEcho) => filter(watched, Sieve::Whole),
        // `gunzip` and its like leave a download one.
        _ if streams.input.load.download && streams.output.sink == Sink::Pipe => {
            emit(watched, Load::download(true), None)
        }
        _ if watched.space.memory.has_loads() => follow_transfers(watched),
        _ => {}
    }
}

fn pieces(watched: &Watched<'_>) -> impl Iterator<Item = Piece> + use<> {
    (1..watched.call.words.len() as u32).map(Piece::Word)
}

pub(super) fn print_variable(watched: &mut Watched<'_>, name: Piece) {
    if holds_secret(watched.words().piece(name)) && !watched.context.inside {
        let secret = Secret::Variable(watched.run_of(name));
        emit(watched, Load::secret(secret), Some(watched.call.words.len() as u32));
    }
}

fn filter(watched: &mut Watched<'_>, sieve: Sieve) {
    let mut load = watched.space.streams.input.load;
    for &fact in watched.facts {
        if let Fact::Path(Use::Read | Use::Search(_), file) = fact {
            load |= watched.contents_of(file);
        }
    }
    if load.secret.is_some() || load.listed.is_some() {
        let given = Given::read(watched.out.view(watched.call.words), &mut watched.space.tokens);
        load.secret = load.secret.filter(|secret| sieve.passes(given, !matches!(secret, Secret::Variable(_))));
        load.listed = load.listed.and_then(|listed| listed.through(sieve, given));
    }
    for &fact in watched.facts {
        if let Fact::Path(Use::Write, file) = fact {
            let path = watched.run_of(file);
            watched.space.memory.write(path, watched.place, load);
        }
    }
    emit(watched, load, None);
}

fn follow_transfers(watched: &mut Watched<'_>) {
    for &fact in watched.facts {
        if let Fact::Transfer { from, to, .. } = fact {
            let (load, path) = (watched.contents_of(from), watched.run_of(to));
            watched.space.memory.write(path, watched.place, load);
        }
    }
}

/// Writes to the standard output. A rule with `named_by` of the program's words names the printing of a secret.
pub(super) fn emit(watched: &mut Watched<'_>, load: Load, named_by: Option<u32>) {
    let output = &mut watched.space.streams.output;
    let harm = match (output.sink, load.secret) {
        (Sink::Pipe | Sink::Kept, _) => return output.load |= load,
        (Sink::File(file), _) => return watched.space.memory.write(watched.out.word_run(file), watched.place, load),
        (Sink::Shown, None) => return,
        (_, Some(Secret::Environment)) => {
            "would print the environment, secrets included; `env | cut -d= -f1` prints only the names"
        }
        (_, Some(Secret::Credential)) => {
            "would print a credential; keep it in a variable, or hand it straight to the command that needs it"
        }
        (_, Some(Secret::Variable(name))) => {
            let mut text = core::mem::take(&mut watched.space.text);
            text.replace_range(.., watched.out.str(name));
            let harm = ["would print `$", &text, "`; `${", &text, ":+set}` tells whether it is set"];
            watched.hazard(Code::ExposesSecret, named_by, &harm);
            return watched.space.text = text;
        }
    };
    watched.hazard(Code::ExposesSecret, named_by, &[harm]);
}
