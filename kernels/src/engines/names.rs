//! The names of the engines, and sets of them.

use std::str::FromStr;

/// A method by which a solve narrows its bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EngineName {
    /// Local search for a large independent set.
    Local,
    /// Upper bounds that need no search.
    Upper,
    /// Rules that shrink the interference graph, whose remainder goes to the engines for graphs.
    Reduction,
    /// Removing one part of a narrow graph after another.
    Elimination,
    /// Adding up the capacities of a graph's communities.
    Partition,
    /// The search over a network's inputs and outputs.
    TwoMask,
    /// The same search one node at a time, for tiny trees.
    SmallTwoMask,
    /// Branch and bound on a linear relaxation of a network.
    Relaxation,
    /// Branch and bound on a linear relaxation of any graph.
    GraphRelaxation,
    /// The search that branches on a network's short side.
    ShortSide,
    /// The search of any graph.
    General,
    /// The search for graded interference and tasks of unequal value.
    Graded,
    /// The least of a deep network's layers' capacities.
    Layers,
    /// The search over a deep network's components.
    Deep,
    /// The search for the fewest rounds.
    Colouring,
}

impl EngineName {
    /// Every engine, with the name that users know it by.
    pub const ALL: [(EngineName, &str); 15] = [
        (EngineName::Local, "local-search"),
        (EngineName::Upper, "upper-bounds"),
        (EngineName::Reduction, "reduction"),
        (EngineName::Elimination, "elimination"),
        (EngineName::Partition, "partition"),
        (EngineName::TwoMask, "two-mask-search"),
        (EngineName::SmallTwoMask, "small-two-mask-search"),
        (EngineName::Relaxation, "relaxation-search"),
        (EngineName::GraphRelaxation, "graph-relaxation-search"),
        (EngineName::ShortSide, "short-side-search"),
        (EngineName::General, "general-search"),
        (EngineName::Graded, "graded-search"),
        (EngineName::Layers, "layers"),
        (EngineName::Deep, "deep-search"),
        (EngineName::Colouring, "colouring-search"),
    ];
}

impl FromStr for EngineName {
    type Err = String;

    fn from_str(text: &str) -> Result<EngineName, String> {
        let named = EngineName::ALL.iter().find(|(_, name)| *name == text);
        named.map(|&(engine, _)| engine).ok_or_else(|| {
            let names = EngineName::ALL.map(|(_, name)| name);
            format!("the engines are {}", names.join(", "))
        })
    }
}

/// A set of engines. The default is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Engines(u16);

impl Engines {
    /// Whether `engine` is in the set.
    pub fn contains(self, engine: EngineName) -> bool {
        self.0 >> engine as u16 & 1 == 1
    }
}

impl FromIterator<EngineName> for Engines {
    fn from_iter<I: IntoIterator<Item = EngineName>>(engines: I) -> Engines {
        Engines((engines.into_iter()).fold(0, |set, engine| set | 1 << engine as u16))
    }
}
