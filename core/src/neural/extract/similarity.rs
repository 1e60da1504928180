//! Correlations between tasks.

use super::model::fisher_z;
use crate::kernels::{Monitor, Progress};
use ndarray::{Array2, ArrayView2, ArrayView3, Axis, s};
use rayon::prelude::*;

/// How far a given matrix may be from a correlation matrix: enough for one rounded to two places.
const ROUNDING: f64 = 0.0101;

/// A matrix is not one of activity, or of correlations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct BadMatrix {
    /// The row at fault, if one is. The problem is then the rest of a sentence about it.
    pub task: Option<usize>,
    /// What is wrong.
    pub problem: String,
}

fn bad<T>(task: Option<usize>, problem: impl Into<String>) -> Result<T, BadMatrix> {
    let problem = problem.into();
    Err(BadMatrix { task, problem })
}

/// The Pearson correlation of each pair of tasks at one layer.
#[derive(Clone, Debug, PartialEq)]
pub struct Similarity {
    /// With several runs, these are corrected for noise.
    pub(super) correlations: Array2<f64>,
    /// With several runs, the correlations before that correction. The diagonal holds reliabilities.
    across_runs: Option<Array2<f64>>,
    pub(super) runs: usize,
    /// The number of units behind each correlation, if known.
    pub(super) units: Option<usize>,
    /// By how many standard errors the more active units differ more between tasks, or 0 if unknown.
    /// Added noise leaves it near 0. Tasks that drive logistic units differently raise it.
    pub(super) modulation: f64,
}

impl Similarity {
    /// The most tasks: time and memory grow with their square.
    pub const MAX_TASKS: usize = 5000;

    /// Correlates the tasks of `activity`, which is runs × tasks × units. With several runs, only
    /// products of different runs count, so that noise adds no bias, even if a run's tasks share it.
    /// The result means nothing if `monitor` is cancelled.
    pub(crate) fn of_activity(
        activity: ArrayView3<f64>,
        monitor: &Monitor,
    ) -> Result<Similarity, BadMatrix> {
        let (runs, tasks, units) = activity.dim();
        for (run, matrix) in activity.outer_iter().enumerate() {
            check_cells(matrix).map_err(|mut fault| {
                if runs > 1 && fault.task.is_some() {
                    fault.problem += &format!(" of run {}", run + 1);
                }
                fault
            })?;
        }
        if runs == 0 || units < 2 {
            let problem =
                "a correlation needs a run with at least two units, which are the columns";
            return bad(None, problem);
        }
        let mut scores = activity.as_standard_layout().into_owned();
        for (task, mut rows) in scores.axis_iter_mut(Axis(1)).enumerate() {
            // Scaling first keeps the squares of huge or tiny values in range.
            let first = rows[[0, 0]];
            rows /= rows.fold(f64::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
            for mut row in rows.rows_mut() {
                row -= row[0];
                row -= row.sum() / units as f64;
            }
            let total = rows.sum_axis(Axis(0));
            let length = total.dot(&total).sqrt();
            if length == 0.0 {
                let value = if runs == 1 {
                    first.to_string()
                } else {
                    "on average the same".into()
                };
                return bad(
                    Some(task),
                    format!("is {value} at every unit, so it has no correlation with other tasks"),
                );
            }
            rows /= length;
        }
        let totals = scores.sum_axis(Axis(0));
        // Row by row, because a matrix product rounds differently on different processors.
        let correlation = |a: usize, b: usize| {
            let mut r = totals.row(a).dot(&totals.row(b));
            if runs > 1 {
                let within_run = scores.outer_iter().map(|run| run.row(a).dot(&run.row(b)));
                r = (r - within_run.sum::<f64>()) * runs as f64 / (runs - 1) as f64;
            }
            r.clamp(-1.0, 1.0)
        };
        let mut measured = Array2::zeros((tasks, tasks));
        for a in (0..tasks).take_while(|_| !monitor.is_cancelled()) {
            monitor.report(Progress {
                stage: "correlating tasks",
                fraction: (a as f64 / tasks as f64).powi(2),
                count: None,
            });
            let others = (0..a + 1).into_par_iter().with_min_len(64);
            let row: Vec<f64> = others.map(|b| correlation(a, b)).collect();
            measured
                .slice_mut(s![a, ..=a])
                .assign(&ndarray::aview1(&row));
            measured
                .slice_mut(s![..=a, a])
                .assign(&ndarray::aview1(&row));
        }
        let across_runs = (runs > 1).then(|| measured.clone());
        let roots = measured
            .diag()
            .mapv(|reliability| reliability.max(0.0).sqrt());
        for ((a, b), r) in measured.indexed_iter_mut() {
            let ceiling = roots[a] * roots[b];
            if a == b {
                *r = 1.0;
            } else if runs > 1 {
                *r = if ceiling > 0.0 {
                    (*r / ceiling).clamp(-1.0, 1.0)
                } else {
                    0.0
                };
            }
        }
        Ok(Similarity {
            correlations: measured,
            across_runs,
            runs,
            units: Some(units),
            modulation: modulation(&totals).unwrap_or(0.0),
        })
    }

    /// Takes a matrix of correlations, or of another similarity that is 1 between a task and itself.
    pub(crate) fn of_correlations(
        matrix: ArrayView2<f64>,
        units: Option<usize>,
    ) -> Result<Similarity, BadMatrix> {
        let (rows, columns) = matrix.dim();
        if rows != columns {
            return bad(
                None,
                format!(
                    "a similarity matrix is square, but this is {rows} × {columns}; for activity, leave out --similarity"
                ),
            );
        }
        check_cells(matrix)?;
        for ((task, other), &value) in matrix.indexed_iter() {
            let (mirrored, column) = (matrix[[other, task]], other + 1);
            if task == other && (value - 1.0).abs() > ROUNDING {
                return bad(
                    Some(task),
                    format!(
                        "has similarity {value} with itself, not 1; turn distances or covariances into correlations first"
                    ),
                );
            } else if value.abs() > 1.0 + ROUNDING {
                return bad(
                    Some(task),
                    format!("has {value} in column {column}, but a similarity lies from -1 to 1"),
                );
            } else if (value - mirrored).abs() > ROUNDING {
                return bad(
                    Some(task),
                    format!(
                        "has {value} in column {column}, but {mirrored} across the diagonal; the matrix must be symmetric"
                    ),
                );
            }
        }
        let mut correlations = ((&matrix + &matrix.t()) / 2.0).clamp(-1.0, 1.0);
        correlations.diag_mut().fill(1.0);
        Ok(Similarity {
            correlations,
            across_runs: None,
            runs: 1,
            units,
            modulation: 0.0,
        })
    }

    /// The number of tasks.
    pub fn task_count(&self) -> usize {
        self.correlations.nrows()
    }

    /// The correlations, with a row and a column per task. Runs correct them for noise.
    pub fn correlations(&self) -> &Array2<f64> {
        &self.correlations
    }

    /// The correlations as measured, which noise has weakened.
    pub(super) fn measured(&self) -> &Array2<f64> {
        self.across_runs.as_ref().unwrap_or(&self.correlations)
    }

    /// The same tasks in another order.
    pub(super) fn reordered(&self, order: &[usize]) -> Similarity {
        let reorder = |matrix: &Array2<f64>| matrix.select(Axis(0), order).select(Axis(1), order);
        Similarity {
            correlations: reorder(&self.correlations),
            across_runs: self.across_runs.as_ref().map(reorder),
            ..*self
        }
    }

    /// The correlation of two tasks once the mean standardised pattern is taken from every task.
    pub(super) fn centred(&self) -> impl Fn(usize, usize) -> f64 {
        let means = self
            .correlations
            .mean_axis(Axis(1))
            .expect("there is a task");
        let grand = means.sum() / means.len() as f64;
        let lengths = means.mapv(|mean| (1.0 - 2.0 * mean + grand).max(1e-12).sqrt());
        move |a, b| {
            let product = self.correlations[[a, b]] - means[a] - means[b] + grand;
            (product / (lengths[a] * lengths[b])).clamp(-1.0, 1.0)
        }
    }
}

fn modulation(scores: &Array2<f64>) -> Option<f64> {
    let [means, spreads] = [scores.mean_axis(Axis(0))?, scores.std_axis(Axis(0), 0.0)]
        .map(|values| &values - values.sum() / values.len() as f64);
    let r = means.dot(&spreads) / (means.dot(&means) * spreads.dot(&spreads)).sqrt();
    let freedom = scores.ncols().saturating_sub(3) as f64;
    r.is_finite().then(|| fisher_z(r) * freedom.sqrt())
}

fn check_cells(matrix: ArrayView2<f64>) -> Result<(), BadMatrix> {
    let (tasks, most) = (matrix.nrows(), Similarity::MAX_TASKS);
    if !(1..=most).contains(&tasks) {
        return bad(
            None,
            format!(
                "there are {tasks} rows, but there must be a row for each of 1 to {most} tasks"
            ),
        );
    }
    // A task without a correlation spoils a cell in every other row too, so name the worst row.
    let missing = |task: &usize| {
        matrix
            .row(*task)
            .iter()
            .filter(|value| !value.is_finite())
            .count()
    };
    let worst = (0..tasks)
        .rev()
        .max_by_key(missing)
        .expect("there is a task");
    match matrix
        .row(worst)
        .iter()
        .position(|value| !value.is_finite())
    {
        Some(column) => bad(
            Some(worst),
            format!(
                "has a missing, NaN or infinite value in column {}",
                column + 1
            ),
        ),
        None => Ok(()),
    }
}
