//! Profiles against brute force, exact counts and closed forms.

mod estimates;
mod graphs;
mod null;
mod skewed;
mod what_if;

use stroop_core::ensemble::sample;
use stroop_core::kernels::random::Stream;
use stroop_core::kernels::{Monitor, Network, Task};
use stroop_core::labels::LabelledNetwork;
use stroop_core::profile::{Options, Profile, ProfileError, profile};

fn draw(ensemble: &str, n: usize, p: usize, index: u64) -> LabelledNetwork {
    sample(ensemble.parse().unwrap(), n, p, 1, index)
        .unwrap()
        .into()
}

/// A rectangular network of random density, with up to `most` inputs and outputs.
fn uneven(most: usize, seed: u64) -> LabelledNetwork {
    let mut stream = Stream::keyed(&[seed]);
    let [inputs, outputs] = [(); 2].map(|()| 1 + stream.below(most));
    let density = 0.1 + 0.5 * stream.unit();
    let row = |_| Vec::from_iter((0..outputs as u32).filter(|_| stream.unit() < density));
    Network::from_rows(outputs, (0..inputs).map(row))
        .unwrap()
        .into()
}

fn profiled<'a>(network: &'a LabelledNetwork, options: &Options) -> Profile<'a> {
    let options = Options {
        no_pairs: true,
        ..options.clone()
    };
    profile(network, &options, &Monitor::default()).unwrap()
}

fn interfere(network: &Network, a: Task, b: Task) -> bool {
    network.feeds(a.input, b.output) || network.feeds(b.input, a.output)
}

/// The most of `tasks` that can run together.
fn brute_force(network: &Network, tasks: &[Task]) -> usize {
    let with_first = |place: usize| {
        let rest = tasks[place + 1..].iter().copied();
        let rest = Vec::from_iter(rest.filter(|&other| !interfere(network, tasks[place], other)));
        1 + brute_force(network, &rest)
    };
    (0..tasks.len()).map(with_first).max().unwrap_or(0)
}

fn capacity(network: &Network) -> usize {
    brute_force(network, &Vec::from_iter(network.tasks()))
}

fn everything() -> Options {
    Options {
        states: 0,
        within: vec![30],
        null: Some(9),
        what_if: true,
        ..Options::default()
    }
}

#[test]
fn results_depend_on_the_seed_and_not_on_threads() {
    let network = draw("power-law:3", 36, 3, 0);
    let json = |threads, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let profile = || {
            serde_json::to_string(&profiled(
                &network,
                &Options {
                    seed,
                    ..everything()
                },
            ))
        };
        pool.unwrap().install(profile).unwrap()
    };
    let first = json(1, 0);
    assert_eq!(first, json(3, 0));
    assert_ne!(first, json(1, 1));
}

#[test]
fn every_stage_reports_and_can_be_cancelled() {
    let network = draw("regular", 30, 3, 0);
    for stage in ["estimating", "subsets", "random networks", "changes"] {
        let flag = Monitor::default();
        let monitor = flag.clone().observed_by(move |progress| {
            if progress.stage.contains(stage) {
                flag.cancel();
            }
        });
        let error = profile(&network, &everything(), &monitor).err();
        assert_eq!(error, Some(ProfileError::Cancelled), "{stage}");
    }
}
