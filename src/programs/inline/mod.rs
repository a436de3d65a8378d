//! Inline Python and JavaScript.
