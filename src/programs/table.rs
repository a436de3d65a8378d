//! A typed view of the statics that `build.rs` makes of the catalog.

use core::ops::Range;

use super::layout::{END, INCLUDE, SAME_OPTION, SHORT, fingerprint};
use super::name::same;
use super::vocabulary::{Handler, Mark, Marks, Role};
use super::{Class, Preset};

include!(concat!(env!("OUT_DIR"), "/catalog.rs"));

/// Where a name stands in `TEXT`. The names of siblings are adjacent, in the order of their `FINGERPRINTS`.
///
/// `NAME_ENTRIES` has the entry of each, and `CANONICAL` the distance from an alias to the name that it stands for. Kept
/// apart, these columns compress to half the size.
fn name_range(name: usize) -> Range<usize> {
    NAME_STARTS[name].into()..NAME_STARTS[name + 1].into()
}

/// A program or a subcommand.
pub(super) struct Entry {
    shape: u16,
    options: u16,
    bsd_options: u16,
    first_child: u16,
    first_mode: u16,
    children: u8,
    modes: u8,
    pub handler: Handler,
}

/// The shape that replaces an entry's own when a mark is set.
struct Mode {
    marks: Marks,
    shape: u16,
}

/// The class of a use and the roles of its operands.
pub(super) struct Shape {
    pub class: Class,
    pub marks: Marks,
    roles: [Role; 3],
    count: u8,
    /// Whether the last role goes on for any number of operands.
    pub repeats: bool,
    /// The role of the operands after `--`, where it differs.
    pub after_dashes: Option<Role>,
}

impl Shape {
    pub fn roles(&self) -> &[Role] {
        &self.roles[..usize::from(self.count)]
    }
}

/// What an option takes and does.
pub(super) struct Action {
    pub arity: Arity,
    pub role: Role,
    pub listed: bool,
    pub marks: Marks,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arity {
    None,
    /// A value only if it is in the same word.
    Attached,
    One,
    /// Two words, of which the role describes the first. The other is text.
    FirstOfTwo,
    SecondOfTwo,
}

/// An option of the tables. All its spellings have the same `id`.
#[derive(Clone, Copy)]
pub(super) struct Known {
    pub id: u32,
    pub action: &'static Action,
}

/// The program of this exact name.
pub(super) fn program(name: &[u8]) -> Option<&'static Entry> {
    find(PROGRAMS, name).map(|index| &ENTRIES[usize::from(NAME_ENTRIES[index])])
}

fn find(siblings: Range<usize>, name: &[u8]) -> Option<usize> {
    let (wanted, sorted) = (fingerprint(name), &FINGERPRINTS[siblings.clone()]);
    // Fingerprints are spread evenly, so this is a few steps from the right place.
    let mut at = (usize::from(wanted) * sorted.len()) >> u8::BITS;
    while at > 0 && sorted[at - 1] >= wanted {
        at -= 1;
    }
    while *sorted.get(at)? <= wanted {
        if sorted[at] == wanted && same(&TEXT.as_bytes()[name_range(siblings.start + at)], name) {
            return Some(siblings.start + at);
        }
        at += 1;
    }
    None
}

impl Entry {
    pub fn shape(&self) -> &'static Shape {
        &SHAPES[usize::from(self.shape)]
    }

    pub fn has(&self, mark: Mark) -> bool {
        self.shape().marks.has(mark)
    }

    /// The shape of the first mode that `marks` selects, or else the entry's own.
    pub fn shape_under(&self, marks: Marks) -> &'static Shape {
        let modes = &MODES[usize::from(self.first_mode)..][..usize::from(self.modes)];
        &SHAPES[usize::from(modes.iter().find(|mode| marks.has_all(mode.marks)).map_or(self.shape, |mode| mode.shape))]
    }

    pub fn has_subcommands(&self) -> bool {
        self.children > 0
    }

    /// Whether the BSD tool of this name may read the same words differently.
    pub fn differs_on_bsd(&self) -> bool {
        self.bsd_options != 0 || self.has(Mark::Gnu)
    }

    /// A subcommand and its canonical name.
    pub fn subcommand(&self, name: &[u8]) -> Option<(&'static Entry, &'static str)> {
        let first = usize::from(self.first_child);
        let index = find(first..first + usize::from(self.children), name)?;
        let canonical = index.wrapping_add_signed(CANONICAL[index].into());
        Some((&ENTRIES[usize::from(NAME_ENTRIES[canonical])], &TEXT[name_range(canonical)]))
    }

    pub fn short_option(&self, letter: u8, bsd: bool) -> Option<Known> {
        self.option(bsd, |short, name, _| short && name[0] == letter)
    }

    pub fn long_option(&self, wanted: &[u8], bsd: bool) -> Option<Known> {
        self.option(bsd, |short, name, _| !short && same(name, wanted))
    }

    /// The one option that has a long spelling with this prefix.
    pub fn abbreviated_option(&self, prefix: &[u8]) -> Option<Known> {
        let first = self.option(false, |short, name, _| !short && name.starts_with(prefix))?;
        let rival = self.option(false, |short, name, id| !short && name.starts_with(prefix) && id != first.id);
        rival.is_none().then_some(first)
    }

    fn option(&self, bsd: bool, matches: impl Fn(bool, &[u8], u32) -> bool) -> Option<Known> {
        let replaced = if bsd { scan(self.bsd_options.into(), &matches) } else { None };
        replaced.or_else(|| scan(self.options.into(), &matches))
    }
}

/// Looks through one list of `OPTIONS`, where a spelling is a header byte, an index into `ACTIONS` and its name.
/// Entries put their commonest options first, and text in its natural order compresses far better than an index.
fn scan(mut at: usize, matches: &impl Fn(bool, &[u8], u32) -> bool) -> Option<Known> {
    let mut id = 0;
    loop {
        match OPTIONS[at] {
            END => return None,
            INCLUDE => {
                let found = scan(u16::from_le_bytes([OPTIONS[at + 1], OPTIONS[at + 2]]).into(), matches);
                if found.is_some() {
                    return found;
                }
                at += 3;
            }
            header => {
                if header & SAME_OPTION == 0 {
                    id = at as u32;
                }
                let end = at + 2 + usize::from(header & (SAME_OPTION - 1));
                if matches(header & SHORT != 0, &OPTIONS[at + 2..end], id) {
                    return Some(Known { id, action: &ACTIONS[usize::from(OPTIONS[at + 1])] });
                }
                at = end;
            }
        }
    }
}
