//! Installers that keep to the project only when they are called in a certain way.

use super::*;
use crate::programs::program_name::{Provenance, provenance};

/// Outside a virtual environment, `pip install` changes the machine's or the user's Python.
pub(super) fn pip(describer: &mut Describer, mode: &Mode, arguments: &Arguments) {
    describer.operands(mode, arguments.operands());
    if provenance(describer.words.text(0)) != Provenance::ProjectTools && !describer.has_mode("virtual-environment") {
        describer.unlisted(arguments.named - 1);
    }
}

/// A `-backend` without a value switches the backend on.
pub(super) fn terraform(describer: &mut Describer, mode: &Mode, arguments: &Arguments) {
    describer.operands(mode, arguments.operands());
    if let Some(option) = arguments.options().find(|it| describer.mode_of(it) == "no-backend" && it.value.is_none()) {
        describer.unlisted(option.word);
    }
}
