//! Supplies of tiles, packings, given tiles and further Sudokus, through every command and as they were stored.
//! `src/tests/puzzles.rs` compares such answers with brute force.
#![cfg(all(unix, feature = "cli"))]

use crate::common::{self, Shell, run};

/// The name of each stored example, its problem, and its count.
const PUZZLES: [(&str, &str, &str); 6] = [
    ("supply", "tetrominoes 2x4 --copies 0..2 --copies O=0", "3"),
    ("packing", "dominoes 2x3 --packing", "22"),
    ("exempt", "trominoes --board fixtures/puzzles/exempt.txt --legend '?=exempt'", "11"),
    ("given", "trominoes 3x4 --given fixtures/puzzles/given.txt", "4"),
    ("jigsaw", "--sudoku fixtures/puzzles/one.txt --regions fixtures/puzzles/boxes.txt", "6"),
    ("diagonals", "--sudoku fixtures/puzzles/one.txt --diagonals", "12"),
];

#[test]
fn every_command_takes_them() {
    let six = ("six", "--sudoku fixtures/puzzles/six.txt", "1");
    for (_, problem, count) in PUZZLES.into_iter().chain([six]) {
        let shell = common::assert_every_command_takes(problem, count);
        for proof in ["lrat", "sumcheck", "veripb"] {
            shell
                .run(&format!("boardcover verify {problem} --proof {proof} --certificate {proof}"))
                .answers(count);
            shell.run(&format!("boardcover check --certificate {proof}")).answers(count);
        }
    }
}

#[test]
fn stored_certificates_and_jobs_open() {
    let shell = Shell::new();
    let run = |command: String| shell.run(&format!("cd fixtures && boardcover {command}"));
    for (name, _, count) in PUZZLES {
        run(format!("check --certificate certificates-7/{name}")).answers(count);
        run(format!("check --certificate certificates-8/{name}")).answers(count);
        run(format!("job run jobs-4/{name}")).exits(0);
        run(format!("job merge jobs-4/{name}")).answers(count);
    }
}

#[test]
#[ignore = "needs Python"]
fn stored_sumchecks_pass_the_script_that_came_with_them_and_todays() {
    let shell = Shell::new();
    for (name, _, count) in PUZZLES {
        for script in [
            "fixtures/certificates-8/supply/check.py",
            "$PROJECT/src/proof/check/sumcheck/check.py",
        ] {
            shell
                .run(&format!(r#"python3 -I "{script}" fixtures/certificates-8/{name}"#))
                .answers(count);
        }
    }
}

#[test]
fn a_certificate_whose_puzzle_was_changed_is_rejected() {
    for (name, script) in [
        ("supply", r#"s/"0..2"/"0..1"/"#),
        ("packing", "s/^???/.??/"),
        ("given", "/^given/d"),
        ("jigsaw", "s/^AAAB/AABA/"),
        ("diagonals", "/^diagonals/d"),
        ("diagonals", "s/^format = 7/format = 4/; s/^format = 8/format = 5/"),
    ] {
        for format in [7, 8] {
            let folder = format!("fixtures/certificates-{format}/{name}");
            let change = format!("sed -i '{script}' {folder}/certificate.toml");
            run(&format!("{change} && boardcover check --certificate {folder}")).exits(1);
        }
    }
}

#[test]
fn stored_formulas_decode() {
    let shell = Shell::new();
    let decode =
        |name| shell.run(&format!("cd fixtures/cnf-3 && boardcover decode {name}.cnf {name}.out"));
    decode("names").answers("x y");
    decode("packing").answers("DD.");
}

#[test]
fn what_has_no_meaning_is_refused() {
    for (arguments, why) in [
        ("pentominoes 3x5 --copies Q=1", "Q"),
        ("pentominoes 3x5 --copies 2..1", "2..1"),
        ("queens 5 --packing", "--packing"),
        ("dominoes 4 --diagonals", "--diagonals"),
        ("dominoes 3x4 --given fixtures/puzzles/given.txt", "given.txt"),
        ("trominoes 6 --given fixtures/puzzles/given.txt", "given.txt"),
        ("--sudoku fixtures/puzzles/six.txt --regions fixtures/puzzles/boxes.txt", "cells"),
    ] {
        run(&format!("boardcover count {arguments}")).exits(2).prints("").says(why);
    }
}
