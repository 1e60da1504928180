//! `stroop plot`, `stroop report`, and what all figures share.

pub mod invented;
mod plot;
mod print;
mod report;
