//! A list of edges: two names on each line, as SNAP, NetworkX and spreadsheets write them.
//!
//! The list has no header to say what it is. So a first line that could be one is refused, and the comments are read for
//! word of a direction, or of vertices that no edge has.

use std::cell::LazyCell;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::UnicodeNormalization;

use super::common::{NO_DIRECTION, NO_WEIGHTS, first_arc, graph_of};
use crate::{
    base::{
        error::{Error, Result, quoted},
        limits,
        message::{Message, Setting, message},
        text::{self, Line, is_space},
    },
    format::{
        Reading,
        cells::{self, DELIMITERS, fields, split_outside_quotes},
    },
    problem::{board::NOTHING, graph::Graph},
};

/// What the two columns are called in a header, in small letters and digits alone.
const HEADERS: [[&str; 2]; 11] = [
    ["source", "target"],
    ["from", "to"],
    ["src", "dst"],
    ["src", "dest"],
    ["source", "destination"],
    ["start", "end"],
    ["node1", "node2"],
    ["vertex1", "vertex2"],
    ["id1", "id2"],
    ["fromnode", "tonode"],
    ["fromnodeid", "tonodeid"],
];

fn is_comment(line: &Line) -> bool {
    fields(line.text).take(1).any(|word| word.starts_with(['#', '%']) && !cells::is_missing(word))
}

/// If `is_named`, the user has said that this is a list of edges.
pub(super) fn read(text: &str, is_named: bool) -> Result<Reading<Graph>> {
    let mut lines = cells::lines(text).filter(|line| !is_comment(line));
    let Some(first) = lines.clone().next() else {
        return Err(Error::input(
            "this is no graph; write an edge on each line, or start with the line `p edge VERTICES EDGES`",
        ));
    };
    // A graph may well have the vertices `start` and `end`, but then they have other edges too.
    let all = lines.clone();
    let of_other_edges = LazyCell::new(|| {
        let pairs = all.filter_map(|line| read_pair(line).ok());
        let others = pairs.filter(|&pair| !is_like_a_header(pair));
        others.flatten().filter(|name| is_column(name)).collect::<FxHashSet<_>>()
    });
    let is_header = |pair: [&str; 2]| {
        is_like_a_header(pair) && pair.iter().all(|name| !of_other_edges.contains(name))
    };
    let has_header = is_header(read_pair(first)?);
    if has_header {
        lines.next();
    }
    let count = lines.clone().count() as u64;
    limits::EDGES.check("the graph", count)?;
    limits::require_memory(
        "reading this graph",
        40 * count + 100 * count.min(limits::VERTICES.most),
    )?;

    let mut numbers = FxHashMap::default();
    let mut names = Vec::new();
    let mut edges = Vec::new();
    let has_delimiters = lines.clone().any(|line| delimited(line.text).len() > 1);
    for line in lines.clone() {
        let pair = read_pair(line)?;
        if is_header(pair) {
            let why =
                "this is a header, but not the first line; write # before it, and before any title";
            return Err(line.error_at_start(why));
        }
        if has_delimiters {
            require_delimiter(line, pair)?;
        }
        let [from, to] = pair.map(|name| {
            *numbers.entry(name).or_insert_with(|| {
                names.push(name);
                names.len() as u32 - 1
            })
        });
        limits::VERTICES.check("the graph", names.len() as u64)?;
        edges.push((from, to));
    }
    let starts_with_a_vertex =
        |line: &Line| fields(line.text).take(1).any(|word| numbers.contains_key(word));
    if let Some(comment) = cells::lines(text).filter(is_comment).find(starts_with_a_vertex) {
        let why = "this could be a comment or an edge, since it starts with a vertex; take the mark off the names, or remove the line";
        return Err(comment.error_at_start(why));
    }
    require_distinct(text, &names)?;
    if !has_header && !is_named {
        require_first_edge(first, &names, &edges)?;
    }
    require_as_in_comments(text, lines, &names, &edges)?;

    let has_gaps = sort_numbers(&mut names, &mut edges);
    let gaps = has_gaps.then(|| format!("the graph has only the {} vertices that its edges name, and none for the numbers between", names.len()));
    let header = has_header.then(|| format!("took line {} for a header", first.number));
    let reading = graph_of(names.len() as u64, edges, 1)?.noting(header).noting(gaps);
    Ok(reading.map(|graph| Graph { names: names.into_iter().map(String::from).collect(), ..graph }))
}

/// Whether a name is this word of a header.
fn spells(name: &str, word: &str) -> bool {
    let plain = name.chars().filter(|symbol| symbol.is_alphanumeric());
    plain.map(|symbol| symbol.to_ascii_lowercase()).eq(word.chars())
}

fn is_column(name: &str) -> bool {
    HEADERS.as_flattened().iter().any(|word| spells(name, word))
}

fn is_like_a_header([left, right]: [&str; 2]) -> bool {
    let are = |first, second| spells(left, first) && spells(right, second);
    text::number(left).is_none() && HEADERS.iter().any(|&[from, to]| are(from, to) || are(to, from))
}

/// The fields of a row, if it is a spreadsheet's.
fn delimited(row: &str) -> Vec<&str> {
    let row = row.trim_matches(|symbol| DELIMITERS.contains(&symbol) || is_space(symbol));
    split_outside_quotes(row, |symbol| DELIMITERS.contains(&symbol))
}

/// Refuses two words with only a space between, in a list whose other lines have a delimiter.
fn require_delimiter(line: Line, pair: [&str; 2]) -> Result<()> {
    if pair.iter().all(|name| text::number(name).is_some()) || delimited(line.text).len() > 1 {
        return Ok(());
    }
    Err(line.error_at_start(
        "this could be a title or an edge; write # before it, or set its names apart as on the other lines",
    ))
}

fn read_pair(line: Line<'_>) -> Result<[&str; 2]> {
    // NetworkX ends each line with the edge's data.
    let (row, data) = line.text.split_at(line.text.find('{').unwrap_or(line.text.len()));
    if !["", "{}"].contains(&data.trim_matches(cells::is_separator)) {
        return Err(line.error(
            data,
            format!("this edge has data, but {NO_WEIGHTS}; write the list with data=False"),
        ));
    }

    // A name may have spaces if something else sets it apart.
    let mut words = delimited(row);
    if let [row] = words[..] {
        words = split_outside_quotes(row, is_space);
    }
    let bare = |word| str::trim_matches(word, is_space).trim_matches('"');
    let names = words.into_iter().map(bare).filter(|name| !name.is_empty()).take(3).collect_vec();
    let why: Message = match names[..] {
        [from, to] => {
            let is_faulty = |name: &&str| {
                name.contains(|symbol: char| symbol == '"' || symbol.is_control())
                    || *name == NOTHING
                    || cells::is_missing(name)
            };
            let is_cut_off = |name: &&str| {
                name.ends_with(':')
                    || name.matches(['(', '[']).count() != name.matches([')', ']']).count()
            };
            if let Some(name) = [from, to].into_iter().find(is_cut_off) {
                let why = "a name cannot end in a colon, or have half a pair of brackets; write just two names on each line";
                return Err(line.error(name, why));
            }
            return match [from, to].into_iter().find(is_faulty) {
                Some(name) => Err(line.error(
                    name,
                    format!("{} is no name, or a missing one; write another", quoted(name)),
                )),
                None => Ok([from, to]),
            };
        }
        [_, "->" | "<-" | "→", _] => format!("{NO_DIRECTION}; write two names alone").into(),
        [_, _, _] => message![
            format!(
                "expected two names, and {NO_WEIGHTS}; remove the rest, or name another form with "
            ),
            Setting::GraphFormat
        ],
        _ => message![
            "expected two names; write a vertex that has no edge twice, or name another form with ",
            Setting::GraphFormat
        ],
    };
    Err(line.error_at_start(why))
}

/// Refuses two names that may be meant as one: damaged ones, `7` and `7.0`, or an accent in two encodings.
fn require_distinct(text: &str, names: &[&str]) -> Result<()> {
    names.iter().try_for_each(|name| text::require_intact(text, name))?;
    // Floating point would take long numbers that differ for one.
    let plain = |name: &str| match name.parse::<f64>() {
        Ok(number) if number.abs() < 1e15 => number.to_string(),
        _ => name.nfc().collect(),
    };
    let why = "this name is written in another way above; write it alike, or use another name";
    let twin = names.iter().duplicates_by(|name| plain(name)).next();
    twin.map_or(Ok(()), |name| Err(text::error_at(text, name, why)))
}

/// Refuses a first line that could give the numbers of vertices and of edges, or be the names of the columns.
fn require_first_edge(line: Line, names: &[&str], edges: &[(u32, u32)]) -> Result<()> {
    let [(first, second), rest @ ..] = edges else { return Ok(()) };
    let number = |&vertex: &u32| text::number(names[vertex as usize]);
    let later = rest.iter().flat_map(|(from, to)| [from, to]);

    let could_count = |vertices| {
        number(second) == Some(rest.len() as u64)
            && later.clone().all(|vertex| number(vertex).is_some_and(|number| number <= vertices))
    };
    let is_apart = later.clone().all(|vertex| vertex != first && vertex != second);
    let is_among_numbers =
        number(first).is_some() && later.clone().any(|vertex| number(vertex).is_some());
    let other = if number(first).is_some_and(could_count) {
        "the numbers of vertices and of edges; if so, write `p edge` before them"
    } else if !rest.is_empty() && is_apart && !is_among_numbers {
        "a header or a title; if so, write # before it"
    } else {
        return Ok(());
    };
    Err(line.error_at_start(message![
        format!("this could be an edge, or {other}, and if not give "),
        Setting::GraphFormat.set_to("edges")
    ]))
}

/// Refuses a list whose comments say that it is directed, has two sides or has more vertices, as SNAP's and KONECT's do.
fn require_as_in_comments<'a>(
    text: &str,
    mut lines: impl Iterator<Item = Line<'a>>,
    names: &[&str],
    edges: &[(u32, u32)],
) -> Result<()> {
    for comment in cells::lines(text).take_while(is_comment) {
        let lower = comment.text.to_ascii_lowercase();
        let words =
            lower.split(|symbol: char| !symbol.is_alphanumeric()).filter(|word| !word.is_empty());
        if words.clone().take(1).any(|word| ["directed", "asym"].contains(&word))
            && let Some(position) = first_arc(edges)
        {
            let line = lines.nth(position).expect("it has the edge");
            let number = comment.number;
            return Err(line.error_at_start(format!(
                "by line {number} {NO_DIRECTION}; remove that comment to ignore the directions"
            )));
        }
        if words.clone().take(1).eq(["bip"]) {
            let left: FxHashSet<_> = edges.iter().map(|(from, _)| from).collect();
            if edges.iter().any(|(_, to)| left.contains(to)) {
                let why = "this calls the graph bipartite, but both sides have the same names; give each vertex its own";
                return Err(comment.error_at_start(why));
            }
        }
        let stated = words
            .tuple_windows()
            .find_map(|(word, next)| text::number(next).filter(|_| word == "nodes"));
        if let Some(stated) = stated.filter(|&stated| stated != names.len() as u64) {
            return Err(comment.error_at_start(format!(
                "this promises {stated} vertices, but the edges name {}; write each vertex that has no edge twice on a line, or \
                 correct the number",
                names.len()
            )));
        }
    }
    Ok(())
}

/// If all the names are numbers, puts the vertices in their order, and says whether any number between them is missing.
fn sort_numbers(names: &mut Vec<&str>, edges: &mut [(u32, u32)]) -> bool {
    let Some(numbers) = names.iter().map(|name| text::number(name)).collect::<Option<Vec<_>>>()
    else {
        return false;
    };
    let order = (0..names.len()).sorted_by_key(|&vertex| numbers[vertex]).collect_vec();
    let mut renumbered = vec![0; names.len()];
    for (new, &old) in (0..).zip(&order) {
        renumbered[old] = new;
    }
    for (from, to) in edges {
        *from = renumbered[*from as usize];
        *to = renumbered[*to as usize];
    }
    *names = order.iter().map(|&old| names[old]).collect();
    order.iter().tuple_windows().any(|(&lower, &higher)| numbers[higher] - numbers[lower] > 1)
}
