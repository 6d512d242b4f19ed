//! The family of graphs: vertices are squares and edges are attacks, so a graph can be any board at all.
//!
//! A choice is a piece on a vertex, and has the vertex's number.

mod family;

use std::{fmt, ops::RangeBounds, sync::Arc};

pub(crate) use self::family::ARMIES;
use crate::{
    base::{
        error::{Error, Result},
        index::Lists,
        limits,
        named::counted,
    },
    model::{Choice, ChoiceId, Pieces, Solution},
    problem::rules::{Attackers, Rule, Rules},
};

/// The sets of a graph's vertices that keep a rule. Two vertices attack each other if an edge joins them.
///
/// ```
/// use boardcover::{Graph, Rule, Solver};
///
/// let ring = Graph::new(6, (0..6).map(|vertex| (vertex, (vertex + 1) % 6)))?;
/// assert_eq!(Solver::new().count(&ring)?.exact()?, 2);
/// let guards = Solver::new().min(&ring.with_rule(Rule::Dominating)?)?.exact()?;
/// assert_eq!(guards.unwrap().of_kind(0).count(), 2);
/// assert!(Graph::new(1, [])?.to_string().ends_with("a graph of 1 vertex and 0 edges"));
/// assert!(Graph::new(2, [(0, 1)])?.to_string().ends_with("a graph of 2 vertices and 1 edge"));
/// # Ok::<(), boardcover::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Graph {
    /// The neighbours of each vertex, in ascending order.
    pub(crate) neighbours: Lists<ChoiceId>,
    /// Unless there are none, what each vertex is called in place of its number.
    pub(crate) names: Arc<[String]>,
    pub(crate) rules: Rules,
    /// `None` leaves the number of pieces to the rule.
    pub(crate) pieces: Option<Pieces>,
}

/// A solution of a [`Graph`]: the vertices that hold a piece.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Vertices(pub(crate) Solution);

impl FromIterator<u32> for Vertices {
    /// A vertex given twice stays twice, for [`Graph::check`] to reject.
    fn from_iter<I: IntoIterator<Item = u32>>(vertices: I) -> Self {
        Self::armies(vertices, [])
    }
}

impl Vertices {
    /// Two peaceable armies, from the vertices of each.
    pub fn armies(
        white: impl IntoIterator<Item = u32>,
        black: impl IntoIterator<Item = u32>,
    ) -> Self {
        let white = white.into_iter().map(|vertex| Choice(vertex.into()));
        let black = black.into_iter().map(|vertex| Choice(vertex.into()).of_kind(1));
        Self(white.chain(black).collect())
    }

    /// The vertices whose piece is of one kind, in ascending order. All pieces are of kind 0, but for the black one
    /// of two peaceable armies, which is kind 1.
    pub fn of_kind(&self, kind: usize) -> impl Iterator<Item = u32> {
        let Self(solution) = self;
        let choices = solution.choices().iter().filter(move |choice| choice.kind() == kind);
        choices.map(|choice| choice.index() as u32)
    }
}

impl Graph {
    /// The largest independent sets of a graph whose vertices are numbered from 0. A repeated edge counts
    /// once, and a loop not at all. There may be 4 million vertices and 20 million edges.
    pub fn new(vertices: u32, edges: impl IntoIterator<Item = (u32, u32)>) -> Result<Self> {
        limits::VERTICES.check("the graph", vertices.into())?;
        let mut pairs = Vec::new();
        for (count, (a, b)) in (1..).zip(edges) {
            limits::EDGES.check("the graph", count)?;
            if a.max(b) >= vertices {
                return Err(Error::Invalid(format!(
                    "the edge ({a}, {b}) is not in a graph of {vertices} vertices, which count from 0"
                )));
            }
            if a != b {
                pairs.push((a.min(b) as usize, a.max(b) as usize));
            }
        }
        pairs.sort_unstable();
        pairs.dedup();

        // In this order each vertex meets its lower neighbours first, and then its higher ones.
        let both_ways = |&(a, b): &(usize, usize)| [(a, ChoiceId::new(b)), (b, ChoiceId::new(a))];
        let neighbours = Lists::grouped(vertices as usize, || pairs.iter().flat_map(both_ways));
        Ok(Self { neighbours, names: Arc::default(), rules: Rules::default(), pieces: None })
    }

    /// The same graph with this number of pieces. The default is [`Pieces::Min`] under the dominating
    /// rules, and otherwise [`Pieces::Max`].
    #[must_use]
    pub fn with_pieces(self, pieces: Pieces) -> Self {
        Self { pieces: Some(pieces), ..self }
    }

    /// The same graph under another rule.
    pub fn with_rule(self, rule: Rule) -> Result<Self> {
        let rules = Rules { rule, ..self.rules }.checked()?;
        Ok(Self { rules, ..self })
    }

    /// The same graph, in which a piece's number of occupied neighbours is in `range`, whatever the rule says.
    pub fn with_piece_attackers(self, range: impl RangeBounds<u32>) -> Result<Self> {
        let piece_attackers = Some(Attackers::of(range)?);
        let rules = Rules { piece_attackers, ..self.rules }.checked()?;
        Ok(Self { rules, ..self })
    }

    /// The same graph, in which an empty vertex's number of occupied neighbours is in `range`, whatever the rule says.
    pub fn with_empty_attackers(self, range: impl RangeBounds<u32>) -> Result<Self> {
        let empty_attackers = Some(Attackers::of(range)?);
        let rules = Rules { empty_attackers, ..self.rules }.checked()?;
        Ok(Self { rules, ..self })
    }

    /// The number of vertices.
    pub fn vertex_count(&self) -> u32 {
        self.neighbours.len() as u32
    }

    /// The name of each vertex, if the graph was [read](crate::format::read_graph) from a list of edges. Otherwise there are none.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// A vertex as one word: its number from 1, or its name, in quotes if that has a separator.
    pub(crate) fn vertex_name(&self, vertex: usize) -> String {
        match self.names.get(vertex) {
            None => (vertex + 1).to_string(),
            Some(name)
                if name
                    .contains(|symbol: char| symbol.is_whitespace() || ",;".contains(symbol)) =>
            {
                format!("\"{name}\"")
            }
            Some(name) => name.clone(),
        }
    }

    /// Each edge once, with its lower vertex first, in ascending order.
    pub fn edges(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..).zip(self.neighbours.iter()).flat_map(|(vertex, neighbours)| {
            let neighbours = neighbours.iter().map(|neighbour| neighbour.index() as u32);
            neighbours.filter(move |&other| vertex < other).map(move |other| (vertex, other))
        })
    }

    pub(crate) fn edge_count(&self) -> usize {
        self.neighbours.entries().len() / 2
    }

    /// The number of pieces, as given or by default.
    pub(crate) fn pieces(&self) -> Pieces {
        self.pieces.unwrap_or(self.rules.rule.optimum())
    }

    /// Whether the two ask for the same solutions.
    pub(crate) fn has_solutions_of(&self, other: &Self) -> bool {
        let Self { neighbours, names: _, rules, pieces: _ } = self;
        *neighbours == other.neighbours
            && self.pieces() == other.pieces()
            && rules.is_like(other.rules)
    }

    fn in_words(&self, pieces: Pieces) -> String {
        format!(
            "{} on a graph of {} {} and {}{}",
            self.rules.in_words(pieces, ["piece", "pieces"]),
            self.vertex_count(),
            if self.vertex_count() == 1 { "vertex" } else { "vertices" },
            counted(self.edge_count() as u64, "edge"),
            self.rules.ranges_in_words()
        )
    }
}

impl fmt::Display for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.in_words(self.pieces()))
    }
}
