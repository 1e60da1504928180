//! Where an experiment's results and figures go.

use super::hdf5::{check_replaceable, to_hdf5};
use super::{ExperimentError, figures};
use crate::neural::experiment::{Experiment, Results};
use crate::{atomic, plot};
use std::path::{Path, PathBuf};

/// The files that an experiment will write.
#[derive(Clone, Debug, PartialEq)]
pub struct Files {
    results: PathBuf,
    figures: Vec<PathBuf>,
}

impl Files {
    /// Names the files, and checks before any work that writing them would lose nothing. Figures
    /// are drawn if they have an `ending`. With `force`, an experiment with other settings may go.
    pub fn checked(
        experiment: &Experiment,
        output: &Path,
        ending: Option<&str>,
        job_file: Option<&Path>,
        force: bool,
    ) -> Result<Files, ExperimentError> {
        // Only `.h5` is dropped, so that `run.1` and `run.2` keep figures of their own.
        let is_h5 = output.extension().is_some_and(|ending| ending == "h5");
        let stem = if is_h5 {
            output.with_extension("")
        } else {
            output.into()
        };
        let beside = |ending: &str| {
            let mut name = stem.clone().into_os_string();
            name.push(ending);
            PathBuf::from(name)
        };
        let name = |ending| [5, 6, 7].map(|number| beside(&format!(".figure{number}.{ending}")));
        let figures: Vec<PathBuf> = ending.into_iter().flat_map(name).collect();
        atomic::check_not_input(
            figures.iter().map(PathBuf::as_path).chain([output]),
            job_file,
        )?;
        atomic::check_writable(output)?;
        check_replaceable(output, experiment, force)?;
        // `run` and `run.h5` have the same figures.
        let twin = beside(if is_h5 { "" } else { ".h5" });
        if figures.iter().any(|figure| figure.exists())
            && let Err(clash @ ExperimentError::OtherSettings { .. }) =
                check_replaceable(&twin, experiment, force)
        {
            return Err(clash);
        }
        figures
            .iter()
            .try_for_each(|path| plot::check_target(path))?;
        Ok(Files {
            results: output.into(),
            figures,
        })
    }

    /// Writes the results, and then the figures.
    pub fn save(&self, results: &Results, style: plot::Style) -> Result<(), ExperimentError> {
        atomic::write(&self.results, &to_hdf5(results)?)?;
        tracing::info!("wrote {}", self.results.display());
        if !self.figures.is_empty() {
            for (path, figure) in self.figures.iter().zip(figures(results)) {
                figure.save(path, style)?;
                tracing::info!("wrote {}", path.display());
            }
        }
        Ok(())
    }
}
