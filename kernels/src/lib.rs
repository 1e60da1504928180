//! The searches and bounds behind `stroop`. No I/O, MPI or HDF5.
//!
//! A [`Network`]'s capacity is the largest number of its tasks that do not interfere: the maximum
//! independent set of its interference [`Graph`], or the maximum induced matching of the network.

#[cfg(test)]
extern crate self as stroop_kernels;
#[cfg(test)]
#[path = "../tests/oracle/mod.rs"]
mod oracle;

mod counting;
mod engines;
mod model;
mod scheduler;
mod support;

pub use counting::{chance, count};
pub use engines::search::{GENERAL_PRICE, Query, Shape, TreeWork};
pub use engines::{EngineName, Engines, colouring, graded, local, upper};
pub use model::conflicts::{Conflicts, TooManyConflicts};
pub use model::deep::{BadLayers, DeepNetwork, Path};
pub use model::graph::{Graph, GraphTooLarge};
pub use model::interference::{Interference, interference_graph};
pub use model::network::{BadNetwork, Network, Side, Task};
pub use model::pathways::Pathways;
pub use model::split::connected_pieces;
pub use model::witness;
pub use scheduler::driver;
pub use scheduler::forecast::{Forecast, forecast, forecast_deep, guess_seconds};
pub use scheduler::method::UpperMethod;
pub use scheduler::monitor::{Monitor, Progress};
pub use scheduler::piece::Members;
pub use scheduler::settings::{Kernel, SOLVER_VERSION, Settings, Solution};
pub use scheduler::solve::{solve, solve_deep, solve_graph, solve_pathways};
pub use support::{mask, random, simd};
