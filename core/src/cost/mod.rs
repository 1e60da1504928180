//! The cost of cognitive control, after Dey et al.'s slides.
//!
//! A [`LinearModel`] gives response probabilities, the [`intensity_cost`] of meeting targets, and the
//! [`mutual_information`] of the outputs. [`Pathways`] give the interaction cost of responses.
//! [`model_cost`] and [`task_set_cost`] give all that `stroop cost` prints.
//!
//! ```
//! use ndarray::array;
//! use stroop_core::cost::{LinearModel, Response, Target, intensity_cost};
//!
//! let model = LinearModel::new(
//!     array![[1.0, 0.2], [-0.5, 1.0]],
//!     array![1.0, 0.5],
//!     array![[1.0, 0.3], [0.3, 0.5]],
//! )?;
//! let target = Target { response: Response::at_least(0, 0.7), probability: 0.9 };
//! let optimum = intensity_cost(&model, &[target], 0.0)?;
//! assert!((optimum.cost - 0.319073).abs() < 1e-5);
//! assert!(optimum.probabilities[0] >= 0.9);
//! # Ok::<(), stroop_core::cost::CostError>(())
//! ```

mod curve;
mod dependence;
mod error;
mod file;
mod intensity;
mod interaction;
mod model;
mod multitasking;
mod report;
mod response;
mod tasks;

pub use curve::CostCurve;
pub use dependence::{kl_without_cross_edges, mutual_information};
pub use error::CostError;
pub use file::{IntensityStudy, InteractionStudy, ModelFile, ModelFileError};
pub use intensity::{Optimum, intensity_cost};
pub use interaction::{Choice, Edge, Pathways};
pub use model::{Control, LinearModel};
pub use multitasking::Trained;
pub use report::{
    IntensityCost, InteractionCost, JointCost, ModelCost, ModelOptions, SingleResponse, model_cost,
};
pub use response::{Direction, Response, Target};
pub use tasks::{TaskOptions, TaskSetCost, task_set_cost};

#[cfg(test)]
mod tests;
