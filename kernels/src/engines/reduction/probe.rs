//! Measures, on a few tasks, whether a network has the structure that the rules need.

use crate::Network;
use crate::random::Stream;

/// Above this many tasks, a graph is worth building only if the rules may leave little of it.
const MANY_TASKS: usize = 1 << 14;

/// The share of a sample of tasks that pass `test`, which gets the side of one end and both ends.
fn share(network: &Network, mut test: impl FnMut(usize, [u32; 2], &mut Stream) -> bool) -> f64 {
    let mut stream = Stream::keyed(&[network.task_count() as u64]);
    let passes = |probe: &usize| {
        let task = network.task_at(stream.below(network.task_count()));
        let ends = [task.input, task.output];
        test(
            probe % 2,
            [ends[probe % 2], ends[1 - probe % 2]],
            &mut stream,
        )
    };
    let probes = (network.task_count() / 16).clamp(128, 2048);
    (0..probes).filter(passes).count() as f64 / probes as f64
}

/// Whether a fair share of the tasks have an end whose neighbours include those of a rival.
pub(crate) fn is_reducible(network: &Network) -> bool {
    let dominated = share(network, |side, [end, partner], _| {
        let row = |component: u32| network.sides()[side].neighbours(component as usize);
        let own = row(end);
        let is_included = |&rival: &u32| {
            row(rival).len() < own.len()
                && row(rival)
                    .iter()
                    .all(|other| own.binary_search(other).is_ok())
        };
        let rivals = network.sides()[1 - side].neighbours(partner as usize);
        rivals
            .iter()
            .step_by(rivals.len().div_ceil(64))
            .any(is_included)
    });
    dominated
        >= if network.task_count() > MANY_TASKS {
            0.17
        } else {
            0.03
        }
}

/// Whether paths of three tasks close into squares far more often than in a random network. They
/// do in bands and modules, whose graphs are narrow.
pub(crate) fn is_clustered(network: &Network) -> bool {
    let closed = share(network, |side, [end, partner], stream| {
        let [own, across] = [side, 1 - side].map(|side| &network.sides()[side]);
        let mut pick = |row: &[u32]| row[stream.below(row.len())];
        let near = pick(own.neighbours(end as usize));
        let rival = pick(across.neighbours(partner as usize));
        near != partner
            && rival != end
            && own.neighbours(rival as usize).binary_search(&near).is_ok()
    });
    let places = network.inputs().len() as f64 * network.outputs().len() as f64;
    closed > 0.06 + 1.5 * network.task_count() as f64 / places
}
