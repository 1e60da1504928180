//! Recognises a grouping that has no rival, so that many tasks need not be fitted.
//!
//! A fit of the model takes dozens of passes over all pairs of tasks. This takes one.

use super::Similarity;
use super::model::Model;
use super::tree::Tree;
use kodama::Method;
use statrs::statistics::Statistics;

/// Fewer tasks are quick to fit, and have too few pairs to show how far errors reach.
const FEWEST_TASKS: usize = 100;
/// The gap between the two kinds of pair, in standard deviations of the more scattered kind.
const GAP: f64 = 3.0;

/// The groups, if the least alike pair within any is far above the most alike pair between any.
/// With runs, the patterns within them must also correlate above `related`.
pub fn separated(layer: &Similarity, model: &Model, related: f64) -> Option<Vec<u32>> {
    let tasks = Some(layer.task_count()).filter(|&tasks| tasks >= FEWEST_TASKS)?;
    let tree = Tree::new(tasks, Method::Single, |a, b| layer.correlations[[a, b]]);
    let groups = tree.widest_cuts().next()?;
    let (mut between, mut within, mut shared) = (Vec::new(), Vec::new(), None);
    // One group among single tasks could also be one pattern, which noise hides in the others.
    let mut has_two_groups = false;
    for (a, b, z) in model.pairs() {
        if groups[a] != groups[b] {
            between.push(z);
        } else if layer.runs > 1 && layer.correlations[[a, b]] < related {
            return None;
        } else {
            within.push(z);
            has_two_groups |= *shared.get_or_insert(groups[a]) != groups[a];
        }
    }
    let variance = [&between, &within].map(|z| z.population_variance());
    let deviation = variance.into_iter().fold(model.variance, f64::max).sqrt();
    let gap = Statistics::min(&within) - Statistics::max(&between);
    (has_two_groups && gap > GAP * deviation).then_some(groups)
}

#[cfg(test)]
mod tests {
    use super::super::search::search;
    use super::*;
    use crate::kernels::Monitor;
    use crate::kernels::random::Stream;
    use ndarray::{Array2, Array3};

    #[test]
    fn separated_groups_are_those_that_the_model_finds() {
        let (stream, monitor) = (&mut Stream::keyed(&[1]), &Monitor::default());
        let patterns = Array2::from_shape_simple_fn((120, 300), || stream.unit());
        for (runs, size, noise, is_separated) in [
            (1, 2, 0.3, true),
            (1, 7, 0.6, true),
            (3, 40, 0.5, true),
            (1, 7, 3.0, false),
            (1, 1, 0.3, false),
            (1, 119, 0.3, false),
            (1, 120, 0.3, false),
        ] {
            let activity = Array3::from_shape_fn((runs, 120, 300), |(_, task, unit)| {
                patterns[[task / size, unit]] + noise * stream.unit()
            });
            let layer = Similarity::of_activity(activity.view(), monitor).unwrap();
            let model = Model::of(&layer);
            let found = separated(&layer, &model, 0.6);
            assert_eq!(found.is_some(), is_separated, "{size} {noise}");
            if let Some(groups) = found {
                assert!((0..120).all(|task| groups[task] as usize == task / size));
                assert_eq!(groups, search(&layer, &model, monitor).grouped[0].groups);
            }
        }
    }
}
