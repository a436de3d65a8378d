//! Enough of SQL to tell a script that destroys data from one that only reads.

mod loss;
mod reading;
mod tokens;

pub(crate) use loss::{Loss, loss, mongo_loss, opens_another};
pub(crate) use reading::only_reads;
pub(crate) use tokens::Dialect;
