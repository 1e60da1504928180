//! `stroop plot`, `stroop report`, and what all figures share.

mod effective;
pub mod invented;
mod plot;
mod print;
mod report;
