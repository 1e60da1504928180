//! A paragraph for a paper's methods section, which says only what applies to these results.

use super::growth::{LEAST_OVERLAP, STANDARD_ERRORS};
use super::words::{list, numeral, span};
use super::{CellSummary, Finding, Summary};
use crate::ensemble::Ensemble;
use crate::kernels::UpperMethod;
use crate::results::Sample;

pub(super) fn paragraph(summary: &Summary, findings: &[Finding]) -> String {
    let mut sentences = vec![format!(
        "Multitasking capacity, the size of a largest independent set of the interference graph \
         (Musslick et al. 2016), was analysed with stroop {} in networks with N inputs, N outputs \
         and pathway overlap P.",
        env!("CARGO_PKG_VERSION")
    )];
    sentences.extend(summary.by_ensemble().map(ensemble));
    if let Some(counts) = summary.sample_counts() {
        sentences.push(format!(
            "Each cell of a random ensemble has {counts}, drawn with seed {} by version {} of the \
             sampler. Its values are sample means, with their standard errors.",
            summary.results.seed, summary.results.sampler_version
        ));
    }
    sentences.extend(exactness(summary));
    sentences.extend(summary.effective().as_ref().map(effective));
    let unfinished = summary.cells.iter().filter(|cell| !cell.is_finished());
    match unfinished.count() {
        0 => {}
        count => sentences.push(format!(
            "Samples are still missing from {count} of the cells, which were not compared."
        )),
    }
    if findings
        .iter()
        .any(|one| one.growth.is_some() && one.formula.is_none())
    {
        sentences.push(format!(
            "Growth was measured between the middle and the largest size of each curve, on a \
             logarithmic scale, with each bracket widened by {STANDARD_ERRORS} standard errors. A law was named \
             only if the change from the smaller sizes to the larger ruled out the other laws. Cells \
             counted if N ≥ 2P at fixed P, and if P ≥ {LEAST_OVERLAP} at fixed P/N."
        ));
    }
    sentences.join(" ")
}

fn ensemble(cells: &[CellSummary]) -> String {
    let ensemble = cells[0].cell.ensemble;
    let definition = match ensemble {
        Ensemble::Regular => {
            "networks are drawn uniformly, by Curveball trades, from those in which every input \
             and output has P tasks"
        }
        Ensemble::Ring => "each input feeds the next P outputs around a circle",
        Ensemble::Hub => "every input feeds the same P − 1 outputs and one more",
        Ensemble::OutRegular => "each input feeds its own output and P − 1 others at random",
        Ensemble::Bernoulli => "each possible task is present with probability P/N",
        Ensemble::PowerLaw(_) => {
            "tasks are present independently, so that expected degrees follow a power law with \
             that exponent and have mean P (Chung and Lu 2002)"
        }
        Ensemble::Deep(_) => {
            "that many layers are stacked, each drawn uniformly from those in which every input and \
             output has P edges, and a task is a path through them all"
        }
    };
    let n = span(cells.iter().map(|one| one.cell.n)).unwrap_or_default();
    let p = span(cells.iter().map(|one| one.cell.p)).unwrap_or_default();
    format!("In the {ensemble} ensemble (N = {n}, P = {p}), {definition}.")
}

fn effective(summary: &Summary) -> String {
    let rows = summary
        .cells
        .iter()
        .flat_map(|cell| cell.record.effective());
    let errors = rows
        .clone()
        .filter(|row| row.sem > 0.0)
        .map(|row| row.sem / row.value);
    let how = match errors.clone().count() {
        0 => "It was counted exactly in every network".into(),
        estimated => format!(
            "It was estimated in {estimated} of {} networks, by growing random independent sets, \
             with standard errors of at most {:.2}%",
            rows.count(),
            (1e4 * errors.fold(0.0, f64::max)).ceil() / 100.0
        ),
    };
    format!(
        "Effective capacity (Petri et al. 2021) is the largest γ·p_γ, where p_γ is the chance that \
         γ random tasks are independent. {how}."
    )
}

/// What is exact, and where the bounds of the rest come from.
fn exactness(summary: &Summary) -> Vec<String> {
    let samples = summary.cells.iter().flat_map(|cell| cell.record.samples());
    let inexact = samples.clone().filter(|sample| !sample.is_exact());
    let (all, open) = (samples.count(), inexact.clone().count());
    if open == 0 {
        return vec!["The capacity of every network was proved exactly.".into()];
    }
    let [exact, all] = [all - open, all].map(|count| numeral(count as f64, 0));
    let setting = |of: fn(&Sample) -> u64| span(inexact.clone().map(of)).unwrap_or_default();
    let mut sentences = vec![format!(
        "Capacity was proved exactly for {exact} of the {all} networks. Each of the others has a \
         lower bound, which is a checked set of tasks (local search with effort {}), and a proved \
         upper bound (with a search budget of {} nodes).",
        setting(|sample| sample.effort.into()),
        setting(|sample| sample.budget),
    )];
    let methods = UpperMethod::ALL.iter().filter_map(|&method| {
        let count = inexact
            .clone()
            .filter(|one| one.upper_method == method)
            .count();
        let name = match method {
            UpperMethod::Unknown => {
                "counting, spectral or search bounds that the file does not name".into()
            }
            _ => format!("the {} bound", method.name()),
        };
        (count > 0).then(|| format!("{name} in {}", numeral(count as f64, 0)))
    });
    sentences.push(format!(
        "That upper bound came from {} of them.",
        list(methods, "and")
    ));
    let is_tighter = |cell: &&CellSummary| {
        let ends = cell.bracket().zip(cell.statistics.upper);
        ends.is_some_and(|(bracket, upper)| bracket.upper < upper.mean)
    };
    let tightened: Vec<_> = (summary.by_ensemble())
        .filter_map(|cells| match cells.iter().filter(is_tighter).count() {
            0 => None,
            count => Some(format!("{count} of the {} cells", cells[0].cell.ensemble)),
        })
        .collect();
    sentences.push(match tightened.is_empty() {
        true => "A cell's bracket runs from the mean lower bound to the mean upper bound.".into(),
        false => format!(
            "A cell's bracket runs from the mean lower bound to the lesser of the mean upper bound \
             and a proved first-moment bound on the ensemble's mean, which was the lesser in {}.",
            list(tightened, "and")
        ),
    });
    let is_proved = |cell: &&CellSummary| cell.bracket().is_some_and(|of| of.is_lower_proved);
    summary.prepare_brackets();
    if let count @ 1.. = summary.cells.iter().filter(is_proved).count() {
        sentences.push(format!(
            "In {count} of the bernoulli cells it starts instead at a proved second-moment bound on \
             the ensemble's mean, which was the greater."
        ));
    }
    sentences
}
