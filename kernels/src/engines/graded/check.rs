//! The check of a witness. It follows the definition, in exact arithmetic throughout.

use super::Problem;
use super::decimal::Decimal;
use crate::Task;

/// Why tasks cannot run together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Overload {
    /// The network does not have the task.
    #[error("{0:?} does not exist")]
    Absent(Task),
    /// The task has the input or the output of an earlier one.
    #[error("{0:?} shares its input or output")]
    Shared(Task),
    /// The other tasks' inputs drive the task's output by more than it tolerates.
    #[error("{0:?} has more interference than it tolerates")]
    Exceeded(Task),
}

/// Checks that `tasks` belong to the problem's network and can all be performed at once.
pub fn check(problem: &Problem, tasks: &[Task]) -> Result<(), Overload> {
    let network = problem.network;
    let weight = |task| Some(Decimal::of(problem.weights[network.task_index(task)?]));
    let [mut inputs, mut outputs] = network
        .sides()
        .each_ref()
        .map(|side| vec![false; side.len()]);
    for &task in tasks {
        network.task_index(task).ok_or(Overload::Absent(task))?;
        let ends = [
            &mut inputs[task.input as usize],
            &mut outputs[task.output as usize],
        ];
        if ends
            .map(|is_used| std::mem::replace(is_used, true))
            .contains(&true)
        {
            return Err(Overload::Shared(task));
        }
    }
    for &task in tasks {
        let feeders = network.outputs().neighbours(task.output as usize).iter();
        let others = feeders.filter(|&&input| input != task.input && inputs[input as usize]);
        let weights = others.filter_map(|&input| weight(Task { input, ..task }));
        let Some(interference) = weights.reduce(Decimal::plus) else {
            continue;
        };
        let own = weight(task).ok_or(Overload::Absent(task))?;
        if interference
            .compare(&own.times(Decimal::of(problem.tolerance)))
            .is_gt()
        {
            return Err(Overload::Exceeded(task));
        }
    }
    Ok(())
}
