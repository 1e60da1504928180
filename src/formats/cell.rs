//! What one cell of a text table means.

use std::borrow::Cow;

/// The number in a cell, however a program or a person spells it. `NA` and its kin are NaN.
#[inline]
pub(super) fn number(cell: &str) -> Option<f64> {
    match cell.as_bytes() {
        &[digit @ b'0'..=b'9'] => Some(f64::from(digit - b'0')),
        b"0.0" | b"0.0000000e+00" | b"0.000000000000000000e+00" => Some(0.0),
        _ => cell.parse().ok().or_else(|| unusual_number(cell)),
    }
}

fn unusual_number(cell: &str) -> Option<f64> {
    let is = |word: &&str| cell.eq_ignore_ascii_case(word);
    if is(&"true") || is(&"false") {
        Some(f64::from(is(&"true")))
    } else if ["na", "n/a", "#n/a", "<na>"].iter().any(is) {
        Some(f64::NAN)
    } else {
        cell.replace(',', ".").replace('−', "-").parse().ok()
    }
}

/// Whether a cell has something in it that is not a number.
pub(super) fn is_text(cell: &str) -> bool {
    !cell.is_empty() && number(cell).is_none()
}

/// Whether a cell is 0 or 1, in any spelling.
pub(super) fn is_binary(cell: &str) -> bool {
    matches!(number(cell), Some(0.0 | 1.0))
}

/// Whether a cell such as `1,234` could hold either a decimal comma or a separator of thousands.
pub(super) fn may_be_thousands(cell: &str) -> bool {
    cell.trim_start_matches('-')
        .split_once(',')
        .is_some_and(|(before, after)| {
            after.len() == 3 && before.len() <= 3 && !before.starts_with('0')
        })
}

pub(super) use stroop_core::labels::plain_integer;

/// A whole number, written plainly or as MATLAB and NumPy do: `7`, `7.0`, `7.0000000e+00`.
#[inline]
pub(super) fn integer(cell: &str) -> Option<u64> {
    plain_integer(cell).or_else(|| {
        let value: f64 = cell.contains('.').then(|| cell.parse().ok())??;
        (value.fract() == 0.0 && (0.0..1e15).contains(&value)).then_some(value as u64)
    })
}

/// Whether the cells are 0, 1, 2 and so on, or the same from 1.
pub(super) fn counts_up<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let mut numbers = cells.map(plain_integer);
    let first = numbers.next().flatten().filter(|&first| first < 2);
    first.is_some_and(|first| {
        numbers
            .zip(first + 1..)
            .all(|(number, next)| number == Some(next))
    })
}

/// A cell as a label.
pub(super) fn label(cell: &str) -> Cow<'_, str> {
    if cell.contains("\"\"") {
        cell.replace("\"\"", "\"").into()
    } else {
        cell.into()
    }
}
