//! The MPI ranks that share a sweep or a solve.
//!
//! Rank 0 alone reads and writes the results. All ranks steal subtrees from each other's searches.
//! Whatever ends a run, an error included, rank 0 stops the others, saves, and dismisses them, so
//! that every rank reaches `MPI_Finalize`. Only when a rank is lost or panics is the job aborted.

mod claim;
mod join;
mod launcher;
#[cfg_attr(not(feature = "mpi"), path = "no_world.rs")]
mod world;

pub use join::Work;

use crate::fault::{Fault, Faulty};
use crate::kernels::Monitor;
use crate::kernels::driver::{Journal, Peer, PeerMessage};
use crate::kernels::simd::Level;
use crate::resources::{Neighbours, Resources, thread_seconds};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};
use world::World;

/// A blocking receive would spin on a core, so ranks probe and sleep: for this long if they expect
/// a message, and otherwise for a [`TICK`].
pub(crate) const POLL: Duration = Duration::from_millis(1);
const TICK: Duration = Duration::from_millis(5);
/// Each rank and rank 0 show each other this often that they are alive.
const HEARTBEAT: Duration = Duration::from_secs(10);
/// A rank that is silent for this long is dead, under a launcher that lets the survivors hang.
const LONGEST_SILENCE: Duration = Duration::from_secs(180);
/// How long stopped ranks get to send their last work.
pub(crate) const LAST_CALL: Duration = Duration::from_secs(20);

/// A message of more bytes than this holds subtrees.
const LONGEST_EMPTY_MESSAGE: usize = 64;
/// About a slice and a round of messages. In this time, twice as many ranks can get work.
const DOUBLING: Duration = Duration::from_millis(15);

const ADVICE: &str = "use the mpirun of the MPI that stroop was built with, or srun --mpi=pmix for Open MPI \
    and --mpi=pmi2 for MPICH";
const SHARDS: &str = "or give each task a --shard of its own";

/// Why the ranks could not work together.
#[derive(Debug, thiserror::Error)]
pub enum RanksError {
    /// The launcher started so many tasks, and offers them no MPI.
    #[error(
        "the launcher started {0} tasks without MPI, so each would do the same work; {ADVICE}, {SHARDS}"
    )]
    NotOffered(usize),
    /// The launcher started so many tasks, and this build has no MPI.
    #[error(
        "the launcher started {0} tasks, but this stroop was built without MPI, so each would do the \
         same work; build it with the default features, {SHARDS}"
    )]
    NotBuilt(usize),
    /// The launcher and MPI count different numbers of tasks.
    #[error(
        "the launcher started {0} tasks, but MPI sees {1}, so they do not match; {ADVICE}, {SHARDS}"
    )]
    Mismatched(usize, usize),
    /// So many tasks have no MPI that works, and at least two of them have the same command.
    #[error(
        "the launcher started {0} tasks without MPI, so each would do the same work; {advice}, or start one task",
        advice = if cfg!(feature = "mpi") { ADVICE } else { "build stroop with its default features" }
    )]
    SameCommand(usize),
    /// The machines have different copies of the program.
    #[error("rank {0} runs another release of stroop than rank 0")]
    OtherRelease(usize),
    /// Another rank met an error.
    #[error("rank {0}: {1}")]
    Failed(usize, String),
}

impl Faulty for RanksError {
    fn fault(&self) -> Fault {
        match self {
            RanksError::Failed(..) => Fault::Failed,
            _ => Fault::Usage,
        }
    }
}

/// The start of every message.
#[derive(Serialize, Deserialize)]
enum Header {
    /// The caller's own message follows.
    Body,
    Stealing(PeerMessage),
    Alive,
    /// From rank 0.
    Stop,
    /// To rank 0, with any error. The sender now only waits to be dismissed.
    Ended(Option<String>),
    /// From rank 0, once everything is saved.
    Dismiss,
}

/// This process's place among the ranks that have the same work. Dropping it ends their run in order.
pub struct Ranks {
    world: Option<World>,
    neighbours: Neighbours,
    peer: Option<Peer>,
    /// Held by a task that runs without MPI, so that no other does its work too.
    claim: Option<claim::Claim>,
    /// When each rank that this one waits for was last heard. The others wait only for rank 0, and
    /// rank 0 for all that have not ended.
    last_heard: BTreeMap<usize, Option<Duration>>,
    clock: RunningTime,
    next_heartbeat: Duration,
    /// Rank 0 said so, or another rank ended or fell silent.
    must_stop: bool,
    has_stopped: bool,
    has_ended: bool,
    failure: Option<RanksError>,
    /// The number, bytes and processor time of the messages with subtrees that this rank handled.
    traffic: (u64, usize, f64),
}

impl Ranks {
    fn new(world: Option<World>, neighbours: Neighbours) -> Ranks {
        let awaited = match &world {
            Some(world) if world.rank() == 0 => 1..world.size(),
            Some(_) => 0..1,
            None => 0..0,
        };
        Ranks {
            world,
            neighbours,
            peer: None,
            claim: None,
            last_heard: awaited.map(|rank| (rank, None)).collect(),
            clock: RunningTime::start(),
            next_heartbeat: Duration::ZERO,
            must_stop: false,
            has_stopped: false,
            has_ended: false,
            failure: None,
            traffic: (0, 0, 0.0),
        }
    }

    /// Whether this is rank 0, which reads and writes the results.
    pub fn is_first(&self) -> bool {
        self.world.as_ref().is_none_or(|world| world.rank() == 0)
    }

    pub(crate) fn count(&self) -> usize {
        self.world.as_ref().map_or(1, World::size)
    }

    /// The plugin of `srun --mpi` that this build's MPI understands.
    pub(crate) fn slurm_plugin() -> &'static str {
        World::slurm_plugin()
    }

    /// This rank's share of its machine, or else the `threads` that the user asked for.
    pub(crate) fn resources(&self, threads: Option<usize>) -> Resources {
        self.neighbours.warn_of_missing_cores(threads);
        Resources::among(self.neighbours, threads)
    }

    /// From now on, lends subtrees to other ranks, and explores theirs on `pool`.
    pub(crate) fn share_searches(&mut self, pool: &Arc<rayon::ThreadPool>, simd: Level) {
        let world = self.world.as_ref().filter(|world| world.size() > 1);
        self.peer = world.map(|world| Peer::new(world.rank(), world.size(), pool.clone(), simd));
    }

    pub(crate) fn send(&mut self, rank: usize, body: &impl Serialize) {
        send(&mut self.world, rank, &(Header::Body, body));
    }

    /// From rank 0, to every rank that has not ended.
    pub(crate) fn broadcast(&mut self, body: &impl Serialize) {
        self.tell_awaited(&(Header::Body, body));
    }

    fn tell_awaited(&mut self, message: &impl Serialize) {
        (self.last_heard.keys()).for_each(|&rank| _ = send(&mut self.world, rank, message));
    }

    /// The next message for the caller, and its sender. On the way, it answers the ranks that ask
    /// for subtrees of the solves that keep `journals`.
    pub(crate) fn receive<Body: DeserializeOwned>(
        &mut self,
        journals: &[Journal],
    ) -> Option<(usize, Body)> {
        const SAME: &str = "every rank runs the same release";
        /// After this many messages, the caller looks after its own threads.
        const AT_ONCE: usize = 256;
        for _ in 0..AT_ONCE {
            let start = self.peer.as_ref().map(|_| thread_seconds());
            let (rank, bytes) = self.world.as_ref()?.poll()?;
            if let Some(heard) = self.last_heard.get_mut(&rank) {
                *heard = Some(self.clock.read());
            }
            let (header, body) = postcard::take_from_bytes(&bytes).expect(SAME);
            match header {
                Header::Body => return Some((rank, postcard::from_bytes(body).expect(SAME))),
                Header::Stealing(message) => {
                    let answers = match &mut self.peer {
                        Some(peer) => peer.receive(rank, message, journals),
                        None => vec![(rank, PeerMessage::refusal())],
                    };
                    let moved = bytes.len() + self.post(answers);
                    if let Some(start) = start.filter(|_| moved > LONGEST_EMPTY_MESSAGE) {
                        let (count, size, seconds) = self.traffic;
                        self.traffic =
                            (count + 1, size + moved, seconds + thread_seconds() - start);
                    }
                }
                Header::Alive => {}
                Header::Stop => self.must_stop = true,
                Header::Ended(cause) => {
                    self.must_stop = true;
                    self.last_heard.remove(&rank);
                    let failure = cause.map(|cause| RanksError::Failed(rank, cause));
                    self.failure = self.failure.take().or(failure);
                }
                Header::Dismiss => self.last_heard.clear(),
            }
        }
        None
    }

    /// Returns the bytes that it sent.
    fn post(&mut self, messages: Vec<(usize, PeerMessage)>) -> usize {
        let post = |(rank, message)| send(&mut self.world, rank, &Header::Stealing(message));
        messages.into_iter().map(post).sum()
    }

    /// Must be called many times a second. It returns finished loans, asks for subtrees if
    /// `may_steal` and a thread is idle, and cancels `monitor` if another rank has stopped.
    /// It returns how long the caller may sleep.
    pub(crate) fn step(
        &mut self,
        journals: &[Journal],
        may_steal: bool,
        monitor: &Monitor,
    ) -> Duration {
        let now = self.clock.read();
        if now >= self.next_heartbeat && !self.has_ended {
            self.next_heartbeat = now + HEARTBEAT;
            self.tell_awaited(&Header::Alive);
            let mut heard = self.last_heard.values().flatten();
            if heard.any(|&heard| now - heard > LONGEST_SILENCE) {
                self.must_stop = true;
                if !self.is_first() {
                    self.abort_for(0);
                }
            }
        }
        if self.must_stop {
            monitor.cancel();
        }
        let messages = (self.peer.as_mut()).map(|peer| peer.step(journals, may_steal));
        self.post(messages.unwrap_or_default());
        match self.world.as_mut().is_some_and(World::is_sending) {
            false if !self.peer.as_ref().is_some_and(Peer::expects_message) => TICK,
            _ => POLL,
        }
    }

    /// Calls in the subtrees that this rank has lent. Returns whether all are back, so that its
    /// journals are complete until the next call of [`Ranks::receive`].
    pub(crate) fn recall_loans(&mut self) -> bool {
        self.peer.as_mut().is_none_or(Peer::recall_loans)
    }

    /// Roughly the time that every rank loses when all loans are called in, until they spread again.
    pub(crate) fn recall_time(&self) -> Duration {
        DOUBLING * self.count().ilog2()
    }

    /// Stops lending and borrowing. Rank 0 also stops the other ranks.
    pub(crate) fn stop(&mut self) {
        if !std::mem::replace(&mut self.has_stopped, true) {
            self.peer.iter_mut().for_each(Peer::stop);
            if self.is_first() {
                self.tell_awaited(&Header::Stop);
            }
        }
    }

    /// Stops, and hands messages to `keep` until `limit` is up or all loans are back. Rank 0 also
    /// waits for the others to end.
    pub(crate) fn wind_down<Body: DeserializeOwned>(
        &mut self,
        limit: Duration,
        mut keep: impl FnMut(Body),
    ) {
        self.stop();
        let end = self.clock.read() + limit;
        let is_over = |ranks: &Ranks| {
            ranks.peer.as_ref().is_none_or(Peer::is_quiet)
                && (!ranks.is_first() || ranks.last_heard.is_empty())
        };
        while !is_over(self) && self.clock.read() < end {
            self.step(&[], false, &Monitor::default());
            match self.receive(&[]) {
                Some((_, body)) => keep(body),
                None => std::thread::sleep(POLL),
            }
        }
    }

    /// The last thing that a rank other than 0 says. Its `failure` becomes rank 0's.
    pub(crate) fn end(&mut self, failure: Option<String>) {
        if !std::mem::replace(&mut self.has_ended, true) {
            send(&mut self.world, 0, &Header::Ended(failure));
        }
    }

    /// The first error of any other rank.
    pub(crate) fn take_failure(&mut self) -> Option<RanksError> {
        self.failure.take()
    }

    fn abort_for(&self, rank: usize) {
        tracing::error!("rank {rank} does not answer; run the same command to resume");
        if let Some(world) = &self.world {
            world.abort(Fault::Resumable);
        }
    }
}

impl Drop for Ranks {
    fn drop(&mut self) {
        if std::thread::panicking() || self.count() == 1 {
            return;
        }
        if !self.has_stopped {
            self.wind_down(LAST_CALL, |()| {});
        }
        let (count, bytes, seconds) = self.traffic;
        tracing::debug!("handled {count} messages with subtrees: {bytes} bytes in {seconds:.6} s");
        if !self.is_first() {
            self.end(None);
            while !self.last_heard.is_empty() {
                if self.receive::<()>(&[]).is_none() {
                    std::thread::sleep(self.step(&[], false, &Monitor::default()));
                }
            }
        } else if let Some(&rank) = self.last_heard.keys().next() {
            self.abort_for(rank);
        } else {
            (1..self.count()).for_each(|rank| _ = send(&mut self.world, rank, &Header::Dismiss));
        }
    }
}

/// Returns the bytes that it sent.
fn send(world: &mut Option<World>, rank: usize, message: &impl Serialize) -> usize {
    let Some(world) = world else { return 0 };
    let bytes = postcard::to_stdvec(message).expect("every message can be serialised");
    let length = bytes.len();
    world.send(rank, bytes);
    length
}

/// The time that this process has been running, without the time that a scheduler suspended it.
struct RunningTime {
    total: Duration,
    last_read: Instant,
}

impl RunningTime {
    fn start() -> RunningTime {
        RunningTime {
            total: Duration::ZERO,
            last_read: Instant::now(),
        }
    }

    /// Must be read many times a second.
    fn read(&mut self) -> Duration {
        let previous = std::mem::replace(&mut self.last_read, Instant::now());
        self.total += (self.last_read - previous).min(Duration::from_secs(1));
        self.total
    }
}
