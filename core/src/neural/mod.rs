//! The trained-network experiment of Musslick et al. (2016), and the extraction of a network of
//! tasks from recorded activity.

mod block;
mod error;
pub mod experiment;
pub mod extract;
mod learner;
mod perceptron;
mod statistics;
mod training;

pub use error::NeuralError;
pub(crate) use learner::{Learner, for_each_network};
pub use statistics::{Estimate, PairedTest};
pub use training::Training;
