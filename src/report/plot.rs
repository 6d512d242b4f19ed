//! Time against size, on a logarithmic axis, with each line labelled at its end.

use itertools::Itertools;

use super::{
    comparison::SizedComparison,
    svg::{self, COLOURS, escape},
};

const WIDTH: u32 = 960;
const HEIGHT: u32 = 540;
const LEFT: f64 = 96.0;
const TOP: f64 = 64.0;
const BOTTOM: f64 = 466.0;
/// The least distance between two labels, and about the width of one of their characters.
const LABEL_HEIGHT: f64 = 22.0;
const LABEL_CHARACTER: f64 = 11.0;

/// A label, and for each size that finished its position and the logarithm of its time.
type Series<'a> = (&'a str, Vec<(usize, f64)>);

fn series(comparisons: &[SizedComparison]) -> Vec<Series<'_>> {
    let labels = comparisons
        .iter()
        .flat_map(|(_, comparison)| &comparison.entries)
        .map(|entry| entry.label.as_str())
        .unique();
    let points = |label: &str| {
        let timed = comparisons.iter().enumerate().filter_map(|(at, (_, comparison))| {
            let timing =
                comparison.entries.iter().find(|entry| entry.label == label)?.timing.as_ref()?;
            Some((at, timing.total.median.max(1e-6).log10()))
        });
        timed.collect_vec()
    };
    labels.map(|label| (label, points(label))).filter(|(_, points)| !points.is_empty()).collect()
}

/// Ten to this power, in seconds.
fn tick_label(power: i32) -> String {
    let (unit, shift) = [("s", 0), ("ms", 3), ("µs", 6)]
        .into_iter()
        .find(|(_, shift)| power + shift >= 0)
        .unwrap_or(("ns", 9));
    format!("{} {unit}", 10f64.powi(power + shift))
}

fn text(x: f64, y: f64, attributes: &str, words: &str) -> String {
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" {attributes}>{}</text>\n", escape(words))
}

pub(crate) fn plot(title: &str, comparisons: &[SizedComparison]) -> String {
    let series = series(comparisons);
    let (low, high) = series
        .iter()
        .flat_map(|(_, points)| points)
        .map(|point| point.1)
        .minmax()
        .into_option()
        .unwrap_or((-3.0, 0.0));
    let (low, high) = (low.floor(), high.floor() + 1.0);
    let longest = series.iter().map(|(label, _)| label.chars().count().min(30)).max().unwrap_or(0);
    let right = f64::from(WIDTH) - 50.0 - LABEL_CHARACTER * longest as f64;
    let x =
        |at: usize| LEFT + (right - LEFT) * (at as f64 + 0.3) / (comparisons.len() as f64 - 0.4);
    let y = |power: f64| BOTTOM - (BOTTOM - TOP) * (power - low) / (high - low);

    let mut body =
        text(LEFT, 36.0, "font-size=\"21\" font-weight=\"bold\" fill=\"#1f2430\"", title);
    for power in low as i32..=high as i32 {
        let level = y(power.into());
        body += &format!("<path d=\"M{LEFT} {level:.1}H{right}\" stroke=\"#dde1e7\"/>\n");
        body += &text(
            LEFT - 10.0,
            level + 6.0,
            "font-size=\"17\" text-anchor=\"end\" fill=\"#444c59\"",
            &tick_label(power),
        );
    }
    let axis = "font-size=\"17\" text-anchor=\"middle\" fill=\"#444c59\"";
    for (at, (size, _)) in
        comparisons.iter().enumerate().step_by(comparisons.len().div_ceil(20).max(1))
    {
        body += &text(x(at), BOTTOM + 26.0, axis, size);
    }
    body += &text(f64::midpoint(LEFT, right), BOTTOM + 56.0, axis, "board size");

    // Labels go from the top down, and each is pushed clear of the one above.
    let ends = series
        .iter()
        .enumerate()
        .map(|(number, (label, points))| (number, label, points, points[points.len() - 1]));
    let mut lowest_label = TOP - LABEL_HEIGHT;
    for (number, label, points, (last, time)) in ends.sorted_by(|a, b| b.3.1.total_cmp(&a.3.1)) {
        let (colour, dashes) =
            (COLOURS[number % COLOURS.len()], if number < COLOURS.len() { "none" } else { "8 5" });
        let path =
            points.iter().map(|&(at, time)| format!("{:.1},{:.1}", x(at), y(time))).join(" ");
        body += &format!(
            "<polyline points=\"{path}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"3\" stroke-dasharray=\"{dashes}\"/>\n"
        );
        for &(at, time) in points {
            body += &format!(
                "<circle cx=\"{:.1}\" cy=\"{:.1}\" r=\"4\" fill=\"{colour}\"/>\n",
                x(at),
                y(time)
            );
        }
        lowest_label = y(time).max(lowest_label + LABEL_HEIGHT);
        let (from, to) = ((x(last) + 8.0, y(time)), right + 12.0);
        body += &format!(
            "<path d=\"M{:.1} {:.1}L{to:.1} {lowest_label:.1}\" stroke=\"{colour}\" stroke-dasharray=\"1 4\"/>\n",
            from.0, from.1
        );
        body += &text(
            to + 5.0,
            lowest_label + 6.0,
            &format!("font-size=\"18\" fill=\"{colour}\""),
            label,
        );
    }
    svg::document(WIDTH, HEIGHT.max(lowest_label as u32 + 20), "", title, &body)
}
