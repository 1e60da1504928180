//! The multitasking profile of a network: which tasks can be done together, and in how many ways.

mod check;
mod effective;

use crate::fault::{Fault, Faulty};
use ndarray::Array2;
use stroop_kernels::Graph;
use stroop_kernels::count::{Counts, Pairs};

pub use check::{Conflict, UnknownTask, conflicts, find_task};
pub use effective::{EffectiveCapacity, effective_capacity};
pub use stroop_kernels::count::{BigUint, DEFAULT_STATES, MAX_VERTICES as MAX_TASKS, TooLarge};

impl Faulty for TooLarge {
    fn fault(&self) -> Fault {
        Fault::Usage
    }
}

/// The numbers of independent sets of an interference graph.
///
/// ```
/// use stroop_core::kernels::{Network, interference_graph};
/// use stroop_core::profile::{DEFAULT_STATES, Profile};
///
/// let graph = interference_graph(&Network::from_rows(3, [[0, 1], [1, 2], [2, 0]]).unwrap())?;
/// let profile = Profile::of(&graph, DEFAULT_STATES)?;
/// assert_eq!(profile.capacity(), 2);
/// // Three of the fifteen pairs of tasks are independent.
/// assert_eq!(profile.p_gamma()[2], 0.2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Profile {
    task_count: usize,
    counts: Counts,
}

impl Profile {
    /// Counts the sets, or gives up after work in proportion to `max_states`.
    pub fn of(graph: &Graph, max_states: usize) -> Result<Profile, TooLarge> {
        let counts = Counts::of(graph, max_states)?;
        tracing::debug!("counted in {} states", counts.states());
        Ok(Profile {
            task_count: graph.vertex_count(),
            counts,
        })
    }

    /// The size of the largest set.
    pub fn capacity(&self) -> usize {
        self.sets_by_size().len() - 1
    }

    /// The number of sets of each size, from the empty set to the capacity.
    pub fn sets_by_size(&self) -> &[BigUint] {
        self.counts.by_size()
    }

    /// For each size γ from 0, the chance that γ tasks drawn at random are independent (Petri et al.).
    pub fn p_gamma(&self) -> Vec<f64> {
        let mut subsets = BigUint::from(1u8);
        let chance = |(size, sets)| {
            let chance = ratio(sets, &subsets);
            subsets = &subsets * (self.task_count - size) / (size + 1);
            chance
        };
        self.sets_by_size().iter().enumerate().map(chance).collect()
    }

    /// For each size γ from 0, γ·p_γ: the tasks done on average, if interfering sets earn nothing.
    pub fn effective_capacity(&self) -> Vec<f64> {
        let chances = self.p_gamma().into_iter().enumerate();
        chances.map(|(size, chance)| size as f64 * chance).collect()
    }

    /// The counts of the paper's Figure 6.
    pub fn pair_counts(&self) -> Result<PairCounts, TooLarge> {
        self.counts.pairs().map(PairCounts)
    }
}

/// How many independent sets of two or more tasks hold each pair of tasks.
pub struct PairCounts(Pairs);

impl PairCounts {
    /// The number of tasks.
    pub fn task_count(&self) -> usize {
        self.0.vertex_count()
    }

    /// The sets that hold both tasks; on the diagonal, those that hold the task and another.
    pub fn get(&self, a: usize, b: usize) -> BigUint {
        self.0.get(a, b) - u8::from(a == b)
    }

    /// Every count, rounded.
    pub fn to_array(&self) -> Array2<f64> {
        let one = BigUint::from(1u8);
        Array2::from_shape_fn([self.task_count(); 2], |(a, b)| {
            ratio(&self.get(a, b), &one)
        })
    }
}

/// The quotient of numbers that may each be past the range of `f64`.
fn ratio(numerator: &BigUint, denominator: &BigUint) -> f64 {
    let [(top, top_shift), (bottom, bottom_shift)] = [numerator, denominator].map(|number| {
        let shift = number.bits().saturating_sub(64);
        (
            (number >> shift).iter_u64_digits().next().unwrap_or(0) as f64,
            shift as i32,
        )
    });
    libm::ldexp(top / bottom, top_shift - bottom_shift)
}
