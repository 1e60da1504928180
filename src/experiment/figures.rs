//! Figures 5 to 7 of an experiment.

use crate::neural::experiment::Results;
use crate::plot::{Figure, neural};

/// Figures 5 and 6 show the first network. A figure with nothing to show says why, so that none is
/// left over from an earlier run.
pub fn figures(results: &Results) -> [Figure; 3] {
    let blank = |why: &dyn std::fmt::Display| Figure::message(why);
    let first = &results.outcomes[0];
    let names: Vec<String> = (0..first.tasks.len())
        .map(|task| task.to_string())
        .collect();
    let verdict = if first.is_recovered() { "is" } else { "is not" };
    let [extraction, pairings] = match &first.extracted {
        Some((layers, found)) => [
            neural::extraction(layers, found, &names).caption(format!(
                "Network 0. The extracted graph {verdict} the trained one."
            )),
            neural::pairings(found, &names).unwrap_or_else(|cause| blank(&cause)),
        ],
        None => [(); 2].map(|()| blank(&"Training left network 0 with constant activity.")),
    };
    let multitasking = match results.comparisons.is_empty() {
        true => blank(&NO_COMPARISON),
        false => neural::multitasking(results),
    };
    [extraction, pairings, multitasking]
}

/// What to say in place of the comparisons, when there are none.
pub const NO_COMPARISON: &str = "No network has both independent and interfering sets of one size, so there is nothing to compare.";
