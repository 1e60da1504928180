//! An estimate of the largest eigenvalue of G. It is only a suggestion, and nothing is proved by it.

use super::{Attempt, spread};
use crate::Side;
use crate::random::Stream;

/// Enough to come within about 0.1% at 4,096 components.
const STEPS: usize = 48;

pub(super) fn largest_eigenvalue(attempt: &Attempt) -> Option<f64> {
    let (own, across) = spread::sides(attempt.network);
    let mut stream = Stream::keyed(&[]);
    let mut next: Vec<f64> = (0..own.len()).map(|_| stream.unit() - 0.5).collect();
    let mut previous = vec![0.0; own.len()];
    // The rows of the tridiagonal matrix: the square of the entry left of the diagonal, and the diagonal.
    let mut rows = Vec::new();
    while rows.len() < STEPS.min(own.len()) {
        attempt.proceed()?;
        let length = dot(&next, &next).sqrt();
        if length < 1e-9 {
            break;
        }
        let current: Vec<f64> = next.iter().map(|value| value / length).collect();
        let mut received = neighbour_sums(across, &current);
        let mean = received.iter().sum::<f64>() / across.len() as f64;
        received.iter_mut().for_each(|value| *value -= mean);
        next = neighbour_sums(own, &received);
        let diagonal = dot(&next, &current);
        for ((next, current), previous) in next.iter_mut().zip(&current).zip(&previous) {
            *next -= diagonal * current + length * previous;
        }
        rows.push((length * length, diagonal));
        previous = current;
    }
    // A number exceeds every eigenvalue when elimination meets only positive pivots.
    let exceeds_all = |shift: f64| {
        let eliminate = |pivot: f64, &(square, diagonal): &(f64, f64)| {
            Some(shift - diagonal - square / pivot).filter(|&pivot| pivot > 0.0)
        };
        rows.iter().try_fold(f64::INFINITY, eliminate).is_some()
    };
    let (mut low, mut high) = (0.0, attempt.network.task_count() as f64);
    for _ in 0..48 {
        let middle = (low + high) / 2.0;
        *(if exceeds_all(middle) {
            &mut high
        } else {
            &mut low
        }) = middle;
    }
    Some(high)
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn neighbour_sums(side: &Side, values: &[f64]) -> Vec<f64> {
    let sum = |row: &[u32]| {
        row.iter()
            .map(|&neighbour| values[neighbour as usize])
            .sum()
    };
    side.rows().map(sum).collect()
}
