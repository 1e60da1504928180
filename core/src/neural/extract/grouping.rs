//! Decides which tasks share a component at one layer, and whether the data settles it.

use super::Similarity;
use super::model::{Fit, Model, between_cost, fisher_z};
use super::search::{Candidates, search};
use super::separation::separated;
use super::tree::Tree;
use crate::kernels::Monitor;
use kodama::Method;
use statrs::function::gamma::gamma_lr;
use statrs::statistics::Statistics;

/// A grouping is clear if it is this many times as likely as all its rivals together.
const CLEAR_ODDS: f64 = 30.0;
/// A measure is more than chance beyond this many standard errors.
const STANDARD_ERRORS: f64 = 3.0;
/// Patterns that correlate above this are one pattern, even where no noise explains the rest.
const ONE_PATTERN: f64 = 0.95;
/// A common pattern may well make different groups correlate this much.
const STRONG: f64 = 0.9;
/// Patterns that runs show to correlate below this are only related, even where they stand out.
const RELATED: f64 = 0.6;

/// Why a layer shows no clear grouping.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Doubt {
    /// Another grouping fits nearly as well.
    #[error("some tasks are neither clearly alike nor clearly different")]
    Blurred,
    /// One noisy pattern fits, and so do separate patterns with a common part.
    #[error(
        "all tasks are about equally alike (mean r = {0:.2}), so all may share one component, or none"
    )]
    Uniform(f64),
    /// Separate patterns fit, and so does pure noise.
    #[error(
        "no tasks correlate beyond chance, so they are taken to share nothing; but pure noise looks the same, and only runs × tasks × units can tell the two apart"
    )]
    Uncorrelated,
    /// The runs do not resemble each other.
    #[error("the tasks' patterns do not repeat across runs, so the recording may be pure noise")]
    NoSignal,
    /// The correlation of two units is ±1, whatever the tasks.
    #[error("with two units, every correlation is 1 or -1")]
    TwoUnits,
}

pub struct Grouping {
    /// Each task's component, numbered by first use.
    pub components: Vec<u32>,
    pub doubt: Option<Doubt>,
    /// All pairs correlate more equally than sampling allows, as designed patterns without noise do.
    pub is_noiseless: bool,
}

impl Grouping {
    /// The connected groups of correlations above `threshold`.
    pub fn above(layer: &Similarity, threshold: f64) -> Grouping {
        let correlation = |a, b| layer.correlations[[a, b]];
        let tree = Tree::new(layer.task_count(), Method::Single, correlation);
        let joins = tree
            .distances()
            .filter(|&distance| distance < 1.0 - threshold);
        Grouping {
            components: tree.groups(joins.count()),
            doubt: None,
            is_noiseless: false,
        }
    }

    /// The likeliest grouping. Where the tasks are equally alike, that is one component for all if
    /// their patterns must correlate above `alike`, and otherwise one for each.
    pub fn likeliest(layer: &Similarity, alike: f64, monitor: &Monitor) -> Grouping {
        if layer.task_count() == 1 {
            return Grouping::above(layer, alike);
        }
        let model = Model::of(layer);
        let mut grouping = match separated(layer, &model, RELATED) {
            Some(components) => Grouping {
                components,
                doubt: None,
                is_noiseless: false,
            },
            None => Grouping::fitted(layer, &model, alike, monitor),
        };
        // Noise that a run's tasks have in common moves all their reliabilities alike, so their
        // mean is no surer than one of them.
        let chance = STANDARD_ERRORS * (2.0 * model.variance).sqrt();
        if model.mean_reliability().is_some_and(|z| z < chance) {
            grouping.doubt = Some(Doubt::NoSignal);
        } else if layer.units == Some(2) {
            grouping.doubt = Some(Doubt::TwoUnits);
        }
        grouping
    }

    fn fitted(layer: &Similarity, model: &Model, alike: f64, monitor: &Monitor) -> Grouping {
        let Candidates {
            all,
            mut none,
            mut grouped,
            is_settled,
        } = search(layer, model, monitor);
        if layer.runs == 1 {
            // Separate patterns can copy any fit of one pattern, if they are as alike as the most
            // reliable task is to that pattern. How the noise is spread must not decide between them.
            let most_reliable = Statistics::max(&all.loadings).powi(2);
            none.cost = none.cost.min(all.cost + between_cost(most_reliable));
        }
        let ungrouped = all.cost.min(none.cost - sharing_cost(layer.task_count()));
        let is_grouped = grouped.first().is_some_and(|best| best.cost < ungrouped);
        let best = is_grouped.then(|| grouped.remove(0));
        let least = best.as_ref().map_or(ungrouped, |best| best.cost);
        // That a common pattern is seldom strong must not be all that rules out groups beneath one.
        // Three tasks are excepted: one pattern fits any three correlations, so only priors decide.
        let is_excused = !is_grouped && layer.task_count() > 3;
        let excuse =
            |fit: &Fit| f64::from(is_excused) * between_cost(fit.between.clamp(0.0, STRONG));
        let rivals = (grouped.iter().map(|fit| fit.cost - excuse(fit)))
            .chain(is_grouped.then_some(ungrouped));
        let odds = rivals
            .map(|cost| libm::exp(least - cost))
            .sum::<f64>()
            .recip();
        let blurred = (odds < CLEAR_ODDS || !is_settled).then_some(Doubt::Blurred);

        match best {
            Some(best) => Grouping {
                doubt: blurred.or((best.within < RELATED).then_some(Doubt::Blurred)),
                components: best.groups,
                is_noiseless: false,
            },
            None => Grouping::all_or_none(layer, model, [all, none], alike, blurred),
        }
    }

    fn all_or_none(
        layer: &Similarity,
        model: &Model,
        [all, none]: [Fit; 2],
        alike: f64,
        blurred: Option<Doubt>,
    ) -> Grouping {
        let z = || model.pairs().map(|(_, _, z)| z);
        let (pairs, mean, variance) = (z().count() as f64, z().mean(), z().population_variance());
        let squares = (pairs * variance / model.variance).max(f64::MIN_POSITIVE);
        let is_even = pairs > 1.0 && gamma_lr((pairs - 1.0) / 2.0, squares / 2.0) < 1e-3;
        let chance = STANDARD_ERRORS * (variance.max(model.variance) / pairs).sqrt();
        let uniform = Some(Doubt::Uniform(libm::tanh(mean)));
        // Few units move all the correlations together, which the number of pairs does not mend.
        let one_pattern = libm::tanh(fisher_z(ONE_PATTERN) + 1.5 * model.variance.sqrt());
        let lead = none.cost - all.cost;
        let is_noiseless = mean <= 0.0 && (is_even || mean < -chance && pairs == 1.0);
        let doubt = if is_noiseless {
            None
        } else if layer.runs == 1 && mean.abs() < chance && lead < between_cost(alike) {
            // With a handful of units, even a high correlation is within chance.
            Some(Doubt::Uncorrelated)
                .filter(|_| z().all(|z| libm::tanh(z) < RELATED))
                .or(Some(Doubt::Blurred))
        } else if lead > between_cost(one_pattern)
            || layer.runs > 1 && -lead > libm::log(CLEAR_ODDS)
            || mean < 0.0
        {
            blurred
        } else {
            uniform
        };
        Grouping {
            components: if lead > between_cost(alike) {
                all
            } else {
                none
            }
            .groups,
            doubt,
            is_noiseless,
        }
    }

    /// Drops the doubt that separate patterns at the `hidden` layer are only noise on one, where the
    /// `outputs` show a recording without noise and the differences do not look like added noise.
    pub fn confirmed(mut self, hidden: &Similarity, outputs: &Grouping) -> Grouping {
        if matches!(self.doubt, Some(Doubt::Uniform(_)))
            && self.shares_nothing()
            && outputs.is_noiseless
            && hidden.modulation > STANDARD_ERRORS
        {
            self.doubt = None;
        }
        self
    }

    pub fn shares_nothing(&self) -> bool {
        (self.components.iter().copied()).eq(0..self.components.len() as u32)
    }
}

/// The cost of there being any sharing among `tasks`. It is ln of the number of lists of group
/// sizes, by Hardy and Ramanujan's formula, and 40% more for the parameters that the groups bring.
fn sharing_cost(tasks: usize) -> f64 {
    let tasks = tasks as f64;
    1.4 * (std::f64::consts::PI * (2.0 * tasks / 3.0).sqrt() - libm::log(48f64.sqrt() * tasks))
}
