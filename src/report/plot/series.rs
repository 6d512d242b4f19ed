//! What a plot shows of each candidate.

use itertools::Itertools;

use crate::{
    base::{budget::Stop, named::named},
    report::comparison::SizedComparison,
    task::compare::{Entry, Spread},
};

/// What is drawn against the size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Quantity {
    #[default]
    Time,
    Nodes,
}
named!(Quantity, "quantity": Time = "time", Nodes = "nodes");

impl Quantity {
    /// Its values are above 0, so that they have logarithms.
    fn of(self, entry: &Entry) -> Option<Spread> {
        let (total, nodes) = (entry.timing.as_ref()?.total, entry.last.stats().nodes);
        let [median, least, most] = match self {
            Self::Time => [total.median, total.least, total.most].map(|seconds| seconds.max(1e-6)),
            Self::Nodes => [nodes?.max(1) as f64; 3],
        };
        Some(Spread { median, least, most })
    }
}

/// Where each comparison lies along the axis: at its size if they are a family, and otherwise in turn.
pub(super) fn positions(comparisons: &[SizedComparison]) -> Vec<f64> {
    let sizes: Result<_, _> = comparisons.iter().map(|(size, _)| size.parse()).collect();
    sizes.unwrap_or_else(|_| (0..comparisons.len()).map(|at| at as f64).collect())
}

pub(super) struct Series {
    /// The candidate, and why its line ends if it does.
    pub label: String,
    /// From left to right.
    pub points: Vec<(f64, Spread)>,
    /// Where it ran out of time.
    pub time_out: Option<f64>,
}

/// One for every candidate that was tried, even if it never finished.
pub(super) fn series(comparisons: &[SizedComparison], quantity: Quantity) -> Vec<Series> {
    let labels = comparisons.iter().flat_map(|(_, comparison)| {
        comparison
            .entries
            .iter()
            .map(|it| &it.label)
            .chain(comparison.refusals.iter().map(|it| &it.0))
    });
    let series = |label: &String| {
        let (mut points, mut time_out, mut remark) = (Vec::new(), None, None);
        for ((size, comparison), x) in comparisons.iter().zip(positions(comparisons)) {
            let at = if size.is_empty() { String::new() } else { format!(" at {size}") };
            if comparison.refusals.iter().any(|it| it.0 == *label) {
                remark = Some(format!("too large{at}"));
            }
            let Some(entry) = comparison.entries.iter().find(|it| it.label == *label) else {
                continue;
            };
            match quantity.of(entry) {
                Some(spread) => points.push((x, spread)),
                None if entry.timing.is_some() => remark = Some("counts no nodes".into()),
                None => remark = remark.or(Some(format!("{}{at}", entry.last.status()))),
            }
            let is_drawn = quantity == Quantity::Time || entry.last.stats().nodes.is_some();
            time_out =
                time_out.or((is_drawn && entry.last.stop() == Some(Stop::TimeLimit)).then_some(x));
        }
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let label = remark.map_or(label.clone(), |remark| format!("{label} ({remark})"));
        Series { label, points, time_out }
    };
    labels.unique().map(series).collect()
}
