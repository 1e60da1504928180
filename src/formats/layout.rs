//! The one rule that decides how a text is read.
//!
//! A layout fits a text only if it accounts for every line. If one layout fits, the text is read
//! so. If several fit, it is refused, with each reading and the flags that choose it.

use super::cell::integer;
use super::error::Flaw;
use super::grid::Grid;
use super::list::{self, Columns};
use super::rows::Row;
use super::stack::Stack;
use super::text::Text;
use super::{Format, Hints, market};
use stroop_core::data::{BadData, EdgeList, Matrix};
use stroop_core::labels::plain_integer;

pub(super) enum Data {
    Matrix(Matrix),
    List(EdgeList),
}

/// A text in one layout.
pub(super) struct Fit {
    pub data: Data,
    /// The format's name, where it has a signature.
    pub layout: Option<&'static str>,
    has_header: bool,
    has_row_labels: bool,
    /// The nodes that a size line counts.
    pub nodes: usize,
}

impl Fit {
    fn of(data: Data, layout: Option<&'static str>) -> Fit {
        Fit {
            data,
            layout,
            has_header: false,
            has_row_labels: false,
            nodes: 0,
        }
    }

    fn matrix(&self) -> Option<&Matrix> {
        match &self.data {
            Data::Matrix(matrix) => Some(matrix),
            Data::List(_) => None,
        }
    }
}

/// The one layout that fits. If the text `is_graph`, only a square matrix can be one.
pub(super) fn fit(text: &str, hints: &Hints, is_graph: bool) -> Result<Fit, Flaw> {
    if market::is_market(text) {
        let mut stack = Stack::default();
        market::read(text, &mut stack)?;
        return Ok(Fit::of(
            Data::Matrix(stack.into_matrices().remove(0)),
            Some("a Matrix Market matrix"),
        ));
    } else if let Some(ends) = market::konect_ends(text) {
        return Ok(Fit::of(
            Data::List(market::read_konect(text, ends)?),
            Some("a KONECT edge list"),
        ));
    }
    let text = Text::open(text)?;
    let is_list = match hints.format {
        Some(Format::Edges) => Some(true),
        Some(Format::Matrix) => Some(false),
        _ => hints.row_labels.filter(|&given| given).map(|_| false),
    };
    if let Some(columns) =
        Columns::named(&text).filter(|_| is_list != Some(false) && hints.header != Some(false))
    {
        return Ok(Fit::of(Data::List(columns.read(&text, hints)?), None));
    }
    // Two long rows of whole numbers can only list a task in each column, as an array may.
    let is_long = |row: &Row| {
        row.filled().len() > 3 && row.filled().iter().all(|cell| integer(cell).is_some())
    };
    let is_list = match text.sample.len() == 2 && text.sample.iter().all(is_long) {
        true => Some(false),
        false => is_list.or_else(|| list::is_list(&text)),
    };
    let lists = if is_list == Some(false) {
        Vec::new()
    } else {
        Columns::unnamed(&text, hints)
    };
    let grids = if is_list == Some(true) {
        Vec::new()
    } else {
        Grid::of_network(&text, hints)
    };
    let mut outcomes: Vec<_> = (grids.iter())
        .map(|grid| {
            Ok(Fit {
                has_header: grid.has_header,
                has_row_labels: grid.label_column.is_some(),
                ..Fit::of(Data::Matrix(grid.read(&text)?), None)
            })
        })
        .collect();
    // Three columns of only 0 and 1 are no weighted edge list.
    let is_plain = |matrix: &Matrix| text.width > 2 && matrix.shape()[1] > 1 && matrix.is_binary();
    if is_graph && lists.iter().any(Result::is_ok) {
        // Weights that give no graph with two sides are a short list, and not its matrix.
        let any = Hints {
            threshold: Some(0.0),
            ..*hints
        };
        let could_be_graph = |matrix: &Matrix| {
            matrix.shape()[0] == matrix.shape()[1]
                && (hints.format != Some(Format::Undirected)
                    || matrix.is_binary()
                    || matrix.clone().network(&any).is_ok())
        };
        outcomes.retain(|outcome| {
            outcome
                .as_ref()
                .is_ok_and(|fit| fit.matrix().is_some_and(could_be_graph))
        });
    }
    if !outcomes
        .iter()
        .flatten()
        .filter_map(Fit::matrix)
        .any(is_plain)
    {
        outcomes.extend(lists.into_iter().map(|outcome| {
            let (columns, list) = outcome?;
            let sizes: Option<Vec<_>> = text.sample[0]
                .filled()
                .iter()
                .map(|cell| plain_integer(cell))
                .collect();
            let nodes = sizes
                .filter(|sizes| columns.skipped > 0 && sizes[..] != [list.edges().len() as u64])
                .map_or(0, |sizes| sizes[0]);
            Ok(Fit {
                has_header: columns.skipped > 0,
                nodes: nodes as usize,
                ..Fit::of(Data::List(list), None)
            })
        }));
    }
    let (mut fits, mut flaws) = (Vec::new(), Vec::<Flaw>::new());
    for outcome in outcomes {
        outcome.map_or_else(|flaw| flaws.push(flaw), |fit| fits.push(fit));
    }
    match fits.len() {
        // The layout that got furthest is most likely the one that was meant, and a matrix before a list.
        0 => Err(flaws
            .into_iter()
            .rev()
            .max_by_key(Flaw::line)
            .expect("some layout is always tried")),
        1 => Ok(fits.remove(0)),
        _ => Err(ambiguity(&fits, text.sample[0].line).into()),
    }
}

/// Names each reading, with the flags on which the readings differ.
fn ambiguity(fits: &[Fit], first_line: usize) -> BadData {
    let answer = |yes| if yes { "yes" } else { "no" };
    let reading = |fit: &Fit| {
        let is_matrix = fit.matrix().is_some();
        let alike = || {
            fits.iter()
                .filter(|other| other.matrix().is_some() == is_matrix)
        };
        let mut words = String::from(if is_matrix {
            "a matrix"
        } else {
            "an edge list"
        });
        let mut flags = Vec::new();
        if alike().count() < fits.len() {
            flags.push(format!(
                "--format {}",
                if is_matrix { "matrix" } else { "edges" }
            ));
        }
        if alike().any(|other| other.has_header != fit.has_header) {
            let role = if fit.has_header {
                "a header or a line of sizes"
            } else {
                "data"
            };
            words += &format!(", where line {first_line} is {role}");
            flags.push(format!("--header {}", answer(fit.has_header)));
        }
        if alike().any(|other| other.has_row_labels != fit.has_row_labels) {
            words += if fit.has_row_labels {
                ", with labels"
            } else {
                ", with values"
            };
            words += " in its first column";
            flags.push(format!("--row-labels {}", answer(fit.has_row_labels)));
        }
        [words, flags.join(" ")]
    };
    // `--format edges` also says that the first column holds inputs, which a list may leave open.
    let readings = fits.iter().flat_map(|fit| {
        let [words, flags] = reading(fit);
        let is_open = |list| flags.contains("edges") && could_be_undirected(list);
        let undirected = matches!(&fit.data, Data::List(list) if is_open(list)).then(|| {
            [
                words.replace("an edge", "an undirected edge"),
                flags.replace("edges", "undirected"),
            ]
        });
        [[words, flags]].into_iter().chain(undirected)
    });
    BadData::Ambiguous {
        cause: "the file can be read in more than one way".into(),
        readings: readings.collect(),
    }
}

/// Whether a list has a second reading, as an undirected graph with two sides.
fn could_be_undirected(list: &EdgeList) -> bool {
    let read = |format| {
        list.clone().network(&Hints {
            format,
            ..Hints::default()
        })
    };
    matches!(read(None), Err(BadData::Ambiguous { .. })) && read(Some(Format::Undirected)).is_ok()
}
