//! The methods that raise a lower bound or lower an upper one. Each has a folder, and a file
//! `engine.rs` that offers it to the scheduler. The exact searches share the one in `search`.

pub mod colouring;
pub(crate) mod deep;
pub(crate) mod elimination;
pub(crate) mod general;
pub mod graded;
pub mod local;
mod names;
pub(crate) mod partition;
pub(crate) mod reduction;
pub(crate) mod relaxation;
pub(crate) mod search;
pub(crate) mod short_side;
pub(crate) mod two_mask;
pub mod upper;

pub use names::{EngineName, Engines};
