//! Chooses the sets of tasks that a trained network is asked to perform at once.
//!
//! Every set has distinct inputs and distinct outputs, so that it has one right response. A set that
//! interferes can then do so only indirectly.

use crate::kernels::count::independent_sets;
use crate::kernels::random::Stream;
use crate::kernels::{Graph, Network, Task};
use crate::neural::extract::task_graph;
use std::collections::BTreeSet;

/// Sets are listed in full if there cannot be more than this.
const MOST_LISTED: f64 = 200_000.0;
/// Otherwise, this many are drawn at each size.
const DRAWS: usize = 20_000;

type Sets = Vec<Vec<Task>>;

/// For each size that has both kinds, equal random samples of the independent and the interfering
/// sets, of up to `most` each. `graph` has a vertex per task of the out-regular `trained` network.
pub fn choose(
    trained: &Network,
    graph: &Graph,
    untrained: bool,
    most: usize,
    stream: &mut Stream,
) -> Vec<(usize, [Sets; 2])> {
    let is_independent = |set: &Vec<Task>| {
        let vertices: Option<Vec<usize>> =
            set.iter().map(|&task| trained.task_index(task)).collect();
        vertices.is_some_and(|all| {
            all.iter()
                .all(|&a| all.iter().all(|&b| !graph.has_edge(a, b)))
        })
    };
    let outputs = trained.outputs().len();
    let complete = Network::from_rows(outputs, trained.inputs().rows().map(|_| 0..outputs as u32))
        .expect("its components were counted");
    let mut groups = Vec::new();
    for size in 2..=trained.inputs().len() {
        let candidates = matchings(trained, size, stream).into_iter();
        let (mut independent, mut interfering): (Sets, Sets) = candidates.partition(is_independent);
        if independent.is_empty() {
            break;
        }
        if untrained {
            interfering = matchings(&complete, size, stream);
            interfering.retain(|set| !is_independent(set));
        }
        let count = most.min(independent.len()).min(interfering.len());
        for sets in [&mut independent, &mut interfering] {
            stream.shuffle(sets);
            sets.truncate(count);
        }
        if count > 0 {
            groups.push((size, [independent, interfering]));
        }
    }
    groups
}

/// The sets of `size` tasks with distinct inputs and outputs, or a uniform sample if they are many.
fn matchings(network: &Network, size: usize, stream: &mut Stream) -> Sets {
    let inputs = network.inputs();
    let mut sets = BTreeSet::new();
    if inputs
        .rows()
        .map(|row| row.len() as f64 + 1.0)
        .product::<f64>()
        <= MOST_LISTED
    {
        let tasks: Vec<Task> = network.tasks().collect();
        let sharing = task_graph(&tasks, |a, b| a.input == b.input || a.output == b.output);
        independent_sets(&sharing, size, |set: &[usize]| {
            if set.len() == size {
                sets.insert(set.iter().map(|&vertex| tasks[vertex]).collect());
            }
        });
    } else {
        // All inputs have equally many tasks, so every set of distinct inputs is equally likely.
        let mut order: Vec<usize> = (0..inputs.len()).collect();
        for _ in 0..DRAWS {
            stream.shuffle(&mut order);
            let mut set: Vec<Task> = Vec::with_capacity(size);
            for &input in &order[..size] {
                let row = inputs.neighbours(input);
                let output = row[stream.below(row.len())];
                if set.iter().any(|task| task.output == output) {
                    break;
                }
                set.push(Task {
                    input: input as u32,
                    output,
                });
            }
            if set.len() == size {
                set.sort_unstable();
                sets.insert(set);
            }
        }
    }
    sets.into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ensemble::{Ensemble, sample};
    use crate::kernels::interference_graph;

    fn pairs(set: &[Task]) -> impl Iterator<Item = (Task, Task)> {
        (0..set.len()).flat_map(move |b| (0..b).map(move |a| (set[a], set[b])))
    }

    #[test]
    fn groups_are_equal_distinct_and_of_their_kind() {
        for (n, p, untrained) in [(6, 2, false), (6, 2, true), (14, 3, false), (9, 2, true)] {
            let network = sample(Ensemble::OutRegular, n, p, 5, 0).unwrap();
            let graph = interference_graph(&network).unwrap();
            let groups = choose(&network, &graph, untrained, 30, &mut Stream::keyed(&[1]));
            assert!(groups.len() >= 2);
            let crossed = |(a, b): (Task, Task)| {
                network.feeds(a.input, b.output) || network.feeds(b.input, a.output)
            };
            let is_trained = |set: &[Task]| {
                set.iter()
                    .all(|task| network.feeds(task.input, task.output))
            };
            for (size, [independent, interfering]) in &groups {
                assert_eq!(independent.len(), interfering.len());
                let all: BTreeSet<_> = independent.iter().chain(interfering).collect();
                assert_eq!(all.len(), 2 * independent.len());
                for set in all {
                    assert_eq!(set.len(), *size);
                    assert!(pairs(set).all(|(a, b)| a.input != b.input && a.output != b.output));
                    assert_eq!(
                        independent.contains(set),
                        is_trained(set) && !pairs(set).any(crossed)
                    );
                }
            }
            assert_eq!(groups[0].1[1].iter().all(|set| is_trained(set)), !untrained);
        }
    }

    #[test]
    fn small_networks_have_every_set_listed() {
        // A cycle of 12 edges has 12/(12 − k)·C(12 − k, k) matchings of k edges.
        let ring = sample(Ensemble::Ring, 6, 2, 0, 0).unwrap();
        let counts =
            [2, 3, 4, 5, 6].map(|size| matchings(&ring, size, &mut Stream::keyed(&[])).len());
        assert_eq!(counts, [54, 112, 105, 36, 2]);
    }
}
