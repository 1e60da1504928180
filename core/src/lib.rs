//! The calculations of `stroop`, on data in memory: sampling networks, solving and profiling them,
//! extracting them from recorded activity, and the cost of control. It needs no HDF5, MPI or clap.

mod cholesky;
pub mod cost;
pub mod data;
pub mod decimal;
pub mod ensemble;
pub mod fault;
pub mod labels;
pub mod neural;
pub mod profile;
pub mod resources;
pub mod rounds;
pub mod solve;
pub mod structure;
pub mod table;
pub mod text;

pub use stroop_kernels as kernels;
