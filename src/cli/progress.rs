//! Progress on standard error: a bar on a terminal, and an occasional plain line otherwise.

use crate::kernels::{Monitor, Progress};
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const STEPS: u64 = 1_000_000;
const REDRAW: Duration = Duration::from_millis(100);
/// Work that ends sooner than this is not worth a bar.
const FIRST_BAR: Duration = Duration::from_millis(500);
const FIRST_LINE: Duration = Duration::from_secs(10);
const LONGEST_SILENCE: Duration = Duration::from_secs(600);

/// Runs `work` with `monitor`, and shows the progress that it reports until it returns.
pub(super) fn shown<R>(monitor: &Monitor, work: impl FnOnce(&Monitor) -> R) -> R {
    if !tracing::enabled!(tracing::Level::INFO) {
        return work(monitor);
    }
    let display = Arc::new(Mutex::new(Display::new()));
    let shared = display.clone();
    let result = work(&monitor.clone().observed_by(move |progress| {
        // A thread that finds another drawing has nothing newer to say.
        if let Ok(mut display) = shared.try_lock() {
            display.show(progress);
        }
    }));
    if let Ok(Some(bar)) = display.lock().map(|mut display| display.bar.take()) {
        bar.finish_and_clear();
    }
    result
}

/// The latest progress of a calculation, from which the time left is reckoned.
#[derive(Clone, Default)]
pub struct Status {
    /// The share of the stage that is done.
    pub fraction: f64,
    count: Option<(u64, u64)>,
    stage: String,
    /// When the stage first reported, and how far it was. A resumed stage does not start at 0.
    stage_start: (Duration, f64),
}

impl Status {
    /// Takes in a report that came when `elapsed` had passed.
    pub fn update(&mut self, progress: Progress, elapsed: Duration) {
        (self.fraction, self.count) = (progress.fraction.clamp(0.0, 1.0), progress.count);
        if self.stage != progress.stage {
            (self.stage, self.stage_start) = (progress.stage.into(), (elapsed, self.fraction));
        }
    }

    /// As in `solving samples, 40 of 90, about 2 minutes left`. It is empty before any report.
    pub fn message(&self, elapsed: Duration) -> String {
        let mut message = self.stage.clone();
        if let Some((done, total)) = self.count {
            message += &format!(", {done} of {total}");
        }
        let (since, first_fraction) = self.stage_start;
        let pace = elapsed.saturating_sub(since).as_secs_f64() / (self.fraction - first_fraction);
        if let Ok(left) = Duration::try_from_secs_f64(pace * (1.0 - self.fraction)) {
            message += &format!(", about {} left", HumanDuration(left));
        }
        message
    }
}

struct Display {
    bar: Option<ProgressBar>,
    start: Instant,
    next_showing: Duration,
    status: Status,
}

impl Display {
    fn new() -> Display {
        Display {
            bar: None,
            start: Instant::now(),
            next_showing: FIRST_BAR,
            status: Status::default(),
        }
    }

    fn show(&mut self, progress: Progress) {
        let elapsed = self.start.elapsed();
        self.status.update(progress, elapsed);
        if elapsed < self.next_showing {
            return;
        }
        let (fraction, message) = (self.status.fraction, self.status.message(elapsed));
        let bar = self.bar.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {msg}");
            ProgressBar::new(STEPS).with_style(style.expect("the template is valid"))
        });
        if !bar.is_hidden() {
            bar.set_position((fraction * STEPS as f64) as u64);
            bar.set_message(message);
            self.next_showing = elapsed + REDRAW;
        } else if elapsed < FIRST_LINE {
            self.next_showing = FIRST_LINE;
        } else {
            tracing::info!("{:.0}% done: {message}", 100.0 * fraction);
            self.next_showing = elapsed + (elapsed / 2).clamp(FIRST_LINE, LONGEST_SILENCE);
        }
    }
}
