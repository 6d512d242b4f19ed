//! Time or nodes against size, on a logarithmic axis, with a key beside it.

mod series;

use std::time::Duration;

use itertools::Itertools;

pub(crate) use self::series::Quantity;
use self::series::Series;
use super::{
    comparison::SizedComparison,
    svg::{self, COLOURS, escape},
};

/// The edges of the area inside the axes.
const LEFT: f64 = 110.0;
const RIGHT: f64 = 730.0;
const TOP: f64 = 64.0;
const BOTTOM: f64 = 480.0;
const INK: &str = "#1f2430";
/// Of the key's text: about the width of a character, the height of a line, and the longest line.
const CHARACTER: f64 = 9.5;
const LINE: f64 = 21.0;
const LONGEST_LINE: usize = 52;

/// Lines also differ in their dashes and their marks, so they can be told apart without colour.
const DASHES: [&str; 4] = ["none", "9 5", "3 4", "12 4 3 4"];
const MARKS: [&str; 5] = [
    "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0 -9 0",
    "m-4 -4h8v8h-8z",
    "m0 -6l5.5 10h-11z",
    "m0 -6l5.5 6l-5.5 6l-5.5 -6z",
    "m0 6l5.5 -10h-11z",
];
const CROSS: &str = "m-6 -6l12 12m0 -12l-12 12";

type Point = (f64, f64);

fn text((x, y): Point, attributes: &str, words: &str) -> String {
    format!(
        "<text x=\"{x:.1}\" y=\"{y:.1}\" fill=\"{INK}\" {attributes}>{}</text>\n",
        escape(words)
    )
}

fn line(points: &[Point], colour: &str, width: f64, dashes: &str) -> String {
    let points = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).join(" ");
    format!(
        "<polyline points=\"{points}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\" \
         stroke-dasharray=\"{dashes}\"/>\n"
    )
}

fn mark((x, y): Point, shape: &str, colour: &str) -> String {
    let paint = if shape == CROSS { "stroke-width=\"2.5\" stroke" } else { "fill" };
    format!("<path d=\"M{x:.1} {y:.1}{shape}\" {paint}=\"{colour}\"/>\n")
}

/// The line and the marks of the series that has this number.
fn trace(number: usize, through: &[Point], marked: &[Point]) -> String {
    let (colour, dashes) =
        (COLOURS[number % COLOURS.len()], DASHES[number / COLOURS.len() % DASHES.len()]);
    let marks = marked.iter().map(|&point| mark(point, MARKS[number % MARKS.len()], colour));
    line(through, colour, 2.2, dashes) + &marks.collect::<String>()
}

/// From sizes and values to the picture.
struct Axes {
    quantity: Quantity,
    sizes: (f64, f64),
    /// The powers of ten at the bottom and the top.
    powers: (i32, i32),
    /// The value at which time-outs are marked.
    ceiling: f64,
}

impl Axes {
    fn new(positions: &[f64], all: &[Series], quantity: Quantity, limit: Option<Duration>) -> Self {
        let has_time_out = all.iter().any(|it| it.time_out.is_some());
        let limit = limit.filter(|_| has_time_out && quantity == Quantity::Time);
        let limit = limit.map(|limit| limit.as_secs_f64().max(1e-6));
        let values = all.iter().flat_map(|it| &it.points).flat_map(|it| [it.1.least, it.1.most]);
        let (low, high) = values.chain(limit).minmax().into_option().unwrap_or((1.0, 1.0));
        let bottom = low.log10().floor() as i32;
        let powers = (bottom, (high.log10().ceil() as i32).max(bottom + 1));
        let sizes = positions.iter().copied().minmax().into_option().unwrap_or_default();
        Self { quantity, sizes, powers, ceiling: limit.unwrap_or(10f64.powi(powers.1)) }
    }

    fn x(&self, size: f64) -> f64 {
        let (first, last) = self.sizes;
        let share = if first == last { 0.5 } else { (size - first) / (last - first) };
        LEFT + (RIGHT - LEFT) * (0.04 + 0.92 * share)
    }

    fn y(&self, value: f64) -> f64 {
        let (low, high) = (f64::from(self.powers.0), f64::from(self.powers.1));
        BOTTOM - (BOTTOM - TOP) * (value.log10() - low) / (high - low)
    }

    fn tick_label(&self, power: i32) -> String {
        let units = match self.quantity {
            Quantity::Time => &[(0, " s"), (-3, " ms"), (-6, " µs")][..],
            Quantity::Nodes => &[(12, " T"), (9, " G"), (6, " M"), (3, " k"), (0, "")],
        };
        let (shift, unit) = units.iter().find(|it| it.0 <= power).unwrap_or(&(-9, " ns"));
        format!("{}{unit}", 10f64.powi(power - shift))
    }

    /// Each of the `ticks` is a position and its label. One that would touch the one before is left out.
    fn draw<'a>(&self, ticks: impl Iterator<Item = (f64, &'a str)>) -> String {
        let mut body = String::new();
        for power in self.powers.0..=self.powers.1 {
            let y = self.y(10f64.powi(power));
            body += &line(&[(LEFT, y), (RIGHT, y)], "#dde1e7", 1.0, "none");
            body += &text(
                (LEFT - 10.0, y + 6.0),
                "font-size=\"17\" text-anchor=\"end\"",
                &self.tick_label(power),
            );
        }
        body += &line(&[(LEFT, TOP), (LEFT, BOTTOM), (RIGHT, BOTTOM)], INK, 1.0, "none");
        let (centred, mut free_from) = ("font-size=\"17\" text-anchor=\"middle\"", 0.0);
        for (size, label) in ticks.sorted_by(|a, b| a.0.total_cmp(&b.0)) {
            let (x, half) = (self.x(size), 6.0 * label.len() as f64 + 3.0);
            body += &line(&[(x, BOTTOM), (x, BOTTOM + 6.0)], INK, 1.0, "none");
            if x - half >= free_from {
                body += &text((x, BOTTOM + 26.0), centred, label);
                free_from = x + half;
            }
        }
        let name = match self.quantity {
            Quantity::Time => "median time, with least and most",
            Quantity::Nodes => "nodes of the search tree",
        };
        body + &text((LEFT.midpoint(RIGHT), BOTTOM + 54.0), centred, "board size")
            + &text(
                (-TOP.midpoint(BOTTOM), 26.0),
                &format!("{centred} transform=\"rotate(-90)\""),
                name,
            )
    }

    /// A `nudge` to the side keeps its cross clear of the others.
    fn draw_series(&self, number: usize, series: &Series, nudge: f64) -> String {
        let (colour, mut body) = (COLOURS[number % COLOURS.len()], String::new());
        let points =
            series.points.iter().map(|it| (self.x(it.0), self.y(it.1.median))).collect_vec();
        for (size, spread) in series.points.iter().filter(|it| it.1.least < it.1.most) {
            let (x, low, high) = (self.x(*size), self.y(spread.least), self.y(spread.most));
            let whisker = [
                (x - 4.0, low),
                (x + 4.0, low),
                (x, low),
                (x, high),
                (x - 4.0, high),
                (x + 4.0, high),
            ];
            body += &line(&whisker, colour, 1.2, "none");
        }
        if let Some(size) = series.time_out {
            let end = (self.x(size) + nudge, self.y(self.ceiling));
            body.extend(points.last().map(|&last| line(&[last, end], colour, 1.2, "2 4")));
            body += &mark(end, CROSS, colour);
        }
        body + &trace(number, &points, &points)
    }
}

/// A label in lines that fit the key, broken at spaces where there are any.
fn wrapped(label: &str) -> Vec<String> {
    let (mut rest, mut lines) = (&label.chars().collect_vec()[..], Vec::new());
    while rest.len() > LONGEST_LINE {
        let space = rest[..LONGEST_LINE].iter().rposition(|&it| it == ' ');
        let (line, more) = rest.split_at(space.map_or(LONGEST_LINE, |at| at + 1));
        lines.push(line.iter().collect());
        rest = more;
    }
    lines.into_iter().chain([rest.iter().collect()]).collect()
}

/// The key, and its bottom right corner.
fn key(all: &[Series]) -> (String, Point) {
    let (left, mut corner, mut body) = (RIGHT + 24.0, (RIGHT, TOP), String::new());
    let time_out =
        all.iter().any(|it| it.time_out.is_some()).then_some("not finished within the time limit");
    for (number, label) in all.iter().map(|it| &*it.label).chain(time_out).enumerate() {
        let (middle, y) = ((left + 24.0, corner.1), corner.1);
        body += &match number < all.len() {
            true => trace(number, &[(left, y), (left + 48.0, y)], &[middle]),
            false => mark(middle, CROSS, INK),
        };
        for words in wrapped(label) {
            body += &text((left + 58.0, corner.1 + 5.5), "font-size=\"16\"", &words);
            corner = (
                corner.0.max(left + 58.0 + CHARACTER * words.chars().count() as f64),
                corner.1 + LINE,
            );
        }
        corner.1 += 3.0;
    }
    (body, corner)
}

pub(crate) fn plot(
    title: &str,
    comparisons: &[SizedComparison],
    quantity: Quantity,
    time_limit: Option<Duration>,
) -> String {
    let (positions, all) = (series::positions(comparisons), series::series(comparisons, quantity));
    let axes = Axes::new(&positions, &all, quantity, time_limit);
    let mut body = text((LEFT, 36.0), "font-size=\"21\" font-weight=\"bold\"", title);
    body += &axes.draw(positions.iter().zip(comparisons).map(|(&at, (size, _))| (at, &**size)));
    for (number, series) in all.iter().enumerate() {
        let together =
            |all: &[Series]| all.iter().filter(|it| it.time_out == series.time_out).count() as f64;
        let (before, after) = (together(&all[..number]), together(&all[number + 1..]));
        let gap = (50.0 / (before + after + 1.0)).min(9.0);
        body += &axes.draw_series(number, series, gap * (before - after) / 2.0);
    }
    let (key, (right, bottom)) = key(&all);
    let width = right.max(LEFT + 14.0 * title.chars().count() as f64) + 12.0;
    svg::document(width as u32, bottom.max(BOTTOM + 70.0) as u32, "", title, &(body + &key))
}
