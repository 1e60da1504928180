//! Samples and solves that outlast a run.

use super::{Running, bounds, clean, read, signal, wait_until};
use crate::support::{STROOP, Scratch};
use serde_json::Value;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

/// One sample whose search takes a second or two.
pub const LONG: &str = "--n 68 --p 8 --samples 1 --effort 50";
/// One whose search no test could wait for.
pub const HOPELESS: &str = "--n 104 --p 10 --samples 1 --budget 1e18 --effort 5 --kernel network";

/// How many nodes the file has kept of its one unfinished sample.
pub fn saved_nodes(scratch: &Scratch) -> u64 {
    let results = stroop::results::read_if_present(&scratch.path("sweep.h5")).unwrap();
    let solve = results.and_then(|mut results| results.unfinished.pop_first());
    solve.map_or(0, |(_, solve)| solve.nodes)
}

#[test]
fn a_search_goes_on_after_a_kill_and_status_shows_how_far_it_is() {
    let (scratch, mut nodes) = (Scratch::new(), 0);
    for (threads, signal, status) in [(1, "KILL", None), (2, "TERM", Some(75))] {
        let running = Running::sweep(&scratch, &format!("{HOPELESS} --threads {threads}"));
        wait_until(|| saved_nodes(&scratch) > nodes);
        running.signal(signal);
        assert_eq!(running.end().0, status);
        nodes = saved_nodes(&scratch);
    }
    assert_eq!(read(&scratch, "sweep.h5").sample_count(), 0);
    let status = scratch.succeeds(&format!("status {HOPELESS}"));
    assert!(
        status.contains("sample 0 of regular N=104 P=10: about"),
        "{status}"
    );
}

#[test]
fn a_sample_that_no_run_has_time_for_ends_with_the_same_bounds() {
    let scratch = Scratch::new();
    let mut threads = [1, 2].into_iter().cycle();
    wait_until(|| {
        let running = Running::sweep(
            &scratch,
            &format!("{LONG} --threads {}", threads.next().unwrap()),
        );
        std::thread::sleep(std::time::Duration::from_millis(300));
        running.signal("TERM");
        running.end().0 == Some(0)
    });
    assert_eq!(bounds(&scratch, "sweep.h5"), clean(LONG));
    assert!(read(&scratch, "sweep.h5").unfinished.is_empty());
}

/// Solves the network that [`solve_plainly`] writes.
pub const SOLVE: &str = "solve long.csv --json --effort 50";

/// All of a solve's output that must repeat.
pub fn answer(json: &[u8]) -> Value {
    let mut answer: Value = serde_json::from_slice(json).unwrap();
    answer.as_object_mut().unwrap().remove("seconds");
    answer
}

pub fn solve_plainly(scratch: &Scratch) -> Value {
    scratch.write("long.csv", scratch.succeeds("generate --n 68 --p 8"));
    answer(scratch.succeeds(SOLVE).as_bytes())
}

#[test]
fn a_solve_goes_on_from_its_checkpoint_and_from_no_other() {
    let scratch = Scratch::new();
    let expected = solve_plainly(&scratch);
    let resumable = format!("{SOLVE} --checkpoint state");
    scratch.write("hopeless.csv", scratch.succeeds("generate --n 104 --p 10"));
    let mut other = scratch.command(
        STROOP,
        "solve -q hopeless.csv --budget 1e18 --effort 5 --checkpoint state",
    );
    let mut other = other.spawn().unwrap();
    wait_until(|| scratch.path("state").exists());
    other.kill().and_then(|()| other.wait()).unwrap();

    let mut threads = [1, 2].into_iter().cycle();
    wait_until(|| {
        let mut command = scratch.command(
            STROOP,
            &format!("{resumable} --threads {}", threads.next().unwrap()),
        );
        let child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(std::time::Duration::from_millis(300));
        signal("TERM", &child.id().to_string());
        let output = child.wait_with_output().unwrap();
        assert!(matches!(output.status.code(), None | Some(0 | 75)));
        assert!(!output.status.success() || answer(&output.stdout) == expected);
        output.status.success()
    });

    let whole = std::fs::read(scratch.path("state")).unwrap();
    scratch.write("state", &whole[..whole.len() / 2]);
    let output = scratch.exits(&resumable, 0);
    assert!(String::from_utf8_lossy(&output.stderr).contains("starts again"));
    assert_eq!(answer(&output.stdout), expected);
    scratch.refuses(
        &format!("{SOLVE} --checkpoint long.csv"),
        &["long.csv is not a checkpoint"],
    );
    scratch.refuses(
        &format!("{SOLVE} --checkpoint absent/state"),
        &["absent/state"],
    );
}

/// A solve that no test could wait for, started by the shell after its `prelude`.
fn endless_solve(scratch: &Scratch, prelude: &str) -> std::process::Child {
    scratch.write("hopeless.csv", scratch.succeeds("generate --n 104 --p 10"));
    let solve = "solve hopeless.csv --budget 1e18 --effort 5 --threads 1 --checkpoint kept/state";
    std::fs::create_dir_all(scratch.path("kept")).unwrap();
    let mut shell = scratch.command("sh", "-c");
    shell.args([&format!("{prelude}; exec \"$0\" {solve}"), STROOP]);
    let child = shell.stdout(Stdio::null()).stderr(Stdio::piped()).spawn();
    wait_until(|| scratch.path("kept/state").exists());
    child.unwrap()
}

/// Ends a solve with a signal, and checks that it saved its latest work.
fn assert_saves_on(name: &str, mut child: std::process::Child, scratch: &Scratch) {
    std::thread::sleep(std::time::Duration::from_millis(100));
    std::fs::remove_file(scratch.path("kept/state")).unwrap();
    // After a hang-up nobody reads the messages.
    drop(child.stderr.take());
    signal(name, &child.id().to_string());
    assert_eq!(child.wait().unwrap().code(), Some(75), "{name}");
    assert!(scratch.path("kept/state").exists(), "{name}");
}

#[test]
fn the_signals_of_other_schedulers_and_a_hang_up_save_a_solve() {
    for name in ["USR2", "XCPU", "HUP"] {
        let scratch = Scratch::new();
        assert_saves_on(name, endless_solve(&scratch, ":"), &scratch);
    }
}

#[test]
fn a_solve_outlasts_an_ignored_hang_up_and_a_folder_that_is_briefly_gone() {
    let scratch = Scratch::new();
    let mut child = endless_solve(&scratch, "trap '' HUP");
    signal("HUP", &child.id().to_string());
    std::fs::rename(scratch.path("kept"), scratch.path("away")).unwrap();
    let mut log = BufReader::new(child.stderr.as_mut().unwrap()).lines();
    assert!(log.any(|line| line.unwrap().contains("trying again")));
    std::fs::create_dir(scratch.path("kept")).unwrap();
    wait_until(|| scratch.path("kept/state").exists());
    assert_eq!(child.try_wait().unwrap(), None);
    assert_saves_on("TERM", child, &scratch);
}

#[test]
fn tasks_without_mpi_solve_only_if_their_commands_differ() {
    let scratch = Scratch::new();
    for (name, seed) in [("a.csv", 1), ("b.csv", 2)] {
        scratch.write(
            name,
            scratch.succeeds(&format!("generate --n 12 --p 3 --seed {seed}")),
        );
    }
    for (files, status) in [(["a.csv", "a.csv"], 2), (["a.csv", "b.csv"], 0)] {
        let tasks = [0, 1].map(|task| {
            let mut solve = scratch.command(STROOP, &format!("solve {}", files[task]));
            solve
                .env("SLURM_STEP_NUM_TASKS", "2")
                .env("SLURM_PROCID", task.to_string());
            solve
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap()
        });
        for output in tasks.map(|task| task.wait_with_output().unwrap()) {
            let log = String::from_utf8_lossy(&output.stderr);
            assert_eq!(output.status.code(), Some(status), "{log}");
            assert_eq!(log.contains("would do the same work"), status == 2, "{log}");
        }
        assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 2);
    }
}
