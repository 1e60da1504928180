//! A table as a user has it, with what that user knows about it.

use crate::draw::Random;
use std::collections::BTreeMap;

/// Each task's weight, by the names of its input and output.
pub type Tasks = BTreeMap<(String, String), f64>;

/// A name, and a writer that gives `None` if what it drew does not suit the style.
pub type Style = (&'static str, fn(&mut Random) -> Option<Table>);

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Network,
    /// A network as one undirected graph, so that either side may be the inputs.
    WholeGraph,
    /// An interference graph, whose edges are in `tasks`.
    Graph,
    /// No flags are known to read it.
    Other,
}

#[derive(Default)]
pub struct Table {
    pub text: String,
    pub kind: Kind,
    pub tasks: Tasks,
    /// The flags that say all about its layout.
    pub flags: String,
    /// One of the forms that are never refused.
    pub is_plain: bool,
    /// Only a refusal is right without flags.
    pub must_refuse: bool,
    /// A matrix without a zero.
    pub needs_threshold: bool,
    /// Advice cannot know which of its columns matter.
    pub needs_columns: bool,
    /// Nothing says that its weights are weights, so only the flags have to bring them back.
    pub may_lose_weights: bool,
    /// Its third and last column holds other numbers than weights, under an unknown heading.
    pub may_gain_weights: bool,
}

impl Table {
    pub fn refused(self, kind: Kind) -> Table {
        Table {
            kind,
            must_refuse: true,
            is_plain: false,
            ..self
        }
    }

    /// Puts comment lines above the table.
    pub fn under(self, lines: &str) -> Table {
        Table {
            text: format!("{lines}\n{}", self.text),
            ..self
        }
    }
}
