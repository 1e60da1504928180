//! The multitasking profile of a network: which tasks can be done together, in how many ways, and
//! how that compares with other networks.

mod chances;
mod check;
mod counts;
mod effective;
mod expected;
mod null;
mod pieces;
mod rounds;
mod tasks;
mod what_if;

pub use check::{Clash, Conflict, NamedTask, Verdict, check, conflicts};
pub use counts::{Count, PairCounts};
pub use effective::{EffectiveCapacity, effective_capacity, effective_capacity_of_graph};
pub use expected::Within;
pub use null::{Comparison, Null};
pub use stroop_kernels::count::{CountError, DEFAULT_STATES};
pub use tasks::Tasks;
pub use what_if::{Change, Edit};

use crate::fault::{Fault, Faulty};
use chances::Chances;
use serde::Serialize;
use std::sync::atomic::{AtomicU64, Ordering};
use stroop_kernels::{Graph, Monitor, Network, Progress, Settings, solve};

/// The most random networks to compare with.
const MAX_NULL: usize = 10_000_000;

/// What [`profile`] is asked for. The fields are named after the flags of `stroop profile`.
#[derive(Clone, Debug)]
pub struct Options {
    /// The most states with which to count exactly.
    pub states: usize,
    /// Fail if the pairs cannot be counted, instead of leaving them out.
    pub pairs: bool,
    /// Leave out the pair counts.
    pub no_pairs: bool,
    /// More numbers of random tasks within which to estimate the expected capacity.
    pub within: Vec<usize>,
    /// The number of random networks with the same degrees to compare with.
    pub null: Option<usize>,
    /// Rank the changes that raise capacity.
    pub what_if: bool,
    /// The seed of every estimate and random network.
    pub seed: u64,
    /// How hard to try on each capacity.
    pub settings: Settings,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            states: DEFAULT_STATES,
            pairs: false,
            no_pairs: false,
            within: Vec::new(),
            null: None,
            what_if: false,
            seed: 0,
            // A profile may solve many networks.
            settings: Settings {
                budget: 100_000_000,
                ..Settings::default()
            },
        }
    }
}

/// Why there is no profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ProfileError {
    /// The pair counts were required, and are out of reach.
    #[error("pair counts must be exact, but the network is {0}{advice}", advice = advice(.0))]
    Pairs(#[source] CountError),
    /// The number of random networks is out of range.
    #[error("--null takes 1 to {MAX_NULL} networks, not {0}")]
    Null(usize),
    /// A number of random tasks is out of range.
    #[error("--within takes 1 to {most} tasks in this network, not {size}")]
    Within {
        /// What was asked for.
        size: usize,
        /// The limit.
        most: usize,
    },
    /// A comparison was asked for that changes a network's pathways.
    #[error("--null and --what-if take a network of one layer, but this is {0}")]
    NotOneLayer(&'static str),
    /// The monitor stopped the work.
    #[error("the profile was cancelled")]
    Cancelled,
}

impl From<CountError> for ProfileError {
    fn from(cause: CountError) -> ProfileError {
        match cause {
            CountError::Cancelled => ProfileError::Cancelled,
            _ => ProfileError::Pairs(cause),
        }
    }
}

fn advice(cause: &CountError) -> &'static str {
    match cause {
        CountError::Vertices(_) => "",
        _ => "; raise --states",
    }
}

impl Faulty for ProfileError {
    fn fault(&self) -> Fault {
        match self {
            ProfileError::Cancelled => Fault::Failed,
            _ => Fault::Usage,
        }
    }
}

impl Faulty for CountError {
    fn fault(&self) -> Fault {
        ProfileError::from(*self).fault()
    }
}

/// A network's profile, with the keys of `stroop profile --json`. Lists by size start at γ = 0.
#[derive(Serialize)]
pub struct Profile<'a> {
    /// The size of the largest independent set, if it is proved.
    pub capacity: Option<usize>,
    /// A proved lower bound on the capacity.
    pub lower: usize,
    /// A proved upper bound on the capacity.
    pub upper: usize,
    /// Every p_γ up to the capacity is exact.
    pub exact: bool,
    /// The largest size whose p_γ is exact. The rest are estimates.
    pub exact_up_to: usize,
    /// The largest γ·p_γ.
    pub peak: EffectiveCapacity,
    /// The tasks, in the order of the pair counts.
    pub tasks: Tasks<'a>,
    /// The number of independent sets of each size, as far as they were counted.
    pub sets_by_size: Vec<Count>,
    /// The chance that γ random tasks are independent, as far as it is known or can be estimated.
    pub p_gamma: Vec<f64>,
    /// Its standard error, which is 0 where it is exact.
    pub p_gamma_sem: Vec<f64>,
    /// Its logarithm, which serves where `p_gamma` is too small for `f64`.
    pub log10_p_gamma: Vec<f64>,
    /// Its standard error as a share of itself.
    pub p_gamma_relative_sem: Vec<f64>,
    /// γ·p_γ: the tasks done on average, if a set that interferes earns nothing.
    pub effective_capacity: Vec<f64>,
    /// The mean capacity within γ random tasks: the tasks done if one may choose among them.
    pub expected_capacity: Vec<f64>,
    /// Its standard error.
    pub expected_capacity_sem: Vec<f64>,
    /// It is the mean over all subsets, and not an estimate.
    pub expected_capacity_exact: bool,
    /// The expected capacity at the sizes of [`Options::within`].
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub within: Vec<Within>,
    /// The comparison with random networks of the same degrees.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub null: Option<Null>,
    /// Every change to one task, best first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub what_if: Option<Vec<Change<'a>>>,
    /// The counts of the paper's Figure 6, if they are wanted and within reach.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pair_counts: Option<PairCounts>,
}

/// Profiles a network of any size or a graph, on the current rayon pool. Weights play no part.
///
/// ```
/// use stroop_core::kernels::{Monitor, Network};
/// use stroop_core::labels::LabelledNetwork;
/// use stroop_core::profile::{Options, profile};
///
/// let network = LabelledNetwork::from(Network::from_rows(3, [[0, 1], [1, 2], [2, 0]])?);
/// let profile = profile(&network, &Options::default(), &Monitor::default())?;
/// assert_eq!(profile.capacity, Some(2));
/// // Three of the fifteen pairs of tasks are independent.
/// assert_eq!(profile.p_gamma[2], 0.2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn profile<'a>(
    tasks: impl Into<Tasks<'a>>,
    options: &Options,
    monitor: &Monitor,
) -> Result<Profile<'a>, ProfileError> {
    let tasks = tasks.into();
    if let Tasks::Graph(listed) = tasks
        && (options.null.is_some() || options.what_if)
    {
        return Err(ProfileError::NotOneLayer(listed.structure.kind()));
    }
    if let Some(count) = options.null.filter(|count| !(1..=MAX_NULL).contains(count)) {
        return Err(ProfileError::Null(count));
    }
    let most = tasks.count().min(Graph::MAX_VERTICES);
    if let Some(&size) = options
        .within
        .iter()
        .find(|size| !(1..=most).contains(size))
    {
        return Err(ProfileError::Within { size, most });
    }
    let counts = counts::count(tasks, options.states, monitor);
    let pair_counts = match &counts {
        Ok(counts) if options.pairs => Some(PairCounts::from_counts(counts, monitor)?),
        Err(CountError::Cancelled) => return Err(ProfileError::Cancelled),
        Err(cause) if options.pairs => return Err((*cause).into()),
        Ok(counts) if !options.no_pairs => PairCounts::from_counts(counts, monitor).ok(),
        _ => None,
    };
    let chances = match counts {
        Ok(counts) => Some(Chances::counted(counts.by_size(), tasks.count())),
        Err(_) => Chances::uncounted(tasks, options, monitor),
    };
    let profile = chances.and_then(|chances| complete(tasks, chances, options, monitor));
    // Pair counts that are only missing because of the monitor must not pass for out of reach.
    let profile = profile
        .filter(|_| !monitor.is_cancelled())
        .ok_or(ProfileError::Cancelled)?;
    Ok(Profile {
        pair_counts,
        ..profile
    })
}

/// The rest of the profile, or `None` if cancelled.
fn complete<'a>(
    tasks: Tasks<'a>,
    chances: Chances,
    options: &Options,
    monitor: &Monitor,
) -> Option<Profile<'a>> {
    let [lower, upper] = chances.capacity;
    let labelled = match tasks {
        Tasks::Network(labelled) => Some(labelled),
        Tasks::Graph(_) => None,
    };
    let capacity = (lower == upper).then_some(lower);
    let expected = expected::curve(tasks, lower, options.seed, monitor)?;
    let within = options.within.iter();
    let within = within.map(|&size| expected::within(tasks, size, options, monitor));
    let p_gamma = chances.each(effective::probability);
    let relative_sem = chances.each(|chance| chance.relative_sem.unwrap_or(0.0));
    Some(Profile {
        capacity,
        lower,
        upper,
        exact: chances.exact_up_to() == upper,
        exact_up_to: chances.exact_up_to(),
        peak: chances.peak(),
        tasks,
        p_gamma_sem: p_gamma
            .iter()
            .zip(&relative_sem)
            .map(|(p, share)| p * share)
            .collect(),
        log10_p_gamma: chances.each(chances::log10),
        p_gamma_relative_sem: relative_sem,
        effective_capacity: p_gamma
            .iter()
            .enumerate()
            .map(|(size, p)| size as f64 * p)
            .collect(),
        p_gamma,
        sets_by_size: chances.sets,
        expected_capacity: expected.means,
        expected_capacity_sem: expected.sems,
        expected_capacity_exact: expected.exact,
        within: within.collect::<Option<_>>()?,
        null: match labelled.zip(options.null) {
            Some((labelled, count)) => Some(null::compare(
                &labelled.network,
                [lower, upper],
                count,
                options,
                monitor,
            )?),
            None => None,
        },
        what_if: match labelled.filter(|_| options.what_if) {
            Some(labelled) => Some(what_if::rank(
                labelled,
                capacity,
                &options.settings,
                monitor,
            )?),
            None => None,
        },
        pair_counts: None,
    })
}

/// Proved bounds on a capacity, or `None` if cancelled.
fn bounds(network: &Network, settings: &Settings, monitor: &Monitor) -> Option<[usize; 2]> {
    let solution = solve(network, settings, monitor);
    (!solution.cancelled).then(|| [solution.lower(), solution.upper])
}

/// Reports the progress of a stage whose items finish on any thread.
struct Stage<'a> {
    name: &'a str,
    total: u64,
    done: AtomicU64,
    monitor: &'a Monitor,
}

impl<'a> Stage<'a> {
    fn new(name: &'a str, total: usize, monitor: &'a Monitor) -> Stage<'a> {
        let stage = Stage {
            name,
            total: total as u64,
            done: AtomicU64::new(0),
            monitor,
        };
        stage.advance(0);
        stage
    }

    /// Counts `items` as finished. Gives `None` if the work is cancelled.
    fn advance(&self, items: usize) -> Option<()> {
        let done = self.done.fetch_add(items as u64, Ordering::Relaxed) + items as u64;
        self.monitor.report(Progress {
            stage: self.name,
            fraction: done as f64 / self.total.max(1) as f64,
            count: Some((done, self.total)),
        });
        (!self.monitor.is_cancelled()).then_some(())
    }
}
