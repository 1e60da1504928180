//! Stands in for MPI in a build without it: a world that cannot be joined.

use crate::fault::Fault;
use crate::resources::Neighbours;
use std::convert::Infallible;

pub struct World(Infallible);

impl World {
    pub fn join() -> Option<World> {
        None
    }

    pub fn slurm_plugin() -> &'static str {
        "none"
    }

    pub fn rank(&self) -> usize {
        match self.0 {}
    }

    pub fn size(&self) -> usize {
        match self.0 {}
    }

    pub fn gather(&self, _value: u64) -> Vec<u64> {
        match self.0 {}
    }

    pub fn neighbours(&self) -> Neighbours {
        match self.0 {}
    }

    pub fn narrow(&mut self, _group: usize) {
        match self.0 {}
    }

    pub fn send(&mut self, _rank: usize, _bytes: Vec<u8>) {
        match self.0 {}
    }

    pub fn is_sending(&mut self) -> bool {
        match self.0 {}
    }

    pub fn poll(&self) -> Option<(usize, Vec<u8>)> {
        match self.0 {}
    }

    pub fn abort(&self, _fault: Fault) -> ! {
        match self.0 {}
    }
}
