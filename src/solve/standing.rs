//! The rule that decides whose turn it is: the engine with the lowest *expected cost* goes on.
//!
//! That cost is the engine's own forecast of what it has left, held between two multiples of what it
//! has spent, and damped as it nears the higher. So an engine whose forecast is good gets nearly all
//! the time. And whatever the forecasts say, no engine spends more than a fixed multiple of what the
//! best one needs.

use crate::engine::{Cost, Report, tuning};

/// A forecast is held against an engine until it has done this many times as much work.
const FORECAST_MEMORY: f64 = 8.0;
/// A forecast is noted each time that the work has grown by this factor.
const FORECAST_SPACING: f64 = 1.5;
/// A forecast has proved too low once the work done is this multiple of the total that it gave.
const OVERRUN_FACTOR: f64 = 1.4;
/// Every engine's setup counts this many times, whatever its share.
const SETUP_WEIGHT: f64 = 20.0;

/// What is known of one engine's work on a task, in seconds.
pub(super) struct Standing {
    pub cost: Cost,
    /// The work so far, not counting the setup.
    pub spent: f64,
    /// The engine's latest forecast of the work that remains.
    pub left: Option<f64>,
    /// Some of its recent forecasts.
    forecasts: Vec<Forecast>,
    /// The part of `spent` that went into attempts that were given up.
    lost: f64,
}

struct Forecast {
    /// What the engine had spent when it made the forecast.
    spent_then: f64,
    /// What it expected to need in all.
    total: f64,
}

impl Standing {
    pub fn new(cost: Cost, setup_factor: f64) -> Self {
        let cost = Cost { setup: cost.setup * setup_factor, ..cost };
        Self { cost, spent: 0.0, left: None, forecasts: Vec::new(), lost: 0.0 }
    }

    pub fn note(&mut self, Report { seconds, left }: Report) {
        self.spent += seconds;
        self.left = left;

        let spent = self.spent;
        self.forecasts.retain(|forecast| forecast.spent_then > spent / FORECAST_MEMORY);
        let is_due =
            self.forecasts.last().is_none_or(|last| spent > FORECAST_SPACING * last.spent_then);
        if is_due && let Some(left) = left {
            self.forecasts.push(Forecast { spent_then: spent, total: spent + left });
        }
    }

    /// Whether this attempt is longer than its setup and twice all earlier ones, and is not half done.
    pub fn is_worth_giving_up(&self) -> bool {
        let attempt = self.spent - self.lost;
        attempt > 2.0 * self.lost + self.cost.setup && self.left.is_none_or(|left| left > attempt)
    }

    /// What this attempt has done is still to do.
    pub fn give_up(&mut self) {
        self.left = self.left.map(|left| left + self.spent - self.lost);
        self.lost = self.spent;
        self.forecasts.clear();
    }

    pub fn expected_cost(&self) -> f64 {
        let spent = self.spent;
        let Cost { setup, share, .. } = self.cost;
        let at_usual_share = spent / share.usual;
        let of_search = match self.left {
            None => at_usual_share,
            // A long forecast lowers the engine's share, but never below its least.
            Some(left) if left > at_usual_share => {
                let decayed_share = share.usual * (at_usual_share / left).powf(share.decay);
                spent / decayed_share.max(share.least)
            }
            // Each recent forecast that has proved far too low doubles the least that is believed.
            Some(left) => {
                let is_overrun = |forecast: &&Forecast| spent > OVERRUN_FACTOR * forecast.total;
                let overruns = self.forecasts.iter().filter(is_overrun).count();
                let least_left = spent * share.least_left.max(f64::from(1 << overruns));
                (left.max(least_left) / share.trust).min(at_usual_share)
            }
        };
        SETUP_WEIGHT * setup + of_search
    }

    /// The expected cost, capped so that the entrant that has listed the most solutions keeps its least share.
    pub fn hopeful_cost(&self) -> f64 {
        self.expected_cost().min(self.spent / tuning::LISTER_SHARE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cost_follows_the_forecast_between_two_multiples_of_the_work() {
        let share = tuning::MAIN_TREE_SHARE;
        let costs = [0.0, 3.0, 1e3, 1e6, f64::INFINITY].map(|left| {
            let mut standing = Standing::new(Cost::new(0.0, share), 0.0);
            standing.note(Report { seconds: 1.0, left: Some(left) });
            standing.expected_cost()
        });
        assert!(costs.is_sorted_by(|a, b| a < b), "{costs:?}");
        assert_eq!([costs[0], costs[1], costs[4]], [1.0, 3.0, 1.0 / share.least]);
    }

    #[test]
    fn an_engine_that_is_always_nearly_done_loses_its_lead() {
        let mut standing = Standing::new(Cost::new(0.0, tuning::MAIN_TREE_SHARE), 0.0);
        (0..100).for_each(|_| standing.note(Report { seconds: 1.0, left: Some(0.1) }));
        assert!(standing.expected_cost() >= 0.99 * standing.spent / tuning::MAIN_TREE_SHARE.usual);
    }
}
