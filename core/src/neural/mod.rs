//! The trained-network experiment of Musslick et al. (2016), and the extraction of a network of
//! tasks from recorded activity.

pub mod experiment;
pub mod extract;
mod lanes;
mod learner;
mod perceptron;
mod statistics;
mod training;

pub use learner::Learner;
pub use statistics::{Estimate, PairedTest};
pub use training::{SettingError, Training};
