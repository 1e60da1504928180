//! Pending samples, to be taken by their guessed cost.

use super::{Solver, Span};
use std::collections::VecDeque;

/// Spans with the guessed seconds of one of their samples.
#[derive(Debug, Default)]
pub(super) struct Queue {
    spans: VecDeque<(Span, f64)>,
    seconds: f64,
}

impl Queue {
    pub fn extend(&mut self, spans: Vec<Span>, solver: &Solver) {
        for span in spans {
            let cost = solver.guess_seconds(&span);
            self.seconds += cost * f64::from(span.count);
            self.spans.push_back((span, cost));
        }
    }

    /// The guessed seconds of all that is left.
    pub fn seconds(&self) -> f64 {
        match self.spans.is_empty() {
            true => 0.0,
            false => self.seconds.max(0.0),
        }
    }

    pub fn first(&self) -> Option<Span> {
        self.spans.front().map(|&(span, _)| span)
    }

    /// Takes the samples of the first span that fit in `seconds`, or `at_least` of them, and returns
    /// them with the guessed seconds of each.
    pub fn take(&mut self, seconds: f64, at_least: u32) -> Option<(Span, f64)> {
        let (span, cost) = *self.spans.front()?;
        let count = ((seconds / cost) as u32).max(at_least).min(span.count);
        match span.after(count) {
            _ if count == 0 => return None,
            Some(rest) => self.spans[0].0 = rest,
            None => drop(self.spans.pop_front()),
        }
        self.seconds -= cost * f64::from(count);
        Some((Span { count, ..span }, cost))
    }

    /// Returns samples that were taken and not solved.
    pub fn put_back(&mut self, span: Span, cost: f64) {
        self.seconds += cost * f64::from(span.count);
        self.spans.push_front((span, cost));
    }
}
