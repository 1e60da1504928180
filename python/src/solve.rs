//! `solve`, `solve_graph` and `solve_many`, which people call in loops, so each microsecond counts.

use crate::among::Wanted;
use crate::data::{Data, prefixed};
use crate::keywords::{self, Keywords, parse};
use crate::running::{Interrupt, raise, run, run_briefly};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyTuple, PyType};
use rayon::prelude::*;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use stroop::cli::{Failure, solve::Args};
use stroop::data::{Format, Hints};
use stroop::formats::read_structures;
use stroop::kernels::{Monitor, Progress, Settings};
use stroop::long_solve::LongSolve;
use stroop::ranks::Ranks;
use stroop::solve::{Answer, Question, solve};

/// The capacity of a network with no more rows and columns than this takes milliseconds at most.
const SMALL: usize = 32;

/// Proved bounds on a capacity, and the tasks that reach the lower one.
///
/// Its attributes are the keys of `stroop solve --json`: `lower`, `upper`, `exact`, `tasks`,
/// `upper_method`, `budget_needed`, `nodes` and `seconds`, and where they apply `indices`,
/// `threshold` and `tolerance`. `to_dict()` gives them all.
#[pyclass(frozen, module = "stroop")]
pub struct Solution {
    /// Absent after unpickling, when there is a record.
    answer: Option<Packed>,
    labels: Option<Py<PyAny>>,
    /// The attributes as Python objects, which take longer to make than a small solve does.
    record: PyOnceLock<Py<PyAny>>,
}

/// An answer in a fraction of its memory, which is most of the cost of keeping very many.
struct Packed {
    json: Box<str>,
    /// The bounds, unless they are totals of weights.
    lower: Option<u64>,
    upper: Option<u64>,
    exact: bool,
}

impl From<Answer> for Packed {
    fn from(answer: Answer) -> Packed {
        Packed {
            json: serde_json::to_string(&answer).unwrap_or_default()[..].into(),
            lower: answer.lower.as_u64(),
            upper: answer.upper.as_u64(),
            exact: answer.exact,
        }
    }
}

impl Solution {
    fn of(answer: Packed, labels: Option<&Bound<PyAny>>) -> Solution {
        Solution {
            answer: Some(answer),
            labels: labels.map(|labels| labels.clone().unbind()),
            record: PyOnceLock::new(),
        }
    }

    fn record<'py>(&self, py: Python<'py>) -> PyResult<&Bound<'py, PyAny>> {
        static DECODE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let record = self.record.get_or_try_init(py, || {
            let json = self.answer.as_ref().map(|answer| &*answer.json);
            let decode = DECODE.import(py, "stroop._results", "solution")?;
            decode.call1((json, &self.labels)).map(Bound::unbind)
        });
        Ok(record?.bind(py))
    }

    fn bound<'py>(
        &self,
        py: Python<'py>,
        name: &str,
        of: fn(&Packed) -> Option<u64>,
    ) -> PyResult<Bound<'py, PyAny>> {
        match self.answer.as_ref().and_then(of) {
            Some(count) => Ok(count.into_pyobject(py)?.into_any()),
            None => self.__getattr__(py, name),
        }
    }
}

#[pymethods]
impl Solution {
    #[new]
    fn new(py: Python, record: Py<PyAny>) -> Solution {
        let cell = PyOnceLock::new();
        cell.get_or_init(py, || record);
        Solution {
            answer: None,
            labels: None,
            record: cell,
        }
    }

    /// The number of `tasks`, or with `values` their total weight.
    #[getter]
    fn lower<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.bound(py, "lower", |answer| answer.lower)
    }

    /// No set of tasks that can run together is larger, or with `values` weighs more.
    #[getter]
    fn upper<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.bound(py, "upper", |answer| answer.upper)
    }

    /// Whether the bounds meet.
    #[getter]
    fn exact(&self, py: Python) -> PyResult<bool> {
        match &self.answer {
            Some(answer) => Ok(answer.exact),
            None => self.__getattr__(py, "exact")?.extract(),
        }
    }

    fn __getattr__<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        // The record's special attributes, such as `__dict__`, are not this object's.
        match name.starts_with("__") {
            true => Err(pyo3::exceptions::PyAttributeError::new_err(name.to_owned())),
            false => self.record(py)?.getattr(name),
        }
    }

    fn __dir__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.record(py)?.call_method0("__dir__")
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        self.record(py)?.repr()?.extract()
    }

    fn __eq__(&self, py: Python, other: &Solution) -> PyResult<bool> {
        self.record(py)?.eq(other.record(py)?)
    }

    fn __reduce__<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<(Bound<'py, PyType>, Bound<'py, PyTuple>)> {
        Ok((
            py.get_type::<Solution>(),
            PyTuple::new(py, [self.record(py)?])?,
        ))
    }
}

/// The keywords of a call, read once.
#[pyclass(frozen, module = "stroop._native")]
pub struct Solver(Arc<Request>);

struct Request {
    args: Args,
    questions: Vec<Question>,
    hints: Hints,
    among: Option<Wanted>,
}

#[pymethods]
impl Solver {
    #[new]
    #[pyo3(signature = (keywords, among=None))]
    fn new(keywords: Keywords, among: Option<Wanted>) -> PyResult<Solver> {
        let args: Args = parse("solve", &keywords, &keywords::files(["network"]))?;
        let questions = args.questions().map_err(|cause| raise(cause.into()))?;
        let hints = args.hints(&questions);
        Ok(Solver(Arc::new(Request {
            args,
            questions,
            hints,
            among,
        })))
    }

    #[getter]
    fn question_count(&self) -> usize {
        self.0.questions.len()
    }

    /// A solution for each question.
    fn solve(
        &self,
        py: Python,
        data: Data,
        labels: Option<Bound<PyAny>>,
    ) -> PyResult<Vec<Solution>> {
        let (request, settings) = (&*self.0, self.settings()?);
        let is_brief = is_small(&data)
            && request.args.checkpoint.is_none()
            && request.among.is_none()
            && request.hints.format != Some(Format::Undirected)
            && settings.without == Settings::default().without
            && settings.effort <= Settings::default().effort
            && !request.questions.iter().any(Question::is_graded);
        let answers = match is_brief {
            true => run_briefly(py, |monitor| {
                request.answers(&data, 0, &request.hints, &settings, monitor)
            }),
            false => self.run(py, move |request, settings, monitor| {
                request.answers(&data, 0, &request.hints, settings, monitor)
            }),
        };
        let solution = |answer: Answer| Solution::of(answer.into(), labels.as_ref());
        Ok(answers?.into_iter().map(solution).collect())
    }

    /// A solution for each question about each network. An item may be a stack.
    fn solve_many<'py>(
        &self,
        py: Python<'py>,
        items: Vec<Data>,
        labels: Vec<Option<Bound<PyAny>>>,
    ) -> PyResult<Vec<Bound<'py, Solution>>> {
        // Releasing an array takes the GIL, so this thread keeps the last reference.
        let items = Arc::new(items);
        let shared = items.clone();
        let all = self.run(py, move |request, settings, monitor| {
            request.all_answers(&shared, settings, monitor)
        })?;
        let answers = all.into_iter().flatten();
        let solution = |(item, answer): (usize, _)| {
            Bound::new(py, Solution::of(answer, labels[item].as_ref()))
        };
        answers.map(solution).collect()
    }
}

impl Solver {
    fn settings(&self) -> PyResult<Settings> {
        self.0.args.settings().map_err(raise)
    }

    fn run<R: Send + 'static>(
        &self,
        py: Python,
        work: impl FnOnce(&Request, &Settings, &Monitor) -> Result<R, Failure> + Send + 'static,
    ) -> PyResult<R> {
        let (request, settings) = (self.0.clone(), self.settings()?);
        let (threads, is_saved) = (
            request.args.solver.threads,
            request.args.checkpoint.is_some(),
        );
        run(py, threads, Interrupt::saving(is_saved), move |monitor| {
            let work = |monitor: &Monitor| work(&request, &settings, monitor);
            match request.args.checkpoint.as_deref() {
                None => work(monitor),
                checkpoint => LongSolve {
                    checkpoint,
                    threads,
                    simd: settings.simd,
                }
                .run(Ranks::alone(), monitor, work)?,
            }
        })
    }
}

fn is_small(data: &Data) -> bool {
    data.dense_shape()
        .is_some_and(|[rows, columns]| rows.max(columns) <= SMALL)
}

impl Request {
    fn is_of_graphs(&self) -> bool {
        self.args.subject().graph
    }

    /// The answers about matrix `index` of `data`.
    fn answers(
        &self,
        data: &Data,
        index: usize,
        hints: &Hints,
        settings: &Settings,
        monitor: &Monitor,
    ) -> Result<Vec<Answer>, Failure> {
        let (subject, mut answers) = (self.args.subject(), Vec::new());
        // A graph keeps no weights, so it is read anew for each threshold.
        for questions in self
            .questions
            .chunks(if subject.graph { 1 } else { usize::MAX })
        {
            let own = subject.graph.then(|| hints.above(questions[0].threshold));
            let structure = data.subject_at(index, subject, own.as_ref().unwrap_or(hints))?;
            let structure = self.args.turned(structure);
            let among = self
                .among
                .as_ref()
                .map(|among| among.within(&structure, &self.args.among_hints()));
            let among = among.transpose()?;
            let warning = |question: &Question| question.warning(&structure, among.as_ref());
            if let Some(warning) = questions.iter().find_map(warning) {
                tracing::warn!("{warning}");
            }
            for question in questions {
                answers.push(solve(
                    &structure,
                    question,
                    among.as_ref(),
                    settings,
                    monitor,
                )?);
            }
        }
        Ok(answers)
    }

    /// Each answer with the place of its item, in order, and in batches.
    fn all_answers(
        &self,
        items: &[Data],
        settings: &Settings,
        monitor: &Monitor,
    ) -> Result<Vec<Vec<(usize, Packed)>>, Failure> {
        let mut files = Vec::new();
        for (item, data) in items.iter().enumerate() {
            let path = data.path().filter(|_| !self.is_of_graphs());
            let read = |path| read_structures(path, &self.hints).map(|stack| stack.items);
            let stack = path.map(read).transpose();
            let stack = stack.map_err(|cause| in_batch(items, item, 0, cause.into()))?;
            let stack = stack.unwrap_or_default().into_iter();
            files.push(Vec::from_iter(
                stack.map(|structure| Data::Read(structure.into())),
            ));
        }
        // Each network's item, its data, and its index there.
        let mut places: Vec<(usize, &Data, usize)> = Vec::new();
        for (item, (data, file)) in items.iter().zip(&files).enumerate() {
            match file.is_empty() {
                true => places.extend((0..data.count()).map(|index| (item, data, index))),
                false => places.extend(file.iter().map(|read| (item, read, 0))),
            }
        }
        // As in a file's stack, a matrix that only happens to be symmetric is read like the others.
        let is_square = |data: &Data| {
            data.dense_shape()
                .is_some_and(|[rows, columns]| rows == columns)
        };
        let is_plain = |&(_, data, index): &(_, &Data, _)| {
            is_square(data)
                && data
                    .matrix(index)
                    .ok()
                    .flatten()
                    .is_some_and(|mut matrix| matrix.is_plain())
        };
        let square_hints = match self.hints.format.is_none() && places.iter().any(is_plain) {
            true => self.hints.or_format(Format::Matrix),
            false => self.hints.clone(),
        };
        let hints = |data: &Data| {
            if is_square(data) {
                &square_hints
            } else {
                &self.hints
            }
        };
        let located = |place: usize, failure| {
            let (item, _, index) = places[place];
            // Only the errors of reading a file name it themselves.
            let failure = match (items[item].path(), files[item].len()) {
                (None, _) | (_, 0) => failure,
                (Some(path), 1) => prefixed(path.display(), failure),
                (Some(path), _) => {
                    let matrix = place - places.partition_point(|other| other.0 < item);
                    let path = path.display();
                    prefixed(
                        format!("{path}: matrix {matrix} of the stack, counted from 0"),
                        failure,
                    )
                }
            };
            in_batch(items, item, index, failure)
        };
        // Bad data is refused before any long search starts.
        let refusal = |(place, &(_, data, index)): (usize, &(_, &Data, _))| {
            let is_checked = !is_small(data) && !self.is_of_graphs() && !monitor.is_cancelled();
            let failure = is_checked.then(|| data.structure_at(index, hints(data)).err())??;
            Some(located(place, failure))
        };
        if let Some(failure) = places.par_iter().enumerate().find_map_first(refusal) {
            return Err(failure);
        }
        let (total, done, quiet) = (places.len() as u64, AtomicU64::new(0), monitor.unobserved());
        let batch_size = places.len() / 1024 + 1;
        let batches = places.par_chunks(batch_size).with_max_len(1).enumerate();
        let solved = batches.map(|(number, batch)| {
            let mut answers = Vec::with_capacity(batch.len() * self.questions.len());
            for (place, &(item, data, index)) in (number * batch_size..).zip(batch) {
                if monitor.is_cancelled() {
                    break;
                }
                let found = self.answers(data, index, hints(data), settings, &quiet);
                let found = found.map_err(|failure| located(place, failure))?;
                answers.extend(found.into_iter().map(|answer| (item, answer.into())));
            }
            let done = batch.len() as u64 + done.fetch_add(batch.len() as u64, Ordering::Relaxed);
            monitor.report(Progress {
                stage: "solving networks",
                fraction: done as f64 / total as f64,
                count: Some((done, total)),
            });
            Ok(answers)
        });
        // The first error in the list's order is reported, whichever thread meets one first.
        solved.collect::<Vec<_>>().into_iter().collect()
    }
}

/// Names the item at fault as the caller would index it. An array that is a stack is the only item.
fn in_batch(items: &[Data], item: usize, index: usize, failure: Failure) -> Failure {
    match items {
        [Data::Path(_)] => failure,
        _ => prefixed(format!("networks[{}]", item + index), failure),
    }
}
