//! The part of the other ranks in a sweep.

use super::messages::{Order, Output, Report};
use super::scheduler::batch_seconds;
use super::threads::Threads;
use super::{Job, SweepError};
use crate::kernels::Monitor;
use crate::ranks::{LAST_CALL, POLL, Ranks};
use std::time::{Duration, Instant};

/// On a rank other than 0: solves the samples of `job` that rank 0 hands out, and then helps with
/// other ranks' searches, until rank 0 stops it. Its errors go to rank 0, which ends the job.
pub fn serve(job: &Job, mut ranks: Ranks, monitor: &Monitor) {
    let failure = Threads::start(job, &mut ranks, monitor).map_or_else(Some, |mut threads| {
        let failure = work(&mut threads, &mut ranks, monitor).err();
        monitor.cancel();
        ranks.stop();
        let failure = failure.or(threads.finish());
        // The finished samples go first, in case a lost rank holds up the subtrees that it borrowed.
        report(&mut ranks, threads.take_solved());
        ranks.wind_down(LAST_CALL / 2, |_: Order| {});
        report(&mut ranks, threads.checkpoint());
        failure
    });
    ranks.end(failure.map(|cause| cause.to_string()));
}

fn work(threads: &mut Threads, ranks: &mut Ranks, monitor: &Monitor) -> Result<(), SweepError> {
    // Solved samples go with the next request, or alone once they have waited this long.
    let longest_hold = Duration::from_secs_f64(batch_seconds(ranks.count()).max(1.0));
    let (mut is_waiting, mut more_to_come, mut owes_checkpoint) = (false, true, false);
    let mut reported = Instant::now();
    while !monitor.is_cancelled() {
        let journals = threads.journals();
        while let Some((_, order)) = ranks.receive(&journals) {
            match order {
                Order::Batch(batch) => {
                    threads.give(batch)?;
                    is_waiting = false;
                }
                Order::NoMore => (is_waiting, more_to_come) = (false, false),
                Order::Checkpoint => owes_checkpoint = true,
            }
        }
        if owes_checkpoint && ranks.recall_loans() {
            report(ranks, threads.checkpoint());
            owes_checkpoint = false;
        }
        let request = threads.request().filter(|_| more_to_come && !is_waiting);
        let has_run_out = !more_to_come && threads.queue_is_empty();
        if request.is_some() {
            let output = threads.take_solved();
            ranks.send(0, &Report { output, request });
            (is_waiting, reported) = (true, Instant::now());
        } else if has_run_out || reported.elapsed() > longest_hold {
            report(ranks, threads.take_solved());
            reported = Instant::now();
        }
        let pause = ranks.step(&journals, has_run_out, monitor);
        threads.wait(if is_waiting { POLL } else { pause });
    }
    Ok(())
}

fn report(ranks: &mut Ranks, output: Output) {
    if !output.is_empty() {
        ranks.send(
            0,
            &Report {
                output,
                request: None,
            },
        );
    }
}
