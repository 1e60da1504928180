//! A sweep's results in memory, and the figures and reports that are made of them.

use crate::keywords::{Keywords, parse};
use crate::running::{Interrupt, raise, run};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyType};
use serde_json::json;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::Arc;
use stroop::cli;
use stroop::formats::FigureFormat;
use stroop::report::Report;
use stroop::results;

/// What results are called in a message, if they are in no file.
const UNSAVED: &str = "the sweep";

/// The samples of a sweep.
#[pyclass(frozen, module = "stroop._native")]
pub struct Results {
    results: Arc<results::Results>,
    name: PathBuf,
}

impl From<results::Results> for Results {
    fn from(results: results::Results) -> Results {
        Results {
            results: Arc::new(results),
            name: UNSAVED.into(),
        }
    }
}

#[pymethods]
impl Results {
    /// `source` is the path of a results file, or its bytes.
    #[new]
    fn new(py: Python, source: &Bound<PyAny>) -> PyResult<Results> {
        if let Ok(bytes) = source.cast::<PyBytes>() {
            let read = results::from_bytes(UNSAVED.as_ref(), bytes.as_bytes());
            return Ok(read.map_err(|cause| raise(cause.into()))?.into());
        }
        let name: PathBuf = source.extract()?;
        run(py, None, Interrupt::Leave, move |_| {
            let results = Arc::new(results::read(&name)?);
            Ok(Results { results, name })
        })
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (Vec<u8>,))> {
        let bytes = results::to_bytes(&self.results).map_err(|cause| raise(cause.into()))?;
        Ok((py.get_type::<Results>(), (bytes,)))
    }

    /// It never changes, so copies of a dataset can share it.
    fn __deepcopy__(this: Py<Self>, _memo: &Bound<PyAny>) -> Py<Self> {
        this
    }

    /// The ensembles, sizes and overlaps, as JSON.
    fn axes(&self) -> String {
        json!(self.results.axes()).to_string()
    }

    /// Saves a figure to `output`, or else gives it as a PNG.
    fn plot(&self, py: Python, output: Option<PathBuf>, keywords: Keywords) -> PyResult<Vec<u8>> {
        let mut target = OsStr::new("--output=").to_owned();
        target.push(output.as_deref().unwrap_or("figure.png".as_ref()));
        let rest = [&target, OsStr::new("--"), self.name.as_os_str()];
        let args: cli::plot::Args = parse("plot", &keywords, &rest)?;
        let results = self.results.clone();
        run(py, None, Interrupt::Leave, move |_| match output {
            Some(_) => {
                args.check_output()?;
                args.save(&results).map(|()| Vec::new())
            }
            None => args.render(&results, FigureFormat::Png),
        })
    }

    /// What the command prints and, unless the keywords ask for other text, its JSON.
    fn report(&self, py: Python, keywords: Keywords) -> PyResult<(String, Option<String>)> {
        let rest = [OsStr::new("--"), self.name.as_os_str()];
        let args: cli::report::Args = parse("report", &keywords, &rest)?;
        let results = self.results.clone();
        run(py, None, Interrupt::Leave, move |_| {
            let summary = args.cells.select(&results)?;
            if args.csv || args.methods {
                let mut text = Vec::new();
                args.write(&summary, &mut text)?;
                return Ok((String::from_utf8_lossy(&text).into(), None));
            }
            let report = Report::of(&summary);
            Ok((report.to_string(), Some(json!(report).to_string())))
        })
    }
}
