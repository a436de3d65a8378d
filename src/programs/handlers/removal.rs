//! Programs that can remove a whole tree, or change all in it.

use super::*;

pub(super) fn chmod(describer: &mut Describer, mode: &Mode, arguments: &Arguments) {
    describer.operands(mode, arguments.operands());
}

pub(super) fn rsync(describer: &mut Describer, arguments: &Arguments) {
    transfer::read(describer, Transfer::Copy, arguments);
}
