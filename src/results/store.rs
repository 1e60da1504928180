//! A results file that is being added to.

use super::encode::{Predictions, encode};
use super::lock::Lock;
use super::{Cell, MAX_CELLS, MAX_SAMPLES, Results, ResultsError, Sample, read_if_present};
use crate::atomic;
use crate::formats::FigureFormat;
use std::fs::File;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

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
    path: PathBuf,
    results: Results,
    /// The version of the file that `results` includes. It stays open so that its inode cannot be
    /// reused by a later version.
    included: Option<File>,
    is_saved: bool,
    last_transfer: Duration,
    predictions: Predictions,
}

impl Store {
    /// Unites `results` with the file at `path`, if there is one. Nothing is written yet.
    pub fn open(path: &Path, results: Results) -> Result<Store, ResultsError> {
        let mut store = Store {
            path: path.into(),
            results,
            included: None,
            is_saved: false,
            last_transfer: Duration::ZERO,
            predictions: Predictions::new(),
        };
        let start = Instant::now();
        store.catch_up()?;
        store.last_transfer = start.elapsed();
        Ok(store)
    }

    /// The table, saved or not.
    pub fn results(&self) -> &Results {
        &self.results
    }

    /// Whether the file is known to hold all of the table's cells and samples.
    pub fn is_saved(&self) -> bool {
        self.is_saved
    }

    /// How long the file took to save, or to read if it has not been saved: a guide to the next save.
    pub fn last_transfer(&self) -> Duration {
        self.last_transfer
    }

    /// Adds samples to the table.
    pub fn add(&mut self, cell: Cell, samples: Vec<Sample>) -> Result<(), ResultsError> {
        self.is_saved = false;
        let added = self.results.add(cell, samples);
        added.map_err(|cause| cause.in_file(&self.path))
    }

    /// Adds another table to this one.
    pub fn unite(&mut self, other: Results) -> Result<(), ResultsError> {
        self.is_saved = false;
        let united = self.results.unite(other);
        united.map_err(|cause| cause.in_file(&self.path))?;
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
        let unwritable = |cause| ResultsError::Unwritable {
            path: path.clone(),
            cause,
        };
        // A link stays a link, and every name of the file shares one lock.
        let target = atomic::destination(&path);
        loop {
            let lock = Lock::acquire(&target).map_err(unwritable)?;
            let start = Instant::now();
            self.catch_up()?;
            let contents = encode(&self.results, &mut self.predictions)?;
            if let Some(file) = lock.publish(&contents).map_err(unwritable)? {
                self.included = Some(file);
                self.is_saved = true;
                self.last_transfer = start.elapsed();
                return Ok(());
            }
        }
    }

    /// Takes in what others have saved. The file is read only if it has changed.
    fn catch_up(&mut self) -> Result<(), ResultsError> {
        let current = File::open(&self.path).ok();
        let identity = |file: &Option<File>| {
            let metadata = file.as_ref()?.metadata().ok()?;
            Some((metadata.dev(), metadata.ino()))
        };
        if identity(&current).is_some_and(|current| Some(current) == identity(&self.included)) {
            return Ok(());
        }
        if let Some(saved) = read_if_present(&self.path)? {
            let covered = |(cell, ours)| {
                saved
                    .cells
                    .get(cell)
                    .is_some_and(|theirs| theirs.covers(ours))
            };
            let adds_nothing =
                self.results.sample_count() == 0 && self.results.cells.iter().all(covered);
            self.unite(saved)?;
            self.is_saved = adds_nothing;
        }
        self.included = current;
        Ok(())
    }
}
