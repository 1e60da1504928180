//! Signals, kills, full disks, readers and rivals lose nothing that was saved.

use super::{Bounds, ENDLESS, Running, assert_resumes, bounds, clean, wait_until};
use crate::support::{STROOP, Scratch};
use std::io::Read;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};
use stroop::kernels::random::Stream;

fn spawn(scratch: &Scratch, job: &str) -> Child {
    let mut command = scratch.command(STROOP, &format!("--quiet sweep {job}"));
    command.stdout(Stdio::null()).spawn().unwrap()
}

fn names(scratch: &Scratch) -> Vec<std::ffi::OsString> {
    let entries = std::fs::read_dir(scratch.path("")).unwrap();
    entries.map(|entry| entry.unwrap().file_name()).collect()
}

#[test]
fn a_signal_saves_and_exits_with_75() {
    for name in ["INT", "TERM", "USR1"] {
        let scratch = Scratch::new();
        // On a busy machine, a signal may come before the first sample is solved.
        wait_until(|| {
            let running = Running::sweep(&scratch, ENDLESS);
            std::thread::sleep(Duration::from_millis(60));
            running.signal(name);
            let (status, log) = running.end();
            assert_eq!(status, Some(75), "{log}");
            scratch.path("sweep.h5").exists()
        });
        assert_resumes(&scratch);
    }
}

#[test]
fn a_cancelled_sample_is_not_stored() {
    let scratch = Scratch::new();
    let running = Running::sweep(
        &scratch,
        "--n 110 --p 8 --samples 1 --budget 1e18 --effort 4e9",
    );
    std::thread::sleep(Duration::from_millis(100));
    running.signal("INT");
    assert_eq!(running.end().0, Some(75));
    let saved = stroop::results::read_if_present(&scratch.path("sweep.h5")).unwrap();
    assert!(saved.is_none_or(|saved| saved.sample_count() == 0));
}

#[test]
fn a_long_run_saves_without_being_asked() {
    let scratch = Scratch::new();
    let running = Running::sweep(&scratch, &format!("{ENDLESS} --threads 1"));
    wait_until(|| scratch.path("sweep.h5").exists());
    running.signal("KILL");
    assert_eq!(running.end().0, None);
    assert_resumes(&scratch);
}

/// Each run adds a few samples, so most of its short life is spent reading, locking and saving.
#[test]
fn a_hundred_kills_lose_nothing_that_was_saved() {
    let scratch = Scratch::new();
    let job = |round: u32| format!("--n 6:9 --p 2,3 --samples {}", round + 1);
    let start = Instant::now();
    scratch.succeeds(&format!("sweep {}", job(0)));
    let mut lifetime = start.elapsed();
    let mut stream = Stream::keyed(&[9]);
    let (mut saved, mut kills, mut round) = (Bounds::new(), 0, 0);
    while kills < 100 {
        round += 1;
        let mut child = spawn(&scratch, &job(round));
        std::thread::sleep(lifetime.mul_f64(0.2 + stream.unit()));
        child.kill().unwrap();
        let status = child.wait().unwrap().code();
        assert!(matches!(status, None | Some(0)), "{status:?}");
        kills += u32::from(status.is_none());
        // Follows the machine's speed, so that about one run in five finishes.
        lifetime = lifetime.mul_f64(if status.is_none() { 1.02 } else { 0.92 });
        let now = bounds(&scratch, "sweep.h5");
        assert!(
            saved
                .iter()
                .all(|(key, bounds)| now.get(key) == Some(bounds))
        );
        saved = now;
    }
    scratch.succeeds(&format!("sweep {}", job(round + 1)));
    assert_eq!(bounds(&scratch, "sweep.h5"), clean(&job(round + 1)));
    assert!(!scratch.path("sweep.h5.lock").exists());
}

/// A limit on the size of files fails a write halfway, as a full disk does, and needs no root.
#[test]
fn a_full_disk_is_an_error_that_keeps_the_old_file() {
    let scratch = Scratch::new();
    scratch.succeeds("sweep --n 8 --samples 2");
    let before = std::fs::read(scratch.path("sweep.h5")).unwrap();
    for job in ["--n 8 --samples 5", ENDLESS] {
        let mut limited = scratch.command("sh", "-c 'ulimit -f 16; exec \"$0\" \"$@\"'");
        let output = limited
            .args([STROOP, "sweep"])
            .args(job.split(' '))
            .output()
            .unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write sweep.h5"));
        assert_eq!(std::fs::read(scratch.path("sweep.h5")).unwrap(), before);
        assert_eq!(names(&scratch), ["sweep.h5"]);
    }
    scratch.succeeds("sweep --n 8 --samples 5");
    assert_eq!(bounds(&scratch, "sweep.h5"), clean("--n 8 --samples 5"));
}

#[test]
fn a_reader_that_holds_the_file_blocks_nothing_and_keeps_its_version() {
    let scratch = Scratch::new();
    scratch.succeeds("sweep --n 8 --samples 2");
    let before = std::fs::read(scratch.path("sweep.h5")).unwrap();
    let mut reader = std::fs::File::open(scratch.path("sweep.h5")).unwrap();
    reader.lock().unwrap();
    scratch.succeeds("sweep --n 8 --samples 5");
    assert_eq!(bounds(&scratch, "sweep.h5"), clean("--n 8 --samples 5"));
    let mut held = Vec::new();
    reader.read_to_end(&mut held).unwrap();
    assert_eq!(held, before);
}

#[test]
fn runs_aimed_at_one_file_lose_nothing() {
    let scratch = Scratch::new();
    let job = |sizes: String| format!("--n {sizes} --p 2,3 --samples 5");
    let rivals = Vec::from_iter((5..13).map(|n| spawn(&scratch, &job(format!("{n}:{}", n + 1)))));
    for mut rival in rivals {
        assert!(rival.wait().unwrap().success());
    }
    assert_eq!(bounds(&scratch, "sweep.h5"), clean(&job("5:13".into())));
    assert_eq!(names(&scratch), ["sweep.h5"]);
}

#[test]
fn an_abandoned_lock_expires() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("sweep.h5.lock")).unwrap();
    scratch.succeeds("sweep --n 5");
    assert_eq!(names(&scratch), ["sweep.h5"]);
}

#[test]
fn drafts_left_by_a_kill_are_removed_even_if_nothing_is_saved() {
    let scratch = Scratch::new();
    scratch.succeeds("sweep --n 5");
    for folder in ["sweep.h5.lock", "sweep.shard-3-of-9.h5.lock"] {
        std::fs::create_dir(scratch.path(folder)).unwrap();
        let draft =
            std::fs::File::create(scratch.path(folder).join("draft-elsewhere-1-a")).unwrap();
        draft.set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    scratch.succeeds("sweep --n 5");
    assert_eq!(names(&scratch), ["sweep.h5"]);
}

/// NFS replaces an open file in two steps, with no file in between.
#[test]
fn a_sweep_does_not_hold_its_file_open() {
    let scratch = Scratch::new();
    scratch.succeeds("sweep --n 5");
    let running = Running::sweep(&scratch, ENDLESS);
    wait_until(|| {
        let open = std::fs::read_dir(format!("/proc/{}/fd", running.child.id())).unwrap();
        let mut files = open.filter_map(|entry| entry.ok()?.path().read_link().ok());
        !files.any(|file| file.ends_with("sweep.h5"))
    });
}
