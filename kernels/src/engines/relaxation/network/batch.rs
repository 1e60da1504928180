//! One round of the search: bounding a node in each lane, and choosing where each branches.
//!
//! The relaxation gives each open task a *share* between 0 and 1, with at most 1 in each clique and
//! exactly 1 at each chosen component. Its dual puts a *price* on each clique and a *bonus* on each
//! chosen component. Any prices and bonuses give a true bound, so only [`Batch::price_out`] has to
//! be exact; the iterations before it merely look for good ones.

use super::cliques::Cliques;
use super::{CHOSEN, DROPPED, Fields, UNDECIDED};
use crate::engines::relaxation::primal_dual::{move_price, move_share};
use crate::engines::relaxation::vector::{LANES, Total, Vector, ZERO, all};
use crate::engines::relaxation::{
    CLOSED, ITERATIONS, PRICE, PRICE_STEP, SHARE, Verdict, share_step,
};

/// The arrays of a round.
pub(crate) struct Workspace {
    /// By task: whether it is open, the two step sizes, and a value passed between sweeps.
    by_task: [Vec<Vector>; 4],
    /// By component: sums, and the step sizes of the bonuses.
    by_component: [Vec<Vector>; 3],
    /// The step size of each task while it is open.
    share_steps: Vec<i16>,
}

impl Workspace {
    pub fn new(cliques: &Cliques) -> Workspace {
        Workspace {
            share_steps: cliques
                .host_counts
                .iter()
                .map(|&hosts| share_step(hosts as usize))
                .collect(),
            by_task: [(); 4].map(|()| vec![ZERO; cliques.ends.len()]),
            by_component: [(); 3].map(|()| vec![ZERO; cliques.component_count]),
        }
    }
}

/// The nodes in the lanes.
pub(super) struct Batch<'a> {
    pub cliques: &'a Cliques,
    pub values: &'a mut [Vector],
    pub workspace: &'a mut Workspace,
}

impl Batch<'_> {
    /// Asks in each lane whether the node can hold `need` tasks.
    #[inline(always)]
    pub fn round(&mut self, need: usize) -> [Verdict; LANES] {
        self.close_excluded();
        self.iterate();
        let slack = self.price_out(need);
        let branch = self.choose_branch();
        let Fields {
            repeated, shares, ..
        } = Fields::of(self.values, self.cliques);
        let mut rounded_up = ZERO;
        for share in shares {
            rounded_up += share.above(all(SHARE / 2)) & all(1);
        }
        Verdict::of_lanes(
            slack,
            branch,
            rounded_up.above(all(need as i16 - 1)),
            repeated,
        )
    }

    /// Closes each task that has a dropped end, or an end next to a chosen component other than
    /// the task's own other end. Sizes the steps to what stays open.
    #[inline(always)]
    pub fn close_excluded(&mut self) {
        let Fields { shares, status, .. } = Fields::of(self.values, self.cliques);
        let [open, share_steps, price_steps, live] =
            slices(&mut self.workspace.by_task, shares.len());
        let [degrees, chosen, blockers] = slices(&mut self.workspace.by_component, status.len());
        for (chosen, status) in chosen.iter_mut().zip(&*status) {
            *chosen = status.above(all(UNDECIDED)) & all(1);
        }
        self.cliques.sum_at_ends(
            blockers,
            #[inline(always)]
            |_, ends| [chosen[ends.output], chosen[ends.input]],
        );
        for (blockers, status) in blockers.iter_mut().zip(&*status) {
            *blockers += status.equals(all(DROPPED)) & all(2);
        }
        self.cliques.sum_at_ends(
            degrees,
            #[inline(always)]
            |task, ends| {
                open[task] = !(shares[task].equals(all(CLOSED))
                    | blockers[ends.input].above(chosen[ends.output])
                    | blockers[ends.output].above(chosen[ends.input]));
                shares[task] = shares[task] & open[task];
                share_steps[task] = all(self.workspace.share_steps[task]) & open[task];
                live[task] = open[task] & all(1);
                [live[task]; 2]
            },
        );
        self.cliques.members.multiply(
            live,
            degrees,
            blockers,
            #[inline(always)]
            |clique, size| {
                price_steps[clique] = size.divide_into(PRICE_STEP);
                ZERO
            },
        );
        // The degrees become the steps of the bonuses.
        for degree in degrees {
            *degree = degree.divide_into(PRICE_STEP / 2);
        }
    }

    /// Improves the shares and prices by Chambolle and Pock's method, over-relaxed by a half.
    #[inline(always)]
    fn iterate(&mut self) {
        let Fields {
            shares,
            prices,
            status,
            ..
        } = Fields::of(self.values, self.cliques);
        let [_, share_steps, price_steps, leads] =
            slices(&mut self.workspace.by_task, shares.len());
        let [bonus_steps, price_sums, lead_sums] =
            slices(&mut self.workspace.by_component, status.len());
        self.cliques.sum_at_ends(
            price_sums,
            #[inline(always)]
            |task, _| [prices[task]; 2],
        );
        for _ in 0..ITERATIONS {
            for (sum, status) in price_sums.iter_mut().zip(&*status) {
                *sum = *sum - status.max(ZERO);
            }
            self.cliques.hosts.multiply(
                prices,
                price_sums,
                lead_sums,
                #[inline(always)]
                |task, cost| {
                    let [change, lead] =
                        move_share::<false, _>(shares[task], cost, share_steps[task]);
                    shares[task] += change;
                    leads[task] = lead;
                    lead
                },
            );
            self.cliques.members.multiply(
                leads,
                lead_sums,
                price_sums,
                #[inline(always)]
                |clique, load| {
                    let change = move_price(prices[clique], load, price_steps[clique]);
                    prices[clique] += change;
                    prices[clique]
                },
            );
            for (component, status) in status.iter_mut().enumerate() {
                let bonus = *status + (all(SHARE) - lead_sums[component]) * bonus_steps[component];
                *status = status
                    .above(all(UNDECIDED))
                    .select(bonus.max(all(CHOSEN)).min(all(PRICE)), *status);
            }
        }
    }

    /// Returns by how much the bound exceeds `need`, and closes the tasks that would cost more.
    ///
    /// A task's profit is 1, less the prices of its cliques, plus its ends' bonuses. A solution is
    /// worth at most all the prices, less all the bonuses, plus its tasks' profits, and it has at
    /// most one task at each component of a side.
    ///
    /// Prices are not negative and a bonus is at most `PRICE`, so a task's cost is at least
    /// −2·`PRICE` and saturates only upwards. That overstates a profit, which is safe.
    #[inline(always)]
    pub fn price_out(&mut self, need: usize) -> Vector {
        let Fields {
            shares,
            prices,
            status,
            ..
        } = Fields::of(self.values, self.cliques);
        let [open, _, _, profits] = slices(&mut self.workspace.by_task, shares.len());
        let [unused, price_sums, best] = slices(&mut self.workspace.by_component, status.len());
        let mut total = Total([-(need as i32) * i32::from(PRICE); LANES]);
        self.cliques.sum_at_ends(
            price_sums,
            #[inline(always)]
            |task, _| {
                prices[task] = prices[task].max(ZERO);
                total.add(prices[task]);
                [prices[task]; 2]
            },
        );
        for (component, status) in status.iter().enumerate() {
            total.add(ZERO - status.max(ZERO));
            price_sums[component] = price_sums[component] - status.max(ZERO);
            // Only a component that is not chosen may go without a task.
            best[component] = status.above(all(UNDECIDED)) & all(i16::MIN);
        }
        self.cliques.hosts.multiply(
            prices,
            price_sums,
            unused,
            #[inline(always)]
            |task, cost| {
                profits[task] = open[task].select(all(PRICE) - cost, all(i16::MIN));
                let ends = self.cliques.ends[task];
                for end in [ends.input, ends.output] {
                    best[end] = best[end].max(profits[task]);
                }
                ZERO
            },
        );
        let mut totals = [total; 2];
        let (inputs, outputs) = best.split_at(self.cliques.input_count);
        for (total, side) in totals.iter_mut().zip([inputs, outputs]) {
            for &best in side {
                total.add(best);
            }
        }
        let slack = [totals[0].clamped(), totals[1].clamped()];
        for (task, ends) in self.cliques.ends.iter().enumerate() {
            let too_costly = (best[ends.input] - profits[task]).above(slack[0])
                | (best[ends.output] - profits[task]).above(slack[1]);
            open[task] = open[task] & !too_costly;
            shares[task] = open[task].select(shares[task].max(all(-SHARE)), all(CLOSED));
        }
        slack[0].min(slack[1])
    }

    /// The undecided component that has an open task and whose two branches upset the relaxation
    /// most, or −1. Dropping it loses its own share; choosing it loses its neighbours' other tasks.
    #[inline(always)]
    fn choose_branch(&mut self) -> Vector {
        let Fields {
            shares,
            prices,
            status,
            ..
        } = Fields::of(self.values, self.cliques);
        let [open, ..] = slices(&mut self.workspace.by_task, shares.len());
        let [degrees, share_sums, upset] = slices(&mut self.workspace.by_component, status.len());
        self.cliques.sum_at_ends(
            degrees,
            #[inline(always)]
            |task, _| [open[task] & all(1); 2],
        );
        self.cliques.sum_at_ends(
            share_sums,
            #[inline(always)]
            |task, _| [shares[task].max(ZERO); 2],
        );
        self.cliques.sum_at_ends(
            upset,
            #[inline(always)]
            |task, ends| {
                let own = (prices[task] >> 2) - shares[task].max(ZERO);
                [share_sums[ends.output] + own, share_sums[ends.input] + own]
            },
        );
        let (mut most, mut branch) = (all(-1), all(-1));
        for (component, status) in status.iter().enumerate() {
            let share = share_sums[component].stretch(16);
            // About share · (1.1 − share).
            let balance = share * (all(18_000) - (share >> 1));
            let score = balance.stretch(4) * upset[component].stretch(2);
            let better =
                score.above(most) & status.equals(all(UNDECIDED)) & degrees[component].above(ZERO);
            most = better.select(score, most);
            branch = better.select(all(component as i16), branch);
        }
        branch
    }
}

/// The arrays as slices of one known length, which spares bounds checks.
#[inline(always)]
fn slices<const N: usize>(arrays: &mut [Vec<Vector>; N], length: usize) -> [&mut [Vector]; N] {
    arrays.each_mut().map(|array| &mut array[..length])
}
