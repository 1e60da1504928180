//! Matrix Market files. They are a line of numbers per entry, which is less code than fitting a
//! crate's types.

use super::array::{EITHER, Sink, with_sum};
use super::dimacs::lines;
use super::error::{Flaw, Problem};

/// The words of the first line, after its `%` signs.
pub(super) fn banner(text: &str) -> Vec<String> {
    let words = text
        .trim_start()
        .strip_prefix('%')
        .and_then(|text| text.split(['\n', '\r']).next());
    let words = words
        .unwrap_or_default()
        .trim_start_matches('%')
        .split_whitespace();
    words.take(6).map(str::to_lowercase).collect()
}

/// The numbered lines that are not blank or comments.
pub(super) fn entries(text: &str) -> impl Iterator<Item = (usize, &str)> {
    lines(text).filter(|(_, line)| !line.is_empty() && !line.starts_with('%'))
}

/// A line's numbers, and how many there are, if they are at most four and finite.
pub(super) fn numbers(line: &str) -> Option<([f64; 4], usize)> {
    let (mut numbers, mut count) = ([0.0; 4], 0);
    for word in line.split_ascii_whitespace() {
        *numbers.get_mut(count)? = word.parse().ok().filter(|x: &f64| x.is_finite())?;
        count += 1;
    }
    Some((numbers, count))
}

pub(super) fn whole(number: f64) -> Option<usize> {
    (number >= 0.0 && number as usize as f64 == number).then_some(number as usize)
}

pub(super) fn is_market(text: &str) -> bool {
    banner(text)
        .first()
        .is_some_and(|word| word == "matrixmarket")
}

/// Reads a Matrix Market file, sparse (`coordinate`) or full (`array`).
pub(super) fn read(text: &str, sink: &mut dyn Sink) -> Result<(), Flaw> {
    let banner = banner(text);
    let is_pattern = banner.get(3).is_some_and(|word| word == "pattern");
    with_sum(is_pattern.then_some(EITHER), sink, |sink| {
        read_entries(text, &banner, sink)
    })
}

fn read_entries(text: &str, banner: &[String], sink: &mut dyn Sink) -> Result<(), Flaw> {
    let word = |at: usize| banner.get(at).map_or("", String::as_str);
    let mirror = match word(4) {
        "general" | "" => 0.0,
        "skew-symmetric" => -1.0,
        _ => 1.0,
    };
    let is_sparse = match [word(1), word(2), word(3), word(4)] {
        [_, _, "complex", _] => return Err(Problem::NotReal("complex numbers".into()).into()),
        [
            "matrix",
            storage @ ("coordinate" | "array"),
            _,
            "" | "general" | "symmetric" | "skew-symmetric" | "hermitian",
        ] => storage == "coordinate",
        _ => {
            return Err(Problem::Expected(
                "a line such as `%%MatrixMarket matrix coordinate real general`",
            )
            .on(1));
        }
    };
    let mut entries = entries(text);
    let (line, sizes) = entries.next().ok_or(Problem::Empty)?;
    let sizes = numbers(sizes).filter(|&(_, count)| count == 2 + usize::from(is_sparse));
    let Some([Some(rows @ 1..), Some(columns @ 1..), Some(listed), _]) =
        sizes.map(|(sizes, _)| sizes.map(whole))
    else {
        return Err(Problem::Expected("Matrix Market's line of sizes").on(line));
    };
    if mirror != 0.0 && rows != columns {
        return Err(Problem::Expected("as many rows as columns in a symmetric matrix").on(line));
    }
    sink.shape(&[rows, columns], true)?;
    // A full matrix comes column by column, and a symmetric one from its diagonal down.
    let first_row = |column| {
        if mirror == 0.0 {
            0
        } else {
            column + usize::from(mirror < 0.0)
        }
    };
    let mut places =
        (0..columns).flat_map(|column| (first_row(column)..rows).map(move |row| (row, column)));
    let promised = if is_sparse {
        listed
    } else {
        (0..columns).map(|column| rows - first_row(column)).sum()
    };
    let mut found = 0;
    for (line, entry) in entries {
        let index = |number, kind, count| match whole(number) {
            Some(number) if (1..=count).contains(&number) => Ok(number - 1),
            Some(number) => Err(Problem::NoSuch(kind, number, count).on(line)),
            None => Err(Problem::Expected("whole numbers for the row and the column").on(line)),
        };
        found += 1;
        let (row, column, value) = match numbers(entry) {
            Some(([row, column, value, _], count))
                if is_sparse && count == 3 - usize::from(word(3) == "pattern") =>
            {
                (
                    index(row, "row", rows)?,
                    index(column, "column", columns)?,
                    if count == 3 { value } else { 1.0 },
                )
            }
            Some(([value, ..], 1)) if !is_sparse => match places.next() {
                Some((row, column)) => (row, column, value),
                None => continue,
            },
            _ => {
                return Err(Problem::Expected(
                    "an entry of finite numbers, as the first line describes it",
                )
                .on(line));
            }
        };
        sink.entry([row, column, 0], value)?;
        if row != column && mirror != 0.0 {
            sink.entry([column, row, 0], mirror * value)?;
        }
    }
    match found == promised {
        true => Ok(()),
        false => Err(Problem::Promised(promised, found, "entries").into()),
    }
}
