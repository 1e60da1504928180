//! Counts the connected pieces that are within reach, and combines them with the rest.
//!
//! Tasks of different pieces never interfere. So the counts by size, read as a polynomial, are the
//! product of the pieces' counts.

use super::counts::{count, ratio};
use super::effective::logarithm;
use super::{CountError, Tasks};
use std::f64::consts::LN_2;
use stroop_kernels::chance::Chance;
use stroop_kernels::count::{BigUint, MAX_VERTICES, add_piece};
use stroop_kernels::{Monitor, Network, connected_pieces};

/// The most capacity in counted pieces. Multiplying them takes time in proportion to its cube.
const MOST_CAPACITY: usize = 2000;

/// Sets whose number is not known may add this share of a standard error to a size.
const NEGLIGIBLE: f64 = 0.1;

/// A network in two parts that do not interfere.
pub(super) struct Split {
    /// The sets of each size in the pieces that were counted.
    pub counted: Vec<BigUint>,
    /// The other pieces.
    pub rest: Network,
}

impl Split {
    /// Splits a network that could not be counted whole within `states`. Gives `None` if no piece can be
    /// counted, or if there are too many.
    pub fn of(network: &Network, mut states: usize, monitor: &Monitor) -> Option<Split> {
        let (mut counted, mut rest, mut capacity) = (Vec::new(), Vec::new(), 0);
        let mut tasks_left = network.task_count();
        for (piece, tasks) in connected_pieces(network) {
            tasks_left -= tasks.len();
            // The count of the whole has already run out of states, at this piece or before it.
            if tasks_left == 0 && network.task_count() <= MAX_VERTICES {
                states = 0;
            }
            match count_piece(&piece, &mut states, monitor) {
                Some(by_size) => {
                    capacity += by_size.len() - 1;
                    counted.push(by_size);
                }
                None => rest.extend(tasks),
            }
            if capacity > MOST_CAPACITY {
                return None;
            }
        }
        let counted = counted.into_iter().reduce(|mut whole, piece| {
            add_piece(&mut whole, &piece);
            whole
        })?;
        let rest = Network::from_tasks(network.inputs().len(), network.outputs().len(), rest);
        let rest = rest.expect("its tasks are the network's");
        Some(Split { counted, rest })
    }

    /// p_γ of the whole network of `tasks`, from γ = 0. `of_rest` has that of the rest, whose capacity
    /// is at most `upper`. The list ends where the sizes that `of_rest` lacks could matter.
    pub fn chances(&self, tasks: usize, of_rest: &[Chance], upper: usize) -> Vec<Chance> {
        let one = BigUint::from(1u8);
        let counted = Vec::from_iter(self.counted.iter().map(|sets| logarithm(ratio(sets, &one))));
        let known = of_rest.len() - 1;
        let errors = Vec::from_iter(of_rest.iter().map(|it| it.relative_sem.unwrap_or(0.0)));
        // By the Kruskal–Katona theorem p_γ^(1/γ) never rises, which bounds the sizes that are missing.
        let root = (logarithm(of_rest[known]) + 3.0 * errors[known]).min(0.0) / known as f64;
        let log_chance = |size| (of_rest.get(size)).map_or(root * size as f64, |&it| logarithm(it));
        let subsets = log_subsets(self.rest.task_count()).take(upper + 1);
        let rest = Vec::from_iter(
            subsets
                .enumerate()
                .map(|(size, log)| log + log_chance(size)),
        );

        let chance = |(size, log_subsets): (usize, f64)| {
            let from_rest = size.saturating_sub(counted.len() - 1)..=size.min(upper);
            let terms = from_rest.map(|part| (part, rest[part] + counted[size - part]));
            let largest = terms.clone().map(|term| term.1).reduce(f64::max)?;
            let (mut sum, mut error, mut missing) = (0.0, 0.0, 0.0);
            for (part, log) in terms {
                let term = libm::exp(log - largest);
                match errors.get(part) {
                    // Sizes share their sets, so their errors are added as if they moved together.
                    Some(share) => (sum, error) = (sum + term, error + term * share),
                    None => missing += term,
                }
            }
            let halvings = ((log_subsets - largest) / LN_2) as i32;
            (missing <= NEGLIGIBLE * error).then(|| Chance {
                scaled: sum * libm::exp(largest - log_subsets + f64::from(halvings) * LN_2),
                halvings,
                relative_sem: Some(error / sum),
            })
        };
        log_subsets(tasks).enumerate().map_while(chance).collect()
    }
}

/// A piece's sets of each size, if they can be counted with the `states` that are left.
fn count_piece(piece: &Network, states: &mut usize, monitor: &Monitor) -> Option<Vec<BigUint>> {
    let used = |side: usize| {
        piece.sides()[side]
            .rows()
            .filter(|row| !row.is_empty())
            .count()
    };
    if piece.task_count() == used(0) * used(1) {
        // In a star or a complete core, all tasks interfere.
        return Some(vec![1u8.into(), piece.task_count().into()]);
    }
    if *states == 0 {
        return None;
    }
    let counts = count(Tasks::Network(&piece.clone().into()), *states, monitor);
    *states = match &counts {
        Ok(counts) => states.saturating_sub(counts.states()),
        Err(CountError::Vertices(_)) => *states,
        Err(_) => 0,
    };
    Some(counts.ok()?.by_size().to_vec())
}

/// The natural logarithm of the number of subsets of each size.
fn log_subsets(tasks: usize) -> impl Iterator<Item = f64> {
    (0..=tasks).scan(0.0, move |log, size| {
        let next = *log + libm::log((tasks - size) as f64 / (size + 1) as f64);
        Some(std::mem::replace(log, next))
    })
}
