//! NumPy's .npz archives, and the sparse matrices that SciPy keeps in them.

use super::array::{Sink, Sparse, Variable, checked_shape, choose, entry_count, indices, with_sum};
use super::error::{Flaw, Problem};
use super::{MAX_ENTRIES, npy};
use std::io::{self, Cursor, Read};
use stroop_core::data::BadData;
use zip::ZipArchive;

const MISFIT: Problem = Problem::Damaged("a sparse matrix's indices do not fit its shape");

struct Archive<'a>(ZipArchive<Cursor<&'a [u8]>>);

/// Whether the first member of a zip archive is a .npy file.
pub(super) fn is_npz(bytes: &[u8]) -> bool {
    let length = bytes
        .get(26..28)
        .map_or(0, |two| usize::from(two[0]) | usize::from(two[1]) << 8);
    bytes
        .get(30..30 + length)
        .is_some_and(|name| name.ends_with(b".npy"))
}

pub(super) fn read(bytes: &[u8], wanted: Option<&str>, sink: &mut dyn Sink) -> Result<(), Flaw> {
    let mut archive = Archive(ZipArchive::new(Cursor::new(bytes)).map_err(io::Error::from)?);
    let mut variables = Vec::new();
    for at in 0..archive.0.len() {
        let mut member = archive.0.by_index(at).map_err(io::Error::from)?;
        let name = String::from_utf8_lossy(member.name_raw())
            .trim_end_matches(".npy")
            .into();
        let header = npy::header(&mut member).ok();
        let is_real = header
            .as_ref()
            .is_some_and(|header| npy::element(header).is_ok());
        variables.push(Variable {
            name,
            other_contents: (!is_real).then_some("text, objects or complex numbers"),
            shape: header
                .map(|header| header.shape().into())
                .unwrap_or_default(),
        });
    }
    let has = |name: &&str| variables.iter().any(|variable| variable.name == *name);
    if wanted.is_none() && ["format", "shape", "data"].iter().all(has) {
        let element = archive.with("data", |member| npy::element(&npy::header(member)?))?;
        return with_sum(element.sum(), sink, |sink| archive.sparse(sink));
    }
    let name = &variables[choose(&variables, wanted)?].name;
    archive.with(name, |member| npy::read(member, sink))
}

impl Archive<'_> {
    fn with<T>(
        &mut self,
        name: &str,
        read: impl FnOnce(&mut dyn Read) -> Result<T, Flaw>,
    ) -> Result<T, Flaw> {
        let mut member = self
            .0
            .by_name(&format!("{name}.npy"))
            .map_err(io::Error::from)?;
        let value = read(&mut member)?;
        // The checksum is compared at the end.
        io::copy(&mut member, &mut io::sink())?;
        Ok(value)
    }

    fn vector(&mut self, name: &str) -> Result<Vec<f64>, Flaw> {
        self.with(name, |member| {
            let header = npy::header(member)?;
            let count = entry_count(&Vec::from_iter(header.shape().iter().map(|&n| n as usize)))?;
            if count > MAX_ENTRIES {
                return Err(BadData::TooManyEntries.into());
            } else if header.shape().len() > 1 && header.order() == npyz::Order::Fortran {
                return Err(OTHER_STORAGE.into());
            }
            npy::element(&header)?.read_all(member, count)
        })
    }

    fn sparse(&mut self, sink: &mut dyn Sink) -> Result<(), Flaw> {
        let format = self.with("format", |member| {
            npy::header(member)?;
            let mut letters = Vec::new();
            member.take(12).read_to_end(&mut letters)?;
            Ok(Vec::from_iter(
                letters.into_iter().filter(|&letter| letter != 0),
            ))
        })?;
        let shape: Vec<_> = self.vector("shape")?.iter().map(|&n| n as u64).collect();
        let [rows, columns] = checked_shape(&shape)?[..] else {
            return Err(OTHER_STORAGE.into());
        };
        sink.shape(&[rows, columns], true)?;
        let values = self.vector("data")?;
        let mut entry = |row, column, value| match row < rows && column < columns {
            true => sink.entry([row, column, 0], value),
            false => Err(MISFIT.into()),
        };
        match &format[..] {
            b"coo" => {
                let places = match self.vector("row") {
                    Ok(rows) => indices([rows, self.vector("col")?].concat()),
                    Err(_) => indices(self.vector("coords")?),
                };
                (places.len() == 2 * values.len())
                    .then_some(())
                    .ok_or(MISFIT)?;
                let mut all = values.iter().enumerate();
                all.try_for_each(|(at, &value)| entry(places[at], places[values.len() + at], value))
            }
            b"csc" | b"csr" => {
                let by_row = format == b"csr";
                let sparse = Sparse {
                    shape: if by_row {
                        [columns, rows]
                    } else {
                        [rows, columns]
                    },
                    starts: indices(self.vector("indptr")?),
                    rows: indices(self.vector("indices")?),
                };
                let mut all = values
                    .get(..sparse.entry_count()?)
                    .ok_or(MISFIT)?
                    .iter()
                    .enumerate();
                all.try_for_each(|(at, &value)| match sparse.place(at) {
                    [column, row, _] if by_row => entry(row, column, value),
                    [row, column, _] => entry(row, column, value),
                })
            }
            b"dia" => {
                let offsets = self.vector("offsets")?;
                let length = values.len().checked_div(offsets.len()).unwrap_or(0).max(1);
                for (diagonal, offset) in values.chunks(length).zip(offsets) {
                    for (column, &value) in diagonal.iter().enumerate().take(columns) {
                        let row = column as f64 - offset;
                        if (0.0..rows as f64).contains(&row) {
                            entry(row as usize, column, value)?;
                        }
                    }
                }
                Ok(())
            }
            _ => Err(OTHER_STORAGE.into()),
        }
    }
}

const OTHER_STORAGE: Problem = Problem::Foreign(
    "a sparse array in a rare storage format",
    "save a matrix after calling its `tocsr()`",
);
