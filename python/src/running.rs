//! Runs the library's work without the GIL, and brings its progress, warnings and errors to Python.

use crate::messages::with_keywords;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use std::cell::{Cell, OnceCell};
use std::io::{self, Write};
use std::mem::{ManuallyDrop, take};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, Once, mpsc};
use std::time::{Duration, Instant};
use stroop::cli::Failure;
use stroop::cli::progress::Status;
use stroop::fault::Fault;
use stroop::kernels::Monitor;
use stroop::resources::Resources;

/// How often a waiting call looks for Ctrl-C and redraws its progress.
const POLL: Duration = Duration::from_millis(100);
/// How long interrupted work that saves nothing has to stop, before it is left to stop alone.
const GRACE: Duration = Duration::from_millis(300);

/// What Ctrl-C does once it has cancelled the work.
#[derive(Clone, Copy, PartialEq)]
pub enum Interrupt {
    /// Wait until the work is saved.
    Wait,
    /// Return even if the work is in a step that cannot stop.
    Leave,
}

impl Interrupt {
    pub fn saving(is_saved: bool) -> Interrupt {
        if is_saved {
            Interrupt::Wait
        } else {
            Interrupt::Leave
        }
    }
}

/// The threads that one Python thread used last. Rayon's global pool is never used, because a
/// forked process would inherit it without its threads.
struct Pool {
    pool: ManuallyDrop<rayon::ThreadPool>,
    threads: Option<usize>,
    process: u32,
}

impl Pool {
    fn take(threads: Option<usize>) -> Result<Pool, Failure> {
        let process = std::process::id();
        let kept = POOL
            .take()
            .filter(|kept| (kept.threads, kept.process) == (threads, process));
        kept.map_or_else(
            || {
                let pool = ManuallyDrop::new(Resources::of_this_process(threads).pool()?);
                Ok(Pool {
                    pool,
                    threads,
                    process,
                })
            },
            Ok,
        )
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        // After a fork, its locks may be held by threads that do not exist here.
        if self.process == std::process::id() {
            // SAFETY: the field is not used again.
            unsafe { ManuallyDrop::drop(&mut self.pool) }
        }
    }
}

thread_local! {
    static POOL: Cell<Option<Pool>> = const { Cell::new(None) };
    /// A pool whose only thread is this one.
    static OWN_POOL: OnceCell<Option<ManuallyDrop<rayon::ThreadPool>>> = const { OnceCell::new() };
}

/// Runs `work` on a pool of `threads`, while this thread shows progress and watches for signals.
pub fn run<R: Send + 'static>(
    py: Python,
    threads: Option<usize>,
    interrupt: Interrupt,
    work: impl FnOnce(&Monitor) -> Result<R, Failure> + Send + 'static,
) -> PyResult<R> {
    collect_warnings();
    let pool = Pool::take(threads).map_err(raise)?;
    let (start, status) = (Instant::now(), Arc::new(Mutex::new(Status::default())));
    let latest = status.clone();
    let monitor = Monitor::default().observed_by(move |progress| {
        if let Ok(mut status) = latest.try_lock() {
            status.update(progress, start.elapsed());
        }
    });
    let ((sender, mut receiver), theirs) = (mpsc::channel(), monitor.clone());
    pool.pool
        .spawn(move || drop(sender.send(caught(|| work(&theirs)))));
    let mut wait = |limit| {
        let receiver = &mut receiver;
        py.detach(move || receiver.recv_timeout(limit).ok())
    };
    let mut bar = None;
    let mut attend = || loop {
        if let Some(result) = wait(POLL) {
            return PyResult::Ok(result);
        }
        py.check_signals()?;
        let bar = match &mut bar {
            Some(bar) => bar,
            None => bar.insert(py.import("stroop._feedback")?.call_method0("Bar")?),
        };
        let (status, elapsed) = (status.lock().map(|status| status.clone()), start.elapsed());
        let status = status.unwrap_or_default();
        bar.call_method1(
            "show",
            (
                elapsed.as_secs_f64(),
                status.fraction,
                status.message(elapsed),
            ),
        )?;
    };
    let outcome = attend();
    if outcome.is_ok() {
        POOL.set(Some(pool));
    } else {
        monitor.cancel();
    }
    let outcome = outcome.or_else(|stop| match interrupt {
        Interrupt::Leave => {
            wait(GRACE);
            Err(stop)
        }
        // A save that failed matters more than the interruption.
        Interrupt::Wait => wait(Duration::MAX).filter(Result::is_err).ok_or(stop),
    });
    if let Some(bar) = bar {
        bar.call_method0("clear")?;
    }
    finish(py, outcome)
}

/// Runs `work` on this thread alone, which saves waking another. It must end within milliseconds,
/// since nothing can interrupt it.
pub fn run_briefly<R: Send>(
    py: Python,
    work: impl FnOnce(&Monitor) -> Result<R, Failure> + Send,
) -> PyResult<R> {
    collect_warnings();
    OWN_POOL.with(|pool| {
        let builder = || {
            rayon::ThreadPoolBuilder::new()
                .num_threads(1)
                .use_current_thread()
        };
        pool.get_or_init(|| builder().build().ok().map(ManuallyDrop::new));
    });
    finish(py, Ok(py.detach(|| caught(|| work(&Monitor::default())))))
}

fn caught<R>(work: impl FnOnce() -> Result<R, Failure>) -> Result<R, Failure> {
    let bug = || {
        Failure::Error(
            Fault::Failed,
            "stroop has a bug; please report the message above".into(),
        )
    };
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(bug()))
}

fn finish<R>(py: Python, outcome: PyResult<Result<R, Failure>>) -> PyResult<R> {
    let warnings = WARNINGS.try_lock().map(|mut warnings| take(&mut *warnings));
    let result = outcome?;
    for warning in warnings.unwrap_or_default() {
        py.import("stroop._feedback")?
            .call_method1("warn", (with_keywords(&warning),))?;
    }
    result.map_err(raise)
}

/// The exception for a failure, with the command's message.
pub fn raise(failure: Failure) -> PyErr {
    let Failure::Error(fault, message) = failure else {
        return PyRuntimeError::new_err("the call was cancelled");
    };
    match fault {
        Fault::Usage => PyValueError::new_err(with_keywords(&message)),
        _ => PyRuntimeError::new_err(with_keywords(&message)),
    }
}

/// What the library has logged since a call last returned.
static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct Warnings;

impl Write for Warnings {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        let warning = String::from_utf8_lossy(event).trim().to_owned();
        // A stack of networks may give the same warning for each.
        if let Ok(mut warnings) = WARNINGS.lock()
            && warnings.last() != Some(&warning)
        {
            warnings.push(warning);
        }
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Not done on import, because the `stroop` command logs in its own way.
fn collect_warnings() {
    static STARTED: Once = Once::new();
    STARTED.call_once(|| {
        let plain = tracing_subscriber::fmt()
            .with_ansi(false)
            .with_level(false)
            .with_target(false);
        let warnings = plain.without_time().with_max_level(tracing::Level::WARN);
        warnings.with_writer(|| Warnings).init();
    });
}
