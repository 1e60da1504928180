//! Samplers of random networks, and the first-moment prediction.

mod bound;
mod independent;
mod prediction;
mod regular;
mod size;
mod structured;

pub use bound::ensemble_upper;
pub use prediction::predicted;
pub use size::{MAX_N, MAX_TASKS, SizeError, check_size, memory_bytes};
pub use structured::ring_solution;

use crate::kernels::Network;
use crate::kernels::random::Stream;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

/// Rises whenever [`sample`] may give another network for the same arguments, so that results
/// about different networks are never mixed.
pub const SAMPLER_VERSION: u32 = 1;

/// A family of networks with N inputs, N outputs and overlap P.
// The discriminants key the random streams, so they never change.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(into = "&str", try_from = "String")]
pub enum Ensemble {
    /// Uniform over networks in which every input and output has P tasks
    #[default]
    Regular = 0,
    /// Input i feeds outputs i to i+P-1, around a circle
    Ring = 1,
    /// Every input feeds the same P-1 outputs and one more: the best case
    Hub = 2,
    /// Input i feeds output i and P-1 others, chosen uniformly
    OutRegular = 3,
    /// Each task is present with probability P/N
    Bernoulli = 4,
}

impl Ensemble {
    /// Every ensemble, in order.
    pub const ALL: [Ensemble; 5] = [
        Ensemble::Regular,
        Ensemble::Ring,
        Ensemble::Hub,
        Ensemble::OutRegular,
        Ensemble::Bernoulli,
    ];

    /// Its name in flags, job files and results.
    pub fn name(self) -> &'static str {
        match self {
            Ensemble::Regular => "regular",
            Ensemble::Ring => "ring",
            Ensemble::Hub => "hub",
            Ensemble::OutRegular => "out-regular",
            Ensemble::Bernoulli => "bernoulli",
        }
    }

    /// Whether a cell has more than one network to sample.
    pub fn is_random(self) -> bool {
        !matches!(self, Ensemble::Ring | Ensemble::Hub)
    }
}

impl fmt::Display for Ensemble {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

impl From<Ensemble> for &'static str {
    fn from(ensemble: Ensemble) -> &'static str {
        ensemble.name()
    }
}

/// A word that names no [`Ensemble`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown ensemble `{0}`, expected one of `{names}`", names = Ensemble::ALL.map(Ensemble::name).join("`, `"))]
pub struct UnknownEnsemble(String);

impl FromStr for Ensemble {
    type Err = UnknownEnsemble;

    fn from_str(word: &str) -> Result<Ensemble, UnknownEnsemble> {
        let name = word.trim().to_lowercase().replace('_', "-");
        let named = |ensemble: &Ensemble| ensemble.name() == name;
        let found = Ensemble::ALL.into_iter().find(named);
        found.ok_or_else(|| UnknownEnsemble(word.into()))
    }
}

impl TryFrom<String> for Ensemble {
    type Error = UnknownEnsemble;

    fn try_from(word: String) -> Result<Ensemble, UnknownEnsemble> {
        word.parse()
    }
}

/// Draws one network. It depends on the arguments and [`SAMPLER_VERSION`] alone, on any platform.
///
/// ```
/// use stroop_core::ensemble::{Ensemble, sample};
///
/// let network = sample(Ensemble::Regular, 50, 6, 1, 0);
/// assert!(network.outputs().rows().all(|inputs| inputs.len() == 6));
/// assert_eq!(network, sample(Ensemble::Regular, 50, 6, 1, 0));
/// ```
///
/// # Panics
/// If [`check_size`] refuses `n` and `p`.
pub fn sample(ensemble: Ensemble, n: usize, p: usize, seed: u64, sample: u64) -> Network {
    check_size(n, p).expect("the size was checked");
    let stream = &mut Stream::keyed(&[seed, ensemble as u64, n as u64, p as u64, sample]);
    match ensemble {
        Ensemble::Regular => regular::sample(n, p, stream),
        Ensemble::Ring => structured::ring(n, p),
        Ensemble::Hub => structured::hub(n, p),
        Ensemble::OutRegular => independent::out_regular(n, p, stream),
        Ensemble::Bernoulli => independent::bernoulli(n, p, stream),
    }
}

/// A network of `n` inputs and `n` outputs, from rows that a sampler drew.
fn square<Row: IntoIterator<Item = u32>>(n: usize, rows: impl IntoIterator<Item = Row>) -> Network {
    Network::from_rows(n, rows).expect("a sampler draws outputs below N, and N·P was checked")
}
