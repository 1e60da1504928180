//! Correlations between tasks.

use ndarray::{Array2, ArrayView2, Axis};

/// How far a given matrix may be from a correlation matrix: enough for one rounded to two places.
const ROUNDING: f64 = 0.0101;

/// A matrix is not one of activity, or of correlations.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{problem}")]
pub struct BadMatrix {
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
    pub(super) correlations: Array2<f64>,
    /// The number of units behind each correlation, if known.
    pub(super) units: Option<usize>,
    /// The correlation, over units, of a unit's mean activity with its spread between tasks, if known.
    /// Added noise leaves it near 0. Tasks that drive logistic units differently raise it.
    pub(super) modulation: Option<f64>,
}

impl Similarity {
    /// The most tasks: time and memory grow with their square.
    pub const MAX_TASKS: usize = 5000;

    /// Correlates the rows of `activity`, which has a row per task and a column per unit.
    pub fn of_activity(activity: ArrayView2<f64>) -> Result<Similarity, BadMatrix> {
        check_cells(activity)?;
        if activity.ncols() < 2 {
            return bad(
                None,
                "a correlation needs at least two units, which are the columns",
            );
        }
        let mut scores = activity.as_standard_layout().into_owned();
        for (task, mut row) in scores.rows_mut().into_iter().enumerate() {
            let first = row[0];
            if row.iter().all(|&value| value == first) {
                return bad(
                    Some(task),
                    format!("is {first} at every unit, so it has no correlation with other tasks"),
                );
            }
            // Scaling first keeps the squares of huge or tiny values in range.
            row /= row.fold(0.0, |largest: f64, value| largest.max(value.abs()));
            row -= row.sum() / row.len() as f64;
            row /= row.dot(&row).sqrt();
        }
        // Row by row, because a matrix product rounds differently on different processors.
        let mut correlations = Array2::eye(scores.nrows());
        for b in 0..scores.nrows() {
            for a in 0..b {
                let r = scores.row(a).dot(&scores.row(b)).clamp(-1.0, 1.0);
                (correlations[[a, b]], correlations[[b, a]]) = (r, r);
            }
        }
        Ok(Similarity {
            correlations,
            units: Some(activity.ncols()),
            modulation: modulation(&scores),
        })
    }

    /// Takes a matrix of correlations, or of another similarity that is 1 between a task and itself.
    pub fn of_correlations(matrix: ArrayView2<f64>) -> Result<Similarity, BadMatrix> {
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
            units: None,
            modulation: None,
        })
    }

    /// The number of tasks.
    pub fn task_count(&self) -> usize {
        self.correlations.nrows()
    }

    /// The correlations, with a row and a column per task.
    pub fn correlations(&self) -> &Array2<f64> {
        &self.correlations
    }

    /// Whether the tasks divide the units among themselves in equal shares, with next to no noise.
    pub(super) fn is_partition(&self) -> bool {
        let disjoint = -1.0 / (self.task_count() - 1) as f64;
        let mut pairs = self.correlations.indexed_iter();
        pairs.all(|((a, b), r)| a == b || (r - disjoint).abs() < ROUNDING)
    }

    /// The same tasks in another order.
    pub fn reordered(&self, order: &[usize]) -> Similarity {
        let correlations = self
            .correlations
            .select(Axis(0), order)
            .select(Axis(1), order);
        Similarity {
            correlations,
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
    r.is_finite().then_some(r)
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
