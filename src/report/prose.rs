//! The report in words: the answer, then the curves behind it.

use super::words::{error, list, networks, numeral, range, rounded, span};
use super::{Bracket, CellSummary, Finding, Fit, Fixed, Law, Measure, Report, Summary};
use crate::ensemble::Ensemble;
use std::fmt::{self, Display, Formatter};

const TABLE_NOTES: &str = "\
A law is allowed if one of its curves passes through every bracket; a and b range over those curves.
A bracket runs from the mean of the lower bounds (± its standard error) to a proved upper bound.";

/// A sentence for each set of curves that make one claim, with the decided ones first.
pub(super) fn answer(summary: &Summary, findings: &[Finding]) -> Vec<String> {
    let size = summary.cells[0].cell.n;
    if findings.is_empty() || summary.cells.iter().all(|one| one.cell.n == size) {
        let caveat = format!(
            "There are too few sizes to say how {} grows.",
            summary.measure().name()
        );
        return summary.by_ensemble().map(values).chain([caveat]).collect();
    }
    let claim = |one: &Finding| {
        let reach = one.fits.as_ref().and(one.sizes.last().copied());
        (one.ensemble, one.fixed.symbol(), one.laws(), reach)
    };
    let mut groups: Vec<_> = findings.chunk_by(|a, b| claim(a) == claim(b)).collect();
    groups.sort_by_key(|alike| (alike[0].laws().len() != 1, alike[0].fixed.symbol() == "P"));
    groups.into_iter().map(sentence).collect()
}

/// Where no curve can show growth, the values of an ensemble's first and last cells.
fn values(cells: &[CellSummary]) -> String {
    let finished: Vec<_> = cells.iter().filter(|cell| cell.is_finished()).collect();
    let ends = super::spread(finished, 2).into_iter().filter_map(|one| {
        let (n, p) = (numeral(one.cell.n.into(), 0), one.cell.p);
        Some(format!(
            "{} at N = {n}, P = {p}",
            one.bracket()?.in_units_of(1.0)
        ))
    });
    let (measure, ends) = (cells[0].measure, list(ends, "and"));
    let estimated = measure == Measure::Effective && cells.iter().any(CellSummary::has_inexact);
    let subject = subject(cells[0].cell.ensemble, measure, estimated);
    let ends = if ends.is_empty() {
        "not known yet"
    } else {
        &ends
    };
    format!("The {subject} is {ends}.")
}

fn subject(ensemble: Ensemble, measure: Measure, estimated: bool) -> String {
    let estimated = if estimated { "estimated " } else { "" };
    let mean = if ensemble.is_random() { "mean " } else { "" };
    format!(
        "{estimated}{mean}{} of {}",
        measure.name(),
        networks(ensemble)
    )
}

fn sentence(alike: &[Finding]) -> String {
    let first = &alike[0];
    let is_density = matches!(first.fixed, Fixed::Density(_));
    let fixed = format!(
        "At fixed {} {} = {}",
        if is_density { "density" } else { "overlap" },
        first.fixed.symbol(),
        list(alike.iter().map(|one| one.fixed.value()), "and")
    );
    let subject = subject(
        first.ensemble,
        first.measure,
        alike.iter().any(|one| one.estimated),
    );
    let (Some(_), Some(&last)) = (&first.fits, first.sizes.last()) else {
        return format!("{fixed}, there are too few sizes to say how the {subject} grows.");
    };
    let (size, laws) = (f64::from(last), first.laws());
    let n = numeral(size, 0);
    let phrases = list(laws.iter().map(|law| law.phrase()), "or");
    let growth = match laws.len() {
        0 => "follows none of the laws tried".into(),
        1 => format!("is {phrases}"),
        _ => format!("may be {phrases}"),
    };
    let invariance = match laws[..] {
        [Law::Constant] if is_density => ", so it is scale invariant",
        [Law::Logarithmic | Law::Power | Law::Linear, ..] if is_density => {
            ", so it is not scale invariant"
        }
        _ => "",
    };
    let (quantity, unit) = match laws[..] {
        [Law::Linear] => (format!("{}/N", first.measure.name()), size),
        _ => ("it".into(), 1.0),
    };
    let brackets = alike.iter().filter_map(|one| one.last);
    let values = list(brackets.map(|last| last.in_units_of(unit)), "and");
    let respectively = if alike.len() > 1 {
        ", respectively"
    } else {
        ""
    };
    format!(
        "{fixed}, the {subject} {growth} up to N = {n}{invariance}. \
         At that size {quantity} is {values}{respectively}."
    )
}

impl Law {
    fn phrase(self) -> &'static str {
        match self {
            Law::Constant => "constant",
            Law::Logarithmic => "logarithmic in N",
            Law::Power => "a power of N",
            Law::Linear => "proportional to N (linear)",
        }
    }
}

impl Bracket {
    fn in_units_of(self, unit: f64) -> String {
        match self.lower == self.upper {
            true => rounded(self.lower / unit),
            false => range([self.lower / unit, self.upper / unit]),
        }
    }
}

impl Finding {
    /// The laws that it allows, in a few words.
    pub fn verdict(&self) -> String {
        match self.fits.as_deref() {
            None => "too few sizes".into(),
            Some([]) => "no law".into(),
            Some(fits) => list(fits.iter().map(|fit| fit.law.name()), "or"),
        }
    }

    fn line(&self) -> [String; 5] {
        let mut fixed = self.fixed.to_string();
        if let (Fixed::Density(density), Some(real)) = (self.fixed, self.densities)
            && real.iter().any(|real| (real / density - 1.0).abs() > 1e-9)
        {
            fixed += &format!(" (really {})", range(real));
        }
        let laws = match self.fits.as_deref() {
            None | Some([]) => self.verdict(),
            Some(fits) => Vec::from_iter(fits.iter().map(Fit::to_string)).join("\nor "),
        };
        let last = self.last.map(|last| match last.lower_sem > 0.0 {
            true => format!("{} (± {})", last.in_units_of(1.0), error(last.lower_sem)),
            false => last.in_units_of(1.0),
        });
        let last = last.map(|last| last + if self.estimated { ", estimated" } else { "" });
        let sizes = span(self.sizes.iter().copied()).unwrap_or_default();
        let ensemble = self.ensemble.to_string();
        [ensemble, fixed, sizes, last.unwrap_or_default(), laws]
    }
}

impl Display for Fit {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let formula = match self.law {
            Law::Constant => "a",
            Law::Logarithmic => "a + b ln N",
            Law::Power => "a N^b",
            Law::Linear => "a N",
        };
        write!(f, "{}, {formula}: a = {}", self.law.name(), range(self.a))?;
        self.b.map_or(Ok(()), |b| write!(f, ", b = {}", range(b)))
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "{}\n\nCells: {}.", self.answer.join("\n"), self.cells)?;
        for findings in self.findings.chunk_by(|a, b| a.measure == b.measure) {
            if findings.iter().all(|finding| finding.fits.is_none()) {
                continue;
            }
            let last = format!("{} at the last N", findings[0].measure.name());
            let mut table = comfy_table::Table::new();
            table
                .load_style(comfy_table::presets::NOTHING)
                .set_header(["ensemble", "fixed", "N", &last, "laws allowed"])
                .add_rows(findings.iter().map(Finding::line));
            writeln!(f, "\n{}", table.trim_fmt())?;
        }
        if self.findings.iter().any(|finding| finding.fits.is_some()) {
            write!(f, "\n{TABLE_NOTES}")?;
        }
        writeln!(
            f,
            "\nValues for random networks are sample means, even where every sample is exact."
        )
    }
}
