//! Decides which tasks share a component at one layer.
//!
//! The average-linkage tree's widest gap always cuts somewhere, so a cut must earn its place. In turn:
//!
//! 1. Tight groups that lie far apart are taken as they are.
//! 2. Otherwise the mean pattern is subtracted, which shows groups that a common pattern hides. That
//!    cannot come first: the mean of one dominant group is its own pattern, and leaves it only noise.
//! 3. Otherwise loose groups are taken, with a doubt.
//! 4. Otherwise there are no groups, and either all tasks share one component or none do.

use super::Similarity;
use super::tree::{Cut, Tree, widest};
use kodama::Method;
use statrs::distribution::{ContinuousCDF, Normal};

/// Distances below this are rounding, or the last ripples of training.
const SAME: f64 = 1e-4;
/// Groups are tight if they are this many times further from each other than from themselves.
const TIGHT: f64 = 5.0;
/// The same for groups that are only a last resort.
const LOOSE: f64 = 2.0;
/// Groups this far apart are more than noise on one pattern.
const FAR: f64 = 0.3;
/// A tight cut must have this share of the widest gap, or it just pairs off near copies.
const MAJOR_GAP: f64 = 0.4;
/// A centred cut needs a gap of this, and joins only tasks that correlate at least this much.
const LEAST: f64 = 0.15;
/// A centred cut's joins must correlate this much on average.
const LEAST_MEAN: f64 = 0.3;
/// A centred cut is clear if it joins what correlates above this, and only that.
const CLEAR: f64 = 0.25;
/// A centred cut never parts groups that correlate more than this.
const MOST_APART: f64 = 0.6;
/// With no groups, a mean correlation in this range could be noise on one pattern or a common part of many.
const AMBIGUOUS: std::ops::Range<f64> = 0.05..0.95;
/// Tasks that correlate above this are never called unrelated without a doubt, however few the units.
const RELATED: f64 = 0.5;
/// A measure is more than chance beyond this many standard errors.
const STANDARD_ERRORS: f64 = 3.0;
/// Groups are real if chance would give so strong a pair less often than this.
const RARE: f64 = 0.01;
/// The units assumed behind a given similarity matrix.
const ASSUMED_UNITS: usize = 60;

/// Why a layer shows no clear grouping.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Doubt {
    /// There are groups, but some tasks lie near the line between sharing and not sharing.
    Blurred,
    /// All tasks are about equally alike, with a mean correlation that settles nothing.
    Uniform(f64),
    /// The correlation of two units is ±1, whatever the tasks.
    TwoUnits,
}

impl std::fmt::Display for Doubt {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Doubt::Blurred => write!(
                formatter,
                "some tasks are neither clearly alike nor clearly different"
            ),
            Doubt::Uniform(r) => write!(
                formatter,
                "all tasks are about equally alike (mean r = {r:.2}), so all may share one component, or none"
            ),
            Doubt::TwoUnits => write!(formatter, "with two units, every correlation is 1 or -1"),
        }
    }
}

pub struct Grouping {
    /// Each task's component, numbered by first use.
    pub components: Vec<u32>,
    pub doubt: Option<Doubt>,
}

impl Grouping {
    /// The connected groups of correlations above `threshold`.
    pub fn above(layer: &Similarity, threshold: f64) -> Grouping {
        let tree = Tree::new(layer.task_count(), Method::Single, |a, b| {
            layer.correlations[[a, b]]
        });
        let joins = tree
            .distances()
            .filter(|&distance| distance < 1.0 - threshold)
            .count();
        Grouping::at(&tree, joins, None)
    }

    /// The groups that the data shows. If it shows none, all tasks share a component when their mean
    /// correlation is above `alike`.
    pub fn natural(layer: &Similarity, alike: f64) -> Grouping {
        let correlation = |a, b| layer.correlations[[a, b]];
        let tree = Tree::new(layer.task_count(), Method::Average, correlation);
        let varied = tree.distances().any(|distance| distance > SAME);
        let ratio = |cut: &Cut| cut.between / cut.within.max(f64::MIN_POSITIVE);
        let is_real =
            |cut: &Cut| cut.between > SAME && false_alarms(layer, 1.0 - 1.0 / ratio(cut)) < RARE;
        let widest_cut = widest(tree.cuts());
        let major = widest_cut.map_or(0.0, |cut| MAJOR_GAP * cut.gap());
        let tight = widest(
            tree.cuts()
                .filter(|cut| cut.gap() >= major && ratio(cut) >= TIGHT && is_real(cut)),
        );
        // With a handful of units, even tight groups far apart could be chance.
        let loose = widest_cut.filter(|cut| {
            ratio(cut) >= LOOSE && is_real(cut) || ratio(cut) >= TIGHT && cut.between > FAR
        });
        let mut grouping = (tight
            .map(|cut| Grouping::at(&tree, cut.joins, None).checked(correlation)))
        .or_else(|| varied.then(|| Grouping::centred(layer))?)
        .or_else(|| loose.map(|cut| Grouping::at(&tree, cut.joins, Some(Doubt::Blurred))))
        .unwrap_or_else(|| Grouping::all_or_none(layer, &tree, alike));
        if layer.units == Some(2) && layer.task_count() > 1 {
            grouping.doubt = Some(Doubt::TwoUnits);
        }
        grouping
    }

    /// Drops the doubt that separate patterns at the `hidden` layer are only noise on one, if the
    /// `output` layer shows a recording without noise and the differences do not look like added noise.
    pub fn confirmed(mut self, hidden: &Similarity, output: &Similarity) -> Grouping {
        let is_modulated = |r| fisher_z(hidden, r) > STANDARD_ERRORS;
        if matches!(self.doubt, Some(Doubt::Uniform(_)))
            && self.shares_nothing()
            && output.is_partition()
            && hidden.modulation.is_some_and(is_modulated)
        {
            self.doubt = None;
        }
        self
    }

    pub fn shares_nothing(&self) -> bool {
        (self.components.iter().copied()).eq(0..self.components.len() as u32)
    }

    fn centred(layer: &Similarity) -> Option<Grouping> {
        let (tasks, correlation) = (layer.task_count(), layer.centred());
        let tree = Tree::new(tasks, Method::Average, &correlation);
        // Centring makes unrelated tasks correlate at −1/(tasks − 1). This puts them back at 0.
        let likeness = |distance: f64| 1.0 - distance * (tasks - 1) as f64 / tasks as f64;
        let plausible =
            |cut: &Cut| likeness(cut.within) > LEAST && likeness(cut.between) < MOST_APART;
        let cut = widest(tree.cuts().filter(plausible))?;
        let mean = likeness(tree.distances().take(cut.joins).sum::<f64>() / cut.joins as f64);
        // One lucky pair is much likelier than several.
        let rare = if cut.joins == 1 {
            RARE * RARE * RARE
        } else {
            RARE
        };
        let is_real = cut.gap() > LEAST && mean > LEAST_MEAN && false_alarms(layer, mean) < rare;
        let is_clear = likeness(cut.within) > CLEAR && likeness(cut.between) < CLEAR;
        let doubt = (!is_clear).then_some(Doubt::Blurred);
        is_real.then(|| Grouping::at(&tree, cut.joins, doubt).checked(correlation))
    }

    /// Doubts the groups unless every pair within a group correlates more than every other pair.
    fn checked(self, correlation: impl Fn(usize, usize) -> f64) -> Grouping {
        let (mut within, mut between) = (f64::INFINITY, f64::NEG_INFINITY);
        for (b, component) in self.components.iter().enumerate() {
            for (a, other) in self.components[..b].iter().enumerate() {
                if other == component {
                    within = within.min(correlation(b, a));
                } else {
                    between = between.max(correlation(b, a));
                }
            }
        }
        Grouping {
            doubt: self.doubt.or((within <= between).then_some(Doubt::Blurred)),
            ..self
        }
    }

    fn all_or_none(layer: &Similarity, tree: &Tree, alike: f64) -> Grouping {
        let tasks = layer.task_count();
        let mean = (layer.correlations.sum() - tasks as f64) / (tasks * (tasks - 1)) as f64;
        let closest = tree
            .distances()
            .next()
            .map_or(0.0, |distance| 1.0 - distance);
        let pairs = (tasks * (tasks - 1) / 2) as f64;
        let is_related = mean >= RELATED || fisher_z(layer, mean) * pairs.sqrt() > STANDARD_ERRORS;
        let doubt = if AMBIGUOUS.contains(&mean) && is_related {
            Some(Doubt::Uniform(mean))
        } else {
            let excess = (closest - mean) / (1.0 - mean);
            let stands_out = excess > CLEAR && false_alarms(layer, excess) < RARE;
            (mean < RELATED && (closest > RELATED || stands_out)).then_some(Doubt::Blurred)
        };
        Grouping::at(tree, if mean > alike { tasks - 1 } else { 0 }, doubt)
    }

    fn at(tree: &Tree, joins: usize, doubt: Option<Doubt>) -> Grouping {
        Grouping {
            components: tree.groups(joins),
            doubt,
        }
    }
}

/// How many pairs of unrelated tasks would correlate as much as `r` by chance, from Fisher's z.
fn false_alarms(layer: &Similarity, r: f64) -> f64 {
    let tasks = layer.task_count() as f64;
    let chance = Normal::standard().sf(fisher_z(layer, r));
    chance * tasks * (tasks - 1.0) / 2.0
}

/// How many standard errors a correlation over the layer's units lies above 0.
fn fisher_z(layer: &Similarity, r: f64) -> f64 {
    let freedom = layer
        .units
        .unwrap_or(ASSUMED_UNITS)
        .saturating_sub(3)
        .max(1);
    r.clamp(0.0, 1.0).atanh() * (freedom as f64).sqrt()
}
