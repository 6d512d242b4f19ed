//! Reads a solution of a graph.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{common::read_vertex, dimacs::letter_of};
use crate::{
    base::{
        error::{Result, quoted},
        text::{self, Line},
    },
    format::{
        Reading,
        cells::{self, fields, is_separator, split_outside_quotes},
        placement::{notation::require_one_placement, records},
        title,
    },
    model::{Choice, Solution},
    problem::{
        board::NOTHING,
        graph::{ARMIES, Graph},
    },
};

/// Reads the vertices on one line, as a solution lists them. Those of peaceable armies are marked, as in `w:1`.
fn read_vertices(line: Line, graph: &Graph) -> Result<Vec<Choice>> {
    let named: FxHashMap<&str, u32> = graph.names.iter().map(String::as_str).zip(0..).collect();
    let choice = |word: &str| {
        let marked = |(mark, kind)| Some((word.strip_prefix(mark)?, kind));
        let (number, kind) = if graph.rules.is_peaceable() {
            let unmarked = || line.error(word, "say which army this is of, as in w:1 or b:2");
            ARMIES.into_iter().zip(0..).find_map(marked).ok_or_else(unmarked)?
        } else {
            (word, 0)
        };
        let vertex = match named.get(number.trim_matches('"')) {
            Some(&vertex) => vertex,
            None if named.is_empty() => {
                read_vertex(line, number.trim_matches('"'), graph.vertex_count().into())?
            }
            None => {
                return Err(line.error(word, format!("the graph has no vertex {}", quoted(number))));
            }
        };
        Ok(Choice(vertex.into()).of_kind(kind))
    };
    let words = if named.is_empty() {
        fields(line.text).collect()
    } else {
        split_outside_quotes(line.text, is_separator)
    };
    words.into_iter().filter(|&word| ![NOTHING, ""].contains(&word)).map(choice).collect()
}

/// Reads one solution of a graph: its vertices, PACE's form, or the record that `solve --format json` writes.
pub(crate) fn read_solution(bytes: &[u8], graph: &Graph) -> Result<Reading<Solution>> {
    const BRACKETS: [char; 4] = ['[', ']', '{', '}'];
    let text = text::decode(bytes)?;
    if let Some(record) = records::read_json_vertices(&text) {
        return record.map(Reading::of);
    }
    if !graph.names.is_empty() {
        let mut lines = text::lines(&text);
        let vertices = lines.next().map(|line| read_vertices(line, graph)).transpose()?;
        return match lines.next() {
            Some(second) => {
                Err(second.error_at_start("put the vertices of one solution on one line"))
            }
            None => Ok(Reading::of(vertices.into_iter().flatten().collect())),
        };
    }

    let is_list = text.trim_end_matches(text::is_space).ends_with(BRACKETS);
    let text = &text.replace(BRACKETS, " ");
    let is_number = |word: &str| text::number(word).is_some();
    let is_vertex =
        |word: &&str| *word == NOTHING || word.ends_with(|last: char| last.is_ascii_digit());
    let is_prose =
        |line: &Line| 2 * fields(line.text).filter(is_vertex).count() <= fields(line.text).count();

    let mut lines = cells::lines(text).filter(|line| letter_of(line.text) != Some('c'));
    let titles = lines.take_while_ref(is_prose).map(|line| line.text).collect_vec();
    let first = lines.clone().next();
    if let (Some(title), None) = (titles.first(), first) {
        let why = "expected the numbers of some vertices, or - for none";
        return Err(text::error_at(text, title, why));
    }
    let notes = title::skip_above_list(text, titles, is_number)?;
    require_one_placement(lines.clone())?;

    // In PACE's form, the number of vertices comes first.
    let words = lines.clone().flat_map(|line| fields(line.text));
    let is_pace = !is_list
        && words.clone().all(is_number)
        && (lines.clone().nth(1).is_some() || words.clone().eq(["0"]));
    if let Some(size) = first.filter(|_| is_pace) {
        lines.next();
        let found = lines.clone().count() as u64;
        if words.take(1).any(|word| text::number(word) != Some(found)) {
            return Err(size.error_at_start(format!(
                "this could be a vertex or, as in PACE's form, their number, but {found} follow; correct the \
                 number, or put the vertices on one line"
            )));
        }
    }

    let value = lines.map(|line| read_vertices(line, graph)).flatten_ok().try_collect()?;
    let form = is_pace
        .then(|| "read the first line as the number of vertices, as in PACE's form".to_owned());
    Ok(Reading::of(value).skipping(notes).noting(form))
}
