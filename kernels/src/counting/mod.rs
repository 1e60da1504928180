//! How many independent sets there are: counted exactly, or estimated by drawing them.

pub mod chance;
pub mod count;
