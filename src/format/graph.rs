//! Graphs, in the forms of DIMACS (`p edge N M`, then `e U V`) and PACE (`p ds N M`, then `U V`).

use std::io::{self, Write};

use itertools::Itertools;

use super::{
    Reading,
    cells::fields,
    grid,
    placement::{notation::require_one_placement, records},
    text::{self, Line},
};
use crate::{
    board::NOTHING,
    error::{Error, Result, quoted},
    graph::{ARMIES, Graph},
    limits,
    model::{Choice, Solution},
};

const HEADER: &str = "`p edge VERTICES EDGES`";

/// Reads a graph in the form of DIMACS or of PACE. Its vertices count from 1 there, and from 0 here.
///
/// ```
/// let path = boardcover::format::read_graph("p edge 3 2\ne 1 2\ne 2 3")?.value;
/// assert!(path.edges().eq([(0, 1), (1, 2)]));
/// # Ok::<(), boardcover::Error>(())
/// ```
pub fn read_graph(bytes: impl AsRef<[u8]>) -> Result<Reading<Graph>> {
    let text = text::decode(bytes.as_ref())?;
    let is_comment =
        |line: &Line| starts_with(*line, "c") || first_word(*line).starts_with(['#', '%']);
    let mut lines = grid::lines(&text).filter(|line| !is_comment(line));
    let is_title = |line: &Line| !is_header(*line) && !is_edge(*line);
    let mut notes = grid::title_notes(lines.take_while_ref(is_title));
    let missing = || Error::input(format!("this is no graph; start it with the line {HEADER}"));
    let header = lines.next().ok_or_else(missing)?;
    let (vertices, promised) = read_header(header)?;
    limits::require_memory("reading this graph", 32 * promised + 12 * vertices)?;

    let mut edges = Vec::new();
    for line in lines {
        edges.push(read_edge(line, vertices)?);
        limits::EDGES.check("the graph", edges.len() as u64)?;
    }
    let (listed, loops) =
        (edges.len() as u64, edges.iter().filter(|it| it.0 == it.1).count() as u64);
    let graph = Graph::new(vertices as u32, edges)?;
    // Some files list each edge in both directions, and count it once.
    if promised != listed && (promised, 2 * promised) != (graph.edge_count() as u64, listed) {
        return Err(header.error_at_start(format!(
            "this promises {promised} edges, but {listed} follow; add the rest, or correct the number"
        )));
    }
    let repeats = listed - loops - graph.edge_count() as u64;
    notes.extend(
        (loops > 0).then(|| format!("left out each edge from a vertex to itself: {loops}")),
    );
    notes.extend((repeats > 0).then(|| format!("left out each repeat of an edge: {repeats}")));
    Ok(Reading { value: graph, notes })
}

fn first_word(line: Line<'_>) -> &str {
    fields(line).next().unwrap_or_default()
}

fn starts_with(line: Line, letter: &str) -> bool {
    first_word(line).eq_ignore_ascii_case(letter)
}

fn is_header(line: Line) -> bool {
    starts_with(line, "p")
}

/// The words of a line, without the `e` of DIMACS.
fn ends(line: Line<'_>) -> impl Iterator<Item = &str> {
    fields(line).skip(usize::from(starts_with(line, "e")))
}

fn is_edge(line: Line) -> bool {
    ends(line).all(|word| text::number(word).is_some())
}

fn read_header(line: Line) -> Result<(u64, u64)> {
    let expected = || line.error_at_start(format!("expected {HEADER}, as in `p edge 10 15`"));
    let (_, form, vertices, edges) =
        fields(line).collect_tuple().filter(|_| is_header(line)).ok_or_else(expected)?;
    if !["edge", "edges", "col", "ds", "td", "tw"].iter().any(|it| it.eq_ignore_ascii_case(form)) {
        return Err(
            line.error(form, format!("{} is no form of graph; write edge or ds", quoted(form)))
        );
    }
    let (vertices, edges) = text::number(vertices).zip(text::number(edges)).ok_or_else(expected)?;
    let subject = format!("the graph on line {}", line.number);
    limits::VERTICES.check(&subject, vertices)?;
    limits::EDGES.check(&subject, edges)?;
    Ok((vertices, edges))
}

fn read_edge(line: Line, vertices: u64) -> Result<(u32, u32)> {
    if let Some((a, b)) = ends(line).collect_tuple() {
        return Ok((read_vertex(line, a, vertices)?, read_vertex(line, b, vertices)?));
    }
    Err(line.error_at_start(match first_word(line) {
        "p" | "P" => "this starts a second graph; give one",
        "n" | "N" => "vertices have no weights here; remove the `n` lines",
        _ => "expected an edge, as in `e 1 2` or `1 2`, with no weight",
    }))
}

/// A `word` of this line, as a vertex from 0.
fn read_vertex(line: Line, word: &str, vertices: u64) -> Result<u32> {
    let vertex = text::number(word).filter(|vertex| (1..=vertices).contains(vertex));
    let fault = || format!("{} is no vertex; they are numbered from 1 to {vertices}", quoted(word));
    vertex.map(|vertex| vertex as u32 - 1).ok_or_else(|| line.error(word, fault()))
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

pub(crate) fn of_edges(vertices: u32, edges: &str) -> Result<Graph> {
    let edges: Vec<_> =
        text::lines(edges).map(|it| read_edge(it, vertices.into())).try_collect()?;
    Graph::new(vertices, edges)
}

/// The vertices on one line, as a graph writes them.
pub(crate) fn read_vertices(line: Line, graph: &Graph) -> Result<Vec<Choice>> {
    let choice = |word: &str| {
        let marked =
            ARMIES.iter().zip(0..).find_map(|(it, kind)| Some((word.strip_prefix(it)?, kind)));
        let (number, kind) = match (marked, graph.rules.is_peaceable()) {
            (Some(marked), true) => marked,
            (None, true) => {
                return Err(line.error(word, "say which army this is of, as in w:1 or b:2"));
            }
            (_, false) => (word, 0),
        };
        Ok(Choice(read_vertex(line, number, graph.vertex_count().into())?.into()).of_kind(kind))
    };
    fields(line).filter(|&word| word != NOTHING).map(choice).collect()
}

/// Reads one solution of a graph: its vertices, or the record that `solve --format json` writes.
pub(crate) fn read_solution(bytes: &[u8], graph: &Graph) -> Result<Reading<Solution>> {
    let text = text::decode(bytes)?;
    if let Some(record) = records::read_json_vertices(&text) {
        return Ok(Reading { value: record?, notes: Vec::new() });
    }
    let text = text.replace(['[', ']', '{', '}'], " ");
    let mut lines = grid::lines(&text).peekable();
    let is_vertex =
        |word: &&str| *word == NOTHING || word.ends_with(|it: char| it.is_ascii_digit());
    let is_title =
        |&line: &Line| 2 * fields(line).filter(is_vertex).count() <= fields(line).count();
    let notes = grid::title_notes(lines.peeking_take_while(is_title));
    require_one_placement(lines.clone())?;
    if let Some(title) = grid::lines(&text).next().filter(|_| lines.peek().is_none()) {
        return Err(title.error_at_start("expected the numbers of some vertices, or - for none"));
    }
    let value = lines.map(|line| read_vertices(line, graph)).flatten_ok().try_collect()?;
    Ok(Reading { value, notes })
}
