//! shvet itself.

use super::*;

/// An option that is not known, such as `check --prompt`, may store a grant.
pub(super) fn read(describer: &mut Describer, mode: &Mode, arguments: &Arguments) {
    if describer.unsure {
        describer.raise(Class::OwnSettings, 1);
    }
    describer.operands(mode, arguments.operands());
}
