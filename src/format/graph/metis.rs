//! METIS's form: `VERTICES EDGES`, and then on line i the neighbours of vertex i. An empty line is a vertex with none.

use itertools::Itertools;

use super::common::{NO_DIRECTION, NO_WEIGHTS, first_arc, graph_of, read_vertex, require_room};
use crate::{
    base::{
        error::{Error, Result},
        message::{Setting, message},
        text::{self, Line},
    },
    format::{Reading, cells::fields},
    problem::graph::Graph,
};

const HEADER: &str = "expected METIS's header, `VERTICES EDGES`, as in `10 15`";

fn is_empty(line: &Line) -> bool {
    fields(line.text).next().is_none()
}

/// The header, and each later line that is no comment.
fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let all = (1..).zip(text.lines()).map(|(number, text)| Line { number, text });
    all.filter(|line| !line.text.trim_start_matches(text::is_space).starts_with('%'))
        .skip_while(is_empty)
}

/// Refuses a text of no known form if it could have this one, even with a mistake in it.
pub(super) fn require_unlike(text: &str) -> Result<()> {
    let mut lines = lines(text);
    let Some(header) = lines.next() else { return Ok(()) };
    let numbers: Option<Vec<u64>> = fields(header.text).take(5).map(text::number).collect();
    let Some(&[vertices, edges, ..]) = numbers.as_deref() else { return Ok(()) };

    let is_vertex =
        |word| text::number(word).is_some_and(|vertex| (1..=vertices).contains(&vertex));
    let words = lines.clone().flat_map(|line| fields(line.text));
    let last = lines.positions(|line| !is_empty(&line)).last().map_or(0, |last| last as u64 + 1);
    let has_every_line = last == vertices
        || (last < vertices && words.clone().count() as u64 == edges.saturating_mul(2));
    if !has_every_line || !words.clone().all(is_vertex) {
        return Ok(());
    }
    Err(header.error_at_start(message![
        "this could be the header of METIS's form, or the first edge of a list; say which, with ",
        Setting::GraphFormat.set_to("metis"),
        " or ",
        Setting::GraphFormat.set_to("edges")
    ]))
}

pub(super) fn read(text: &str) -> Result<Reading<Graph>> {
    let mut lines = lines(text);
    let header = lines.next().ok_or_else(|| Error::input(HEADER))?;
    let numbers: Option<Vec<u64>> = fields(header.text).take(5).map(text::number).collect();
    let (vertices, promised) = match numbers.as_deref() {
        Some(&[vertices, edges] | &[vertices, edges, 0]) => (vertices, edges),
        Some([_, _, _] | [_, _, _, _]) => {
            let why =
                format!("the third number announces weights, but {NO_WEIGHTS}; remove it and them");
            return Err(header.error_at_start(why));
        }
        _ => return Err(header.error_at_start(HEADER)),
    };
    require_room(header, vertices, promised)?;

    // Empty lines at the end may have been trimmed. Their vertices have no neighbours, if no other line names them.
    let miscounted = |listed: &str| {
        header.error_at_start(format!(
            "this promises {promised} edges, but {listed} follow; correct the number, or the lines"
        ))
    };
    let mut arcs = Vec::new();
    for (vertex, line) in (0u64..).zip(lines.clone()).filter(|(_, line)| !is_empty(line)) {
        if vertex >= vertices {
            let why = format!(
                "the lines of all {vertices} vertices have passed; an empty line is a vertex too"
            );
            return Err(line.error_at_start(why));
        }
        for word in fields(line.text) {
            arcs.push((vertex as u32, read_vertex(line, word, vertices)?));
            if arcs.len() as u64 > 2 * promised + vertices {
                return Err(miscounted("more"));
            }
        }
    }
    if let Some((from, to)) = first_arc(&arcs).map(|position| arcs[position]) {
        let line = lines.nth(from as usize).expect("it has the arc");
        let why = format!("{NO_DIRECTION}; add {} to the line of vertex {}", from + 1, to + 1);
        return Err(line.error_at_start(why));
    }

    let reading = graph_of(vertices, arcs, 2)?;
    match reading.value.edge_count() as u64 {
        listed if listed == promised => Ok(reading),
        listed => Err(miscounted(&listed.to_string())),
    }
}
