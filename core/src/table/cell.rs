//! What one cell of a table means.

use crate::data::{BadData, excerpt};
use crate::labels::plain_integer;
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
fn may_be_thousands(cell: &str) -> bool {
    match cell.trim_start_matches('-').as_bytes() {
        [before @ .., b',', _, _, b'0'..=b'9'] => {
            matches!(before, [b'1'..=b'9', rest @ ..] if rest.len() < 3)
        }
        _ => false,
    }
}

/// A whole number, written plainly or as MATLAB and NumPy do: `7`, `7.0`, `7.0000000e+00`.
#[inline]
pub(super) fn integer(cell: &str) -> Option<u64> {
    plain_integer(cell).or_else(|| {
        let value: f64 = cell
            .contains(['.', 'e', 'E'])
            .then(|| cell.parse().ok())??;
        (value.fract() == 0.0 && (0.0..1e15).contains(&value)).then_some(value as u64)
    })
}

/// The number in a cell. Where the table has shown no `decimal_commas`, `1,234` is refused.
#[inline]
pub(super) fn value(cell: &str, decimal_commas: bool) -> Result<f64, BadData> {
    if cell.len() > 4 && !decimal_commas && may_be_thousands(cell) {
        return Err(BadData::DecimalOrThousands(excerpt(cell)));
    }
    number(cell).ok_or_else(|| BadData::NotNumber(excerpt(cell)))
}

/// Whether a cell can only be a number with a decimal comma.
pub(super) fn has_decimal_comma(cell: &str) -> bool {
    cell.contains(',') && !may_be_thousands(cell) && number(cell).is_some()
}

/// Whether two labels are of one series, as `S1` and `S2` are.
pub(super) fn are_of_a_series(a: &str, b: &str) -> bool {
    let [stem_a, stem_b] = [a, b].map(|label| label.chars().filter(|c| !c.is_numeric()));
    a.contains(char::is_numeric) && b.contains(char::is_numeric) && stem_a.eq(stem_b)
}

/// What a cell says, if it is a word for yes or no, or a tick.
pub(super) fn mark(cell: &str) -> Option<bool> {
    let is = |word: &&str| cell.eq_ignore_ascii_case(word);
    match () {
        _ if ["yes", "x", "✓"].iter().any(is) => Some(true),
        _ => is(&"no").then_some(false),
    }
}

/// What a cell says, in any of the ways in which a column of a list says yes or no.
pub(super) fn truth(cell: &str) -> Option<bool> {
    match cell {
        "y" | "Y" | "T" => Some(true),
        "n" | "N" | "F" => Some(false),
        _ => mark(cell).or_else(|| is_binary(cell).then(|| number(cell) == Some(1.0))),
    }
}

/// Whether a cell has no value.
pub(super) fn is_missing(cell: &str) -> bool {
    cell.is_empty() || number(cell).is_some_and(f64::is_nan)
}

/// A cell as a label. MATLAB and NumPy write the number 7 as `7.0000000e+00`.
#[inline]
pub(super) fn label(cell: &str) -> Cow<'_, str> {
    if !cell.bytes().any(|byte| matches!(byte, b'.' | b'+' | b'"')) {
        return cell.into();
    }
    integer(cell)
        .map_or_else(|| cell.replace("\"\"", "\""), |number| number.to_string())
        .into()
}
