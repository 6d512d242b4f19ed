//! How a running engine tells `auto` what it has done, and learns whether to go on.

use std::cell::Cell;

use crate::base::budget::Flow;

/// A tree's forecast rests on its last two spans of work. A span is all the work so far over this divisor.
const SPAN_DIVISOR: f64 = 3.0;
/// An engine reports once its unreported work is its reported work over this divisor.
const REPORT_DIVISOR: f64 = 8.0;

/// What an engine has done since its last report.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Report {
    pub seconds: f64,
    /// The seconds that it expects to need from now on, if it can tell.
    pub left: Option<f64>,
}

/// Some work, and the fraction of the whole search that it has finished, from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Work {
    pub seconds: f64,
    pub finished: f64,
}

impl Work {
    /// The fraction that stands for progress which is too slow to see.
    pub const NEXT_TO_NOTHING: f64 = 1e-15;
}

impl std::ops::Add for Work {
    type Output = Self;

    fn add(self, more: Self) -> Self {
        Self { seconds: self.seconds + more.seconds, finished: self.finished + more.finished }
    }
}

/// Whether `pending` seconds are worth a report, after `reported` ones. Reports grow with the work,
/// so there are few of them.
pub(crate) fn is_due(pending: f64, reported: f64, least: f64) -> bool {
    pending >= least.max(reported / REPORT_DIVISOR)
}

/// Collects an engine's work, and passes it on now and then. The listener may take as long as it
/// likes, and ends the engine by returning an error.
pub(crate) struct Meter<'a> {
    listener: &'a dyn Fn(Report) -> Flow,
    /// The fewest seconds that are worth a report.
    least: f64,
    pending: Cell<f64>,
    reported: Cell<f64>,
    history: Cell<History>,
}

/// The work of the current search, for a forecast.
#[derive(Clone, Copy, Default)]
struct History {
    total: Work,
    /// The two spans that make up the later part of the total.
    earlier_span: Work,
    latest_span: Work,
}

impl<'a> Meter<'a> {
    pub fn new(least: f64, listener: &'a dyn Fn(Report) -> Flow) -> Self {
        Self {
            listener,
            least,
            pending: Cell::new(0.0),
            reported: Cell::new(0.0),
            history: Cell::default(),
        }
    }

    /// For an engine that makes its own forecast.
    pub fn report(&self, seconds: f64, left: Option<f64>) -> Flow {
        let pending = self.pending.take() + seconds;
        if !is_due(pending, self.reported.get(), self.least) {
            self.pending.set(pending);
            return Ok(());
        }
        self.reported.set(self.reported.get() + pending);
        (self.listener)(Report { seconds: pending, left })
    }

    /// Takes over the work that an `inner` meter has not yet passed on.
    pub fn absorb(&self, inner: &Meter) {
        self.pending.set(self.pending.get() + inner.pending.take());
    }

    /// Starts the forecast afresh, for another search.
    pub fn restart(&self) {
        self.history.take();
    }

    /// For an engine that knows what fraction it has finished. Only its later speed makes the forecast,
    /// since the first branches of a tree often die at once.
    pub fn advance(&self, work: Work) -> Flow {
        let mut history = self.history.get();
        history.total = history.total + work;
        history.latest_span = history.latest_span + work;
        let total = history.total;
        let recent = history.earlier_span + history.latest_span;
        if history.latest_span.seconds > total.seconds / SPAN_DIVISOR {
            history.earlier_span = std::mem::take(&mut history.latest_span);
        }
        self.history.set(history);

        // Rounding can use up the last of the tree while there is still any amount to do.
        let left = (1.0 - total.finished).max(1e-12) * recent.seconds / recent.finished;
        self.report(work.seconds, (total.finished > 0.0).then_some(left))
    }
}
