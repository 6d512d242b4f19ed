//! Clique inequalities: rows for a graph of conflicts. The larger the cliques, the tighter the relaxation.
//!
//! Maximal cliques are listed as in Bron and Kerbosch, "Algorithm 457: Finding all cliques of an undirected
//! graph", 1973.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::{
    base::{budget::Flow, index::Lists},
    engine::{
        general::linear_program::{LinearProgram, Row, Var},
        search::tickets::Worker,
        tuning::SECONDS_PER_REDUCED_ENTRY,
    },
};

/// The most neighbours of the mean vertex of a graph whose maximal cliques are listed.
const MOST_LOCAL_DEGREE: f64 = 24.0;
/// Conflicts are bounded by a colouring if at least this fraction of all pairs conflict, among at most so many variables,
/// and their cliques are no more than so many times as large as by chance.
const LEAST_DENSITY: f64 = 0.08;
const MOST_COLOURED: usize = 8192;
const MOST_CLIQUE_EXCESS: f64 = 1.3;
/// The most cliques that start at one vertex, and the most pairs that the search for them looks at.
const MOST_CLIQUES_PER_VERTEX: usize = 64;
const MOST_CLIQUE_EFFORT: usize = 1_000_000;

/// For each vertex, in ascending order.
pub(super) type Neighbours = Vec<Vec<Var>>;

/// The rows that allow just one of their members.
fn conflicts(program: &LinearProgram) -> impl Iterator<Item = &[Var]> {
    program
        .row_ids()
        .filter(|&row| program.rows[row] == Row::AtMost(1))
        .map(|row| &program.members[row])
}

/// Whether a linear program's conflicts are all pairs, as those of a leaper or a graph are.
pub(super) fn has_only_pairs(program: &LinearProgram) -> bool {
    conflicts(program).all(|row| row.len() <= 2)
}

/// The number of vertices that have a neighbour, and their mean number of neighbours.
fn vertices_and_degree(graph: &Neighbours) -> (usize, f64) {
    let vertices = graph.iter().filter(|neighbours| !neighbours.is_empty()).count();
    (vertices, graph.iter().map(Vec::len).sum::<usize>() as f64 / vertices.max(1) as f64)
}

/// Whether a colouring bounds better than cliques do: many pairs conflict, and yet the cliques are hardly larger than
/// those of a random graph, as a rider's lines would be.
pub(super) fn suits_colouring(graph: &Neighbours, worker: &mut Worker) -> Flow<bool> {
    const SAMPLES: usize = 32;
    let (vertices, degree) = vertices_and_degree(graph);
    let density = degree / vertices.max(1) as f64;
    if graph.len() > MOST_COLOURED || density < LEAST_DENSITY {
        return Ok(false);
    }
    let mut sizes = Vec::new();
    for edge in edges(graph).step_by(1 + vertices * degree as usize / 2 / SAMPLES) {
        sizes.extend(grown(&edge, graph, worker)?.map(|clique| clique.len()));
    }
    let by_chance = 1.0 + (vertices as f64).ln() / -density.ln();
    Ok((sizes.iter().sum::<usize>() as f64) < MOST_CLIQUE_EXCESS * by_chance * sizes.len() as f64)
}

/// Each edge once.
pub(super) fn edges(graph: &Neighbours) -> impl Iterator<Item = [Var; 2]> {
    (0..).map(Var::new).zip(graph).flat_map(|(first, neighbours)| {
        neighbours.iter().filter(move |&&second| first < second).map(move |&second| [first, second])
    })
}

/// The conflict graph, which joins the members of each row that allows just one.
pub(crate) fn graph(program: &LinearProgram, worker: &mut Worker) -> Flow<Neighbours> {
    let mut graph = Vec::new();
    for variable in program.variables() {
        let rows =
            program.rows_of[variable].iter().filter(|&&row| program.rows[row] == Row::AtMost(1));
        let others =
            rows.flat_map(|&row| &program.members[row]).copied().filter(|&other| other != variable);
        graph.push(others.sorted_unstable().dedup().collect_vec());
        worker.report_work(SECONDS_PER_REDUCED_ENTRY * graph[variable].len() as f64)?;
    }
    Ok(graph)
}

/// Cliques that have every edge of a linear program's `graph`. That may have lost vertices, and if the linear program
/// [has only pairs](has_only_pairs) may have changed in any way.
pub(super) fn covering(
    program: &LinearProgram,
    graph: &Neighbours,
    worker: &mut Worker,
) -> Flow<Lists<Var>> {
    let (_, degree) = vertices_and_degree(graph);
    let mut cliques = Vec::new();
    if !has_only_pairs(program) {
        for row in conflicts(program) {
            cliques.extend(grown(row, graph, worker)?);
        }
    } else if degree <= MOST_LOCAL_DEGREE {
        return maximal(graph, worker);
    } else {
        for first in (0..graph.len()).map(Var::new) {
            cliques.extend(of_later_edges(first, graph, worker)?);
        }
    }
    Ok(cliques.into_iter().sorted_unstable().dedup().collect())
}

/// Puts larger cliques in place of a linear program's conflicts, which changes no solution.
pub(crate) fn strengthen(program: &mut LinearProgram, worker: &mut Worker) -> Flow {
    if !program.is_sparse() {
        return Ok(());
    }
    let mut members = covering(program, &graph(program, worker)?, worker)?;
    let mut rows = vec![Row::AtMost(1); members.len()];
    for other in program.row_ids().filter(|&row| program.rows[row] != Row::AtMost(1)) {
        rows.push(program.rows[other]);
        members.push(program.members[other].iter().copied());
    }
    *program = LinearProgram::new(program.variable_count(), rows, members);
    Ok(())
}

fn neighbours_among(vertex: Var, among: &[Var], graph: &Neighbours) -> Vec<Var> {
    among.iter().copied().filter(|other| graph[vertex].binary_search(other).is_ok()).collect()
}

/// A clique without its vertices that have no neighbours, and then as large as it will grow. `None` if no edge is left.
fn grown(start: &[Var], graph: &Neighbours, worker: &mut Worker) -> Flow<Option<Vec<Var>>> {
    let mut clique =
        start.iter().copied().filter(|&vertex| !graph[vertex].is_empty()).collect_vec();
    // Looking among the fewest neighbours spares a hub a pass over its own for each of its edges.
    clique.sort_by_key(|&vertex| graph[vertex].len());
    let [first, _, ..] = clique[..] else { return Ok(None) };
    for &other in &graph[first] {
        if clique[1..].iter().all(|&member| graph[member].binary_search(&other).is_ok()) {
            clique.push(other);
        }
    }
    worker.report_work(SECONDS_PER_REDUCED_ENTRY * graph[first].len() as f64)?;
    clique.sort_unstable();
    Ok(Some(clique))
}

/// Cliques that have every edge from a `first` vertex to a later one.
fn of_later_edges(first: Var, graph: &Neighbours, worker: &mut Worker) -> Flow<Vec<Vec<Var>>> {
    let mut cliques = Vec::new();
    let mut covered = FxHashSet::default();
    for &second in graph[first].iter().filter(|&&second| first < second) {
        if !covered.contains(&second) {
            let clique = grown(&[first, second], graph, worker)?;
            covered.extend(clique.iter().flatten().copied());
            cliques.extend(clique);
        }
    }
    Ok(cliques)
}

/// Every maximal clique of two vertices or more. A vertex that is the first of too many, or of ones that are
/// too hard to find, gets just enough for its edges instead.
fn maximal(graph: &Neighbours, worker: &mut Worker) -> Flow<Lists<Var>> {
    let mut all = Lists::default();
    for first in (0..graph.len()).map(Var::new).filter(|&vertex| !graph[vertex].is_empty()) {
        let (earlier, later) =
            graph[first].split_at(graph[first].partition_point(|&vertex| vertex < first));
        let mut search = Search { graph, clique: vec![first], found: Vec::new(), effort: 0 };
        search.extend(later.to_vec(), earlier.to_vec());
        worker.report_work(
            SECONDS_PER_REDUCED_ENTRY * search.effort.min(MOST_CLIQUE_EFFORT) as f64,
        )?;
        let found = match search.is_within_limits() {
            true => search.found,
            false => of_later_edges(first, graph, worker)?,
        };
        found.into_iter().for_each(|clique| all.push(clique));
    }
    Ok(all)
}

/// Bron and Kerbosch's search, with a pivot.
struct Search<'a> {
    graph: &'a Neighbours,
    clique: Vec<Var>,
    found: Vec<Vec<Var>>,
    effort: usize,
}

impl Search<'_> {
    fn is_within_limits(&self) -> bool {
        self.found.len() <= MOST_CLIQUES_PER_VERTEX && self.effort <= MOST_CLIQUE_EFFORT
    }

    /// Both lists are next to the whole clique. The cliques with an `excluded` vertex have been found already.
    fn extend(&mut self, mut candidates: Vec<Var>, mut excluded: Vec<Var>) {
        let graph = self.graph;
        self.effort += (1 + candidates.len() + excluded.len()) * (1 + candidates.len());
        if !self.is_within_limits() {
            return;
        }
        let adjacent_candidates = |&vertex: &Var| {
            candidates.iter().filter(|other| graph[vertex].binary_search(other).is_ok()).count()
        };
        let Some(pivot) =
            candidates.iter().chain(&excluded).copied().max_by_key(adjacent_candidates)
        else {
            return self.found.push(self.clique.iter().copied().sorted_unstable().collect());
        };
        for next in candidates.clone() {
            if self.is_within_limits() && graph[pivot].binary_search(&next).is_err() {
                self.clique.push(next);
                self.extend(
                    neighbours_among(next, &candidates, graph),
                    neighbours_among(next, &excluded, graph),
                );
                self.clique.pop();
                candidates.retain(|&other| other != next);
                excluded.push(next);
            }
        }
    }
}
