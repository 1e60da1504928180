//! Tries one reading on a whole table, and says whether it rests on a guess.

use super::Table;
use super::cell;
use super::column::Kind;
use super::grid::Grid;
use super::heading::{Heading, heading};
use super::layout::{Data, Layout, Source};
use super::list::{Columns, List};
use crate::data::{BadData, EdgeList, Ends, Format, Hints, Matrix};

/// A reading that accounts for every row.
pub(super) struct Fit {
    pub shape: Shape,
    pub layout: Layout,
    /// Why it is taken only when a flag asks for it.
    pub guess: Option<String>,
    /// A slip, which spoils this reading but does not speak for any other.
    pub slip: Option<BadData>,
}

pub(super) enum Shape {
    Matrix(Grid),
    /// The columns, and whether `--format edges` would find them.
    List(Columns, bool),
}

impl Fit {
    pub fn matrix(&self) -> Option<(&Grid, &Matrix)> {
        match &self.shape {
            Shape::Matrix(grid) => Some((grid, self.layout.matrix()?)),
            Shape::List(..) => None,
        }
    }
}

/// The readings that were tried.
#[derive(Default)]
pub(super) struct Tried {
    pub fits: Vec<Fit>,
    pub faults: Vec<BadData>,
}

/// The search for a table's readings.
pub(super) struct Trial<'t, 'a> {
    pub table: &'t Table<'a>,
    pub hints: &'t Hints,
    /// The table is known to hold one graph, so a matrix must be square.
    pub is_graph: bool,
    pub tried: Tried,
}

impl Trial<'_, '_> {
    /// Tries two ends and perhaps a weight, with and without a first line that counts them.
    pub fn try_bare(&mut self, columns: Columns) {
        let (table, before) = (self.table, self.tried.fits.len());
        self.try_list(columns.clone(), true, None);
        // If the first two columns are only a guess at the ends, so are the last two.
        let is_open = |fit: &Fit| fit.guess.as_deref() == Some(NO_HEADINGS);
        if let Some(last) = columns
            .weight
            .filter(|_| self.tried.fits[before..].iter().any(is_open))
        {
            let others = Columns {
                ends: [last - 1, last],
                weight: None,
                ..columns.clone()
            };
            self.try_list(others, false, Some(NO_HEADINGS.into()));
        }
        let is_open =
            self.hints.header.is_none() && table.frame.is_none() && table.sample.len() > 2;
        if columns.header > 0 || !is_open || table.sizes().is_none() {
            return;
        }
        let counts = |fit: &Fit, skipped| matches!(&fit.layout.data, Data::List(list) if table.gives_sizes(list, skipped));
        if self
            .tried
            .fits
            .get(before)
            .is_none_or(|whole| counts(whole, 1))
        {
            let mut below = Trial {
                tried: Tried::default(),
                ..*self
            };
            below.try_list(
                Columns {
                    header: 1,
                    ..columns
                },
                true,
                None,
            );
            self.tried
                .fits
                .extend(below.tried.fits.into_iter().filter(|fit| counts(fit, 0)));
        }
    }

    pub fn try_grid(&mut self, grid: Grid) {
        let (table, hints) = (self.table, self.hints);
        let (matrix, labels, has_gaps) = match grid.read(table) {
            Ok(found) => found,
            Err(fault) => return self.tried.faults.push(fault),
        };
        if hints.separator.is_none()
            && matrix.is_full()
            && grid.values.len() > 1
            && table.may_hide_gaps()
        {
            return self.tried.faults.push(BadData::HiddenGaps);
        }
        let rest = table.width - grid.values.end.max(grid.labels.end);
        let is_labelled = grid.header > 0 && !grid.labels.is_empty();
        let is_labelled_last = grid.labels.start > grid.values.start;
        let is_weight = |label: &Source| heading(&label.name) == Some(Heading::Weight);
        let has_weights =
            labels[1].iter().flatten().any(is_weight) && !table.is_labelled_by_corner(&grid);
        let guess = match () {
            _ if hints.format == Some(Format::Matrix) || hints.row_labels > Some(0) => None,
            _ if has_gaps && !is_labelled => {
                Some("some cells are empty or NaN, and could be zeros or missing values")
            }
            _ if rest > 0 || is_labelled_last && (grid.values.len() < 3 || grid.header == 0) => {
                Some("the last column holds words")
            }
            _ if grid.labels.len() > table.corner().max(1) => {
                Some("several columns could hold labels")
            }
            _ if grid.values.len() == 1
                && !matrix.is_binary()
                && (table.corner() != 1 || grid.labels.end > 1) =>
            {
                Some(TALLY)
            }
            _ if has_weights => Some("a column is headed as the weights of a list are"),
            _ => None,
        };
        let mut layout = Layout::of(Data::Matrix(matrix), labels.map(Option::unwrap_or_default));
        let last =
            (table.width - rest..table.width).map(|at| format!("column {}", table.number(at)));
        layout.notes.extend(ignoring(last));
        self.tried.fits.push(Fit {
            shape: Shape::Matrix(grid),
            layout,
            guess: guess.map(String::from),
            slip: None,
        });
    }

    pub fn try_list(&mut self, columns: Columns, is_found: bool, guess: Option<String>) {
        let (table, hints) = (self.table, self.hints);
        let list = match columns.read(table, hints) {
            Ok(list) => list,
            Err(fault) => return self.tried.faults.push(fault),
        };
        let is_chosen = !hints.columns.is_empty();
        let absences = if is_chosen {
            None
        } else {
            self.absences(&columns, &list)
        };
        let is_open = hints.format.is_none() && !self.is_graph && columns.kind == Ends::Unknown;
        let guess = guess.or_else(|| {
            is_open
                .then(|| mixed_ends(table, &columns, &list.edges))?
                .map(String::from)
        });
        let mut layout = Layout::of(Data::List(EdgeList::new(columns.kind)), Default::default());
        let weight = columns
            .weight
            .filter(|&at| is_unknown(columns.heading(table, at)));
        layout
            .notes
            .extend(weight.map(|at| format!("weights from {}", columns.name(table, at))));
        layout.notes.extend(ignoring(
            list.ignored
                .iter()
                .map(|other| columns.name(table, other.at)),
        ));
        layout
            .warnings
            .extend(columns.warning(table, &list).filter(|_| !is_chosen));
        if list.repeated_headers > 0 {
            let count = list.repeated_headers;
            layout
                .warnings
                .push(format!("repeats of the header are skipped ({count} found)"));
        }
        let sizes = table
            .sizes()
            .filter(|sizes| columns.header > 0 && sizes[..] != [list.edges.edges().len() as u64]);
        layout.nodes = sizes.map_or(0, |sizes| sizes[0] as usize);
        let slip = list.slip;
        (layout.data, layout.sources) = (Data::List(list.edges), list.sources);
        let Some((at, other)) = absences else {
            return self.tried.fits.push(Fit {
                shape: Shape::List(columns, is_found),
                layout,
                guess,
                slip,
            });
        };
        let cause = format!("{} may say which tasks are absent", columns.name(table, at));
        for columns in [
            Columns {
                weight: other,
                ..columns.clone()
            },
            columns,
        ] {
            let guess = Some(guess.clone().unwrap_or(cause.clone()));
            self.tried.fits.push(Fit {
                shape: Shape::List(columns, false),
                layout: layout.clone(),
                guess,
                slip: slip.clone(),
            });
        }
    }

    /// A column that may or may not mark absent tasks, and the weights under the other reading.
    fn absences(&self, columns: &Columns, list: &List) -> Option<(usize, Option<usize>)> {
        if let Some(other) = list.ignored.iter().find(|other| other.may_mark_absent()) {
            return Some((other.at, Some(other.at)));
        }
        // A row for every pair of an input and an output is a matrix in long form.
        if let Some(other) = list
            .ignored
            .iter()
            .find(|other| other.may_weigh(self.table, columns))
            && columns.weight.is_none()
            && list.edges.is_complete()
        {
            return Some((other.at, Some(other.at)));
        }
        // Under an unknown heading, a third column may be a delay or a block as well as a weight.
        let at = columns.weight.filter(|_| self.hints.format.is_none())?;
        (is_unknown(columns.heading(self.table, at)) && list.edges.has_absent_edge())
            .then_some((at, None))
    }
}

fn is_unknown(title: &str) -> bool {
    cell::is_text(title) && heading(title).is_none()
}

pub(super) const NO_HEADINGS: &str =
    "no headings say which columns hold the inputs and the outputs";
const TALLY: &str = "the table may be a tally of names and numbers, which is not a network";

/// What else a bare list may be, if it holds both words and numbers.
fn mixed_ends(table: &Table, columns: &Columns, list: &EdgeList) -> Option<&'static str> {
    let kind = |at| table.kind(at, columns.header);
    let never_repeats = |side: usize| {
        let mut is_seen = vec![false; list.names().len()];
        list.edges()
            .all(|ends| !std::mem::replace(&mut is_seen[ends[side] as usize], true))
    };
    let may_be_end = |at| kind(at) == Kind::Whole && heading(columns.heading(table, at)).is_none();
    match columns.ends.map(|end| kind(end) == Kind::Words) {
        [true, true]
            if columns
                .weight
                .is_some_and(|at| may_be_end(at) && is_unknown(columns.heading(table, at))) =>
        {
            Some(NO_HEADINGS)
        }
        [first, second] if first == second => None,
        _ if columns.weight.is_some_and(may_be_end) => Some(NO_HEADINGS),
        _ => (never_repeats(0) || never_repeats(1)).then_some(TALLY),
    }
}

/// The note on the columns that a reading ignores.
fn ignoring(names: impl Iterator<Item = String>) -> Option<String> {
    const NAMED: usize = 12;
    let names: Vec<_> = names.collect();
    let named = names[..names.len().min(NAMED)].join(", ");
    match names.len() {
        0 => None,
        1..=NAMED => Some(format!("ignored {named}")),
        count => Some(format!("ignored {named} and {} more", count - NAMED)),
    }
}
