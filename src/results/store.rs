//! A results file that is being added to.

use super::decode::{contents_if_present, results_and_additions};
use super::encode::encode;
use super::grid::Theories;
use super::{Cell, Conflict, MAX_CELLS, MAX_SAMPLES, Results, ResultsError, Sample};
use crate::atomic::{self, Lock};
use crate::formats::FigureFormat;
use crate::resources::thread_seconds;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Endings that promise a table or a job.
const FOREIGN_ENDINGS: [&str; 5] = ["csv", "tsv", "txt", "json", "toml"];

/// Checks, before any work starts, that `path` is not named as another kind of file.
pub fn check_name(path: &Path) -> Result<(), ResultsError> {
    let ending = path.extension().unwrap_or_default();
    let is_foreign = |foreign: &&str| ending.eq_ignore_ascii_case(foreign);
    // `plot` would draw over results that are named as a figure.
    if FOREIGN_ENDINGS.iter().any(is_foreign) || FigureFormat::of(path).is_ok() {
        return Err(ResultsError::Misnamed(path.into()));
    }
    Ok(())
}

/// A table in memory and the file that it is saved to. Every save is a union with what the file
/// holds by then, so that runs aimed at one file lose nothing.
///
/// ```
/// use stroop::ensemble::Ensemble;
/// use stroop::results::{self, Cell, Results, Sample, Store};
///
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("rings.h5");
/// for (n, capacity) in [(3, 2), (6, 4)] {
///     let mut store = Store::open(&path, Results::new(0))?;
///     let sample = Sample { lower: capacity, upper: capacity, ..Sample::default() };
///     store.add(Cell { ensemble: Ensemble::Ring, n, p: 2 }, vec![sample])?;
///     store.save()?;
/// }
/// assert_eq!(results::read(&path)?.sample_count(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Store {
    /// Empty if there is no file.
    path: PathBuf,
    results: Results,
    /// A hash of the version of the file that `results` includes.
    included: Option<u64>,
    /// What another program has added to that version.
    additions: Vec<String>,
    is_saved: bool,
    last_transfer: Duration,
    theories: Theories,
}

impl Store {
    /// Unites `results` with the file at `path`, if there is one. Nothing is written yet, but
    /// the locks and drafts that killed runs left beside it are removed.
    pub fn open(path: &Path, results: Results) -> Result<Store, ResultsError> {
        let mut store = Store {
            path: path.into(),
            ..Store::in_memory(results)
        };
        let output = atomic::destination(path);
        atomic::clear_abandoned(atomic::folder_of(&output), |file| {
            let shard = super::Shard::of_path(file).map(|shard| shard.path(&output));
            (shard.iter().chain([&output])).any(|own| own.file_name() == file.file_name())
        });
        let start = thread_seconds();
        store.catch_up()?;
        store.last_transfer = Duration::from_secs_f64(thread_seconds() - start);
        Ok(store)
    }

    /// A table that has no file, so that saving it does nothing.
    pub(crate) fn in_memory(results: Results) -> Store {
        Store {
            path: PathBuf::new(),
            results,
            included: None,
            additions: Vec::new(),
            is_saved: false,
            last_transfer: Duration::ZERO,
            theories: Theories::new(),
        }
    }

    /// The table, saved or not.
    pub fn results(&self) -> &Results {
        &self.results
    }

    /// Gives up the table.
    pub fn into_results(self) -> Results {
        self.results
    }

    /// Checks that a save would lose nothing that another program has added to the file.
    pub fn check_replaceable(&self) -> Result<(), ResultsError> {
        if self.additions.is_empty() {
            return Ok(());
        }
        Err(ResultsError::Additions {
            path: self.path.clone(),
            additions: self.additions.clone(),
        })
    }

    /// Whether the file is known to hold all of the table's cells and samples.
    pub fn is_saved(&self) -> bool {
        self.is_saved
    }

    /// The processor time of the last save, or of reading the file if there was none. It spaces the
    /// next save, which a busy machine or a slow disk should not put off.
    pub fn last_transfer(&self) -> Duration {
        self.last_transfer
    }

    /// Adds samples to the table.
    pub fn add(&mut self, cell: Cell, samples: Vec<Sample>) -> Result<(), ResultsError> {
        self.change(|results| results.add(cell, samples))
    }

    pub(crate) fn change(
        &mut self,
        change: impl FnOnce(&mut Results) -> Result<(), Conflict>,
    ) -> Result<(), ResultsError> {
        self.is_saved = false;
        change(&mut self.results).map_err(|cause| cause.in_file(&self.path))
    }

    /// Adds another table to this one.
    pub fn unite(&mut self, other: Results) -> Result<(), ResultsError> {
        self.change(|results| results.unite(other))?;
        let too_large = |what, limit| {
            let path = self.path.clone();
            Err(ResultsError::TooLarge { path, what, limit })
        };
        match self.results.totals() {
            totals if totals.cells > MAX_CELLS => too_large("cells", MAX_CELLS as u64),
            totals if totals.requested > MAX_SAMPLES => too_large("samples", MAX_SAMPLES),
            _ => Ok(()),
        }
    }

    /// Replaces the file, atomically, with its union with the table.
    pub fn save(&mut self) -> Result<(), ResultsError> {
        let path = self.path.clone();
        if path.as_os_str().is_empty() {
            self.results.drop_overtaken();
            return Ok(());
        }
        let unwritable = |cause| ResultsError::Unwritable {
            path: path.clone(),
            cause,
        };
        // A link stays a link, and every name of the file shares one lock.
        let target = atomic::destination(&path);
        loop {
            let lock = Lock::acquire(&target).map_err(unwritable)?;
            let start = thread_seconds();
            self.catch_up()?;
            self.check_replaceable()?;
            self.results.drop_overtaken();
            let contents = encode(&self.results, &mut self.theories)?;
            if lock.publish(&contents).map_err(unwritable)? {
                self.included = Some(hash(&contents));
                self.is_saved = true;
                self.last_transfer = Duration::from_secs_f64(thread_seconds() - start);
                return Ok(());
            }
        }
    }

    /// Takes in what others have saved. The file is decoded only if it has changed.
    fn catch_up(&mut self) -> Result<(), ResultsError> {
        let Some(contents) = contents_if_present(&self.path)? else {
            self.additions.clear();
            return Ok(());
        };
        let version = Some(hash(&contents));
        if version != self.included {
            let saved;
            (saved, self.additions) = results_and_additions(&self.path, &contents)?;
            drop(contents);
            let covered =
                |(cell, ours)| (saved.cells.get(cell)).is_some_and(|theirs| theirs.covers(ours));
            let adds_nothing =
                self.results.sample_count() == 0 && self.results.cells.iter().all(covered);
            self.unite(saved)?;
            (self.is_saved, self.included) = (adds_nothing, version);
        }
        Ok(())
    }
}

fn hash(contents: &[u8]) -> u64 {
    foldhash::quality::FixedState::default().hash_one(contents)
}
