//! The grants that an ask offers.

use core::fmt::{self, Display, Formatter};

use super::Verdict;
use super::text::{Shown, write_command_rule, write_path_rule};
use crate::analysis::Need;
use crate::policy::judge::{Offered, Permits, Subject};
use crate::programs::WordKind;
use crate::text::path;

/// A grant that the user may keep, in an exact form and perhaps a wider one. Either form and [`dir`](Self::dir) make a
/// [`Grant`](crate::Grant).
#[derive(Clone, Copy)]
pub struct Offer<'a> {
    pub(super) verdict: Verdict<'a>,
    pub(super) offer: Offered,
}

impl<'a> Offer<'a> {
    /// The rule for these words, or this file, and no other.
    pub fn exact(&self) -> impl Display + use<'a> {
        let offer = *self;
        Shown(move |f: &mut Formatter<'_>| offer.write(f, false))
    }

    /// The rule for the program and its subcommand, or for the file's directory. There is none where it would cover too
    /// much, as for an interpreter.
    pub fn prefix(&self) -> Option<impl Display + use<'a>> {
        let (offer, Verdict { gate, effects, findings }) = (*self, self.verdict);
        let has_wider = match self.offer.subject {
            Subject::Segment(index) => {
                let segment = &effects.segments[index];
                let named = effects.view(segment.arguments()).list.get(..usize::from(segment.wider));
                let would_not_cover = segment.need != Need::NOTHING
                    && Permits { gate, effects }.only_reads_with(segment, segment.wider.into(), self.dir());
                named.is_some_and(|named| !named.is_empty() && named.iter().all(|word| word.kind == WordKind::Literal))
                    && !would_not_cover
            }
            Subject::Path(_, file) => {
                !path::is_within(gate.home.as_deref().unwrap_or("/"), path::parent(findings.path(file)))
            }
        };
        has_wider.then_some(Shown(move |f: &mut Formatter<'_>| offer.write(f, true)))
    }

    /// The directory in which the grant holds.
    pub fn dir(&self) -> &'a str {
        self.verdict.findings.path(self.offer.dir)
    }

    fn write(&self, f: &mut Formatter<'_>, wider: bool) -> fmt::Result {
        let Verdict { gate, effects, findings } = self.verdict;
        match self.offer.subject {
            Subject::Segment(index) => {
                let segment = &effects.segments[index];
                let words = if wider {
                    segment.words.take(segment.assignments + u32::from(segment.wider))
                } else {
                    segment.words
                };
                write_command_rule(f, effects, words, segment.assignments, wider)
            }
            Subject::Path(class, file) if wider => {
                write_path_rule(f, class, path::parent(findings.path(file)), "/**", gate.home.as_deref())
            }
            Subject::Path(class, file) => write_path_rule(f, class, findings.path(file), "", gate.home.as_deref()),
        }
    }
}
