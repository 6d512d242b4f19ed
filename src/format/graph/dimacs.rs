//! Graphs, in the forms of DIMACS (`p edge N M`, then `e U V`) and PACE (`p ds N M`, then `U V`).

use std::io::{self, Write};

use itertools::Itertools;

use super::common::{left_out, read_vertex, require_room};
use crate::{
    base::{
        error::{Error, Result, quoted},
        limits,
        text::{self, Line},
    },
    format::{
        Reading,
        cells::{self, fields},
        title,
    },
    problem::graph::Graph,
};

const HEADER: &str = "`p edge VERTICES EDGES`";
// The second word of a header, in each form.
const DIMACS: [&str; 3] = ["edge", "edges", "col"];
const PACE: [&str; 3] = ["ds", "td", "tw"];
const NO_WEIGHTS: &str = "vertices have no weights here; remove the lines that give them";

/// Whether a text has the header of either form, or a line that only DIMACS has.
pub(super) fn is_likely(text: &str) -> bool {
    let is_sure = |line: Line| match (letter_of(line.text), fields(line.text).take(4).count()) {
        (Some('p'), 2) => {
            fields(line.text).any(|word| has_name(word, &DIMACS) || has_name(word, &PACE))
        }
        (Some('p'), _) => true,
        (Some('e' | 'n' | 'a'), 3) => is_data(line.text),
        _ => false,
    };
    cells::lines(text).any(is_sure)
}

pub(super) fn read(text: &str) -> Result<Reading<Graph>> {
    let mut lines = cells::lines(text).filter(|&line| !is_comment(line));
    let titles = lines.take_while_ref(|&line| !is_header(line)).map(|line| line.text);
    let fix = |line: &str| match letter_of(line) {
        Some('n') => NO_WEIGHTS.into(),
        _ => format!("the line {HEADER} must come before all edges").into(),
    };
    let titles = title::skip(text, titles, is_data, "a part of the graph", fix)?;

    let missing = || Error::input(format!("this is no graph; start it with the line {HEADER}"));
    let header = lines.next().ok_or_else(missing)?;
    let (vertices, promised) = read_header(header)?;

    let edges = read_edges(lines, vertices)?;
    let listed = edges.len() as u64;
    let loops = edges.iter().filter(|(a, b)| a == b).count() as u64;
    let graph = Graph::new(vertices as u32, edges)?;

    // Some files list each edge in both directions and count it once, and some of DIMACS's own do the opposite.
    let distinct = graph.edge_count() as u64;
    let is_counted_once = promised == distinct && listed == 2 * distinct;
    let is_dimacs = fields(header.text).nth(1).is_some_and(|form| has_name(form, &DIMACS));
    let is_counted_twice = is_dimacs && promised == 2 * distinct && listed == distinct;
    if promised != listed && !is_counted_once && !is_counted_twice {
        return Err(header.error_at_start(format!(
            "this promises {promised} edges, but {listed} follow; add the rest, or correct the number"
        )));
    }

    let doubled =
        (is_counted_twice && promised > 0).then(|| "the header counts each edge twice".to_owned());
    Ok(left_out(Reading::of(graph).skipping(titles), loops, listed - loops - distinct)
        .noting(doubled))
}

/// The edges on the lines after the header, with any loops and repeats.
fn read_edges<'a>(lines: impl Iterator<Item = Line<'a>>, vertices: u64) -> Result<Vec<(u32, u32)>> {
    let mut edges = Vec::new();
    let mut has_geometry = false;
    for line in lines {
        // DIMACS may say how a graph was made: `d` starts the coordinates of its vertices, and `x` is a parameter.
        match letter_of(line.text) {
            Some('d') => has_geometry = true,
            Some('v') if has_geometry => {}
            Some('x') => {}
            _ => edges.push(read_edge(line, vertices)?),
        }
        limits::EDGES.check("the graph", edges.len() as u64)?;
    }
    Ok(edges)
}

/// The letter that says what a line is, in lower case, if its first word is one.
pub(super) fn letter_of(line: &str) -> Option<char> {
    let letter: char = fields(line).next()?.parse().ok()?;
    letter.is_ascii_alphabetic().then(|| letter.to_ascii_lowercase())
}

fn is_comment(line: Line) -> bool {
    fields(line.text).take(1).any(|word| word.starts_with(['c', '#', '%']))
        || letter_of(line.text) == Some('c')
}

fn has_name(word: &str, names: &[&str]) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(word))
}

fn is_header(line: Line) -> bool {
    letter_of(line.text) == Some('p')
}

/// Whether a line is an edge or a weight: numbers alone, perhaps after a letter.
fn is_data(line: &str) -> bool {
    let mut numbers = fields(line).skip(letter_of(line).iter().count()).peekable();
    numbers.peek().is_some() && numbers.all(|word| word.parse::<f64>().is_ok())
}

/// The words of a line, without the `e` of DIMACS.
fn ends(line: Line<'_>) -> impl Iterator<Item = &str> {
    fields(line.text).skip(usize::from(letter_of(line.text) == Some('e')))
}

/// The numbers of vertices and of edges.
fn read_header(line: Line) -> Result<(u64, u64)> {
    let expected = || line.error_at_start(format!("expected {HEADER}, as in `p edge 10 15`"));
    let (_, form, vertices, edges) = fields(line.text).collect_tuple().ok_or_else(expected)?;
    if !has_name(form, &DIMACS) && !has_name(form, &PACE) {
        let why = format!("{} is no form of graph; write edge or ds", quoted(form));
        return Err(line.error(form, why));
    }

    let (vertices, edges) = text::number(vertices).zip(text::number(edges)).ok_or_else(expected)?;
    require_room(line, vertices, edges)?;
    Ok((vertices, edges))
}

fn read_edge(line: Line, vertices: u64) -> Result<(u32, u32)> {
    let why = match (letter_of(line.text), ends(line).collect_tuple()) {
        (Some('p'), _) => "this starts a second graph; give one",
        (Some('n' | 'v'), _) => NO_WEIGHTS,
        (Some('a'), _) => {
            "this is an arc, but edges have no direction here; write it as in `e 1 2`"
        }
        (_, Some((a, b))) => {
            return Ok((read_vertex(line, a, vertices)?, read_vertex(line, b, vertices)?));
        }
        (_, None) => "expected an edge, as in `e 1 2` or `1 2`, with no weight or comment after it",
    };
    Err(line.error_at_start(why))
}

/// Writes a graph in the form of DIMACS.
pub(crate) fn write_graph(
    graph: &Graph,
    comments: &[String],
    out: &mut dyn Write,
) -> io::Result<()> {
    comments.iter().try_for_each(|comment| writeln!(out, "c {comment}"))?;
    writeln!(out, "p edge {} {}", graph.vertex_count(), graph.edge_count())?;
    graph.edges().try_for_each(|(a, b)| writeln!(out, "e {} {}", a + 1, b + 1))
}

/// The edges as stored formats have them.
pub(crate) fn edges_text(graph: &Graph) -> String {
    graph.edges().map(|(a, b)| format!("{} {}\n", a + 1, b + 1)).collect()
}

/// The inverse of [`edges_text`].
pub(crate) fn read_edges_text(vertices: u32, edges: &str) -> Result<Graph> {
    let edges: Vec<_> =
        text::lines(edges).map(|line| read_edge(line, vertices.into())).try_collect()?;
    Graph::new(vertices, edges)
}
