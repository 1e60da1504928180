//! The searches and bounds behind `stroop`. No I/O, MPI or HDF5.
//!
//! A [`Network`]'s capacity is the largest number of its tasks that do not interfere: the maximum
//! independent set of its interference [`Graph`], or the maximum induced matching of the network.

#[cfg(test)]
extern crate self as stroop_kernels;
#[cfg(test)]
#[path = "../tests/oracle/mod.rs"]
mod oracle;

mod bits;
pub mod chance;
pub mod count;
pub mod driver;
mod fractional;
mod general;
pub mod graded;
mod graph;
mod interference;
pub mod local;
mod lopsided;
pub mod mask;
mod method;
mod monitor;
mod network;
pub mod random;
mod settings;
mod shrink;
pub mod simd;
mod solve;
mod subgraph;
mod two_mask;
pub mod upper;
pub mod witness;

pub use graph::{Graph, GraphTooLarge};
pub use interference::{Interference, interference_graph};
pub use method::UpperMethod;
pub use monitor::{Monitor, Progress};
pub use network::{BadNetwork, Network, Side, Task};
pub use settings::{Kernel, SOLVER_VERSION, Settings, Solution};
pub use solve::{
    Forecast, Members, Query, Shape, TreeWork, connected_pieces, forecast, guess_seconds, solve,
    solve_graph,
};
