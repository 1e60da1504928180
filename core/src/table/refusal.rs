//! Takes a table's one plausible reading, or says why there is none.

use super::Table;
use super::fit::{Fit, Shape, Tried};
use super::grid::Grid;
use super::layout::{Data, Layout};
use crate::data::{BadData, Choice, Ends, Format, Hints, Place};

impl Table<'_> {
    pub(super) fn settle(
        &self,
        tried: Tried,
        hints: &Hints,
        is_graph: bool,
    ) -> Result<Layout, BadData> {
        let Tried { mut fits, faults } = tried;
        let is_far_fetched = |fit: &Fit| fit.slip.is_some() && fit.guess.is_some();
        if fits.is_empty() || !faults.is_empty() && fits.iter().all(is_far_fetched) {
            // The reading that got furthest is most likely the one that was meant, and the first of those.
            let line = |fault: &BadData| match *fault {
                BadData::At(Place::Line(line, _), _) => line,
                _ => usize::MAX,
            };
            let no_list =
                || BadData::MissingEnd.advised("name the columns that hold them with --columns");
            return Err(faults
                .into_iter()
                .rev()
                .max_by_key(line)
                .unwrap_or_else(no_list));
        } else if fits.iter().all(|fit| fit.slip.is_some())
            || fits[0].slip.is_some() && fits[0].guess.is_none()
        {
            return Err(fits.remove(0).slip.expect("it has a slip"));
        } else if fits.len() == 1 && fits[0].guess.is_none() {
            return Ok(fits.remove(0).layout);
        }
        let mut choices = Vec::new();
        for fit in &fits {
            for choice in self.choices(fit, &fits, hints, is_graph) {
                if !choices.contains(&choice) {
                    choices.push(choice);
                }
            }
        }
        let is_unheaded = |fit: &Fit| match &fit.shape {
            Shape::List(columns, _) => columns.kind == Ends::Unknown,
            Shape::Matrix(_) => fit.guess.is_some(),
        };
        let has_other_columns = self.corner() + 2 < self.width && fits.iter().any(is_unheaded);
        let cause = match fits.iter().all(|fit| fit.guess.is_some()) {
            true => fits.pop().and_then(|fit| fit.guess),
            false => None,
        };
        let mut cause = cause.unwrap_or("the table can be read in more than one way".into());
        if has_other_columns {
            cause += " (for a list in any other columns, name them with --columns)";
        }
        Err(BadData::ambiguous(cause, choices))
    }

    /// What a reading means, with flags that leave nothing else open.
    fn choices(&self, fit: &Fit, all: &[Fit], hints: &Hints, is_graph: bool) -> Vec<Choice> {
        let is_matrix = |fit: &Fit| matches!(fit.shape, Shape::Matrix(_));
        let header = |fit: &Fit| match &fit.shape {
            Shape::Matrix(grid) => grid.header,
            Shape::List(columns, _) => columns.header,
        };
        let alike = || {
            all.iter()
                .filter(|other| is_matrix(other) == is_matrix(fit))
        };
        // `--format matrix` would bring back every matrix that the first rows allow.
        let grids = is_matrix(fit)
            .then(|| self.grids(hints).ok())
            .flatten()
            .unwrap_or_default();
        let is_format_taken =
            hints.format == Some(Format::Undirected) && alike().count() < all.len();
        let count = |count: usize| match count {
            0 => "no".into(),
            1 => "yes".into(),
            _ => count.to_string(),
        };
        let (mut details, mut flags) = (Vec::new(), Vec::new());
        let (kind, mut format) = match &fit.shape {
            Shape::Matrix(grid) => {
                let labels = grid.labels.len();
                let differs = |other: &Grid| other.labels != grid.labels;
                if labels > 1 || grids.iter().any(differs) || is_format_taken {
                    details.push(match labels {
                        0 => "the first column holds values".into(),
                        1 => "the first column holds labels".into(),
                        _ => format!("the first {labels} columns hold labels"),
                    });
                    flags.push(format!("--row-labels {}", count(labels)));
                }
                let kind = if grid.values.len() == 1 {
                    "a matrix with one output"
                } else {
                    "a matrix"
                };
                (kind, Some("--format matrix"))
            }
            Shape::List(columns, is_found) => {
                let [input, output] = columns.ends.map(|end| columns.name(self, end));
                if !is_found || columns.header > 0 {
                    details.push(format!("from {input} to {output}"));
                    details.extend(
                        columns
                            .weight
                            .map(|at| format!("weighted by {}", columns.name(self, at))),
                    );
                }
                let used = columns.ends.into_iter().chain(columns.weight);
                let keys = Vec::from_iter(used.map(|at| columns.key(self, at))).join(",");
                if (!is_found || is_format_taken) && hints.columns.is_empty() {
                    flags.push(format!("--columns {keys}"));
                }
                ("an edge list", is_found.then_some("--format edges"))
            }
        };
        let mut headers = alike()
            .map(header)
            .chain(grids.iter().map(|grid| grid.header));
        if headers.any(|other| other != header(fit)) {
            let rows = header(fit);
            let line = self.sample[rows.max(1) - 1].line;
            let role = if rows > 0 {
                "a header or a line of sizes"
            } else {
                "data"
            };
            details.push(format!("line {line} is {role}"));
            flags.push(format!(
                "--header {}",
                count(if rows > 1 { line } else { rows })
            ));
        }
        if hints.format.is_some() || alike().count() == all.len() && fit.guess.is_none() {
            format = None;
        }
        let details = match details.is_empty() {
            true => String::new(),
            false => format!(" ({})", details.join(", ")),
        };
        let choice = |meaning: &str, first: Option<&str>| {
            let flags = first.into_iter().chain(flags.iter().map(String::as_str));
            Choice::new(
                format!("{meaning}{details}"),
                Vec::from_iter(flags).join(" "),
            )
        };
        // The flags would also silence a doubt about the values, so each of its choices is listed.
        let doubt = match &fit.layout.data {
            _ if is_graph || hints.format.is_some() => None,
            Data::Matrix(matrix) => matrix.doubt(hints.has_tolerance),
            Data::List(list) => list.is_undirected().err(),
        };
        match doubt {
            Some(BadData::Ambiguous { choices, .. }) => (choices.iter())
                .map(|other| choice(&other.meaning, Some(&other.flags)))
                .collect(),
            Some(BadData::Sums(place, line)) => {
                let meaning = format!(
                    "{kind} whose {place} {line} is no total, although it is the sum of the others"
                );
                vec![choice(&meaning, Some("--format matrix"))]
            }
            _ => vec![choice(kind, format)],
        }
    }
}
