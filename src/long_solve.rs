//! A solve that can resume from a checkpoint file, and that all the ranks of a launch share.

use crate::atomic::{self, WriteError};
use crate::checkpoints::{Checkpoints, Saver};
use crate::fault::{Fault, Faulty};
use crate::kernels::Monitor;
use crate::kernels::driver::Journal;
use crate::kernels::simd::Level;
use crate::ranks::{LAST_CALL, Ranks, RanksError};
use crate::resources::{NoThreads, thread_seconds};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// Why a long solve could not start, or could not keep its work.
#[derive(Debug, thiserror::Error)]
pub enum LongSolveError {
    /// The checkpoint is there, but the system refused to read it.
    #[error("cannot read {path}: {1}", path = .0.display())]
    Unreadable(PathBuf, io::Error),
    /// The file that was named as the checkpoint is something else.
    #[error("{} is not a checkpoint of `stroop solve`, and would be overwritten; choose another name", .0.display())]
    Foreign(PathBuf),
    /// The checkpoint could not be written.
    #[error(transparent)]
    Unwritable(#[from] WriteError),
    /// The system refused to start the threads.
    #[error(transparent)]
    Threads(#[from] NoThreads),
    /// Another rank met an error.
    #[error(transparent)]
    Ranks(#[from] RanksError),
}

impl Faulty for LongSolveError {
    fn fault(&self) -> Fault {
        match self {
            LongSolveError::Unreadable(..) | LongSolveError::Foreign(_) => Fault::Usage,
            LongSolveError::Unwritable(error) => error.fault(),
            LongSolveError::Threads(error) => error.fault(),
            LongSolveError::Ranks(error) => error.fault(),
        }
    }
}

/// Where a solve runs, and where it keeps its work.
///
/// ```
/// use stroop::kernels::{Monitor, Network, Settings, solve};
/// use stroop::{long_solve::LongSolve, ranks::Ranks};
///
/// let (network, settings) = (Network::from_rows(2, [[0], [1]])?, Settings::default());
/// let folder = tempfile::tempdir()?;
/// let checkpoint = folder.path().join("search.checkpoint");
/// let long = LongSolve { checkpoint: Some(&checkpoint), threads: None, simd: settings.simd };
/// let solution = long.run(Ranks::alone(), &Monitor::default(), |monitor| solve(&network, &settings, monitor))?;
/// assert_eq!(solution.lower(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct LongSolve<'a> {
    /// The file to go on from, if it exists, and to save to.
    pub checkpoint: Option<&'a Path>,
    /// The threads of this process, if the user chose.
    pub threads: Option<usize>,
    /// The highest instruction set for the subtrees that this process borrows.
    pub simd: Level,
}

impl LongSolve<'_> {
    /// On rank 0: calls `work` on a pool of threads. The solves that it runs with the monitor that
    /// it is given are shared with the other ranks, and are saved from time to time and at the end.
    pub fn run<R: Send>(
        self,
        mut ranks: Ranks,
        monitor: &Monitor,
        work: impl FnOnce(&Monitor) -> R + Send,
    ) -> Result<R, LongSolveError> {
        let pool = Arc::new(ranks.resources(self.threads).pool()?);
        if ranks.count() == 1 && self.checkpoint.is_none() {
            return Ok(pool.install(|| work(monitor)));
        }
        ranks.share_searches(&pool, self.simd);
        let journal = Journal::new(ranks.count() > 1);
        if let Some(path) = self.checkpoint {
            atomic::check_writable(path)?;
            resume(&journal, path)?;
        }
        let monitor = &monitor.clone().with_journal(journal.clone());
        let file = CheckpointFile {
            path: self.checkpoint.map(Path::to_owned),
            ..CheckpointFile::default()
        };
        let checkpoints = Checkpoints::start(file, ranks.recall_time(), monitor);
        let hand_in = |checkpoints: &Checkpoints<CheckpointFile>| {
            let start = thread_seconds();
            if let Some(bytes) = journal.take_news() {
                checkpoints.keep((bytes, thread_seconds() - start));
                checkpoints.save_now();
            }
        };
        let (result, saved) = std::thread::scope(|scope| {
            let this_thread = std::thread::current();
            let solving = scope.spawn(move || {
                let result = pool.install(|| work(monitor));
                this_thread.unpark();
                result
            });
            let (journals, mut owes_checkpoint) = (std::slice::from_ref(&journal), false);
            while !solving.is_finished() && !monitor.is_cancelled() {
                ranks.receive::<()>(journals);
                // Without a file, calling in the loans still shows how far they have come.
                owes_checkpoint |= checkpoints.take_notice();
                if owes_checkpoint && ranks.recall_loans() {
                    hand_in(&checkpoints);
                    owes_checkpoint = false;
                }
                std::thread::park_timeout(ranks.step(journals, true, monitor));
            }
            // A launcher that is ending the job may not leave time for a step that is slow to stop.
            ranks.wind_down(LAST_CALL, |()| {});
            hand_in(&checkpoints);
            let has_answer = !monitor.is_cancelled();
            let saved = match checkpoints.finish() {
                Err(cause) if has_answer => {
                    tracing::warn!("{cause}");
                    Ok(())
                }
                saved => saved.map(drop),
            };
            (solving.join(), saved)
        });
        let result = result.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        saved?;
        ranks
            .take_failure()
            .map_or(Ok(result), |failure| Err(failure.into()))
    }

    /// On any other rank: explores subtrees of rank 0's searches, until rank 0 stops it.
    pub fn help(self, mut ranks: Ranks, monitor: &Monitor) {
        match ranks.resources(self.threads).pool() {
            Ok(pool) => ranks.share_searches(&Arc::new(pool), self.simd),
            Err(cause) => return ranks.end(Some(cause.to_string())),
        }
        while !monitor.is_cancelled() {
            ranks.receive::<()>(&[]);
            std::thread::sleep(ranks.step(&[], true, monitor));
        }
    }
}

/// The file of a solve's journal, if it has one.
#[derive(Default)]
struct CheckpointFile {
    path: Option<PathBuf>,
    unsaved: Option<Vec<u8>>,
    /// The processor time that went into the last journal.
    seconds: f64,
}

impl Saver for CheckpointFile {
    /// A whole journal, and the processor seconds that it took to encode.
    type News = (Vec<u8>, f64);
    type Error = WriteError;

    /// The last checkpoint is at most a minute behind, and the user is waiting.
    const LAST_PATIENCE: Duration = Duration::from_secs(5);

    fn keep(&mut self, (journal, seconds): Self::News) {
        (self.unsaved, self.seconds) = (Some(journal), seconds);
    }

    fn save(&mut self) -> Result<(), WriteError> {
        if let Some((path, journal)) = self.path.as_ref().zip(self.unsaved.as_ref()) {
            let start = thread_seconds();
            atomic::write(path, journal)?;
            self.seconds += thread_seconds() - start;
        }
        self.unsaved = None;
        Ok(())
    }

    fn may_pass(_: &WriteError) -> bool {
        true
    }

    fn saving_time(&self) -> Duration {
        Duration::from_secs_f64(self.seconds)
    }
}

fn resume(journal: &Journal, path: &Path) -> Result<(), LongSolveError> {
    let read = || {
        let (mut file, mut bytes) = (std::fs::File::open(path)?, Vec::new());
        (&file)
            .take(Journal::SIGNATURE.len() as u64)
            .read_to_end(&mut bytes)?;
        let is_ours = Journal::SIGNATURE.starts_with(&bytes);
        is_ours
            .then(|| file.read_to_end(&mut bytes).map(|_| bytes))
            .transpose()
    };
    match read() {
        Err(cause) if cause.kind() == ErrorKind::NotFound => {}
        Err(cause) => return Err(LongSolveError::Unreadable(path.into(), cause)),
        Ok(None) => return Err(LongSolveError::Foreign(path.into())),
        Ok(Some(bytes)) if bytes.is_empty() || journal.restart(Some(&bytes)) => {}
        Ok(Some(_)) => tracing::warn!(
            "{} is damaged, or another release of stroop wrote it, so the search starts again",
            path.display()
        ),
    }
    Ok(())
}
