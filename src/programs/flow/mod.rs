//! What passes between programs: downloads, secrets and code.
