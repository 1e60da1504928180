//! Sweeps under a real `mpirun`.

use super::long::{HOPELESS, LONG, SOLVE, answer, saved_nodes, solve_plainly};
use super::measures::BOTH;
use super::{
    ENDLESS, MIXED, Running, STARVED, assert_resumes, bounds, clean, read, signal, wait_until,
};
use crate::support::{STROOP, Scratch};
use std::process::Command;

/// Keeps Open MPI on this machine's loopback, and lets it run as root and on few cores.
const OPEN_MPI: [(&str, &str); 9] = [
    ("OMPI_ALLOW_RUN_AS_ROOT", "1"),
    ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"),
    ("OMPI_MCA_rmaps_base_oversubscribe", "1"),
    ("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe"),
    ("OMPI_MCA_pml", "ob1"),
    ("OMPI_MCA_btl", "self,vader,tcp"),
    ("OMPI_MCA_btl_tcp_if_include", "lo"),
    ("OMPI_MCA_oob_tcp_if_include", "lo"),
    ("OMPI_MCA_odls_base_sigkill_timeout", "1"),
];

/// Three ranks, each of which first notes its process in `pid.RANK` and runs the shell's `prelude`.
fn mpirun(scratch: &Scratch, prelude: &str, job: &str) -> Command {
    launch(scratch, prelude, &format!("sweep {job}"))
}

fn launch(scratch: &Scratch, prelude: &str, command: &str) -> Command {
    let script = format!(
        "rank=$OMPI_COMM_WORLD_RANK; echo $$ > pid.$rank; {prelude}\nexec \"$0\" {command}"
    );
    let mut command = scratch.command("mpirun", "-n 3 sh -c");
    // Launchers that start at the same moment race to make a shared session folder.
    command
        .args([&script, STROOP])
        .envs(OPEN_MPI)
        .env("TMPDIR", scratch.path(""));
    command
}

fn signal_rank(scratch: &Scratch, name: &str, rank: u32) {
    let process = std::fs::read_to_string(scratch.path(&format!("pid.{rank}"))).unwrap();
    signal(name, process.trim());
}

fn outcome(mut command: Command) -> (Option<i32>, String) {
    let output = command.output().unwrap();
    (
        output.status.code(),
        String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into(),
    )
}

#[test]
fn three_ranks_equal_one_thread() {
    for job in [MIXED, STARVED] {
        let scratch = Scratch::new();
        let (status, log) = outcome(mpirun(&scratch, "", &format!("{job} --threads 2")));
        assert_eq!(status, Some(0), "{log}");
        assert!(log.contains("ranks: 3"), "{log}");
        assert_eq!(log.matches("solved now").count(), 1, "{log}");
        assert_eq!(bounds(&scratch, "sweep.h5"), clean(job));
    }
}

#[test]
fn a_shard_can_run_on_ranks_and_a_finished_one_just_ends() {
    let scratch = Scratch::new();
    for news in ["(12 solved now", "(0 solved now"] {
        let (status, log) = outcome(mpirun(&scratch, "", &format!("{STARVED} --shard 1/2")));
        assert!(status == Some(0) && log.contains(news), "{log}");
    }
    scratch.succeeds(&format!("sweep {STARVED}"));
    assert_eq!(bounds(&scratch, "sweep.h5"), clean(STARVED));
}

#[test]
fn a_signal_to_any_rank_saves_and_exits_with_75() {
    let scratch = Scratch::new();
    let running = Running::start(mpirun(&scratch, "", ENDLESS));
    wait_until(|| scratch.path("sweep.h5").exists());
    signal_rank(&scratch, "USR1", 2);
    let (status, log) = running.end();
    assert_eq!(status, Some(75), "{log}");
    assert_resumes(&scratch);
}

#[test]
fn a_killed_rank_ends_the_job_and_loses_nothing_saved() {
    let scratch = Scratch::new();
    let running = Running::start(mpirun(&scratch, "", ENDLESS));
    wait_until(|| scratch.path("sweep.h5").exists());
    let before = bounds(&scratch, "sweep.h5");
    signal_rank(&scratch, "KILL", 1);
    assert_ne!(running.end().0, Some(0));
    let after = bounds(&scratch, "sweep.h5");
    assert!(before.keys().all(|key| after.contains_key(key)));
    assert_resumes(&scratch);
}

#[test]
fn any_rank_s_error_ends_the_job_with_its_cause() {
    let scratch = Scratch::new();
    let (status, log) = outcome(mpirun(
        &scratch,
        "[ $rank = 2 ] && export STROOP_SIMD=mmx",
        ENDLESS,
    ));
    assert!(status == Some(2) && log.contains("STROOP_SIMD"), "{log}");
    let (status, log) = outcome(mpirun(&scratch, "", "absent.toml"));
    assert!(
        status == Some(2) && log.matches("cannot read absent.toml").count() == 1,
        "{log}"
    );
}

#[test]
fn a_mismatched_launcher_is_an_error() {
    let scratch = Scratch::new();
    let (status, log) = outcome(mpirun(&scratch, "export OMPI_COMM_WORLD_SIZE=5", "--n 5"));
    assert!(
        status == Some(2) && log.contains("started 5 tasks, but MPI sees 3"),
        "{log}"
    );
    assert!(!scratch.path("sweep.h5").exists());
}

#[test]
fn ranks_with_different_jobs_each_run_their_own() {
    let scratch = Scratch::new();
    let (status, log) = outcome(mpirun(&scratch, "", &format!("{MIXED} --shard $rank/3")));
    assert_eq!(status, Some(0), "{log}");
    assert!(
        scratch
            .succeeds(&format!("sweep {MIXED}"))
            .contains("(0 solved now")
    );
    assert_eq!(bounds(&scratch, "sweep.h5"), clean(MIXED));

    let job = format!(
        "{STARVED} {BOTH} --seed $((rank % 2)) -o $((rank % 2)).h5 --threads $((rank + 1))"
    );
    let (status, log) = outcome(mpirun(&scratch, "", &job));
    assert!(status == Some(0) && log.contains("ranks: 2"), "{log}");
    for seed in 0..2 {
        let name = format!("{seed}.h5");
        assert_eq!(
            bounds(&scratch, &name),
            clean(&format!("{STARVED} --seed {seed}"))
        );
        assert_eq!(read(&scratch, &name).missing().count, 0);
    }
}

#[test]
fn ranks_without_a_sample_share_the_search_of_one() {
    let scratch = Scratch::new();
    let (status, log) = outcome(mpirun(
        &scratch,
        "",
        &format!("{LONG} --threads 1 --verbose"),
    ));
    assert_eq!(status, Some(0), "{log}");
    assert_eq!(bounds(&scratch, "sweep.h5"), clean(LONG));
    assert!(has_shared_subtrees(&log), "{log}");
}

fn has_shared_subtrees(log: &str) -> bool {
    let mut counts = log
        .lines()
        .filter(|line| line.contains("messages with subtrees"));
    counts.any(|line| !line.contains("handled 0 "))
}

#[test]
fn ranks_share_one_solve_unless_their_networks_differ() {
    let scratch = Scratch::new();
    let expected = solve_plainly(&scratch);
    let output = launch(&scratch, "", &format!("{SOLVE} --threads 1 --verbose"))
        .output()
        .unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success() && has_shared_subtrees(&log),
        "{log}"
    );
    assert_eq!(answer(&output.stdout), expected);

    let own = "\"$0\" generate --n $((rank + 5)) --p 1 > $rank.csv";
    let (status, log) = outcome(launch(&scratch, own, "solve $rank.csv"));
    assert_eq!(status, Some(0), "{log}");
    assert!(
        (5..8).all(|n| log.contains(&format!("capacity {n}"))),
        "{log}"
    );
    let (status, log) = outcome(launch(&scratch, "", "solve absent.csv"));
    assert!(
        status == Some(2) && log.matches("absent.csv").count() == 1,
        "{log}"
    );
}

#[test]
fn a_shared_search_outlives_a_signal_and_a_killed_rank() {
    let (scratch, mut nodes) = (Scratch::new(), 0);
    for name in ["TERM", "KILL"] {
        let running = Running::start(mpirun(&scratch, "", &format!("{HOPELESS} --threads 1")));
        wait_until(|| saved_nodes(&scratch) > nodes);
        nodes = saved_nodes(&scratch);
        signal_rank(&scratch, name, 1);
        let (status, log) = running.end();
        assert_eq!(status == Some(75), name == "TERM", "{log}");
        assert!(saved_nodes(&scratch) >= nodes);
        nodes = saved_nodes(&scratch);
    }
}
