//! The reasons for an upper bound.

macro_rules! upper_methods {
    ($($(#[$doc:meta])* $method:ident = $code:literal, $name:literal;)*) => {
        /// What proved an upper bound. Results files hold the codes, so codes and names never change.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum UpperMethod {
            $($(#[$doc])* $method = $code,)*
        }

        impl UpperMethod {
            /// Every method, in the order of their codes.
            pub const ALL: &[UpperMethod] = &[$(UpperMethod::$method),*];

            /// The name that is shown to users.
            pub fn name(self) -> &'static str {
                match self {
                    $(UpperMethod::$method => $name,)*
                }
            }
        }
    };
}

upper_methods! {
    /// It was not recorded.
    #[default]
    Unknown = 0, "unknown";
    /// Rules that keep the capacity left nothing to search.
    Reduction = 1, "reduction";
    /// The closed form for a ring or a cycle.
    Formula = 2, "formula";
    /// Counting the tasks, or the zeros, that each chosen task uses up.
    Counting = 3, "counting";
    /// The second singular value of the network's matrix.
    Spectral = 4, "spectral";
    /// The numbers of outputs that pairs of inputs share.
    Overlap = 5, "overlap";
    /// Counting tasks, with a weight for each.
    WeightedCounting = 6, "weighted-counting";
    /// A cover by the large cliques of a banded network.
    Staircases = 7, "staircases";
    /// A cover of the graph by cliques.
    CliqueCover = 8, "clique-cover";
    /// The two-mask search.
    TwoMask = 9, "two-mask-search";
    /// Branch and bound on a linear relaxation.
    Relaxation = 10, "relaxation-search";
    /// The search that branches on a network's short side.
    ShortSide = 11, "short-side-search";
    /// The general kernel's search.
    General = 12, "general-search";
    /// Rules that removed one part of a narrow graph after another.
    Elimination = 13, "elimination";
    /// The sum of the capacities of a graph's communities.
    Partition = 14, "partition";
    /// The capacity of one layer of a deep network.
    Layers = 15, "layers";
    /// The search of a deep network.
    Deep = 16, "deep-search";
}

impl UpperMethod {
    /// The number that stands for it in a results file.
    pub fn code(self) -> u8 {
        self as u8
    }

    /// The method with this code. One from a later release is [`UpperMethod::Unknown`].
    pub fn from_code(code: u8) -> UpperMethod {
        let method = UpperMethod::ALL.get(usize::from(code));
        method.copied().unwrap_or_default()
    }
}

impl serde::Serialize for UpperMethod {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> serde::Deserialize<'de> for UpperMethod {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<UpperMethod, D::Error> {
        let name = String::deserialize(deserializer)?;
        let named = UpperMethod::ALL.iter().find(|method| method.name() == name);
        Ok(named.copied().unwrap_or_default())
    }
}

#[test]
fn codes_lead_back_to_their_methods() {
    for &method in UpperMethod::ALL {
        assert_eq!(UpperMethod::from_code(method.code()), method);
    }
    assert_eq!(UpperMethod::from_code(u8::MAX), UpperMethod::Unknown);
}
