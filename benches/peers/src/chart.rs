//! A bar chart of the mean times, as SVG.

use std::fmt::Write;

const ROW: usize = 26;
const LABELS: f64 = 190.0;
const BARS: f64 = 440.0;

/// Draws one bar for each name and its nanoseconds.
pub fn svg(times: &[(&str, f64)]) -> String {
    let longest = times.iter().map(|&(_, time)| time).fold(1.0, f64::max);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='720' height='{}' font-family='sans-serif' font-size='14'>\n\
         <rect width='100%' height='100%' fill='white'/>\n\
         <text x='12' y='22' font-weight='bold'>Mean time per command (shorter is better)</text>\n",
        ROW * (times.len() + 2),
    );
    for (row, &(name, time)) in times.iter().enumerate() {
        let (y, width) = (ROW * (row + 2), (BARS * time / longest).max(1.0));
        let colour = if name.starts_with("shvet") { "#0b6bcb" } else { "#9aa3ad" };
        let _ = writeln!(
            svg,
            "<text x='12' y='{y}'>{name}</text><rect x='{LABELS}' y='{}' width='{width:.1}' height='18' fill='{colour}'/>\
             <text x='{:.1}' y='{y}'>{:.2} µs</text>",
            y - 14,
            LABELS + width + 6.0,
            time / 1e3,
        );
    }
    svg + "</svg>\n"
}
