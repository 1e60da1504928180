//! The exact searches behind one interface: what each takes, what it costs, and its tree.

mod cost;
mod engine;
mod query;
mod small;
#[cfg(test)]
mod tests;

pub use cost::Shape;
pub(crate) use cost::{GENERAL_PRICE, rough_log2};
pub(crate) use engine::ExactSearch;
pub(crate) use query::Search;
pub use query::{Query, TreeWork};
pub(crate) use small::SmallTwoMask;
