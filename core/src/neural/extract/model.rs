//! The statistical model of one layer, and how well a grouping of the tasks fits it.
//!
//! A task's activity is its group's pattern plus noise. Task i has a reliability λᵢ², the share of
//! its variance that is not noise, and the patterns of different groups correlate at ρ. So tasks
//! correlate at λᵢλⱼ within a group, and at λᵢλⱼρ between groups. Runs measure each λᵢ² directly,
//! and then tasks of one group may also differ reliably, and correlate at λᵢλⱼ(1 − η).
//!
//! Fisher's z of a measured correlation is normal around its expected value. Its variance is
//! 1/(units − 3) from sampling, plus a τ² for what the model leaves out, such as units that are not
//! independent. A grouping's cost is −ln of its posterior density at the best parameters, which
//! Gauss–Newton steps find. Logarithms come from `libm`, so that every machine rounds alike.

use super::Similarity;
use super::descent::{LeastSquares, descend};
use crate::kernels::Monitor;
use libm::{exp, lgamma, log, tanh};

/// Correlations are multiplied by this, so that rounding near ±1 is not taken for a difference.
const SHRINKAGE: f64 = 1.0 - 1e-6;

/// The prior standard deviation of atanh ρ above 0, and below it.
const BETWEEN_SPREADS: [f64; 2] = [0.5, 2.0];
/// The prior standard deviation of η.
const WITHIN_SPREAD: f64 = 0.09;
/// Tasks that differ cost this for each after the first, up to a limit.
const DIFFERENCE_COST: [f64; 2] = [0.5, 3.0];
/// Where tasks differ in likeness, errors within groups have this many times the variance of those
/// between. It was chosen on trained networks.
const WITHIN_VARIANCE: f64 = 6.0;
/// The prior mean and standard deviation of a layer's mean ln(signal/noise).
const LAYER_PRIOR: [f64; 2] = [1.0, 4.0];
/// The prior standard deviation of τ, and −ln of the prior odds that τ is not 0.
const MISFIT_SPREAD: f64 = 0.25;
const MISFIT_COST: f64 = 2.0;
/// Where the units are unknown, the variance is estimated, from a prior worth two correlations
/// over 60 units. It is no smaller than rounding to two places makes it.
const UNKNOWN_UNITS: [f64; 2] = [2.0, 1.0 / 57.0];
const ROUNDING_VARIANCE: f64 = 1e-5;

/// The places of atanh ρ, η, the layer's mean ln(signal/noise), and the first task's difference.
const BETWEEN: usize = 0;
const WITHIN: usize = 1;
const MEAN: usize = 2;
const TASKS: usize = 3;

/// What differs from task to task. Each grouping is fitted in all three ways.
#[derive(Clone, Copy, PartialEq)]
enum Difference {
    /// The noise is about equal.
    Nothing,
    /// ln(signal/noise).
    Noise,
    /// How like other groups a task is, as a term in z. Trained networks differ in this way.
    Likeness,
}

impl Difference {
    /// Its prior standard deviation.
    fn spread(self) -> f64 {
        match self {
            Difference::Nothing => 0.15,
            Difference::Likeness => 0.1,
            Difference::Noise => 1.25,
        }
    }
}

pub struct Model {
    /// Fisher's z of each task with those before it, and with runs, then with itself.
    z: Vec<Vec<f64>>,
    has_runs: bool,
    has_units: bool,
    /// The sampling variance of a z.
    pub variance: f64,
}

/// A grouping at its best parameters.
#[derive(Clone, Debug)]
pub struct Fit {
    /// Each task's group, numbered by first use.
    pub groups: Vec<u32>,
    pub cost: f64,
    /// Each task's λ.
    pub loadings: Vec<f64>,
    /// ρ.
    pub between: f64,
    /// 1 − η.
    pub within: f64,
}

impl Fit {
    /// The z of two tasks whose patterns correlate at `pattern`.
    pub fn expected(&self, a: usize, b: usize, pattern: f64) -> f64 {
        fisher_z((self.loadings[a] * self.loadings[b] * pattern).min(1.0))
    }

    /// The tasks of each group.
    pub fn members(&self) -> Vec<Vec<usize>> {
        let count = self
            .groups
            .iter()
            .max()
            .map_or(0, |&last| last as usize + 1);
        let mut members = vec![Vec::new(); count];
        (self.groups.iter().enumerate())
            .for_each(|(task, &group)| members[group as usize].push(task));
        members
    }
}

pub fn fisher_z(r: f64) -> f64 {
    0.5 * log((1.0 + SHRINKAGE * r) / (1.0 - SHRINKAGE * r))
}

/// −ln of the prior density of ρ, relative to its peak.
pub fn between_cost(between: f64) -> f64 {
    0.5 * (fisher_z(between) / BETWEEN_SPREADS[0]).powi(2)
}

impl Model {
    pub fn of(layer: &Similarity) -> Model {
        let has_runs = layer.runs > 1;
        let row = |a: usize| {
            let others = 0..a + usize::from(has_runs);
            others.map(|b| fisher_z(layer.measured()[[a, b]])).collect()
        };
        // Products within a run are left out, which are one in `runs` of them all.
        let loss = layer.runs as f64 / (layer.runs - 1).max(1) as f64;
        let sampling = |units: usize| loss / units.saturating_sub(3).max(1) as f64;
        Model {
            z: (0..layer.task_count()).map(row).collect(),
            has_runs,
            has_units: layer.units.is_some(),
            variance: layer.units.map_or(ROUNDING_VARIANCE, sampling),
        }
    }

    pub fn z(&self, a: usize, b: usize) -> f64 {
        self.z[a.max(b)][a.min(b)]
    }

    /// Each pair of different tasks, with its z.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize, f64)> {
        let rows = self.z.iter().enumerate();
        rows.flat_map(|(a, row)| row[..a].iter().enumerate().map(move |(b, &z)| (a, b, z)))
    }

    /// With runs, the mean z of a task with itself.
    pub fn mean_reliability(&self) -> Option<f64> {
        let tasks = self.z.len();
        (self.has_runs).then(|| (0..tasks).map(|a| self.z(a, a)).sum::<f64>() / tasks as f64)
    }

    /// Fits `groups`. It stops early once the cost clearly cannot fall below `bar`.
    pub fn fit(&self, groups: Vec<u32>, bar: f64, monitor: &Monitor) -> Fit {
        let (labelling, start) = (labelling_cost(&groups), self.first_guess(&groups));
        let differing = (DIFFERENCE_COST[0] * (groups.len() - 1) as f64).min(DIFFERENCE_COST[1]);
        let mut best: Option<Fit> = None;
        for (difference, entry) in [
            (Difference::Nothing, labelling),
            (Difference::Noise, labelling + differing),
            (Difference::Likeness, labelling + differing),
        ] {
            let least = best.as_ref().map_or(f64::INFINITY, |best| best.cost);
            let examine = |point: &[f64]| self.examine(&groups, point, difference, monitor);
            let (cost, point) = descend(examine, start.clone(), bar.min(least) - entry, monitor);
            let mut fit = Fit {
                groups: groups.clone(),
                cost: entry + cost,
                loadings: loadings(&point, difference),
                between: tanh(point[BETWEEN]),
                within: 1.0 - point[WITHIN],
            };
            if difference != Difference::Likeness && !monitor.is_cancelled() {
                fit.cost -= self.gain_from_shared_errors(&fit);
            }
            if best.is_none() || fit.cost < least {
                best = Some(fit);
            }
        }
        best.expect("there are three fits")
    }

    /// Two groups' patterns correlate a little by chance, and all the pairs of their tasks repeat
    /// that one error. This is how far the cost falls if it is counted once.
    fn gain_from_shared_errors(&self, fit: &Fit) -> f64 {
        let (members, mut squares, mut repeated, mut price) = (fit.members(), 0.0, 0.0, 0.0);
        for (group, ours) in members.iter().enumerate() {
            for theirs in &members[..group] {
                let (mut sum, mut shared) = (0.0, 0.0);
                for (&a, &b) in ours.iter().flat_map(|a| theirs.iter().map(move |b| (a, b))) {
                    let error = self.z(a, b) - fit.expected(a, b, fit.between);
                    sum += error;
                    squares += error * error;
                    // A variance judged from the scatter is only that of the part which is not shared.
                    let share = (fit.loadings[a] * fit.loadings[b]).powi(2);
                    shared += if self.has_units {
                        share
                    } else {
                        share / (1.05 - share)
                    };
                }
                // The sum's variance is this many times what independent errors would give it.
                let pairs = (ours.len() * theirs.len()) as f64;
                let widening = 1.0 + shared * (pairs - 1.0) / pairs;
                repeated += sum * sum / pairs * (1.0 - 1.0 / widening);
                price += log(widening) / 2.0;
            }
        }
        for (a, b, z) in self
            .pairs()
            .filter(|&(a, b, _)| fit.groups[a] == fit.groups[b])
        {
            squares += (z - fit.expected(a, b, fit.within)).powi(2);
        }
        // Errors beyond chance are not of this kind.
        let (plain, (once, variance)) = (self.misfit(squares).0, self.misfit(squares - repeated));
        if variance > self.variance && self.has_units {
            0.0
        } else {
            (plain - once - price).max(0.0)
        }
    }

    /// The parameters that give the mean correlations, with equal noise in all tasks.
    fn first_guess(&self, groups: &[u32]) -> Vec<f64> {
        let mut sums = [(0.0, 0.0); 2];
        for (a, b, z) in self.pairs() {
            let (sum, count) = &mut sums[usize::from(groups[a] != groups[b])];
            (*sum, *count) = (*sum + z, *count + 1.0);
        }
        let [within, between] = sums.map(|(sum, count)| (count > 0.0).then(|| tanh(sum / count)));
        let between = between.unwrap_or(0.0);
        let reliability = (self.mean_reliability().map(tanh).or(within))
            .unwrap_or(0.75 + between.abs() / 4.0)
            .clamp(0.02, SHRINKAGE);
        let mut point = vec![0.0; TASKS + groups.len()];
        point[MEAN] = log(reliability / (1.0 - reliability));
        point[BETWEEN] = fisher_z((between / reliability).clamp(-0.99, 0.99));
        point[WITHIN] = (within.filter(|_| self.has_runs))
            .map_or(0.0, |within| (1.0 - within / reliability).clamp(0.0, 0.9));
        point
    }

    /// The cost at `point`, the Gauss–Newton step from it, and how steeply the cost falls along that.
    fn examine(
        &self,
        groups: &[u32],
        point: &[f64],
        difference: Difference,
        monitor: &Monitor,
    ) -> (f64, Vec<f64>, f64) {
        let loadings = loadings(point, difference);
        let likeness = f64::from(difference == Difference::Likeness);
        let mut widened = 0.0;
        let (between, within) = (tanh(point[BETWEEN]), 1.0 - point[WITHIN]);
        let mut squares = LeastSquares::new(point.len());
        for (a, row) in self
            .z
            .iter()
            .enumerate()
            .take_while(|_| !monitor.is_cancelled())
        {
            for (b, z) in row.iter().enumerate() {
                // A task's correlation with itself has twice the variance of the others.
                let (weight, pattern, place, slope, lift) = if a == b {
                    (0.5, 1.0, WITHIN, 0.0, 0.0)
                } else if groups[a] == groups[b] {
                    widened += likeness;
                    let weight = 1.0 / (1.0 + likeness * (WITHIN_VARIANCE - 1.0));
                    (weight, within, WITHIN, -f64::from(self.has_runs), 0.0)
                } else {
                    (1.0, between, BETWEEN, 1.0 - between * between, likeness)
                };
                let reliable = loadings[a] * loadings[b];
                let r = reliable * pattern;
                let stretch = SHRINKAGE / (1.0 - (SHRINKAGE * r).powi(2));
                let by_pattern = stretch * reliable * slope;
                let by_noise = |task: usize| stretch * r * (1.0 - loadings[task].powi(2)) / 2.0;
                let by_task = |task: usize| lift + (1.0 - likeness) * by_noise(task);
                let slopes = [
                    (place, by_pattern),
                    (MEAN, by_noise(a) + by_noise(b)),
                    (TASKS + a, by_task(a)),
                    (TASKS + b, by_task(b)),
                ];
                let expected = fisher_z(r) + lift * (point[TASKS + a] + point[TASKS + b]);
                squares.add(weight, z - expected, slopes);
            }
        }
        let (misfit, variance) = self.misfit(squares.sum);
        squares.restart_sum(1.0 / variance);
        let sign = usize::from(point[BETWEEN] < 0.0);
        for (place, mean, spread) in [
            (BETWEEN, 0.0, BETWEEN_SPREADS[sign]),
            (WITHIN, 0.0, WITHIN_SPREAD),
            (MEAN, LAYER_PRIOR[0], LAYER_PRIOR[1]),
        ] {
            squares.add(spread.powi(-2), mean - point[place], [(place, 1.0)]);
        }
        for (place, own) in point.iter().enumerate().skip(TASKS) {
            squares.add(difference.spread().powi(-2), -own, [(place, 1.0)]);
        }
        let (step, slope) = squares.step();
        (
            misfit + (squares.sum + widened * log(WITHIN_VARIANCE)) / 2.0,
            step,
            slope,
        )
    }

    /// The cost of a sum of squared errors in z, and their likeliest variance.
    fn misfit(&self, mut sum: f64) -> (f64, f64) {
        let tasks = self.z.len() as f64;
        // The reliabilities absorb up to one error for each task; half is a compromise between
        // groupings that use them all and those that use none.
        let mut count = tasks * (tasks - 1.0) / 2.0 + tasks * (f64::from(self.has_runs) - 0.5);
        let mut entry = MISFIT_COST;
        if !self.has_units {
            let [pairs, variance] = UNKNOWN_UNITS;
            (count, sum, entry) = (count + pairs, sum + pairs * variance, 0.0);
        }
        let prior = MISFIT_SPREAD.powi(2);
        let cost = |variance: f64| {
            let extra = (variance - self.variance) / prior;
            (count * log(variance / self.variance) + sum / variance + extra) / 2.0
        };
        let widened =
            (2.0 * sum / (count + (count * count + 4.0 * sum / prior).sqrt())).max(self.variance);
        let (plain, wide) = (cost(self.variance), entry + cost(widened));
        match plain <= wide {
            true => (plain, self.variance),
            false => (wide, widened),
        }
    }
}

fn loadings(point: &[f64], difference: Difference) -> Vec<f64> {
    let share = f64::from(difference != Difference::Likeness);
    let loading = |own: &f64| (1.0 + exp(-point[MEAN] - share * own)).sqrt().recip();
    point[TASKS..].iter().map(loading).collect()
}

/// ln of the number of groupings with these sizes. Every list of sizes has the same prior, so a
/// grouping pays for having been picked from many like it.
fn labelling_cost(groups: &[u32]) -> f64 {
    let tally = |values: &mut dyn Iterator<Item = usize>| {
        let mut counts = vec![0; groups.len() + 1];
        values.for_each(|value| counts[value] += 1);
        counts.retain(|&count| count > 0);
        counts
    };
    let sizes = tally(&mut groups.iter().map(|&group| group as usize));
    let repeats = tally(&mut sizes.iter().copied());
    let ln_factorial = |&count: &usize| lgamma(count as f64 + 1.0);
    ln_factorial(&groups.len()) - sizes.iter().chain(&repeats).map(ln_factorial).sum::<f64>()
}
