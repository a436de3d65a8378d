//! Cuts a command down to the part that matters.

use anyhow::Result;

/// Removes pieces of the command for as long as it `still_fails`.
pub fn shrink(command: &str, mut still_fails: impl FnMut(String) -> Result<bool>) -> Result<String> {
    let mut best = command.to_owned();
    loop {
        let before = best.len();
        // Whole words first, in runs of any length: they mostly leave a command that the gate still allows.
        let words = best.split_inclusive([' ', '\n', ';', '(', ')']).map(str::to_owned).collect();
        best = remove_runs(words, usize::MAX, &mut still_fails)?;
        best = remove_runs(best.chars().map(String::from).collect(), 4, &mut still_fails)?;
        if best.len() == before {
            return Ok(best);
        }
    }
}

fn remove_runs(
    mut pieces: Vec<String>,
    longest: usize,
    still_fails: &mut impl FnMut(String) -> Result<bool>,
) -> Result<String> {
    let lengths = std::iter::successors(Some(pieces.len().min(longest)), |length| Some(length * 2 / 3));
    for length in lengths.take_while(|&length| length > 0) {
        let mut start = 0;
        while start + length <= pieces.len() {
            if still_fails(pieces[..start].concat() + &pieces[start + length..].concat())? {
                pieces.drain(start..start + length);
            } else {
                start += 1;
            }
        }
    }
    Ok(pieces.concat())
}
