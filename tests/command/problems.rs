//! Ranges, kinds, quotas, graphs and several boards, through every command. `src/tests/variants.rs` compares
//! their answers with brute force.
#![cfg(all(unix, feature = "cli"))]

use crate::common::{self, Shell, run};

const PROBLEMS: [(&str, &str); 7] = [
    ("queens 4 --rule total-dominating", "12"),
    ("wazirs 4 --empty-attackers 1", "2"),
    (
        "kings --board fixtures/marks.txt --legend '+=target,?=exempt' --piece-attackers 0..1 --empty-attackers 1..2",
        "18",
    ),
    ("rooks 4 -k 2 --with knights=4", "8"),
    ("queens 4 --rule peaceable", "112"),
    ("kings --regions encodings/one-star.txt", "1"),
    ("--graph encodings/hexagon.col --rule total-dominating", "143"),
];

#[test]
fn every_command_takes_each_kind_of_problem() {
    for (problem, count) in PROBLEMS {
        common::assert_every_command_takes(problem, count);
    }
}

#[test]
fn a_combination_with_no_meaning_is_refused_with_the_reason() {
    let shell = Shell::new();
    for (arguments, reason) in [
        ("count queens 5 --rule peaceable --with kings=1", "two kinds of one size"),
        ("count queens 5 --rule peaceable --quota 1", "two kinds of one size"),
        ("count queens 5 --rule peaceable --piece-attackers 1", "their own side"),
        ("count queens 5 --rule peaceable --by-symmetry", "or peaceable armies"),
        ("count kings 5x6 --quota 1", "needs a square board"),
        ("count kings 6 --quota 1 -k 5", "takes 6 kings, not 5"),
        ("count kings 7 --regions encodings/one-star.txt", "the regions are 6x6"),
        ("count queens 5 --shifts --topology torus", "--unique"),
        ("count queens 5 --shifts --unique", "joined edges"),
        ("count queens 5x6 --invariant diagonal", "no symmetry"),
        ("count queens 5 --piece-attackers 3..1", "smaller number first"),
        ("count queens 5 --with kings", "knights=4"),
        ("count --graph encodings/hexagon.col --unique", "reflections; so it takes no --unique"),
        ("count --graph encodings/hexagon.col --quota 1", "so it takes no --quota"),
        ("count --cover encodings/shifts.dlx --with kings=1", "takes no --with"),
        ("count --cover encodings/shifts.dlx --pieces 2 --unique", "takes no --pieces or --unique"),
        ("count --sudoku fixtures/sudoku.txt --graph encodings/hexagon.col", "takes no --graph"),
        ("count queens --graph encodings/hexagon.col", "takes no PIECE"),
        ("count queens 4 --board encodings/masked.txt", "SIZE or --board, not both"),
        ("count queens 4 --unique --invariant half-turn", "not both"),
        ("count queens 4..8:0", "a step of 0"),
        ("count queens 4 --cases", "--board FILE"),
        ("export kings 4 --quota 1 --to graph", "cannot state"),
        ("count queens 12 --piece-attackers 1 --engine join", "engines that fit"),
        ("count knights 5 --rule peaceable --engine armies", "engines that fit"),
    ] {
        shell.run(&format!("boardcover {arguments}")).exits(2).prints("").says(reason);
    }
}

#[test]
fn a_published_count_is_only_for_its_own_problem() {
    run("boardcover verify queens 6").answers("4").says("A000170");
    for variant in [
        "--piece-attackers 0..1",
        "--empty-attackers 2..",
        "--with king=1",
        "--regions encodings/one-star.txt --rule nonattacking",
    ] {
        run(&format!("boardcover verify queens 6 {variant}")).exits(0).says("no published value");
    }
}

#[test]
fn queens_with_regions_must_name_their_rule() {
    run("boardcover count queens --regions encodings/one-star.txt").exits(2).says("ask for kings");
    run("boardcover count queens --regions encodings/one-star.txt --rule nonattacking")
        .answers("0");
}

#[test]
fn a_family_of_sizes_names_the_side_that_varies() {
    run("boardcover count queens 4..9:2").answers("4 2\n6 4\n8 92");
    run("boardcover count queens 8,5").answers("8 92\n5 10");
    run("boardcover max kings 3x1..3").answers("1 2\n2 2\n3 4");
    run("boardcover max kings 4,5x3").answers("4 4\n5 6");
}

#[test]
fn a_contests_boards_are_answered_in_turn() {
    let cases =
        |text: &str| run(&format!("printf '{text}' | boardcover max bishops --board - --cases"));
    for text in
        ["3\\n...\\n...\\n...\\n2\\n.*\\n..\\n", "2\\n3\\n...\\n...\\n...\\n2\\n.*\\n..\\n0\\n"]
    {
        cases(text).answers("4\n2");
    }
    cases("3\\n...\\n...\\n...\\n2\\n.?\\n..\\n").exits(2).prints("").says("line 6");
}

#[test]
fn pictures_show_kinds_and_regions() {
    let fills = |problem: &str| {
        run(&format!(
            r#"boardcover solve {problem} --format svg | grep -o 'fill="[^"]*"' | sort -u | wc -l"#
        ))
        .stdout
        .trim()
        .parse::<u32>()
        .unwrap()
    };
    assert!(fills("kings --regions encodings/one-star.txt") >= fills("kings 6 --quota 1") + 4);
    run("boardcover solve queens 5 --rule peaceable --format svg").shows("♕").shows("♛");
    run("boardcover solve queens 5 --rule peaceable | tr -cd Qq | fold -w 1 | LC_ALL=C sort | tr -d '\\n'").answers("QQQQqqqq");
}

/// The models are PicoSAT's.
#[test]
fn stored_formulas_with_kinds_regions_or_vertices_decode() {
    for (name, solution) in [
        ("kinds", "K..+\n..#.\n.R*.\n+..K"),
        ("regions", ".K....\n...K..\nK.....\n.....K\n..K...\n....K."),
        ("graph", "2 4 7 10 13 16 18"),
    ] {
        run(&format!("cd fixtures/cnf-2 && boardcover decode {name}.cnf {name}.out"))
            .answers(solution);
    }
    run("cd fixtures/cnf-2 && sed -i 's/boardcover cnf 2/boardcover cnf 4/' graph.cnf && boardcover decode graph.cnf graph.out").exits(2).says("upgrade");
}

#[test]
fn the_library_refuses_what_the_command_refuses() {
    use boardcover::{Board, Error, Pieces, Problem, Question, Solver, Tiling, Turn};
    let says = |error: Error, words: &str| assert!(error.to_string().contains(words), "{error}");
    let symmetric = Problem::queens(6).unwrap().invariant_under(Turn::Half).unwrap();
    says(Solver::new().max(&symmetric).unwrap_err(), "invariant");
    says(Solver::new().verify(&symmetric, Question::Min, &[]).unwrap_err(), "invariant");
    let pentominoes =
        Tiling::new("pentominoes".parse().unwrap(), Board::square(5).unwrap()).unwrap();
    says(
        Solver::new().count(&Box::new(pentominoes.with_pieces(Pieces::Exactly(5)))).unwrap_err(),
        "all 12",
    );
}
