//! The `[slurm]` table of a job file.

use super::directive::Directive;
use super::{SlurmError, TimeLimit};
use crate::atomic::folder_of;
use crate::formats::FigureFormat;
use crate::sweep::Job;
use serde::{Deserialize, Deserializer};
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

/// What to ask SLURM for. `docs/cluster.md` describes each key.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// The number of array tasks, if the user chose.
    pub array: Option<NonZeroU32>,
    nodes: Option<NonZeroU32>,
    cpus: Option<NonZeroU32>,
    time: Option<TimeLimit>,
    pub(super) max_running: Option<NonZeroU32>,
    pub(super) memory: Option<String>,
    pub(super) partition: Option<String>,
    pub(super) account: Option<String>,
    pub(super) name: Option<String>,
    pub(super) figure: Option<PathBuf>,
    pub(super) launcher: Option<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub(super) setup: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    options: Vec<String>,
    /// The raw options that no key stands for.
    #[serde(skip)]
    pub(super) raw: Vec<Directive>,
    #[serde(skip)]
    pub(super) clusters: Option<String>,
    #[serde(skip)]
    pub(super) dependency: Option<String>,
}

impl Options {
    /// The `[slurm]` table of a `job` that was loaded from `path`, if it has one.
    pub fn of(job: &Job, path: &Path) -> Result<Option<Options>, SlurmError> {
        // Parsed from the text again, so that errors can show the line.
        Options::parse(path, job_text(job))
    }

    pub(super) fn parse(path: &Path, text: &str) -> Result<Option<Options>, SlurmError> {
        #[derive(Deserialize)]
        struct JobFile {
            slurm: Option<Options>,
        }
        let Some(mut options) = crate::text::parse_toml::<JobFile>(path, text)?.slurm else {
            return Ok(None);
        };
        options.digest().map_err(|cause| SlurmError::Options {
            path: path.into(),
            cause,
        })?;
        Ok(Some(options))
    }

    /// The number of array tasks, each of which runs one shard.
    pub fn array(&self) -> u32 {
        self.array.map_or(1, u32::from)
    }

    /// The nodes of each array task, with one rank on each.
    pub fn nodes(&self) -> u32 {
        self.nodes.map_or(1, u32::from)
    }

    /// The cores of each rank.
    pub fn cpus(&self) -> u32 {
        self.cpus.map_or(1, u32::from)
    }

    /// The time limit of each array task.
    pub fn time(&self) -> TimeLimit {
        self.time.unwrap_or(TimeLimit::HOUR)
    }

    /// The folders of logs that raw options name.
    pub(super) fn raw_log_folders(&self) -> impl Iterator<Item = PathBuf> {
        let is_log = |raw: &&Directive| ["--output", "--error", "-o", "-e"].contains(&&*raw.flag);
        let paths = self.raw.iter().filter(is_log).flat_map(|raw| &raw.value);
        paths.map(|path| folder_of(path.as_ref()).into())
    }

    /// Sorts the raw options, taking over those that planning and the queue must know about.
    fn digest(&mut self) -> Result<(), String> {
        let words = [&self.memory, &self.partition, &self.account, &self.name];
        let mut lines = words.iter().copied().flatten().chain(&self.options);
        if let Some(line) = lines.find(|line| line.contains(char::is_control)) {
            return Err(format!("{line:?} must be one line of plain text"));
        }
        if let Some(figure) = &self.figure {
            FigureFormat::of(figure).map_err(|cause| cause.to_string())?;
        }
        for line in std::mem::take(&mut self.options) {
            for directive in Directive::parse_all(&line)? {
                self.take(directive)
                    .map_err(|cause| format!("option `{line}`: {cause}"))?;
            }
        }
        Ok(())
    }

    fn take(&mut self, directive: Directive) -> Result<(), String> {
        let value = directive.value.clone().unwrap_or_default();
        let count = || value.parse().map_err(|_| "expected a number from 1 up");
        match directive.flag.as_str() {
            "--time" | "-t" => self.time = Some(value.parse()?),
            "--nodes" | "-N" => self.nodes = Some(count()?),
            "--cpus-per-task" | "-c" => self.cpus = Some(count()?),
            "--job-name" | "-J" => self.name = Some(value),
            "--clusters" | "--cluster" | "-M" if value.contains(',') || value == "all" => {
                return Err("name one cluster, since a job cannot depend on another's".into());
            }
            "--clusters" | "--cluster" | "-M" => self.clusters = Some(value),
            "--dependency" | "-d" => self.dependency = Some(value),
            "--array" | "-a" => return Err("use the keys `array` and `max_running`".into()),
            "--wrap" => return Err("it would replace the sweep; use the key `setup`".into()),
            _ => self.raw.push(directive),
        }
        Ok(())
    }
}

/// The job file as the user wrote it.
pub(super) fn job_text(job: &Job) -> &str {
    job.grid.jobs.first().map_or("", String::as_str)
}

fn one_or_many<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a string or a list of strings")]
    enum Lines {
        One(String),
        Many(Vec<String>),
    }
    Ok(match Lines::deserialize(deserializer)? {
        Lines::One(line) => vec![line],
        Lines::Many(lines) => lines,
    })
}

#[test]
fn no_mutation_of_a_table_panics_or_breaks_out_of_its_line() {
    const ALPHABET: &[u8] = b"-=:'\"\\ \n#$%09tNcMn";
    let table = br#"[slurm]
        time = "1-2:03:04"
        options = ["--qos long -N2", "--comment='a \\\"b'", "-t 4294967295:0", "-M x"]"#;
    let stream = &mut crate::kernels::random::Stream::keyed(&[]);
    let mut accepted = 0;
    for _ in 0..5000 {
        let mut bytes = table.to_vec();
        for _ in 0..=stream.below(3) {
            bytes[stream.below(table.len())] = ALPHABET[stream.below(ALPHABET.len())];
        }
        if let Ok(Some(options)) = Options::parse("job".as_ref(), str::from_utf8(&bytes).unwrap()) {
            accepted += 1;
            assert!(options.time().working_seconds() > 0.0);
            assert!(options.raw.iter().all(|raw| !raw.line().contains('\n')));
        }
    }
    assert!(accepted > 100);
}
