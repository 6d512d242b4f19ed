//! Graphs, in the forms that collections and programs have them. `docs/formats.md` has an example of each.

mod common;
mod dimacs;
mod edges;
mod graph6;
mod market;
mod metis;
mod solution;

use std::path::Path;

pub(crate) use self::{
    dimacs::{edges_text, read_edges_text, write_graph},
    solution::read_solution,
};
use super::Reading;
use crate::{
    base::{
        error::{Error, Result},
        message::{Setting, message},
        named::named,
        text,
    },
    problem::graph::Graph,
};

/// A way to write a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GraphFormat {
    /// `p edge VERTICES EDGES`, and then `e U V` for each edge; or the same as PACE has it.
    Dimacs,
    /// A pair of names on each line. The graph keeps the [names](Graph::names).
    Edges,
    /// `VERTICES EDGES`, and then a line with the neighbours of each vertex.
    Metis,
    /// The places of the entries of a symmetric matrix.
    MatrixMarket,
    /// A graph on one line, as nauty writes it.
    Graph6,
}
named!(GraphFormat, "form of graph":
    Dimacs = "dimacs",
    Edges = "edges",
    Metis = "metis",
    MatrixMarket = "matrix-market",
    Graph6 = "graph6",
);

/// Reads a graph in the form that its header names. With none it is a list of edges, unless it could also be
/// something else. Vertices count from 0 in the result.
///
/// ```
/// use boardcover::format::read_graph;
///
/// let path = read_graph("p edge 3 2\ne 1 2\ne 2 3")?.value;
/// assert!(path.edges().eq([(0, 1), (1, 2)]));
/// assert_eq!(read_graph("hub x\nhub y")?.value.names(), ["hub", "x", "y"]);
/// # Ok::<(), boardcover::Error>(())
/// ```
pub fn read_graph(bytes: impl AsRef<[u8]>) -> Result<Reading<Graph>> {
    let file = GraphFile { format: None, name: "", has_several: false };
    Ok(file.read(bytes.as_ref())?.map(|mut graphs| graphs.remove(0)))
}

/// Reads a graph in one form.
pub fn read_graph_as(bytes: impl AsRef<[u8]>, format: GraphFormat) -> Result<Reading<Graph>> {
    let file = GraphFile { format: Some(format), name: "", has_several: false };
    Ok(file.read(bytes.as_ref())?.map(|mut graphs| graphs.remove(0)))
}

/// What is known of a file before it is read.
pub(crate) struct GraphFile<'a> {
    pub format: Option<GraphFormat>,
    pub name: &'a str,
    pub has_several: bool,
}

impl GraphFile<'_> {
    /// There is one graph, unless the file has several.
    pub fn read(&self, bytes: &[u8]) -> Result<Reading<Vec<Graph>>> {
        let text = &text::decode(bytes)?;
        let format = self.format.or_else(|| by_header(text)).or_else(|| self.by_ending());
        let reading = match format {
            Some(GraphFormat::Graph6) => return graph6::read(text, self.has_several),
            _ if self.has_several => {
                return Err(Error::Usage(message![
                    Setting::Cases,
                    " takes several graphs only in graph6; for that form give ",
                    Setting::GraphFormat.set_to(GraphFormat::Graph6)
                ]));
            }
            Some(GraphFormat::Dimacs) => dimacs::read(text),
            Some(GraphFormat::Metis) => metis::read(text),
            Some(GraphFormat::MatrixMarket) => market::read(text),
            Some(GraphFormat::Edges) => edges::read(text, self.format.is_some()),
            None => metis::require_unlike(text).and_then(|()| edges::read(text, false)),
        };
        Ok(reading?.map(|graph| vec![graph]))
    }

    fn by_ending(&self) -> Option<GraphFormat> {
        match Path::new(self.name).extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "graph" | "metis" => Some(GraphFormat::Metis),
            "g6" => Some(GraphFormat::Graph6),
            "edgelist" | "edges" => Some(GraphFormat::Edges),
            // These forms have headers, so such a file has lost its own.
            "col" | "clq" | "dimacs" | "gr" => Some(GraphFormat::Dimacs),
            "mtx" => Some(GraphFormat::MatrixMarket),
            _ => None,
        }
    }
}

fn by_header(text: &str) -> Option<GraphFormat> {
    if graph6::has_header(text) {
        Some(GraphFormat::Graph6)
    } else if market::has_header(text) {
        Some(GraphFormat::MatrixMarket)
    } else {
        dimacs::is_likely(text).then_some(GraphFormat::Dimacs)
    }
}
