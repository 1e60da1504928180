//! The test that every chosen component can still have a partner.

use super::scope::Scope;
use crate::simd::{LaneWork, Lanes, Plane};

/// Finds the lanes in which some chosen component has no neighbour to itself, and so no partner.
pub(super) struct Stranded<'a> {
    /// The whole network.
    pub scope: &'a Scope,
    pub chosen: &'a [Plane],
    pub scratch: &'a mut Vec<Plane>,
}

impl LaneWork for Stranded<'_> {
    type Output = Plane;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Plane {
        let Stranded {
            scope,
            chosen,
            scratch: private,
        } = self;
        private.resize(private.len().max(chosen.len()), Plane::NONE);
        for (component, private) in private[..chosen.len()].iter_mut().enumerate() {
            let (one, two): (L, L) = scope.listed(component, chosen).one_and_two();
            *private = one.except(two).store();
        }
        let mut stranded = L::none();
        for (component, chosen) in chosen.iter().enumerate() {
            let chosen = L::load(chosen);
            if chosen.any() {
                stranded = stranded | chosen.except(scope.listed(component, private).any());
            }
        }
        stranded.store()
    }
}
