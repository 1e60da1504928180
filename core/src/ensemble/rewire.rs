//! Uniform networks with the degrees of a given one, which may be rectangular and uneven.

use crate::ensemble::trade::Trader;
use crate::kernels::random::Stream;
use crate::kernels::{Monitor, Network};

/// The times that the chain changes sides. A hub gains or loses little in one trade with a small
/// row, but on the other side all its partners trade at once. An odd number keeps it reversible.
const PHASES: usize = 5;

/// A random network in which every input and output has as many tasks as in `network`, or `None`
/// if cancelled. It is the end of a reversible Curveball chain whose equilibrium is uniform.
pub fn rewire(network: &Network, stream: &mut Stream, monitor: &Monitor) -> Option<Network> {
    let rounds = 4 + (network.task_count() + 1).ilog2();
    let mut side = network.inputs();
    let (mut width, mut traded) = (network.outputs().len(), None);
    for _ in 0..PHASES {
        let mut rows: Vec<Vec<u32>> = side.rows().map(Vec::from).collect();
        mix(&mut rows, width, rounds, stream, monitor)?;
        let mixed = Network::from_rows(width, rows).expect("trades keep the entries of a network");
        // Its columns are the rows of the next phase.
        width = mixed.inputs().len();
        side = traded.insert(mixed).outputs();
    }
    traded
}

fn mix(
    rows: &mut [Vec<u32>],
    width: usize,
    rounds: u32,
    stream: &mut Stream,
    monitor: &Monitor,
) -> Option<()> {
    let mut trader = Trader::new(width);
    let can_trade = |row: &&mut [u32]| (1..width).contains(&row.len());
    let mut rows: Vec<&mut [u32]> = rows
        .iter_mut()
        .map(Vec::as_mut_slice)
        .filter(can_trade)
        .collect();
    if rows.len() < 2 {
        return Some(());
    }
    let mut by_degree: Vec<usize> = (0..rows.len()).collect();
    let mut at_random = by_degree.clone();
    by_degree.sort_by_key(|&row| rows[row].len());
    for _ in 0..rounds {
        // Half the rounds pair rows of like degree. At random, two hubs would seldom meet, and in a
        // nested network few other pairs have anything to trade. No pairing depends on the entries.
        let order = if stream.below(2) == 0 {
            stream.shuffle(&mut at_random);
            &at_random[..]
        } else {
            let equals = by_degree.chunk_by_mut(|&a, &b| rows[a].len() == rows[b].len());
            equals.for_each(|equal| stream.shuffle(equal));
            &by_degree[stream.below(2)..]
        };
        for &pair in order.as_chunks().0 {
            if monitor.is_cancelled() {
                return None;
            }
            let [first, second] = rows.get_disjoint_mut(pair).expect("the rows differ");
            trader.trade(first, second, stream);
        }
    }
    Some(())
}
