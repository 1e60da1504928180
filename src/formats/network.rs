//! The one reader of networks.

use super::array::Sink;
use super::error::{Advice, Flaw, Place, Problem, ReadError, excerpt};
use super::grid::Grid;
use super::layout::{self, Layout};
use super::rows::{Rows, first_repeat};
use super::source::{self, ArrayFile, Source};
use super::table::read_values;
use super::{
    Format, Hints, LabelledNetwork, Labels, MAX_COMPONENTS, MAX_ENTRIES, cell, dialect, dimacs,
    edges, words,
};
use std::path::Path;
use stroop_kernels::Network;

/// Reads a network: a matrix (text, .npy, or .mat with an optional `:variable`) or an edge list.
///
/// `-` is standard input, and text may be gzipped. Repeated edges are logged as warnings.
///
/// ```
/// use stroop::formats::{Hints, read_network};
///
/// let stroop = read_network("docs/examples/stroop.csv".as_ref(), &Hints::default())?;
/// let first = stroop.network.tasks().next().unwrap();
/// assert_eq!(stroop.task_name(first), "color -> speech");
/// # Ok::<(), stroop::formats::ReadError>(())
/// ```
pub fn read_network(path: &Path, hints: &Hints) -> Result<LabelledNetwork, ReadError> {
    source::read(path, |source| match source {
        Source::Text(text) => parse(text, hints, path),
        Source::Array(file) => from_array(file, hints, path),
    })
}

pub(super) fn parse(text: &str, hints: &Hints, path: &Path) -> Result<LabelledNetwork, Flaw> {
    if dimacs::is_dimacs(text) {
        return Err(Problem::GraphNotNetwork.into());
    }
    let (rows, sample) = dialect::open(text)?;
    match layout::detect(&sample, hints)? {
        Layout::Matrix(grid) => from_grid(rows, &grid, hints),
        Layout::Edges(columns) => edges::read(rows, &columns, hints, path),
    }
}

fn from_grid<'a>(rows: Rows<'a>, grid: &Grid<'a>, hints: &Hints) -> Result<LabelledNetwork, Flaw> {
    let outputs = checked(grid.column_labels()?, "column")?;
    let mut matrix = Matrix {
        columns: grid.columns(),
        ..Matrix::default()
    };
    // A labelled table may mark its tasks and leave the rest empty, but among zeros a gap is a missing value.
    let (mut has_gaps, mut has_zeros) = (false, !outputs.is_given() || !grid.has_row_labels());
    let inputs = grid.walk(rows.clone(), |cells| {
        let mut row = Vec::new();
        for (column, &cell) in cells.iter().enumerate() {
            match cell::number(cell) {
                Some(0.0) => has_zeros = true,
                Some(1.0) => row.push(column as u32),
                None if cell.is_empty() => has_gaps = true,
                _ => {
                    return Err((
                        column,
                        Problem::NotBinary(
                            excerpt(cell),
                            advice(grid, hints, matrix.rows.len(), column),
                        ),
                    ));
                }
            }
        }
        matrix.tasks += row.len();
        matrix.rows.push(row);
        (matrix.tasks <= MAX_ENTRIES)
            .then_some(())
            .ok_or((0, Problem::TooManyEntries))
    })?;
    if has_gaps && has_zeros {
        let find_gap = |cells: &[&str]| cells.iter().position(|cell| cell.is_empty());
        grid.walk(rows, |cells| {
            find_gap(cells).map_or(Ok(()), |column| Err((column, Problem::Blank)))
        })?;
    }
    let inputs = checked(inputs, "row")?;
    Ok(LabelledNetwork {
        network: Network::from_rows(matrix.columns, matrix.rows)
            .expect("its components were counted"),
        inputs,
        outputs,
        weights: None,
    })
}

fn advice(grid: &Grid, hints: &Hints, row: usize, column: usize) -> Advice {
    Advice {
        header: row == 0 && grid.header.is_none(),
        row_labels: column == 0 && !grid.has_row_labels(),
        edges: hints.format.is_none()
            && grid.width <= 4
            && (grid.width <= 3 || grid.has_row_labels()),
    }
}

fn checked(labels: Option<Vec<String>>, kind: &'static str) -> Result<Labels, Problem> {
    let Some(labels) = labels else {
        return Ok(Labels::default());
    };
    if let Some(label) = first_repeat(labels.iter().map(String::as_str)) {
        return Err(Problem::RepeatedLabel(kind, excerpt(label)));
    }
    match labels.last() {
        Some(label) if words::is_total(label) => Err(Problem::Total(kind, label.clone())),
        _ => Ok(labels.into()),
    }
}

fn from_array(file: ArrayFile, hints: &Hints, path: &Path) -> Result<LabelledNetwork, Flaw> {
    if matches!(hints.format, Some(Format::Edges | Format::Undirected)) {
        return edges::from_array(&read_values(file)?, hints, path);
    }
    let mut matrix = Matrix::default();
    file.read(&mut matrix)?;
    let unused = std::iter::repeat_n(Vec::new(), matrix.height - matrix.rows.len());
    Ok(
        Network::from_rows(matrix.columns, matrix.rows.into_iter().chain(unused))
            .expect("its components were counted")
            .into(),
    )
}

/// The outputs of each input, up to the last input that has any.
#[derive(Default)]
struct Matrix {
    rows: Vec<Vec<u32>>,
    height: usize,
    columns: usize,
    tasks: usize,
}

impl Sink for Matrix {
    fn shape(&mut self, shape: &[usize]) -> Result<(), Flaw> {
        let &[rows, columns] = shape else {
            return Err(Problem::NotMatrix(shape.iter().map(|&n| n as u64).collect()).into());
        };
        (self.height, self.columns) = (rows, columns);
        (rows.max(columns) <= MAX_COMPONENTS)
            .then_some(())
            .ok_or(Problem::TooManyComponents.into())
    }

    fn entry(&mut self, [row, column, _]: [usize; 3], value: f64) -> Result<(), Flaw> {
        if value != 1.0 {
            let advice = Advice {
                edges: self.columns == 2,
                ..Advice::default()
            };
            let place = Place::Entry {
                row: row + 1,
                column: column + 1,
            };
            return Err(Problem::NotBinary(excerpt(&value.to_string()), advice).at(place));
        }
        if row >= self.rows.len() {
            self.rows.resize(row + 1, Vec::new());
        }
        self.rows[row].push(column as u32);
        self.tasks += 1;
        (self.tasks <= MAX_ENTRIES)
            .then_some(())
            .ok_or(Problem::TooManyEntries.into())
    }
}
