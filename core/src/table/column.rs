//! What kind of cells a column, or a row, holds.

use super::Table;
use super::cell::{integer, is_binary, is_missing, is_text, number};
use crate::labels::plain_integer;

/// Names and headings are looked for in this many columns at the start of a table.
pub(super) const LEADING: usize = 256;

/// The kind of most of some cells. A few words among numbers are slips, which reading will find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Words,
    /// Only 0, 1 and empty cells.
    Binary,
    /// Numbers that could be names.
    Whole,
    Real,
}

impl Kind {
    pub fn of<'a>(cells: impl IntoIterator<Item = &'a str>) -> Kind {
        let (mut filled, mut words, mut kind) = (0, 0, Kind::Binary);
        for cell in cells.into_iter().filter(|cell| !is_missing(cell)) {
            filled += 1;
            match number(cell) {
                None => words += 1,
                Some(value) if value < 0.0 || value.fract() != 0.0 => kind = Kind::Real,
                Some(value) if value > 1.0 && kind == Kind::Binary => kind = Kind::Whole,
                Some(_) => {}
            }
        }
        if 2 * words > filled {
            Kind::Words
        } else {
            kind
        }
    }
}

impl<'a> Table<'a> {
    /// The sampled cells of a column, below the first `skipped` rows.
    pub(super) fn column(&self, at: usize, skipped: usize) -> Vec<&'a str> {
        let rows = self.sample.iter().skip(skipped);
        rows.map(|row| row.cell(at)).collect()
    }

    pub(super) fn kind(&self, at: usize, skipped: usize) -> Kind {
        Kind::of(self.sample.iter().skip(skipped).map(|row| row.cell(at)))
    }
}

pub(super) fn are_words(cells: &[&str]) -> bool {
    Kind::of(cells.iter().copied()) == Kind::Words
}

pub(super) fn are_all_words(cells: &[&str]) -> bool {
    cells.iter().all(|cell| cell.is_empty() || is_text(cell))
}

/// The cells as whole numbers, if they are that and no two are equal.
pub(super) fn distinct(cells: &[&str]) -> Option<Vec<u64>> {
    let mut seen = foldhash::HashSet::default();
    let new = |cell: &&str| integer(cell).filter(|&number| seen.insert(number));
    cells.iter().map(new).collect()
}

pub(super) fn has_repeats(cells: &[&str]) -> bool {
    let mut seen = foldhash::HashSet::default();
    !cells.iter().all(|cell| seen.insert(cell))
}

/// Whether the cells are 0, 1, 2 and so on, or the same from 1.
pub(super) fn counts_up(cells: &[&str]) -> bool {
    let counts_from = |first| {
        (first..)
            .zip(cells)
            .all(|(n, cell)| plain_integer(cell) == Some(n))
    };
    !cells.is_empty() && (counts_from(0) || counts_from(1))
}

/// Whether the numbers along an edge of a table are labels, given the `rest` of its numbers. Where
/// they could be labels or values, both answers are given.
pub(super) fn are_labels(edge: &[&str], rest: &[&str]) -> &'static [bool] {
    let Some(numbers) = distinct(edge) else {
        return &[false];
    };
    let is_rest_binary = rest.iter().all(|cell| is_binary(cell) || cell.is_empty());
    let is_rest_decimal = !rest.is_empty() && rest.iter().all(|cell| plain_integer(cell).is_none());
    if counts_up(edge) && (is_rest_decimal && edge.len() > 2 || is_rest_binary && edge.len() > 4) {
        return &[true];
    }
    // Labels are numbers of another kind than the values, or of another size, or they lack the
    // values' disorder or zeros.
    let has_counts = rest.iter().any(|cell| integer(cell) > Some(1));
    let has_zeros = rest
        .iter()
        .any(|cell| cell.is_empty() || number(cell) == Some(0.0));
    let least = numbers
        .iter()
        .min()
        .map(|&least| least as f64)
        .filter(|&least| least > 1.0);
    let is_consecutive = numbers.windows(2).all(|two| two[0] + 1 == two[1]);
    let is_spelled_apart = is_rest_decimal && edge.iter().all(|cell| plain_integer(cell).is_some());
    let stands_apart = !has_counts && numbers.iter().any(|&number| number > 1)
        || edge.len() > 1 && (is_spelled_apart || is_consecutive && !is_rest_binary)
        || edge.len() > 1 && least.is_some() && rest.iter().all(|cell| number(cell) < least)
        || edge.len() > 2 && (numbers.is_sorted() || has_zeros && !numbers.contains(&0));
    if stands_apart {
        &[false, true]
    } else {
        &[false]
    }
}
