//! Writes batch scripts. Their logic is fixed text, in `scripts/`; a job adds only quoted values.

use super::directive::Directive;
use super::files::{Files, Role, text_of};
use super::{Options, SlurmError, TimeLimit, ranges};
use crate::ranks::Ranks;
use std::path::{Path, PathBuf};

/// Sites give a job at least this much memory unless told otherwise.
const ASSURED_BYTES: u64 = 500 << 20;

/// A batch script, complete with its `#SBATCH` lines.
#[derive(Clone, Debug)]
pub struct Script {
    /// Where it is saved.
    pub path: PathBuf,
    /// Its contents.
    pub text: String,
    pub(super) role: Role,
    pub(super) directives: Vec<Directive>,
}

/// What the scripts of one sweep have in common.
pub(super) struct Scripts<'a> {
    pub options: &'a Options,
    pub files: &'a Files,
    pub program: &'a Path,
    pub figure: &'a Path,
    pub work: u64,
    pub task_bytes: u64,
    pub merge_bytes: u64,
}

impl Scripts<'_> {
    /// An array that runs the given `indices` of `shards`, once the jobs `after` have ended.
    pub fn array(
        &self,
        shards: u32,
        indices: &[u32],
        after: &[String],
    ) -> Result<Script, SlurmError> {
        let (options, work) = (self.options, self.work);
        let role = Role::Array { shards, work };
        let throttle = options.max_running.map(|most| format!("%{most}"));
        let mut directives = self.directives(role, self.task_bytes, after);
        directives.extend([
            Directive::new("--array", ranges(indices) + &throttle.unwrap_or_default()),
            Directive::new("--nodes", options.nodes()),
            Directive::new("--cpus-per-task", options.cpus()),
            Directive::new("--time", options.time()),
            Directive::new(
                "--signal",
                format!("B:USR1@{}", options.time().warning_seconds()),
            ),
            Directive::switch("--requeue"),
        ]);
        let sets_ranks = options.raw.iter().any(counts_ranks);
        if !sets_ranks {
            directives.push(Directive::new("--ntasks-per-node", 1));
        }
        directives.extend(options.raw.iter().cloned());
        let launcher = match &options.launcher {
            Some(words) => format!("launcher=({words})\n"),
            None if options.nodes() > 1 || sets_ranks => {
                format!("plugin={}\n", Ranks::slurm_plugin())
                    + &logic(include_str!("scripts/srun.sh"))
            }
            None => "launcher=()\n".into(),
        };
        let body = [
            logic(include_str!("scripts/start.sh")),
            self.setup(),
            self.paths(("job", &self.files.job(work)))? + &format!("shards={shards}\n"),
            launcher,
            logic(include_str!("scripts/sweep.sh")),
        ];
        Ok(self.script(role, directives, &body))
    }

    /// A job that merges and plots, once the jobs `after` have ended in any way.
    pub fn merge(&self, after: &[String]) -> Result<Script, SlurmError> {
        let mut directives = self.directives(Role::Merge, self.merge_bytes, after);
        directives.extend([
            Directive::new("--ntasks", 1),
            Directive::new("--time", self.options.time().min(TimeLimit::HOUR)),
        ]);
        let raw = self.options.raw.iter().filter(|raw| !counts_ranks(raw));
        directives.extend(raw.cloned());
        let body = [
            self.setup(),
            self.paths(("figure", self.figure))?,
            logic(include_str!("scripts/merge.sh")),
        ];
        Ok(self.script(Role::Merge, directives, &body))
    }

    fn directives(&self, role: Role, bytes: u64, after: &[String]) -> Vec<Directive> {
        let options = self.options;
        let stem = self.files.stem.rsplit('/').next();
        let name = options.name.as_deref().or(stem).unwrap_or_default();
        let suffix = if role == Role::Merge { "-merge" } else { "" };

        let sets_memory =
            |raw: &Directive| raw.flag == "--mem" || raw.flag.starts_with("--mem-per");
        let needed = (bytes > ASSURED_BYTES).then(|| format!("{}M", bytes.div_ceil(1 << 20)));
        let needed = needed.filter(|_| !options.raw.iter().any(sets_memory));

        let ours = (!after.is_empty()).then(|| format!("afterany:{}", after.join(":")));
        // The merge waits for the array, and so for whatever the array waits for.
        let theirs = options.dependency.clone().filter(|_| role != Role::Merge);
        let dependency = ours.into_iter().chain(theirs).reduce(|a, b| a + "," + &b);
        let settings = [
            ("--job-name", Some(format!("{name}{suffix}"))),
            ("--output", Some(self.files.log_pattern(role))),
            ("--open-mode", Some("append".into())),
            ("--partition", options.partition.clone()),
            ("--account", options.account.clone()),
            ("--clusters", options.clusters.clone()),
            ("--mem", options.memory.clone().or(needed)),
            ("--dependency", dependency),
        ];
        let directive = |(flag, value): (_, Option<_>)| Some(Directive::new(flag, value?));
        settings.into_iter().filter_map(directive).collect()
    }

    fn setup(&self) -> String {
        if self.options.setup.is_empty() {
            return String::new();
        }
        let on_error = r#"echo "error: a set-up line failed: $BASH_COMMAND" >&2; exit 1"#;
        let lines = self.options.setup.join("\n");
        // What follows handles its own errors, whatever shell options the lines have set.
        format!("trap '{on_error}' ERR\n{lines}\ntrap - ERR\nset +eu +o pipefail\n")
    }

    fn paths(&self, extra: (&str, &Path)) -> Result<String, SlurmError> {
        let assignment = |(name, path)| {
            let quoted = shlex::try_quote(text_of(path)?).expect("the text has no NUL");
            Ok(format!("{name}={quoted}\n"))
        };
        let paths = [
            ("stroop", self.program),
            ("output", &self.files.output),
            ("shard_stem", self.files.stem.as_ref()),
            extra,
        ];
        paths.into_iter().map(assignment).collect()
    }

    fn script(&self, role: Role, directives: Vec<Directive>, body: &[String]) -> Script {
        let mut text = String::from("#!/bin/bash\n");
        text.extend(directives.iter().map(|directive| directive.line() + "\n"));
        for paragraph in body.iter().filter(|paragraph| !paragraph.is_empty()) {
            text.extend(["\n", paragraph]);
        }
        Script {
            path: self.files.script(role),
            text,
            role,
            directives,
        }
    }
}

fn counts_ranks(raw: &Directive) -> bool {
    raw.flag.starts_with("--ntasks") || raw.flag == "-n"
}

/// A file of `scripts/`, without its first line, which is for the linter.
fn logic(file: &str) -> String {
    file.split_once('\n').expect("it has a first line").1.into()
}
