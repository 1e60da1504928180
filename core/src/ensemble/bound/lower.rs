//! The lower bound: a sum of bounds on Pr[capacity ≥ k], of which only some need computing.

use super::second_moment::SecondMoment;
use super::sets::ExpectedSets;
use super::upper::first_unlikely;
use super::{PARTS, check_bounded_size};
use crate::ensemble::Ensemble;

/// The work for one size grows with its square, so no cell with larger sets gets a bound.
const LARGEST_SIZE: usize = 4000;

/// The chance is bounded at one more size for as long as that could close this share of the gap
/// between the bounds. The other sizes take the bound of the next above.
const WORTHWHILE: f64 = 1e-3;

/// A proved lower bound on the mean capacity of the ensemble's networks, rounded down to three
/// decimals. It bounds no single network. Only `bernoulli` has one, for N up to 10¹² and where the
/// upper bound is below 4,000. It is close to the truth where the capacity's square is at most a
/// few times N, as in large networks of a fixed density.
///
/// ```
/// use stroop_core::ensemble::{Ensemble, ensemble_lower};
///
/// let bound = ensemble_lower(Ensemble::Bernoulli, 10_000, 1000).unwrap();
/// assert_eq!(bound.floor(), 116.0);
/// assert_eq!(ensemble_lower(Ensemble::Regular, 10_000, 1000), None);
/// ```
pub fn ensemble_lower(ensemble: Ensemble, n: usize, p: usize) -> Option<f64> {
    ensemble_lower_above(ensemble, n, p, -1.0)
}

/// [`ensemble_lower`], if it is above `floor`. Most of the work is spared where it is not.
pub fn ensemble_lower_above(ensemble: Ensemble, n: usize, p: usize, floor: f64) -> Option<f64> {
    check_bounded_size(n, p).ok()?;
    if ensemble != Ensemble::Bernoulli {
        return None;
    } else if p == n {
        return (floor < 1.0).then_some(1.0);
    }
    // Past the first size that is expected less than once, hardly any network has a set.
    let sets = ExpectedSets::new(ensemble, n, p)?;
    let mut top = first_unlikely(&sets).map_or(n, |(size, _)| size);
    if top > LARGEST_SIZE {
        return None;
    }
    let likely = (top - 1) as f64;
    while top < n && sets.log_bound(top + 1) > -libm::log(10.0 * PARTS) {
        top += 1;
    }
    let mut moment = SecondMoment::new(n, p, top);
    // Sizes, by rising order, each with a bound that holds for it and for every smaller size.
    let mut known = vec![(0, 1.0), (top + 1, 0.0)];
    loop {
        let part = |two: &[(usize, f64)]| (two[1].0 - two[0].0) as f64 * two[1].1;
        let sum: f64 = known.windows(2).map(part).sum();
        // What the sizes between two known ones could add.
        let room = |two: &[(usize, f64)]| (two[1].0 - two[0].0 - 1) as f64 * (two[0].1 - two[1].1);
        let rooms = known.windows(2).map(room);
        let (at, most) = (1..)
            .zip(rooms.clone())
            .max_by(|a, b| a.1.total_cmp(&b.1))?;
        if sum + rooms.sum::<f64>() <= floor {
            return None;
        } else if most <= WORTHWHILE * (likely - sum).max(0.1) {
            // The slack exceeds the rounding of the sum and of the last division.
            let bound = ((sum - 1e-9) * PARTS).floor().max(0.0) / PARTS;
            return (bound > floor).then_some(bound);
        }
        let size = known[at - 1].0.midpoint(known[at].0);
        let chance = moment.chance_at_least(size).max(known[at].1);
        known.insert(at, (size, chance));
        (known[..at].iter_mut()).for_each(|(_, smaller)| *smaller = smaller.max(chance));
    }
}
