//! One cell of the grid, and what is known of one sample of it.

use crate::ensemble::Ensemble;
use crate::kernels::{SOLVER_VERSION, Settings, UpperMethod};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::fmt;

// Format 1 mixed the settings of different attempts in one row. Its rows all have solver version 1,
// so they never count as tried.
const _: () = assert!(SOLVER_VERSION > 1 && SOLVER_VERSION <= u16::MAX as u32);

/// A point of the grid. Cells sort by ensemble, then N, then P.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Cell {
    /// The family of networks.
    pub ensemble: Ensemble,
    /// The number of inputs, and of outputs.
    pub n: u32,
    /// The pathway overlap.
    pub p: u32,
}

impl Cell {
    /// The mean number of tasks in its networks, which in a deep one are the paths.
    pub fn tasks(self) -> f64 {
        f64::from(self.n) * f64::from(self.p).powi(self.ensemble.layers() as i32)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} N={} P={}", self.ensemble, self.n, self.p)
    }
}

/// The settings of one solve. Attempts sort by solver version, then budget, then effort.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Attempt {
    pub solver_version: u16,
    pub budget: u64,
    pub effort: u32,
}

impl Attempt {
    /// An attempt by this release.
    pub fn with(settings: &Settings) -> Attempt {
        Attempt {
            solver_version: SOLVER_VERSION as u16,
            budget: settings.budget,
            effort: settings.effort,
        }
    }

    /// Whether `other` has nothing to add to this attempt.
    pub fn covers(self, other: Attempt) -> bool {
        self.solver_version >= other.solver_version
            && self.budget >= other.budget
            && self.effort >= other.effort
    }
}

/// What is proved about one network: `lower ≤ capacity ≤ upper`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    /// Which of its cell's samples this is, from 0.
    pub index: u32,
    /// The size of a checked witness.
    pub lower: u32,
    /// A proved upper bound.
    pub upper: u32,
    /// What proved `upper`. Files of format 1 do not say.
    pub upper_method: UpperMethod,
    /// The search nodes charged to the budget.
    pub nodes: u64,
    /// The wall time to draw and solve the network.
    pub seconds: f32,
    /// The largest budget that the latest solver tried it with.
    pub budget: u64,
    /// The effort of that same attempt.
    pub effort: u32,
    /// The latest solver that tried it.
    pub solver_version: u16,
}

impl Sample {
    /// Whether the bounds meet.
    pub fn is_exact(&self) -> bool {
        self.lower == self.upper
    }

    pub(super) fn attempt(&self) -> Attempt {
        Attempt {
            solver_version: self.solver_version,
            budget: self.budget,
            effort: self.effort,
        }
    }

    /// The tightest bounds of two attempts at one network, or `None` if they cross. The result does
    /// not depend on which comes first.
    pub(super) fn united(self, other: Sample) -> Option<Sample> {
        let merit = |attempt: &Sample| {
            let narrowness = Reverse(attempt.upper - attempt.lower);
            (narrowness, attempt.nodes, attempt.seconds.to_bits())
        };
        let bound = |attempt: &Sample| (Reverse(attempt.upper), attempt.upper_method);
        let tightest = std::cmp::max_by_key(self, other, bound);
        let attempt = self.attempt().max(other.attempt());
        let united = Sample {
            lower: self.lower.max(other.lower),
            upper: tightest.upper,
            upper_method: tightest.upper_method,
            budget: attempt.budget,
            effort: attempt.effort,
            solver_version: attempt.solver_version,
            ..std::cmp::max_by_key(self, other, merit)
        };
        (united.lower <= united.upper).then_some(united)
    }
}

/// The effective capacity of one network: the largest γ·p_γ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Effective {
    /// Which of its cell's samples this is, from 0.
    pub index: u32,
    /// The number of tasks γ at which γ·p_γ is largest.
    pub size: u32,
    /// That largest value.
    pub value: f64,
    /// Its standard error, which is 0 if it was counted exactly.
    pub sem: f64,
}

/// A solve that was under way when its file was saved, and can go on from there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unfinished {
    /// The wall time spent on it so far.
    pub seconds: f64,
    /// The search nodes that it has visited.
    pub nodes: u64,
    /// The estimated share of its current search that is done, from 0 to 1.
    pub fraction: f64,
    pub(crate) attempt: Attempt,
    /// As [`Journal::take_news`](crate::kernels::driver::Journal::take_news) gives it.
    pub(crate) journal: Vec<u8>,
}
