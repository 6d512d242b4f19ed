//! How many states a sweep is expected to have, before it starts and as it goes.

/// A smaller frontier says little about its growth.
const TELLING_FRONTIER: f64 = 500.0;

#[derive(Clone, Default)]
pub(super) struct States {
    /// The logarithm of the likely number after each decision.
    bits: Vec<f64>,
    pub total: f64,
    /// A total that the real one is very unlikely to be below.
    pub fewest: f64,
    pub peak: f64,
}

impl States {
    /// Adds a frontier whose states number about 2 to the `likely`, and at least 2 to the `least`.
    pub fn add_cut(&mut self, likely: f64, least: f64) {
        self.bits.push(likely);
        let [likely, least] = [likely, least].map(|bits| bits.min(900.0).exp2());
        self.total += likely;
        self.fewest += least;
        self.peak = self.peak.max(likely);
    }

    /// The states of all later frontiers, given that there are `states` after `decision`. The
    /// forecast is taken to stay as far off, in bits, as it is here, and half its growth to come
    /// true.
    fn after(&self, decision: usize, states: f64) -> f64 {
        let Some([now, later @ ..]) = self.bits.get(decision..) else { return 0.0 };
        let scale = (states.max(1.0).log2() / now.max(1.0)).min(1.0);
        let growth = |bits: &f64| (scale * (bits - now).min((bits - now) / 2.0)).min(900.0).exp2();
        let most = if states < TELLING_FRONTIER { 1.0 } else { f64::INFINITY };
        states * later.iter().map(|bits| growth(bits).min(most)).sum::<f64>()
    }
}

/// What a running sweep has cost, and will.
#[derive(Default)]
pub(super) struct Reckoning {
    spent: f64,
    /// The frontier at the last reckoning.
    reckoned: usize,
}

impl Reckoning {
    /// Notes a decision that took some `seconds` and left so many `states`. Whenever those have
    /// grown markedly, returns the seconds that the whole sweep should take.
    pub fn step(
        &mut self,
        forecast: &States,
        decision: usize,
        states: usize,
        seconds: f64,
    ) -> Option<f64> {
        self.spent += seconds;
        (states > self.reckoned + self.reckoned / 4).then(|| {
            self.reckoned = states;
            // A sweep that is called off wrongly loses most, so this errs on the low side.
            self.spent + 0.7 * forecast.after(decision, states as f64) * seconds / states as f64
        })
    }
}
