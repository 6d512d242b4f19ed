//! Files of many puzzles, and graphs in other forms.
#![cfg(all(unix, feature = "cli"))]

use itertools::Itertools;

use crate::common::{self, Shell, run};

#[test]
fn many_sudokus_are_answered_in_order_on_any_number_of_threads() {
    // Each is a relabelling of one solution without its first row, and every seventh has a clash.
    let rows = "456789123789123456231564897564897231897231564312645978645978312978312645";
    let (puzzles, answers): (Vec<_>, Vec<_>) = ('1'..='9')
        .permutations(9)
        .take(1500)
        .enumerate()
        .map(|(number, labels)| {
            let relabel = |digit: u8| labels[usize::from(digit - b'1')];
            let rest: String = rows.bytes().map(relabel).collect();
            match number % 7 {
                0 => (format!("11.......{rest}"), "no solution".to_owned()),
                _ => (format!(".........{rest}"), labels.iter().join("") + &rest),
            }
        })
        .unzip();

    let shell = Shell::new();
    std::fs::write(shell.path("many"), puzzles.join("\n")).unwrap();
    let solve = "boardcover solve --sudoku many --cases --format squares";
    for threads in [1, 3] {
        shell.run(&format!("{solve} --threads {threads}")).answers(&answers.join("\n"));
    }
    shell.run(&format!("set -o pipefail; {solve} | head -1")).answers("no solution");
    shell.run(&format!("echo 12 >> many; {solve}")).exits(2).prints("").says("line 1500");
}

#[test]
fn a_file_has_the_regions_of_several_puzzles() {
    let grids = r"AABB\nAABB\nCCDD\nCCDD\n\nAAAA\nBBBB\nCCCC\nDDDD\n\nABCDDDDDDDDDDDDD\n";
    let count = |options: &str| run(&format!("printf '{grids}' | boardcover count {options}"));
    count("rooks --regions - --cases").answers("16\n24\n0");
    count("rooks --regions -").exits(2);
}

#[test]
fn a_file_has_several_graphs_in_graph6() {
    // A path and a cycle of three vertices, and a clique of four.
    let count = |options: &str| {
        run(&format!(r"printf 'Bg\nBw\nC~\n' > few.g6; boardcover count --graph few.g6 {options}"))
    };
    count("--pieces any --cases").answers("5\n4\n5");
    count("--pieces any").exits(2).says("--cases");
}

#[test]
fn the_vertices_of_a_list_keep_their_names() {
    let shell = common::assert_every_command_takes("--graph fixtures/puzzles/star.csv", "1");
    let star = "--graph fixtures/puzzles/star.csv";
    shell.run(&format!("boardcover solve {star}")).answers("x y");
    shell.run(&format!("boardcover solve {star} --format json")).shows(r#""names":["x","y"]"#);
    shell.run(&format!("boardcover count {star} --frequencies")).answers("hub 0\nx 1\ny 1");
    shell.run(&format!("echo hub x | boardcover check {star} --placement -")).exits(1).says("hub");
}

#[test]
fn an_ending_or_an_option_settles_the_form() {
    let write = r"printf '3 3\n2 3\n1 3\n1 2\n' | tee pairs > pairs.graph";
    let count = |options: &str| run(&format!("{write}; boardcover count -k any --graph {options}"));
    count("pairs").exits(2).says("--graph-format metis").says("--graph-format edges");
    count("pairs.graph").answers("4");
    count("pairs --graph-format metis").answers("4");
    count("pairs --graph-format edges").answers("4").says("from a vertex to itself");
}
