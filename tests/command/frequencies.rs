//! What `--frequencies` prints. `src/tests/frequencies.rs` compares the numbers with brute force.
#![cfg(all(unix, feature = "cli"))]

use crate::common::run;

#[test]
fn each_family_has_its_lines() {
    for (input, problem, lines) in [
        (r"..*\n.#.\n", "kings --board - -k any", "2 1 *\n2 # 3"),
        ("", "kings 1x3 -k 1 --with king=1", "1 0 1\n\n1 0 1"),
        ("", "dominoes 1x4", "D:a1,b1 1\nD:c1,d1 1"),
        (r"p edge 3 2\ne 1 2\ne 2 3", "--graph - -k any", "1 2\n2 1\n3 2"),
        (r"a b\na b\na\nb\nb\n", "--cover -", "1 1\n2 2\n3 1\n4 1"),
    ] {
        for command in ["count", "verify"] {
            run(&format!("printf '{input}' | boardcover {command} {problem} --frequencies"))
                .answers(lines);
        }
    }
    run("boardcover count --sudoku fixtures/puzzles/one.txt --frequencies | head -2")
        .prints("1 1 1 72\n1 2 2 24");
}

#[test]
fn several_tables_stand_apart_and_stderr_has_their_totals() {
    run("echo 1 2 | boardcover count rooks - --frequencies")
        .answers("1\n\n1 1\n1 1")
        .says("2 solutions in all");
}

#[test]
fn a_second_sweep_confirms_what_no_search_can_reach() {
    let ran = run("boardcover verify kings 8x24 -k any --frequencies --format json");
    ran.exits(0).shows(r#""verdict":"agreed""#).shows(r#""frequencies":[{"#);
}

#[test]
fn a_heat_map_needs_squares() {
    run("boardcover count dominoes 4 --shape aztec --frequencies --format svg")
        .exits(0)
        .shows("the 1024 solutions")
        .shows("</svg>");
    run("boardcover count --graph encodings/hexagon.col --frequencies --format svg")
        .exits(2)
        .says("needs squares");
}

#[test]
fn a_run_that_is_stopped_prints_no_table() {
    run("boardcover count queens 24 --frequencies --time-limit 0.2s").exits(3).prints("unknown");
}

#[test]
fn other_tables_and_classes_are_refused() {
    for option in ["--unique", "--by-size", "--by-symmetry", "--checkpoint job"] {
        run(&format!("boardcover count queens 6 --frequencies {option}")).exits(2).prints("");
    }
}
