//! What a solve has done so far, so that another run can go on from there.
//!
//! A solve is deterministic. A resumed one therefore simply starts again, and takes the result of
//! each long step, and the open subtrees of each search, from the journal. A step is filed under a
//! hash of everything that its result depends on, so another network's steps are never found.

use super::open::AnySearch;
use super::{decode, encode, fingerprint};
use crate::{Monitor, SOLVER_VERSION};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// A step that is quicker than this is repeated. The clock decides only what is kept, and never a result.
const WORTH_KEEPING: Duration = Duration::from_millis(1);

/// The finished steps and the open searches of the solves that get it through their [`Monitor`].
/// Clones share them.
///
/// ```
/// use stroop_kernels::{Monitor, Network, Settings, driver::Journal, solve};
///
/// let network = Network::from_rows(3, [vec![0, 1], vec![1, 2]]).unwrap();
/// let journal = Journal::new(false);
/// let first = solve(&network, &Settings::default(), &Monitor::default().with_journal(journal.clone()));
/// // Another thread may take the news at any time, and a later process may go on from it.
/// let resumed = Journal::new(false);
/// resumed.restart(journal.take_news().as_deref());
/// assert_eq!(first, solve(&network, &Settings::default(), &Monitor::default().with_journal(resumed)));
/// ```
#[derive(Clone)]
pub struct Journal(Arc<Shared>);

struct Shared {
    lends: bool,
    is_resumed: AtomicBool,
    contents: Mutex<Contents>,
}

#[derive(Default)]
struct Contents {
    steps: BTreeMap<u128, Step>,
    open: Vec<Listed>,
    has_news: bool,
}

impl Contents {
    /// Files every search if `is_saving`, and otherwise files and unlists those that their engines
    /// have given up. Of two searches of one tree, the one that has come further is kept.
    fn file_searches(&mut self, is_saving: bool) {
        self.open.retain(|Listed { key, search, .. }| {
            // An engine or a loan would hold it too.
            let is_in_use = Arc::strong_count(search) > 1;
            let (nodes, _) = search.progress();
            if (is_saving || !is_in_use)
                && self.steps.get(key).is_none_or(|step| step.nodes < nodes)
                && let Some(result) = search.parts()
            {
                self.steps.insert(*key, Step { nodes, result });
                self.has_news = true;
            }
            is_saving || is_in_use
        });
    }
}

#[derive(Serialize, Deserialize)]
struct Step {
    /// The nodes that it explored, if it is a search.
    nodes: u64,
    result: Vec<u8>,
}

/// A search that is under way or paused, with what another rank needs to explore some of it.
#[derive(Clone)]
pub(super) struct Listed {
    pub key: u128,
    pub search: Arc<dyn AnySearch>,
    /// The encoded `Query` and the layout of its tree, if the search may be lent.
    pub tree: Option<(Arc<[u8]>, u128)>,
}

impl Journal {
    /// How the bytes of every journal begin.
    pub const SIGNATURE: &[u8] = b"stroop checkpoint\n";

    /// An empty journal. If it `lends`, a [`Peer`](super::Peer) can share its searches with other ranks.
    pub fn new(lends: bool) -> Journal {
        Journal(Arc::new(Shared {
            lends,
            is_resumed: AtomicBool::new(false),
            contents: Mutex::default(),
        }))
    }

    /// Forgets everything, and goes on from `saved` instead. Returns whether it could: bytes that
    /// are damaged, or that another release wrote, are not used.
    pub fn restart(&self, saved: Option<&[u8]>) -> bool {
        let steps = saved.and_then(|bytes| {
            let (check, steps) = bytes
                .strip_prefix(Journal::SIGNATURE)?
                .split_first_chunk()?;
            (*check == checksum(steps)).then(|| decode(steps))?
        });
        let is_resumed = steps.is_some();
        self.0.is_resumed.store(is_resumed, Ordering::Relaxed);
        *self.contents() = Contents {
            steps: steps.unwrap_or_default(),
            ..Contents::default()
        };
        is_resumed
    }

    /// All that it holds, if the solve has come further since the last call. A search of which
    /// other ranks have some is given as it was when they last had none.
    pub fn take_news(&self) -> Option<Vec<u8>> {
        let contents = &mut *self.contents();
        contents.file_searches(true);
        let steps = std::mem::take(&mut contents.has_news).then(|| encode(&contents.steps))?;
        Some([Journal::SIGNATURE, &checksum(&steps), &steps].concat())
    }

    /// The nodes of the searches that it has kept.
    pub fn nodes(&self) -> u64 {
        let nodes = |sum: u64, step: &Step| sum.saturating_add(step.nodes);
        self.contents().steps.values().fold(0, nodes)
    }

    /// The estimated share that is done of the longest search so far, or 0 if none has begun and not ended.
    pub fn fraction(&self) -> f64 {
        let listed = &self.contents().open;
        let progress = listed.iter().map(|listed| listed.search.progress());
        let longest = progress.max_by_key(|&(nodes, _)| nodes);
        longest.map_or(0.0, |(_, fraction)| fraction)
    }

    /// The subtrees that this process is exploring, or could, in all the searches under way.
    pub fn open_subtrees(&self) -> usize {
        let open = self.open_searches();
        open.iter()
            .map(|listed| listed.search.subtrees_at_hand())
            .sum()
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.0
            .contents
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn lends(&self) -> bool {
        self.0.lends
    }

    /// Those that are not paused.
    pub(super) fn open_searches(&self) -> Vec<Listed> {
        let listed = &self.contents().open;
        let open = listed.iter().filter(|listed| !listed.search.is_settled());
        open.cloned().collect()
    }

    pub(super) fn list(&self, search: Listed) {
        let mut contents = self.contents();
        contents.file_searches(false);
        contents.open.push(search);
    }

    pub(super) fn unlist(&self, search: &Arc<dyn AnySearch>) {
        (self.contents().open).retain(|listed| !Arc::ptr_eq(&listed.search, search));
    }

    /// The result of a step of an earlier run.
    pub(super) fn recall<R: DeserializeOwned>(&self, key: impl FnOnce() -> u128) -> Option<R> {
        let key = self.0.is_resumed.load(Ordering::Relaxed).then(key)?;
        decode(&self.contents().steps.get(&key)?.result)
    }

    /// Files the result of a step that began at `start`, unless that was only a moment ago.
    pub(super) fn keep(
        &self,
        start: Instant,
        key: impl FnOnce() -> u128,
        nodes: u64,
        result: &impl Serialize,
    ) {
        if start.elapsed() >= WORTH_KEEPING {
            let (key, result) = (key(), encode(result));
            let mut contents = self.contents();
            let is_known = contents
                .steps
                .get(&key)
                .is_some_and(|step| step.result == result);
            contents.steps.insert(key, Step { nodes, result });
            contents.has_news |= !is_known;
        }
    }
}

fn checksum(steps: &[u8]) -> [u8; 16] {
    let release = fingerprint(&(SOLVER_VERSION, env!("CARGO_PKG_VERSION")));
    (xxhash_rust::xxh3::xxh3_128(steps) ^ release).to_le_bytes()
}

/// Runs a `step` of a solve, unless the monitor's journal has its result from an earlier run.
/// The `inputs` must name the step, and hold everything that its result depends on.
pub(crate) fn remember<Inputs: Serialize, R: Serialize + DeserializeOwned>(
    monitor: &Monitor,
    inputs: impl Fn() -> Inputs,
    step: impl FnOnce() -> R,
) -> R {
    let Some(journal) = monitor.journal() else {
        return step();
    };
    let key = || fingerprint(&inputs());
    journal.recall(key).unwrap_or_else(|| {
        let (start, result) = (Instant::now(), step());
        if !monitor.is_cancelled() {
            journal.keep(start, key, 0, &result);
        }
        result
    })
}
