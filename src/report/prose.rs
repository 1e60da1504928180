//! The report in words: the answer, then the curves behind it.

use super::words::{error, list, networks, numeral, range, rounded, span};
use super::{Bracket, CellSummary, Finding, Fixed, Law, Measure, Report, Summary, Trend};
use crate::ensemble::Ensemble;
use std::fmt::{self, Display, Formatter};

const TABLE_NOTES: &str = "\
The exponent and the gain for each doubling of N are the ranges that the brackets allow, from that N to the last.
A bracket runs to a proved upper bound, from the mean of the lower bounds (± its standard error) or from a proved bound on the mean.";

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
        let growth = one.growth.filter(|_| one.formula.is_none());
        let growth = growth.map(|of| {
            (
                of.between[1],
                of.trend,
                one.law.is_none().then(|| (of.between, of.is_lasting())),
            )
        });
        (
            one.ensemble,
            one.fixed.symbol(),
            one.law,
            growth,
            one.sizes.last().copied(),
        )
    };
    let mut groups: Vec<_> = findings.chunk_by(|a, b| claim(a) == claim(b)).collect();
    groups.sort_by_key(|alike| (alike[0].law.is_none(), alike[0].fixed.symbol() == "P"));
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
    let Some(&last) = first
        .sizes
        .last()
        .filter(|_| first.growth.is_some() || first.law.is_some())
    else {
        return format!("{fixed}, there are too few sizes to say how the {subject} grows.");
    };
    let (size, n) = (f64::from(last), numeral(last.into(), 0));
    let each =
        |value: &dyn Fn(&Finding) -> Option<String>| list(alike.iter().filter_map(value), "and");
    let exponents = each(&|one| Some(range(one.growth?.exponent)));
    let gains = each(&|one| Some(range(one.growth?.gain)));
    let trend = first.growth.map_or(Trend::Unshown, |growth| growth.trend);
    let claim = match (first.law, first.formula) {
        (Some(law), Some(formula)) => format!(
            "is {} in large networks, by the formula {formula}",
            law.phrase()
        ),
        (Some(Law::Constant), _) if trend != Trend::Unshown => format!("levels off up to N = {n}"),
        (Some(law), _) => format!("is {} up to N = {n}", law.phrase()),
        (None, _) => {
            let from = numeral(first.growth.map_or(last, |of| of.between[0]).into(), 0);
            format!("{} from N = {from} to {n}", trend.phrase())
        }
    };
    let invariance = match first.law {
        Some(Law::Constant) if is_density => ", so it is scale invariant",
        law if is_density && (law.is_some() || first.growth.is_some_and(|of| of.is_lasting())) => {
            ", so it is not scale invariant"
        }
        _ => "",
    };
    let (quantity, unit) = match first.law {
        Some(Law::Linear) => (format!("{}/N", first.measure.name()), size),
        _ => ("it".into(), 1.0),
    };
    let values = each(&|one| Some(one.last?.in_units_of(unit)));
    let rate = match first.law {
        Some(Law::Constant | Law::Linear) => String::new(),
        Some(Law::Logarithmic) => format!(" Each doubling of N adds {gains}."),
        Some(Law::Power) => format!(" The exponent is {exponents}."),
        None => format!(
            " The exponent is {exponents}, and each doubling of N adds {gains}, which settles no law."
        ),
    };
    let place = if first.formula.is_some() {
        format!("N = {n}")
    } else {
        "that size".into()
    };
    let respectively = if alike.len() > 1 {
        ", respectively"
    } else {
        ""
    };
    format!(
        "{fixed}, the {subject} {claim}{invariance}. At {place} {quantity} is {values}{respectively}.{rate}"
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

impl Trend {
    fn phrase(self) -> &'static str {
        match self {
            Trend::Rises => "rises",
            Trend::Falls => "falls",
            Trend::Unshown => "is not shown to change",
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
    /// Its law, or else its trend, in a word or two.
    pub fn verdict(&self) -> String {
        match (self.law, self.growth.map(|growth| growth.trend)) {
            (Some(law), _) => format!("{law:?}").to_lowercase(),
            (None, Some(Trend::Unshown)) => "unsettled".into(),
            (None, Some(trend)) => trend.phrase().into(),
            (None, None) => "too few sizes".into(),
        }
    }

    fn line(&self) -> [String; 8] {
        let mut fixed = self.fixed.to_string();
        if let (Fixed::Density(density), Some(real)) = (self.fixed, self.densities)
            && real.iter().any(|real| (real / density - 1.0).abs() > 1e-9)
        {
            fixed += &format!(" (really {})", range(real));
        }
        let last = self.last.map(|last| match last.in_units_of(1.0) {
            value if last.is_lower_proved => format!("{value} (proved)"),
            value if last.lower_sem > 0.0 => format!("{value} (± {})", error(last.lower_sem)),
            value => value,
        });
        let last = last.map(|last| last + if self.estimated { ", estimated" } else { "" });
        let sizes = span(self.sizes.iter().copied()).unwrap_or_default();
        let ensemble = self.ensemble.to_string();
        let growth = self.growth.map(|of| {
            [
                numeral(of.between[0].into(), 0),
                range(of.exponent),
                range(of.gain),
            ]
        });
        let [from, exponent, gain] = growth.unwrap_or_default();
        [
            ensemble,
            fixed,
            sizes,
            last.unwrap_or_default(),
            from,
            exponent,
            gain,
            self.verdict(),
        ]
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "{}\n\nCells: {}.", self.answer.join("\n"), self.cells)?;
        for findings in self.findings.chunk_by(|a, b| a.measure == b.measure) {
            if findings.iter().all(|finding| finding.growth.is_none()) {
                continue;
            }
            let last = format!("{} at the last N", findings[0].measure.name());
            let mut table = comfy_table::Table::new();
            table
                .load_style(comfy_table::presets::NOTHING)
                .set_header([
                    "ensemble", "fixed", "N", &last, "from N", "exponent", "gain", "verdict",
                ])
                .add_rows(findings.iter().map(Finding::line));
            writeln!(f, "\n{}", table.trim_fmt())?;
        }
        if self.findings.iter().any(|finding| finding.growth.is_some()) {
            write!(f, "\n{TABLE_NOTES}")?;
        }
        writeln!(
            f,
            "\nValues for random networks are sample means, even where every sample is exact."
        )
    }
}
