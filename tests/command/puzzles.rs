//! Tilings, Sudoku, other programs' covers and random solutions, through every command.
//! `src/tests/puzzles.rs` compares their answers with brute force.
#![cfg(all(unix, feature = "cli"))]

use crate::common::{self, Shell, run};

#[test]
fn every_command_takes_a_tiling_and_a_sudoku() {
    for (problem, count) in [
        ("trominoes 3x4", "23"),
        ("mixed 2x4 --piece-file fixtures/tiles.toml --topology cylinder", "8"),
        ("--sudoku fixtures/sudoku.txt", "12"),
    ] {
        let shell = common::assert_every_command_takes(problem, count);
        for format in ["squares", "svg"] {
            let solve = format!("boardcover solve {problem} --format {format}");
            shell
                .run(&format!("{solve} | boardcover check {problem} --placement -"))
                .answers("valid");
        }
    }
}

#[test]
fn sixteen_by_sixteen_dominoes_are_proved() {
    // Kasteleyn's product formula gives this.
    run("boardcover verify dominoes 16").answers("2444888770250892795802079170816").says("a proof");
}

#[test]
fn a_board_that_plainly_has_no_tiling_is_not_searched() {
    let mutilated =
        r"seq 3600 | sed '1s/.*/*/; $s/.*/*/; s/[0-9]\+/./' | tr -d '\n' | fold -w 60 > b";
    for (problem, reason) in [
        ("dominoes --board b", "row plus column"),
        ("dominoes 99", "area"),
        ("tetrominoes 4x5 --copies 1", "marked"),
    ] {
        run(&format!("{mutilated}; boardcover solve {problem}"))
            .answers("no solution")
            .says(reason);
    }
    run(&format!("{mutilated}; boardcover verify dominoes --board b"))
        .answers("0")
        .says("colouring");
}

#[test]
fn a_file_of_sudokus_is_answered_in_turn() {
    let cases =
        |lines: &str| run(&format!("printf '{lines}' | boardcover count --sudoku - --cases"));
    cases(r"................\n11..............\n1.....2.........\n")
        .answers("288\n0\n12")
        .says("row 1, column 1 clashes with the one at row 1, column 2");
    cases(r"................\n1.....5.........\n").exits(2).prints("").says("line 2");
}

#[test]
fn a_wrong_solution_is_told_why() {
    for (problem, solution, reason) in [
        ("dominoes 2x3", r"AAA\nBBC", "no tile has the shape"),
        ("dominoes 2x3", r"AA.\nBB.", "is not covered"),
        ("trominoes 2x3 --copies 1", r"AAA\nBBB", "copies of tile I is 2, not 1"),
        ("--sudoku fixtures/sudoku.txt", "2134432112433412", "is given as 1"),
        ("--sudoku fixtures/sudoku.txt", "1243432134122143", "clashes"),
        ("--cover encodings/shifts.dlx", "1", "late"),
    ] {
        run(&format!("printf '{solution}' | boardcover check {problem} --placement -"))
            .exits(1)
            .prints("invalid")
            .says(reason);
    }
}

#[test]
fn a_cover_in_two_forms_needs_one_to_be_named() {
    let count = |text: &str, options: &str| {
        run(&format!("printf '{text}' | boardcover count --cover - -q {options}"))
    };
    count(r"0 1\n1 0\n0 1\n1 0\n", "").exits(2).says("`matrix`");
    count(r"0 1\n1 0\n0 1\n1 0\n", "--cover-format knuth").answers("3");
    assert_eq!(count(r"0 1\n1 0\n0 1\n1 0\n", "--cover-format matrix").answers("4").stderr, "");
    count(r"a//b c[1]\na//b c[1]\n", "--cover-format knuth").answers("1");
    count("[[1,0],[0,1],[1,1]]", "").answers("2");
    count(r"a b\na |3\nb |4\n", "").exits(2).says("DLX5");
    count(r"p xc 2 0\n1 0\n3 0\n", "").exits(2).says("line 3").says("`numbers`");
}

#[test]
fn what_could_be_misread_is_read_rightly_or_refused() {
    let with = |text: &str, arguments: &str| {
        run(&format!("printf '{text}' > f; boardcover {arguments} f -q"))
    };
    with(r"a b | x\n1 0 1\n0 1 0\n1 . .\n", "count --cover").answers("2");
    with(r"0,1,2\n1,0,1\n0,1,0\n", "solve --format options --cover").shows("0 2");
    with(r"1,0,2\n0,1,0\n1,0,1\n", "count --cover").exits(2).says("line 1");
    with(r"// note\n[[1,0],[0,1]]\n", "count --cover").exits(2).says("JSON");
    with(r"1.....2.........\n1xxxxx2xxxxxxxx.\n", "count --cases --sudoku").exits(2).says("`x`");
    with(r"[[1, 0, 0, 0],\n[0, 0, 2, 0],\n[0, 0, 0, 0],\n[0, 0, 0, 0]]", "count --sudoku")
        .answers("12");
    with(r####"[t]\ntiles = { T = "### / .#." }"####, "count t 4 --piece-file")
        .exits(2)
        .says("no spaces");
    // The one solution is option 1, whose items are also the numbers of options.
    let check = |format: &str| {
        let arguments = format!(
            "solve --cover f --format {format} -q | boardcover check --placement - --cover"
        );
        with(r"1 2 3\n1 2 3\n1\n2\n", &arguments)
    };
    check("text").answers("valid");
    check("options").exits(2).says("in brackets");
}

#[test]
fn a_combination_with_no_meaning_or_past_a_limit_is_refused() {
    let shell = Shell::new();
    shell.run(r#"printf '[long]\ntiles = { A = "%s" }\n' $(yes '#' | head -n 401 | tr -d '\n') > long.toml"#).exits(0);
    shell.run(r##"(echo '[many.tiles]'; seq 2001 | sed 's/$/ = "#"/') > many.toml"##).exits(0);
    for (arguments, reason) in [
        ("count dominoes 4 --rule dominating", "tiles attack nothing"),
        ("count dominoes+trominoes 2x3", "list them in a piece file"),
        ("count queens 4 --copies 2", "not tiles, such as pentominoes, so they take no --copies"),
        ("count dominoes 4 --copies 0", "1 or more"),
        ("count dominoes 4x6 --invariant diagonal", "no symmetry"),
        ("count --sudoku fixtures/sudoku.txt --unique", "takes no --unique"),
        ("count queens 4 --cover-format matrix", "--cover FILE"),
        ("solve queens 6 --random --all", "cannot be used with"),
        ("solve queens 6 --format options", "formats are"),
        ("export dominoes 4 --to graph", "no graph"),
        ("solve queens 6 --random --limit 1000001", "1000000 solutions"),
        ("count pentominoes 1000", "50000000 entries"),
        ("count long 4 --piece-file long.toml", "400 squares"),
        ("count many 4 --piece-file many.toml", "2000 tiles"),
    ] {
        shell.run(&format!("boardcover {arguments}")).exits(2).prints("").says(reason);
    }
}

#[test]
fn a_random_tiling_is_drawn_among_very_many() {
    let draw = "boardcover solve dominoes 16 --random --seed";
    run(&format!("{draw} 0 > a; {draw} 1 > b; ! cmp -s a b && {draw} 0 --threads 1 --memory-limit 20MB | cmp - a && boardcover check dominoes 16 --placement a"))
        .answers("valid");
}

/// The models are PicoSAT's.
#[test]
fn stored_formulas_of_puzzles_decode() {
    for (name, solution) in [("tiling", "LLAL\nBLAB"), ("sudoku", "1243\n4321\n3412\n2134")] {
        run(&format!("cd fixtures/cnf-2 && boardcover decode {name}.cnf {name}.out"))
            .answers(solution);
    }
}

#[test]
fn a_sudoku_in_the_symbols_from_0_is_answered_in_those() {
    let shell = common::assert_every_command_takes("--sudoku fixtures/cnf-3/sudoku.txt", "1");
    shell.run("gunzip fixtures/cnf-3/sudoku.cnf.gz").exits(0);
    let solution = shell.run("tr . 0 < fixtures/cnf-3/sudoku.txt | sed '$s/^0/F/'").stdout;
    shell.run("boardcover solve --sudoku fixtures/cnf-3/sudoku.txt").answers(solution.trim_end());
    // The model is PicoSAT's.
    shell
        .run("cd fixtures/cnf-3 && boardcover decode sudoku.cnf sudoku.out")
        .answers(solution.trim_end());
    shell
        .run("cd fixtures/cnf-3 && grep -v 'c symbols' sudoku.cnf | boardcover decode - sudoku.out")
        .exits(2)
        .says("missing");
    for proof in ["lrat", "sumcheck"] {
        let verify = format!(
            "boardcover verify --sudoku fixtures/cnf-3/sudoku.txt --proof {proof} --certificate {proof}"
        );
        shell.run(&format!("{verify} && boardcover check --certificate {proof}")).answers("1\n1");
    }
}
