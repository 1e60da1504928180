//! How a caller follows a long calculation, and stops it.

use crate::driver::Journal;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// How far one stage of a calculation has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress<'a> {
    /// What is being done, such as "solving samples". Time left is reckoned afresh when it changes.
    pub stage: &'a str,
    /// The share of the stage's expected time that has passed, from 0 to 1.
    pub fraction: f64,
    /// The items that are finished and all the items, where the stage has items.
    pub count: Option<(u64, u64)>,
}

type Observer = dyn Fn(Progress) + Send + Sync;

/// A flag that stops work within a fraction of a second, an observer of its progress, and a journal
/// from which it can resume. Clones share them. None changes the result of work that runs to its end.
#[derive(Clone, Default)]
pub struct Monitor {
    cancelled: Arc<AtomicBool>,
    observer: Option<Arc<Observer>>,
    journal: Option<Journal>,
}

impl Monitor {
    /// Stops all the work that was given this monitor.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether the work should stop.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// This monitor, reporting to `observer`. It is called often and from any thread, so it should
    /// be quick.
    pub fn observed_by(mut self, observer: impl Fn(Progress) + Send + Sync + 'static) -> Monitor {
        self.observer = Some(Arc::new(observer));
        self
    }

    /// This monitor without its observer, for the parts of a calculation that reports as a whole.
    pub fn unobserved(&self) -> Monitor {
        let mut monitor = self.clone();
        monitor.observer = None;
        monitor
    }

    /// This monitor, with a journal in which solves keep their work, and find that of earlier runs.
    pub fn with_journal(mut self, journal: Journal) -> Monitor {
        self.journal = Some(journal);
        self
    }

    pub(crate) fn journal(&self) -> Option<&Journal> {
        self.journal.as_ref()
    }

    /// Tells the observer, if there is one.
    pub fn report(&self, progress: Progress) {
        if let Some(observer) = &self.observer {
            observer(progress);
        }
    }
}

impl From<Arc<AtomicBool>> for Monitor {
    fn from(cancelled: Arc<AtomicBool>) -> Monitor {
        Monitor {
            cancelled,
            ..Monitor::default()
        }
    }
}
