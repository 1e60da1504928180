//! Shares effort and budget among the engines. docs/algorithms/README.md explains how.
//!
//! The order of the steps never depends on the budget, which only decides where they stop. That is
//! why a larger budget can go on from a smaller one's checkpoint, and never gives a wider bracket.

pub(crate) mod bounds;
pub mod driver;
pub(crate) mod engine;
pub(crate) mod forecast;
pub(crate) mod method;
pub(crate) mod monitor;
pub(crate) mod parts;
pub(crate) mod piece;
pub(crate) mod proof;
pub(crate) mod queue;
pub(crate) mod rounds;
pub(crate) mod run;
pub(crate) mod settings;
pub(crate) mod solve;
