//! Intensity cost: the least control that meets every target.
//!
//! The cone programme has a dense cone per target, as wide as the model has dimensions, which is slow
//! to solve whole. So Clarabel solves it with the gains confined to a small subspace. Its multipliers
//! then either prove that no gains outside the subspace do better, or give a direction to add to it.
//! The subspace starts with a guess by Newton's method, which usually makes one round enough.

mod basis;
mod newton;
mod problem;
mod proof;
mod shifts;
mod subspace;

use super::error::{CostError, check_numbers};
use super::model::{Control, LinearModel};
use super::response::{Response, Target};
use crate::kernels::Monitor;
use ndarray::Array1;
use problem::Problem;
use subspace::{Scaling, Solution, Subspace};

/// The search ends when the cost is proved to be within this share of the optimum.
const GAP: f64 = 1e-10;
/// If the cost has stopped falling, this share is enough.
const STALLED_GAP: f64 = 1e-8;
/// No other scaling is tried once a control is proved to be within this share of the optimum.
const CLOSE_GAP: f64 = 1e-6;
/// A control that cannot be proved to be within this share of the optimum is no answer.
const WIDEST_GAP: f64 = 1e-4;
/// After this many directions, the programme is solved whole.
const MOST_DIRECTIONS: usize = 60;
/// The most entries in the cones of a programme that is solved whole.
const MOST_ENTRIES: usize = 50_000_000;

/// The least control that meets some targets.
#[derive(Clone, Debug, PartialEq)]
pub struct Optimum {
    /// Σ (gain − rest gain)² + Σ offset² + Σ bias².
    pub cost: f64,
    /// The control.
    pub control: Control,
    /// The probability that it gives each target, which is at least the one required.
    pub probabilities: Vec<f64>,
}

/// Finds the least control that meets all `targets`. A gain costs its squared distance from
/// `rest_gain`: 0 is the slides' objective, and 1 charges for leaving the uncontrolled network.
pub fn intensity_cost(
    model: &LinearModel,
    targets: &[Target],
    rest_gain: f64,
) -> Result<Optimum, CostError> {
    monitored_cost(model, targets, rest_gain, &Monitor::default())
}

pub fn monitored_cost(
    model: &LinearModel,
    targets: &[Target],
    rest_gain: f64,
    monitor: &Monitor,
) -> Result<Optimum, CostError> {
    let numbered: Vec<_> = targets.iter().copied().enumerate().collect();
    Target::check_all(&numbered, model.output_count())?;
    check_numbers("rest_gain", [&rest_gain])?;
    let responses: Vec<Response> = targets.iter().map(|target| target.response).collect();
    let verified = |control: Control| {
        let probabilities = model.probabilities(&control, &responses).ok()?;
        let mut pairs = targets.iter().zip(&probabilities);
        let departures = control.gain.iter().map(|gain| gain - rest_gain);
        let parts = departures.chain(control.offset.iter().chain(&control.bias).copied());
        let cost = parts.map(|part| part * part).sum();
        let met = pairs.all(|(target, &achieved)| achieved >= target.probability);
        met.then_some(Optimum {
            cost,
            control,
            probabilities,
        })
    };
    if let Some(at_rest) = verified(model.uniform_control(rest_gain)) {
        return Ok(at_rest);
    }
    let problem = Problem::new(model, targets, rest_gain, monitor);
    // Each scaling rounds differently. Any may give the cheapest control, and any the best bound.
    let (mut best, mut least, mut failure) = (None::<Optimum>, 0f64, None);
    for scaling in [Scaling::FromRest, Scaling::FromZero, Scaling::ByEffect] {
        match optimise(&problem, scaling) {
            _ if monitor.is_cancelled() => return Err(CostError::Cancelled),
            Ok(solution) => {
                least = least.max(solution.least - problem.cost_of_rounding(&solution.multipliers));
                let found = best.into_iter().chain(verified(problem.control(&solution)));
                best = found.min_by(|a, b| a.cost.total_cmp(&b.cost));
            }
            Err(cause) => failure = Some(cause),
        }
        if let Some(optimum) = best.take_if(|best| best.cost * (1.0 - CLOSE_GAP) <= least) {
            return Ok(optimum);
        }
    }
    match best {
        Some(optimum) if optimum.cost * (1.0 - WIDEST_GAP) <= least => Ok(optimum),
        Some(optimum) => Err(CostError::Unsolved(format!(
            "rounding hides the least cost, which lies between {least:.4e} and {:.4e}",
            optimum.cost
        ))),
        None => Err(failure.unwrap_or(CostError::Unsolved(
            "the optimum is lost in rounding".into(),
        ))),
    }
}

fn optimise(problem: &Problem, scaling: Scaling) -> Result<Solution, CostError> {
    let dimensions = problem.model.dimension_count();
    let mut subspace = Subspace::new(problem, scaling);
    subspace.add(Array1::from_elem(dimensions, problem.rest_gain));
    if subspace.len() < dimensions
        && let Some(gain) = newton::guess_gain(problem)
    {
        subspace.add(gain);
    }
    let mut last_cost = f64::INFINITY;
    while let Ok(solution) = subspace.solve() {
        if subspace.len() == dimensions {
            return Ok(solution);
        }
        let scale = solution.cost;
        let stalled = last_cost - solution.cost < GAP * scale;
        let enough = scale * if stalled { STALLED_GAP } else { GAP };
        let step = proof::examine(problem, &solution, enough);
        tracing::debug!(
            "{} directions: cost {}, gap {:e}",
            subspace.len(),
            solution.cost,
            step.gap
        );
        if step.gap <= enough {
            let least = solution.least - step.gap.max(0.0);
            return Ok(Solution { least, ..solution });
        }
        // One round without a new direction is a stall, and a second is the end.
        let widened = subspace.len() < MOST_DIRECTIONS && subspace.add(step.direction);
        if stalled && !widened {
            break;
        }
        last_cost = solution.cost;
    }
    if dimensions * dimensions * problem.constraints.len() > MOST_ENTRIES
        || problem.monitor.is_cancelled()
    {
        return Err(CostError::Unsolved(
            "no optimum was proved, and it is too large to solve whole".into(),
        ));
    }
    tracing::debug!("solving the whole programme");
    Subspace::whole(problem, scaling).solve()
}

#[cfg(test)]
pub fn whole_cost(model: &LinearModel, targets: &[Target], rest_gain: f64) -> Option<f64> {
    let problem = Problem::new(model, targets, rest_gain, &Monitor::default());
    Some(
        Subspace::whole(&problem, Scaling::FromRest)
            .solve()
            .ok()?
            .cost,
    )
}

#[cfg(test)]
pub fn guessed_gain(
    model: &LinearModel,
    targets: &[Target],
    rest_gain: f64,
) -> Option<Array1<f64>> {
    newton::guess_gain(&Problem::new(
        model,
        targets,
        rest_gain,
        &Monitor::default(),
    ))
}
