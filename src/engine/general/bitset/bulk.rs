//! Bulk counting: the solutions below a node are counted without being visited, if the counter has room for only
//! one more option or two, or if nothing restricts the options but their number.

use num_bigint::BigUint;

use super::search::{Search, effort};
use crate::{
    engine::search::{bits, tickets::Worker},
    problem::cover::ItemId,
};

impl Search<'_> {
    /// With room for one more option, that option must be in the set of every needy item.
    #[inline(always)]
    fn count_last_options(&mut self) -> u64 {
        let live = self.live.get(self.depth());
        let needy = self.needy.get(self.depth());
        live.clone_into(&mut self.last_options);
        for item in bits::members(needy).map(ItemId::new) {
            let mut any_left = 0;
            for (last, options) in self.last_options.iter_mut().zip(self.tables.options_of(item)) {
                *last &= options;
                any_left |= *last;
            }
            if any_left == 0 || self.need(item) > 1 {
                return 0;
            }
        }
        let is_solution_already = bits::size(needy) == 0;
        u64::from(bits::size(&self.last_options)) + u64::from(is_solution_already)
    }

    /// Counts what is below the cursor without visiting it, if a formula can.
    #[inline(always)]
    pub(super) fn count_by_formula(&mut self, counter: ItemId, worker: &mut Worker) -> bool {
        let need = self.need(counter);
        let room = self.room(counter);
        let live = self.live.get(self.depth());
        let needy = self.needy.get(self.depth());
        let needs_only_a_number = bits::size(needy) == u32::from(need > 0);

        if room == 1 {
            let solutions = self.count_last_options();
            worker.count(solutions);
            if solutions > 0 && worker.sums.is_some() {
                bits::members(&self.last_options).for_each(|option| worker.credit(option, 1));
            }
        } else if self.tables.is_free && needs_only_a_number && worker.sums.is_none() {
            worker.count_many(&subsets(bits::size(live), need, room));
        } else if room == 2 && self.tables.has_pairs && needs_only_a_number {
            let options = bits::size(live);
            let mut pairs = 0;
            if worker.sums.is_some() {
                let partners = self.tables.all_partners();
                for option in bits::members(live) {
                    let own = u64::from(bits::common(partners.get(option), live));
                    worker.credit(option, own + u64::from(need < 2));
                    pairs += own;
                }
                pairs /= 2;
            } else {
                let partners = self.tables.later_partners();
                for option in bits::members(live) {
                    let from = option / 64;
                    pairs += u64::from(bits::common(&partners.get(option)[from..], &live[from..]));
                }
            }
            let singles = if need < 2 { options } else { 0 };
            worker.count(pairs + u64::from(singles) + u64::from(need == 0));
            self.effort += effort(options as usize, live.len() / 2);
        } else {
            return false;
        }
        true
    }
}

/// How many subsets of `n` things have from `least` to `most` members.
fn subsets(n: u32, least: u32, most: u32) -> BigUint {
    if least == 0 && most >= n {
        return BigUint::from(1u8) << n;
    }
    let mut total = BigUint::ZERO;
    let mut binomial = BigUint::from(1u8);
    for size in 0..=most.min(n) {
        if size >= least {
            total += &binomial;
        }
        binomial = binomial * (n - size) / (size + 1);
    }
    total
}
