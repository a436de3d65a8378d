//! What git does to branches, remotes, worktrees and unsaved work.

use super::*;

pub(super) fn branch(describer: &mut Describer, mode: &Mode, arguments: &Arguments) {
    describer.operands(mode, arguments.operands());
}

pub(super) fn push(describer: &mut Describer, mode: &Mode, arguments: &Arguments) {
    describer.operands(mode, arguments.operands());
}

pub(super) fn worktree(describer: &mut Describer, mode: &Mode, arguments: &Arguments) {
    describer.operands(mode, arguments.operands());
}

pub(super) fn losses(_: &mut Describer, _: &Arguments) {}
