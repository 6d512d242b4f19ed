//! McKay's graph6: the number of vertices, and then the upper triangle of the adjacency matrix, column by column. Each
//! character from `?` to `~` holds six bits.

use super::common::{NO_DIRECTION, require_room};
use crate::{
    base::{
        error::{Error, Result},
        limits,
        message::{Setting, message},
        text::{self, Line},
    },
    format::Reading,
    problem::graph::Graph,
};

const HEADER: &str = ">>graph6<<";

/// The headers of its two relatives count too, so that they are refused by name.
pub(super) fn has_header(text: &str) -> bool {
    let start = text.trim_start_matches(text::is_space);
    [HEADER, ">>sparse6<<", ">>digraph6<<"].iter().any(|header| start.starts_with(header))
}

pub(super) fn read(text: &str, has_several: bool) -> Result<Reading<Vec<Graph>>> {
    let mut graphs = Vec::new();
    let mut bytes = 0;
    for line in text::lines(text) {
        let code = line.text.trim_matches(text::is_space);
        let code = code.strip_prefix(HEADER).unwrap_or(code);
        if code.is_empty() {
            continue;
        }
        if !has_several && !graphs.is_empty() {
            return Err(line.error_at_start(message![
                "this is a second graph; for a file of several, give ",
                Setting::Cases
            ]));
        }
        let graph = read_line(line, code)?;
        bytes += 200 + 8 * (graph.edge_count() as u64 + u64::from(graph.vertex_count()));
        if bytes > 1 << 24 && graphs.len().is_multiple_of(1024) {
            limits::require_memory("reading these graphs", bytes)?;
        }
        graphs.push(graph);
        limits::SIZES.check("the file of graphs", graphs.len() as u64)?;
    }
    if graphs.is_empty() {
        return Err(Error::input("there is no graph; write one in graph6, as in Bw"));
    }
    Ok(Reading::of(graphs))
}

/// `code` is a part of the line, and is not empty.
fn read_line(line: Line, code: &str) -> Result<Graph> {
    let refuse = |part, why: &str| Err(line.error(part, why.to_owned()));
    if code.starts_with('&') || code.starts_with(">>digraph6<<") {
        return refuse(code, &format!("{NO_DIRECTION}; write it in graph6"));
    }
    if code.starts_with([':', ';']) || code.starts_with(">>sparse6<<") {
        return refuse(code, "this is sparse6; convert it to graph6, as nauty's `copyg -g` does");
    }
    if let Some(stray) = code.find(|symbol| !('?'..='~').contains(&symbol)) {
        return refuse(
            &code[stray..],
            "graph6 has only the characters from ? to ~, and one graph on each line",
        );
    }

    let six_bits = |byte: u8| u64::from(byte - b'?');
    let (size, matrix) = match code.as_bytes() {
        [b'~', b'~', rest @ ..] if rest.len() >= 6 => rest.split_at(6),
        [b'~', rest @ ..] if rest.len() >= 3 => rest.split_at(3),
        bytes => bytes.split_at(1),
    };
    let vertices = size.iter().fold(0, |high, &byte| high << 6 | six_bits(byte));
    let edges: u64 = matrix.iter().map(|&byte| u64::from(six_bits(byte).count_ones())).sum();
    require_room(line, vertices, edges)?;
    let wanted = (vertices * vertices.saturating_sub(1) / 2).div_ceil(6);
    if matrix.len() as u64 != wanted {
        let why = format!(
            "{vertices} vertices take {wanted} more characters, but {} follow; copy the whole line",
            matrix.len()
        );
        return refuse(code, &why);
    }

    let bits =
        matrix.iter().flat_map(|&byte| (0..6).rev().map(move |bit| six_bits(byte) >> bit & 1 == 1));
    let pairs =
        (0..vertices as u32).flat_map(|higher| (0..higher).map(move |lower| (lower, higher)));
    let graph = Graph::new(
        vertices as u32,
        pairs.zip(bits).filter_map(|(pair, is_edge)| is_edge.then_some(pair)),
    )?;
    if graph.edge_count() as u64 != edges {
        return refuse(
            &code[code.len() - 1..],
            "this has an edge past the last vertex; copy the line again",
        );
    }
    Ok(graph)
}
