//! How many tasks a network can perform at once (Musslick et al. 2016).
//!
//! This crate reads users' files, sweeps grids of networks, and stores, reports and draws the
//! results. It re-exports the calculations of `stroop-core`, which builds without HDF5, MPI or clap.

pub mod atomic;
mod checkpoints;
pub mod cli;
pub mod experiment;
pub mod formats;
pub mod hdf;
pub mod long_solve;
pub mod plot;
pub mod ranks;
pub mod report;
pub mod results;
pub mod slurm;
pub mod sweep;

pub use stroop_core::{
    cost, data, decimal, ensemble, fault, kernels, labels, neural, profile, resources, rounds,
    solve, structure, table, text,
};
