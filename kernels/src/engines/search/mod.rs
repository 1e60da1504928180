//! The exact searches behind one interface: what each takes, what it costs, and its tree.

mod cost;
mod engine;
mod query;
mod small;
#[cfg(test)]
mod tests;

pub(crate) use cost::rough_log2;
pub use cost::{GENERAL_PRICE, Shape};
pub(crate) use engine::ExactSearch;
pub(crate) use query::Search;
pub use query::{Query, TreeWork};
pub(crate) use small::SmallTwoMask;
