//! Graphs read back from each form as people save it, and no form is guessed.
//! `bindings/python/tests` has the files that NetworkX itself writes.

use fastrand::Rng;
use itertools::Itertools;

use super::{pick, round_trips::resave};
use crate::{
    Graph,
    format::{GraphFormat, graph::GraphFile, read_graph, read_graph_as},
};

fn for_graphs(mut test: impl FnMut(&Graph, &mut Rng)) {
    for seed in 0..400 {
        let random = &mut Rng::with_seed(seed);
        let vertices = *pick(&[2, 3, 5, 9, 70], random);
        let pairs = (0..vertices).tuple_combinations();
        let edges = pairs.filter(|&pair| pair == (0, 1) || random.u8(..3) == 0).collect_vec();
        println!("seed {seed}: {edges:?}");
        test(&Graph::new(vertices, edges).unwrap(), random);
    }
}

fn both_ways(graph: &Graph) -> Vec<(u32, u32)> {
    graph.edges().flat_map(|(a, b)| [(a, b), (b, a)]).collect()
}

#[track_caller]
fn assert_same(read: &Graph, graph: &Graph) {
    assert_eq!(read.vertex_count(), graph.vertex_count());
    assert!(read.edges().eq(graph.edges()));
}

#[test]
fn a_list_of_edges_reads_back_with_its_names() {
    for_graphs(|graph, random| {
        let gap = *pick(&[" ", "\t", ",", ";", ", "], random);
        let prefix = *pick(&["", "v", "Zürich_"], random);
        let header = format!("from{gap}to\n");
        let above = *pick(&["", "# Undirected graph\n", "% sym\n", &header], random);
        let name = |vertex| format!("{prefix}{vertex}");
        let rows = graph.edges().map(|(a, b)| name(a) + gap + &name(b)).join("\n");
        let text = format!("{above}{rows}");
        let bytes = resave(&text, random);

        let named = read_graph_as(&bytes, GraphFormat::Edges).unwrap().value;
        let found = both_ways(&named)
            .into_iter()
            .map(|ends| [ends.0, ends.1].map(|vertex| named.names()[vertex as usize].clone()));
        let wanted = both_ways(graph).into_iter().map(|(a, b)| [name(a), name(b)]);
        assert!(found.sorted().eq(wanted.sorted()), "{text}");

        // With no form named, it is the same graph or a question.
        match read_graph(&bytes) {
            Ok(read) => assert_same(&read.value, &named),
            Err(error) => assert!(error.to_string().contains("could be"), "{error}"),
        }
    });
}

#[test]
fn the_words_of_a_header_are_vertices_if_other_edges_have_them() {
    let names = |text| read_graph(text).unwrap().value.names().join(" ");
    assert_eq!(names("start end\nstart a"), "start end a");
    assert_eq!(names("end,start\na,b"), "a b");
}

#[test]
fn metis_reads_back_and_is_never_taken_for_a_list_of_edges() {
    for_graphs(|graph, random| {
        let arcs = both_ways(graph);
        let neighbours =
            |vertex| arcs.iter().filter(|arc| arc.0 == vertex).map(|arc| arc.1 + 1).join(" ");
        let end = *pick(&["\n", "\r\n", " \n"], random);
        let header = format!("{} {}", graph.vertex_count(), graph.edge_count());
        let lines = (0..graph.vertex_count()).map(neighbours);
        let text = ["% A comment".to_owned(), header].into_iter().chain(lines).join(end) + end;

        assert_same(&read_graph_as(&text, GraphFormat::Metis).unwrap().value, graph);
        assert!(read_graph(&text).unwrap_err().to_string().contains("METIS"), "{text}");
    });
}

#[test]
fn a_matrix_reads_back_by_its_header() {
    for_graphs(|graph, random| {
        let (values, value) =
            *pick(&[("pattern", ""), ("integer", " 1"), ("real", " 1.0")], random);
        let (symmetry, entries) = match random.bool() {
            true => ("general", both_ways(graph)),
            false => ("symmetric", graph.edges().map(|(a, b)| (b, a)).collect()),
        };
        let side = graph.vertex_count();
        let rows = entries.iter().map(|(a, b)| format!("{} {}{value}", a + 1, b + 1)).join("\n");
        let text = format!(
            "%%MatrixMarket matrix coordinate {values} {symmetry}\n%\n{side} {side} {}\n{rows}",
            entries.len()
        );
        assert_same(&read_graph(resave(&text, random)).unwrap().value, graph);
    });
}

#[test]
fn graph6_reads_the_example_of_its_specification_and_long_sizes() {
    let example = Graph::new(5, [(0, 2), (0, 4), (1, 3), (3, 4)]).unwrap();
    assert_same(&read_graph(">>graph6<<DQc\n").unwrap().value, &example);

    // The 1,953 pairs of 63 vertices take 326 characters, and the last pair is the third bit of the last.
    let long = format!("~??~{}G", "?".repeat(325));
    let file = GraphFile { format: Some(GraphFormat::Graph6), name: "", has_several: true };
    let several = file.read(format!("DQc\r\n\r\n{long}\r\n?\r\n").as_bytes()).unwrap().value;
    assert_eq!(several.len(), 3);
    assert_same(&several[1], &Graph::new(63, [(61, 62)]).unwrap());
    assert_eq!(several[2].vertex_count(), 0);
}

#[test]
fn weights_directions_and_doubts_are_refused_by_name() {
    use GraphFormat::{Edges, Graph6, Metis};
    let market = "%%MatrixMarket matrix coordinate";
    for (form, text, why) in [
        (None, "a b 0.5\nb c 2", "weights"),
        (None, "a b {'weight': 2}", "weights"),
        (None, "a -> b", "directed"),
        (None, "# Directed graph\n5 6\n6 5\n6 7", "directed"),
        (None, "# Nodes: 4 Edges: 2\n5 6\n6 7", "promises 4 vertices"),
        (None, "4 2\n0 1\n1 2", "numbers of vertices and of edges"),
        (None, "left,right\n1,2\n2,3", "a header"),
        (None, "a b\nb NA", "missing"),
        (None, "7 9\n7.0 8", "another way"),
        (None, "7 9\n8 7E+00", "another way"),
        (None, "é a\ne\u{301} a", "another way"),
        (None, "5 6\n#DIV/0! 7", "missing"),
        (None, "My graph\nhub x\nhub y", "a title"),
        (None, "0,1\nAnn,Bob\nBob,Cy", "a header"),
        (None, "[[0 1]\n [1 2]]", "brackets"),
        (Some(Edges), "(0, 1)\n(1, 2)", "brackets"),
        (None, "#a,#b\nx,#a", "a comment or an edge"),
        (None, "1: 2\n2: 1", "colon"),
        (None, "% bip unweighted\n1 1\n1 2\n2 2", "bipartite"),
        (None, "My graph,\nMy,x\nMy,y", "a title"),
        (None, "from,to\na,b\nfrom,to\nb,c", "not the first line"),
        (None, &format!("{market} real symmetric\n2 2 1\n2 1 0.5"), "weight"),
        (None, &format!("{market} pattern general\n2 2 1\n2 1"), "directed"),
        (None, &format!("{market} pattern symmetric\n2 2 2\n2 1"), "promises 2 entries"),
        (None, &format!("{market} pattern symmetric\n9000000 9000000 0"), "limit"),
        (Some(Metis), "2 1 001\n2 5\n1 5", "weights"),
        (Some(Metis), "3 1\n2\n3\n", "directed"),
        (Some(Metis), "9000000 0", "limit"),
        (Some(Graph6), "&DI?AO?", "directed"),
        (Some(Graph6), ":Fa@x^", "sparse6"),
        (Some(Graph6), "DQ", "copy the whole line"),
        (Some(Graph6), "DQc\nDQc", "second graph"),
        (Some(Graph6), "~~~~~~~~", "limit"),
    ] {
        let read = form.map_or_else(|| read_graph(text), |form| read_graph_as(text, form));
        let error = read.unwrap_err().to_string();
        assert!(error.contains(why), "{text}: {error}");
    }
}
