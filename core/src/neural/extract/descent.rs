//! Gauss–Newton descent for least squares with a parameter for each task.

use crate::cholesky::Cholesky;
use crate::kernels::Monitor;
use ndarray::{Array2, aview1};

/// A step ignores the curvature between blocks of this many parameters, so that its time grows
/// only with the number of errors.
const BLOCK: usize = 64;
const MOST_TRIALS: usize = 60;
/// No parameter moves further than this in one step.
const LONGEST_MOVE: f64 = 2.0;

/// The least cost, and where it is. `examine` gives the cost at a point, a step from it, and how
/// steeply the cost falls along that. The descent ends early if it clearly cannot get below `bar`.
pub fn descend(
    examine: impl Fn(&[f64]) -> (f64, Vec<f64>, f64),
    mut point: Vec<f64>,
    bar: f64,
    monitor: &Monitor,
) -> (f64, Vec<f64>) {
    let (mut cost, mut step, mut slope) = examine(&point);
    let mut length: f64 = 1.0;
    for _ in 0..MOST_TRIALS {
        // A whole step promises half the slope. The rest of the steps may give several times that.
        let is_hopeless = cost - 4.0 * slope > bar;
        if slope < 0.02 || length < 1e-3 || is_hopeless || monitor.is_cancelled() {
            break;
        }
        let longest = step.iter().fold(0.0, |most: f64, by| most.max(by.abs()));
        length = length.min(LONGEST_MOVE / longest);
        let moved = point.iter().zip(&step).map(|(at, by)| at + length * by);
        let trial: Vec<f64> = moved.collect();
        let found = examine(&trial);
        if found.0 < cost - 0.1 * length * slope {
            (point, (cost, step, slope), length) = (trial, found, (2.0 * length).min(1.0));
        } else {
            length /= 2.0;
        }
    }
    (cost, point)
}

/// The normal equations of weighted errors.
pub struct LeastSquares {
    /// The weighted sum of the squared errors.
    pub sum: f64,
    pull: Vec<f64>,
    /// Each parameter's row within its block.
    curvature: Vec<[f64; BLOCK]>,
}

impl LeastSquares {
    pub fn new(parameters: usize) -> LeastSquares {
        LeastSquares {
            sum: 0.0,
            pull: vec![0.0; parameters],
            curvature: vec![[0.0; BLOCK]; parameters],
        }
    }

    /// Adds an `error` whose prediction has these `slopes` in some parameters.
    #[inline(always)]
    pub fn add<const N: usize>(&mut self, weight: f64, error: f64, slopes: [(usize, f64); N]) {
        self.sum += weight * error * error;
        for (place, slope) in slopes {
            self.pull[place] += weight * slope * error;
            let row = &mut self.curvature[place];
            for (other, other_slope) in slopes {
                if other / BLOCK == place / BLOCK {
                    row[other % BLOCK] += weight * slope * other_slope;
                }
            }
        }
    }

    /// Gives the errors so far a further `weight`, and leaves them out of the sum.
    pub fn restart_sum(&mut self, weight: f64) {
        let entries = self
            .pull
            .iter_mut()
            .chain(self.curvature.as_flattened_mut());
        entries.for_each(|entry| *entry *= weight);
        self.sum = 0.0;
    }

    /// The Gauss–Newton step, and how steeply half the sum falls along it.
    pub fn step(&self) -> (Vec<f64>, f64) {
        let solve = |(rows, pull): (&[[f64; BLOCK]], &[f64])| {
            let block = Array2::from_shape_fn((rows.len(), rows.len()), |(a, b)| rows[a][b]);
            Cholesky::of(&block).solve(aview1(pull))
        };
        let blocks = self.curvature.chunks(BLOCK).zip(self.pull.chunks(BLOCK));
        let step: Vec<f64> = blocks.flat_map(solve).collect();
        let slope = aview1(&step).dot(&aview1(&self.pull));
        (step, slope)
    }
}
