//! A layer's recording as a caller gives it, and the matching of its tasks with the other layer's.

use super::Options;
use super::similarity::{BadMatrix, Similarity};
use crate::kernels::Monitor;
use crate::labels::Labels;
use crate::neural::NeuralError;
use ndarray::{ArrayD, ArrayView2, Axis, Ix2, Ix3};
use std::collections::HashMap;

/// What was recorded at one layer.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layer {
    /// What messages call it, such as the name of its file.
    pub source: String,
    /// Activity, as tasks × units or runs × tasks × units; or correlations, as tasks × tasks.
    pub values: ArrayD<f64>,
    /// The tasks' names. Where both layers have them, they decide which rows belong together.
    pub rows: Labels,
    /// The columns' names, which matter only for correlations.
    pub columns: Labels,
}

/// The tasks' names and the two layers' similarities, in the hidden layer's order.
pub fn measure(
    [hidden, output]: &[Layer; 2],
    options: &Options,
    monitor: &Monitor,
) -> Result<(Vec<String>, [Similarity; 2]), NeuralError> {
    let (hidden_names, first) = hidden.measure(options, monitor)?;
    let (output_names, mut second) = output.measure(options, monitor)?;
    let (count, other) = (first.task_count(), &hidden.source);
    if second.task_count() != count {
        let axes = match hidden.values.ndim().max(output.values.ndim()) {
            3 => ", and three axes are runs × tasks × units",
            _ => "",
        };
        let rows = second.task_count();
        return Err(output.refuse(format!(
            "there are {rows} rows, but {other} has {count}; both need a row per task{axes}"
        )));
    }
    if hidden_names.is_given() && output_names.is_given() {
        let order = match_names(hidden_names, output_names, count).map_err(|name| {
            output.refuse(format!("there is no row for task `{name}` of {other}"))
        })?;
        second = second.reordered(&order);
    }
    let names = if hidden_names.is_given() {
        hidden_names
    } else {
        output_names
    };
    let names = (0..count).map(|task| names.name(task).into()).collect();
    Ok((names, [first, second]))
}

impl Layer {
    fn refuse(&self, problem: impl std::fmt::Display) -> NeuralError {
        NeuralError::Invalid(format!("{}: {problem}", self.source))
    }

    fn measure(
        &self,
        options: &Options,
        monitor: &Monitor,
    ) -> Result<(&Labels, Similarity), NeuralError> {
        let mut names = &self.rows;
        let matrix = self.values.view().into_dimensionality::<Ix2>().ok();
        let runs = self.values.view().into_dimensionality::<Ix3>().ok();
        let Some(activity) = runs.or(matrix.map(|matrix| matrix.insert_axis(Axis(0)))) else {
            let axes = self.values.ndim();
            return Err(self.refuse(format!(
                "activity is tasks × units or runs × tasks × units, but the number of axes is {axes}"
            )));
        };
        let (_, tasks, units) = activity.dim();
        if !self.rows.fits(tasks) || !self.columns.fits(units) {
            return Err(self.refuse("the names are not as many as the rows or columns"));
        }
        let measured = match (options.similarity, matrix) {
            (Some(true), None) => {
                return Err(self.refuse("a similarity matrix has two axes; for runs × tasks × units, leave out --similarity"));
            }
            (Some(true), Some(matrix)) => {
                let mut order: Vec<usize> = (0..units).collect();
                if tasks == units && self.columns.is_given() {
                    names = if names.is_given() {
                        names
                    } else {
                        &self.columns
                    };
                    order = match_names(names, &self.columns, tasks).unwrap_or(order);
                }
                Similarity::of_correlations(matrix.select(Axis(1), &order).view(), options.units)
            }
            (None, _)
                if tasks > 1
                    && !activity.is_empty()
                    && activity.outer_iter().all(compares_tasks) =>
            {
                return Err(self.refuse(
                    "this is square and symmetric, so it seems to compare tasks with each other; add --similarity if it holds correlations, or --similarity=no if it is activity",
                ));
            }
            _ => Similarity::of_activity(activity, monitor),
        };
        let blame = |BadMatrix { task, problem }| match task {
            Some(task) if names.is_given() => {
                self.refuse(format!("task `{}` {problem}", names.name(task)))
            }
            Some(task) => self.refuse(format!("task {task} (row {}) {problem}", task + 1)),
            None => self.refuse(problem),
        };
        Ok((names, measured.map_err(blame)?))
    }
}

/// Whether `matrix` looks like correlations, covariances or distances. Activity in which each unit
/// is either on or off can be symmetric too, and is taken for activity.
fn compares_tasks(matrix: ArrayView2<f64>) -> bool {
    let tolerance = 0.0101 * matrix.fold(0.0, |most: f64, value| most.max(value.abs()));
    let is_mirrored =
        |((a, b), value): ((usize, usize), &f64)| (value - matrix[[b, a]]).abs() <= tolerance;
    if !matrix.is_square() || !matrix.indexed_iter().all(is_mirrored) {
        return false;
    }
    let on = matrix[[0, 0]];
    let off = match on {
        1.0 => 0.0,
        _ => matrix.fold(on, |least, &value| least.min(value)),
    };
    !(matrix.iter()).all(|value| (value - on).abs().min((value - off).abs()) <= tolerance)
}

/// The place in `given` of each name in `wanted`, or the first name that it lacks.
fn match_names(wanted: &Labels, given: &Labels, count: usize) -> Result<Vec<usize>, String> {
    let mut places: HashMap<String, Vec<usize>> = HashMap::new();
    for place in (0..count).rev() {
        let name = given.name(place).to_lowercase();
        places.entry(name).or_default().push(place);
    }
    let find = |task| {
        let name = wanted.name(task);
        (places.get_mut(&name.to_lowercase()).and_then(Vec::pop)).ok_or_else(|| name.into_owned())
    };
    (0..count).map(find).collect()
}
