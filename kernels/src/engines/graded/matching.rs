//! Gives inputs distinct outputs, for the largest total.

use super::piece::{Choice, Piece};
use crate::Monitor;
use std::collections::VecDeque;

/// A best matching takes time of about inputs × tasks, so larger pieces get a simpler bound.
const MAX_WORK: usize = 1 << 24;

/// A bound on the piece's total that ignores interference, and the edges that reach it, if known.
pub(super) fn bound(piece: &Piece, monitor: &Monitor) -> (u64, Vec<u32>) {
    if piece.input_count() * piece.edges.len() <= MAX_WORK && !monitor.is_cancelled() {
        let rows = (0..piece.input_count() as u32)
            .map(|input| piece.row(input).map(|at| at as u32).collect());
        let matching = best(piece, &Vec::from_iter(rows), false).expect("any input may go without");
        return (matching.value, matching.edges);
    }
    let mut most = [vec![0; piece.input_count()], vec![0; piece.columns.len()]];
    for edge in &piece.edges {
        for (side, end) in most.iter_mut().zip([edge.input, edge.output]) {
            side[end as usize] = edge.value.max(side[end as usize]);
        }
    }
    let [inputs, outputs] = most.map(|side| side.into_iter().fold(0, u64::saturating_add));
    (inputs.min(outputs), Vec::new())
}

/// The best choice of at most one edge from each row, with distinct outputs. If `needs_all`, every
/// row must have one.
///
/// Rows are added one at a time, each along the alternating path that gains most.
pub(super) fn best(piece: &Piece, rows: &[Vec<u32>], needs_all: bool) -> Option<Choice> {
    let edge = |at: u32| &piece.edges[at as usize];
    let mut owners: Vec<Option<usize>> = vec![None; piece.columns.len()];
    let mut taken: Vec<Option<u32>> = vec![None; rows.len()];
    // For a row that is displaced: the gain so far, and the row and edge that displace it.
    let mut reached: Vec<Option<(i64, usize, u32)>> = vec![None; rows.len()];
    let mut waiting = VecDeque::new();
    for new in 0..rows.len() {
        reached[..new].fill(None);
        waiting.push_back((new, 0));
        // The gain of the best path, its last row, and the free edge that this takes, if any.
        let mut end: Option<(i64, usize, Option<u32>)> = None;
        while let Some((row, gain)) = waiting.pop_front() {
            if reached[row].is_some_and(|(best, ..)| best > gain) {
                continue;
            }
            let mut offer = |gain, last| {
                if end.is_none_or(|(best, ..)| gain > best) {
                    end = Some((gain, row, last));
                }
            };
            if !needs_all {
                offer(gain, None);
            }
            for &at in &rows[row] {
                let gain = gain + edge(at).value as i64;
                let Some(owner) = owners[edge(at).output as usize] else {
                    offer(gain, Some(at));
                    continue;
                };
                let gain = gain - taken[owner].map_or(0, |at| edge(at).value as i64);
                if reached[owner].is_none_or(|(best, ..)| gain > best) {
                    reached[owner] = Some((gain, row, at));
                    waiting.push_back((owner, gain));
                }
            }
        }
        let (_, mut row, mut next) = end?;
        loop {
            taken[row] = next;
            if let Some(at) = next {
                owners[edge(at).output as usize] = Some(row);
            }
            match reached[row] {
                Some((_, before, at)) => (row, next) = (before, Some(at)),
                None => break,
            }
        }
    }
    Some(piece.total(taken.into_iter().flatten().collect()))
}
