//! A lower bound on the chance that a `bernoulli` network has k independent tasks.
//!
//! Let X count the sets of k tasks, and let w = exp(θ × the number of tasks). The chance is at least
//! E[Xw]² / E[X²w²]. That needs E[X²] / E[X]², a sum over the ways in which two sets can meet: in
//! c tasks, in s more inputs, and in t more outputs.

use libm::{exp, expm1, log, log1p};

/// Terms are bounded, rather than added up, if together they are this far below the largest, in
/// their logarithm.
const NEGLIGIBLE: f64 = 15.0;

/// Nothing is gained by a chance whose logarithm is below minus this.
const HOPELESS: f64 = 14.0;

/// The second moments of one cell, in which 1 ≤ P < N.
pub struct SecondMoment {
    n: f64,
    /// The chances that a task is present and absent.
    present: f64,
    absent: f64,
    /// ln i!, and ln (N − i), for each i that any size needs.
    factorials: Vec<f64>,
    countdown: Vec<f64>,
    /// The parts of a term's logarithm that depend only on s + t, on c + s + t, and on s + t + 2c.
    parts: [Vec<f64>; 3],
}

impl SecondMoment {
    /// Serves every size up to `largest`, which is at most N.
    pub fn new(n: usize, p: usize, largest: usize) -> SecondMoment {
        let add = |sum: &mut f64, i: usize| {
            *sum += log(i.max(1) as f64);
            Some(*sum)
        };
        SecondMoment {
            n: n as f64,
            present: p as f64 / n as f64,
            absent: (n - p) as f64 / n as f64,
            factorials: (0..=largest).scan(0.0, add).collect(),
            countdown: (0..2 * largest)
                .map(|i| log(n.saturating_sub(i) as f64))
                .collect(),
            parts: Default::default(),
        }
    }

    /// At most Pr[capacity ≥ `size`].
    pub fn chance_at_least(&mut self, size: usize) -> f64 {
        let k = size as f64;
        // This θ cancels the part of X's variance that comes from the number of tasks.
        let tilt = (k * (k - 1.0) / self.absent - k / self.present) / (self.n * self.n);
        self.tilted_chance(size, tilt)
    }

    /// E[Xw]² / E[X²w²], rounded down, or 0 if that is next to nothing.
    pub fn tilted_chance(&mut self, size: usize, tilt: f64) -> f64 {
        let (k, q) = (size as f64, self.present);
        // Weighted by w, the ensemble is `bernoulli` again, and these scale its chances.
        let [once, twice] = [tilt, 2.0 * tilt].map(|tilt| log1p(q * expm1(tilt)));
        let shift = expm1(tilt) * exp(-once);
        let spread = self.n * self.n * log1p(q * self.absent * shift * shift);
        let first_moments = 2.0 * k * (k * (twice - once) - tilt);
        let log_absent = if q < 0.5 { log1p(-q) } else { log(self.absent) };
        let (odds, repulsion) = (log_absent - log(q) - 2.0 * tilt, twice - log_absent);
        let limit = first_moments - spread + HOPELESS;
        let Some(overlaps) = self.overlaps(size, odds, repulsion, limit) else {
            return 0.0;
        };
        // No logarithm here comes from more than 4k + 30 roundings, of numbers below this.
        let magnitude = 6.0 * k * (log(self.n) + odds.abs() + tilt.abs() + 1.0)
            + k * k * (repulsion.abs() + 4.0 * (once.abs() + twice.abs()))
            + spread;
        let margin = 4.0 * (4.0 * k + 30.0) * f64::EPSILON * magnitude;
        let chance = exp(first_moments - spread - overlaps - margin);
        if chance.is_finite() { chance } else { 0.0 }
    }

    /// ln (E[X²] / E[X]²) or a little more, unless it is above `limit`. `odds` is ln ((1−q)/q), and
    /// `repulsion` is −ln (1−q).
    ///
    /// For fixed c and s + t, the terms are log-concave in s and symmetric, so the middle one is the
    /// largest. It tells whether the others are worth adding up.
    fn overlaps(&mut self, k: usize, odds: f64, repulsion: f64, limit: f64) -> Option<f64> {
        self.tabulate(k, repulsion);
        let (factorials, [by_unpaired, by_met, by_shared]) = (&self.factorials, &self.parts);
        // The middle terms of one c, for s + t from 0.
        let middles = |c: usize| {
            let own = c as f64 * odds - factorials[c];
            let parts = by_met[c..].iter().zip(by_unpaired).zip(&by_shared[2 * c..]);
            parts.map(move |((met, unpaired), shared)| own + met + unpaired + shared)
        };
        // Two random sets share about this many tasks, and a hopeless size shows soonest there.
        let usual = ((k * k) as f64 / (self.n * self.n * self.present)).min(k as f64) as usize;
        let mut peaks = vec![0.0; k + 1];
        for c in (usual..=k).chain(0..usual) {
            peaks[c] = middles(c).fold(f64::NEG_INFINITY, f64::max);
            if peaks[c] > limit {
                return None;
            }
        }
        let largest = peaks.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let count = ((k + 1) * (k + 2) * (k + 3) / 6) as f64;
        let floor = largest - NEGLIGIBLE - log(count);
        let (spare, decay) = (self.n - 2.0 * k as f64, exp(-repulsion));
        let mut sum = count * exp(floor - largest);
        for c in (0..=k).filter(|&c| peaks[c] > floor) {
            for (unpaired, middle) in middles(c).enumerate().filter(|&(_, middle)| middle > floor) {
                sum += around_middle(exp(middle - largest), unpaired, spare + c as f64, decay);
            }
        }
        Some(largest + log(sum))
    }

    /// Fills `parts` for sets of `k` tasks.
    fn tabulate(&mut self, k: usize, repulsion: f64) {
        let (factorials, countdown) = (&self.factorials, &self.countdown);
        // The ways to go on from a shared components, (N−k)(N−k−1)… with k − a factors, over all
        // the N(N−1)… ways to choose k.
        let mut others = vec![-countdown[..k].iter().sum::<f64>(); k + 1];
        for a in (0..k).rev() {
            others[a] = others[a + 1] + countdown[2 * k - a - 1];
        }
        let halves = |sum: usize| (sum / 2, sum.div_ceil(2));
        let [by_unpaired, by_met, by_shared] = &mut self.parts;
        by_unpaired.clear();
        by_unpaired.extend(
            (0..=k)
                .map(halves)
                .map(|(s, t)| -factorials[s] - factorials[t]),
        );
        by_met.clear();
        by_met.extend((0..=k).map(|met| 2.0 * (factorials[k] - factorials[k - met])));
        by_shared.clear();
        let shared = |(a, b): (usize, usize)| others[a] + others[b] + repulsion * (a * b) as f64;
        by_shared.extend((0..=2 * k).map(halves).map(shared));
    }
}

/// At least the sum of the terms in which s + t is `unpaired`, given the `middle` one as a share of
/// the largest of all. `spare` is N − 2k + c, and `decay` is 1 − q.
fn around_middle(middle: f64, unpaired: usize, spare: f64, decay: f64) -> f64 {
    let (mut s, mut t) = (unpaired.div_ceil(2) as f64, (unpaired / 2) as f64);
    let mut sum = middle * (1.0 + s - t);
    let (mut term, mut weight) = (middle, if s == t { decay } else { decay * decay });
    while t > 0.0 && spare + t > 0.0 {
        let ratio = weight * t * (spare + t) / ((s + 1.0) * (spare + s + 1.0));
        term *= ratio;
        if term < 1e-8 {
            // Each of the t terms from here on is at most this one.
            return sum + 2.0 * t * term;
        }
        sum += 2.0 * term;
        (s, t, weight) = (s + 1.0, t - 1.0, weight * decay * decay);
    }
    sum
}
