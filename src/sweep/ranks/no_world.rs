//! Stands in for MPI in a build without it: a world that cannot be joined.

use crate::fault::Fault;
use crate::resources::Neighbours;
use crate::sweep::SweepError;
use std::convert::Infallible;

pub struct World(Infallible);

impl World {
    pub fn join() -> Result<World, SweepError> {
        Err(SweepError::Launcher(
            "this stroop was built without MPI, so each of the launcher's tasks would run the whole \
             sweep; build it with the default features, or run one task, or use --shard"
                .into(),
        ))
    }

    pub fn rank(&self) -> usize {
        match self.0 {}
    }

    pub fn size(&self) -> usize {
        match self.0 {}
    }

    pub fn neighbours(&self) -> Neighbours {
        match self.0 {}
    }

    pub fn send<Message>(&self, _rank: usize, _message: &Message) {
        match self.0 {}
    }

    pub fn poll<Message>(&self) -> Option<(usize, Message)> {
        match self.0 {}
    }

    pub fn abort(&self, _fault: Fault) -> ! {
        match self.0 {}
    }
}
