//! The native half of the Python package. `python/stroop` reduces users' objects to a few plain
//! forms, and this module hands them to the commands of [`stroop::cli`]. Results go back as the
//! text of `--json`.

mod among;
mod data;
mod frame;
mod keywords;
mod messages;
mod results;
mod running;
mod solve;

use data::Data;
use keywords::{Keywords, parse};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyDict};
use running::{Interrupt, raise, run};
use serde_json::json;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use stroop::cli::{self, Failure};
use stroop::cost::ModelFile;
use stroop::ensemble;
use stroop::formats::read_recording;
use stroop::kernels::{self, Monitor};
use stroop::ranks::Ranks;

#[pymodule]
fn _native(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<frame::Table>()?;
    module.add_class::<results::Results>()?;
    module.add_class::<solve::Solution>()?;
    module.add_class::<solve::Solver>()?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_function(wrap_pyfunction!(profile, module)?)?;
    module.add_function(wrap_pyfunction!(rounds, module)?)?;
    module.add_function(wrap_pyfunction!(interference_graph, module)?)?;
    module.add_function(wrap_pyfunction!(generate, module)?)?;
    module.add_function(wrap_pyfunction!(ensemble_bound, module)?)?;
    module.add_function(wrap_pyfunction!(sweep, module)?)?;
    module.add_function(wrap_pyfunction!(extract, module)?)?;
    module.add_function(wrap_pyfunction!(simulate, module)?)?;
    module.add_function(wrap_pyfunction!(model_cost, module)?)?;
    module.add_function(wrap_pyfunction!(task_set_cost, module)?)
}

/// Runs the `stroop` command, whose script is `program`, and ends the process.
#[pyfunction]
fn main(py: Python, arguments: Vec<OsString>, program: PathBuf) {
    // A panic gives the status that it would give in the binary.
    let command = || std::panic::catch_unwind(|| cli::main(arguments, Some(program)));
    std::process::exit(py.detach(command).map_or(101, i32::from))
}

/// Output in memory that refuses more once the work is cancelled, which ends an endless listing.
struct Output<'a>(Vec<u8>, &'a Monitor);

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.1.is_cancelled() {
            true => Err(io::ErrorKind::BrokenPipe.into()),
            false => self.0.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[pyfunction]
fn profile(py: Python, network: Data, keywords: Keywords) -> PyResult<Vec<u8>> {
    let (json, name) = ("--json".as_ref(), network.name().as_os_str());
    let args: cli::profile::Args = parse("profile", &keywords, &[json, "--".as_ref(), name])?;
    run(py, args.solver.threads, Interrupt::Leave, move |monitor| {
        let structure = network.subject_at(0, args.subject, &args.input.hints())?;
        let mut out = Output(Vec::new(), monitor);
        cli::profile::describe(&mut out, &args, &network.origin(), &structure, monitor)?;
        Ok(out.0)
    })
}

#[pyfunction]
fn rounds(py: Python, network: Data, keywords: Keywords) -> PyResult<String> {
    let args: cli::rounds::Args = parse("rounds", &keywords, &keywords::files(["network"]))?;
    run(py, args.solver.threads, Interrupt::Leave, move |monitor| {
        let structure = network.subject_at(0, args.subject, &args.input.hints())?;
        let found = stroop::rounds::rounds(&structure, &args.solver.settings()?, monitor)?;
        Ok(serde_json::to_string(&found).unwrap_or_default())
    })
}

/// The tasks as JSON, and a row of bits for each, padded to whole 64-bit words.
#[pyfunction]
fn interference_graph(
    py: Python,
    network: Data,
    keywords: Keywords,
) -> PyResult<(String, Vec<u8>)> {
    let args: cli::InputArgs = parse("interference_graph", &keywords, &[])?;
    run(py, Some(1), Interrupt::Leave, move |_| {
        let labelled = network.network(&args.hints())?;
        let graph = kernels::interference_graph(&labelled.network)?;
        let tasks = Vec::from_iter(
            labelled
                .network
                .tasks()
                .map(|task| labelled.task_json(task)),
        );
        let words = (0..graph.vertex_count()).flat_map(|task| graph.words(task));
        let bits = words.flat_map(|word| word.to_le_bytes());
        Ok((json!(tasks).to_string(), bits.collect()))
    })
}

/// N, and for each layer the two ends of each edge as 32-bit integers.
#[pyfunction]
fn generate(py: Python, keywords: Keywords) -> PyResult<(usize, Vec<Vec<u8>>)> {
    /// Fewer tasks than this are drawn in milliseconds.
    const FEW_TASKS: usize = 10_000;
    let args: cli::generate::Args = parse("generate", &keywords, &[])?;
    let is_brief = args.n.saturating_mul(args.p) < FEW_TASKS / args.ensemble.layers();
    let draw = move |_: &Monitor| {
        let bytes = |layer: &kernels::Network| {
            let ends = layer.tasks().flat_map(|task| [task.input, task.output]);
            ends.flat_map(u32::to_ne_bytes).collect()
        };
        Ok((args.n, args.network()?.layers().iter().map(bytes).collect()))
    };
    match is_brief {
        true => running::run_briefly(py, draw),
        false => run(py, Some(1), Interrupt::Leave, draw),
    }
}

#[pyfunction]
fn ensemble_bound(py: Python, is_lower: bool, keywords: Keywords) -> PyResult<Option<f64>> {
    let (name, bound): (_, fn(_, _, _) -> _) = match is_lower {
        true => ("ensemble_lower", ensemble::ensemble_lower),
        false => ("ensemble_upper", ensemble::ensemble_upper),
    };
    let args: cli::generate::Args = parse(name, &keywords, &[])?;
    ensemble::check_bounded_size(args.n, args.p).map_err(|cause| raise(cause.into()))?;
    Ok(py.detach(|| bound(args.ensemble, args.n, args.p)))
}

/// The axes and attributes as JSON, each variable as 64-bit floats, and the samples.
#[pyfunction]
fn sweep<'py>(
    py: Python<'py>,
    job: Option<PathBuf>,
    keywords: Keywords,
) -> PyResult<(String, Bound<'py, PyDict>, results::Results)> {
    let args: cli::sweep::Args = parse("sweep", &keywords, &keywords::files(&job))?;
    let is_saved = keywords.has("output");
    let (header, variables, results) =
        run(py, Some(1), Interrupt::saving(is_saved), move |monitor| {
            let job = args.load()?;
            let outcome = match is_saved {
                true => stroop::sweep::run(&job, Ranks::alone(), monitor)?,
                false => stroop::sweep::run_in_memory(&job, monitor)?,
            };
            if monitor.is_cancelled() {
                return Ok((String::new(), Default::default(), outcome.results));
            }
            let (results, grid) = (&outcome.results, outcome.results.grid());
            let attributes = json!({
                "program_version": env!("CARGO_PKG_VERSION"),
                "seed": results.seed,
                "sampler_version": results.sampler_version,
                "jobs": results.jobs,
            });
            let header = json!([grid.axes, attributes]).to_string();
            Ok((header, grid.variables, outcome.results))
        })?;
    let arrays = PyDict::new(py);
    for (name, values) in variables {
        let bytes = Vec::from_iter(values.into_iter().flat_map(f64::to_ne_bytes));
        arrays.set_item(name, PyByteArray::new(py, &bytes))?;
    }
    Ok((header, arrays, results.into()))
}

#[pyfunction]
fn extract(py: Python, hidden: Data, output: Data, keywords: Keywords) -> PyResult<String> {
    let names = [(&hidden, "hidden"), (&output, "output")];
    let names = names.map(|(data, name)| data.path().unwrap_or(name.as_ref()));
    let args: cli::extract::Args = parse("extract", &keywords, &keywords::files(names))?;
    run(py, args.solver.threads, Interrupt::Leave, move |monitor| {
        let layers = match [hidden.path(), output.path()] {
            [Some(hidden), Some(output)] => read_recording([hidden, output])?,
            _ => [hidden.layer("hidden")?, output.layer("output")?],
        };
        Ok(json!(cli::extract::find(&args, &layers, monitor)?).to_string())
    })
}

#[pyfunction]
fn simulate(py: Python, job: Option<PathBuf>, keywords: Keywords) -> PyResult<String> {
    let args: cli::simulate::Args = parse("simulate", &keywords, &keywords::files(&job))?;
    let is_saved = keywords.has("output");
    run(py, Some(1), Interrupt::Leave, move |monitor| {
        Ok(json!(cli::simulate::simulate(&args, is_saved, monitor)?).to_string())
    })
}

/// `model` is a path, or the bytes of a model in JSON.
#[pyfunction]
fn model_cost(py: Python, model: &Bound<PyAny>, keywords: Keywords) -> PyResult<String> {
    let (path, values) = match model.cast::<PyBytes>() {
        Ok(values) => (PathBuf::from("model"), Some(values.as_bytes().to_vec())),
        Err(_) => (model.extract()?, None),
    };
    let args: cli::cost::Args = parse("cost", &keywords, &keywords::files([&path]))?;
    run(py, None, Interrupt::Leave, move |monitor| {
        let file = match values {
            Some(values) => {
                // By way of a value, so that no message names a line of text that the user never saw.
                let values: serde_json::Value =
                    serde_json::from_slice(&values).map_err(Failure::usage)?;
                ModelFile::from_values(values)?
            }
            None => args.read_model(&path)?,
        };
        Ok(json!(args.of_model(&file, monitor)?).to_string())
    })
}

#[pyfunction]
fn task_set_cost(py: Python, network: Data, keywords: Keywords) -> PyResult<String> {
    let args: cli::cost::Args = parse("cost", &keywords, &keywords::files([network.name()]))?;
    run(py, Some(1), Interrupt::Leave, move |_| {
        let labelled = network.network(&args.input.hints())?;
        Ok(json!(args.of_network(network.name(), &labelled)?).to_string())
    })
}
