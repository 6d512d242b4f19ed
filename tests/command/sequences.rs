//! Ranges, arrays and shapes, `formula`, and pieces that block.
#![cfg(all(unix, feature = "cli"))]

use crate::common::{Shell, run};

#[test]
fn an_array_goes_row_by_row_or_by_its_complete_antidiagonals() {
    run("boardcover max rooks 1..2x2,5").answers("1 2 1\n1 5 1\n2 2 2\n2 5 2");
    run("boardcover count rooks 1..3x1..9 -k 1 --antidiagonals")
        .answers("1 1\n2 2\n3 2\n4 3\n5 4\n6 3");
    run("boardcover verify rooks 2..3x4..5 -k 1 --antidiagonals --offset 0")
        .answers("0 8\n1 10\n2 12");
    run("boardcover count rooks 1..1x1..2 --by-size").answers("1 1 0 1\n1 1 1 1\n1 2 0 1\n1 2 1 2");
    run("boardcover estimate queens 4..4x5..5").exits(0).shows("4 5 nodes");
    run("boardcover compare queens 2..3x3..4 --engines dlx --runs 1 --format csv")
        .exits(0)
        .shows("\n3x4,");
    run("boardcover export kings 1..2x2..3 --to dimacs -o out -q && ls out | xargs")
        .answers("kings-1x2.cnf kings-1x3.cnf kings-2x2.cnf kings-2x3.cnf");
}

#[test]
fn an_offset_numbers_the_boards_for_every_command_and_for_a_b_file() {
    let shell = Shell::new();
    shell
        .run("boardcover count dominoes 3x2..6:2 --offset 1 | tee b.txt")
        .answers("1 3\n2 11\n3 41");
    let verify = "boardcover verify dominoes 3x2..6:2 --b-file b.txt";
    shell.run(&format!("{verify} --offset 1")).answers("1 3\n2 11\n3 41");
    shell.run(&format!("{verify} --offset 2")).exits(1).says("line 2");
    shell.run("echo 4 5 | boardcover count queens - --offset 7").answers("7 2\n8 10");
    shell.run("boardcover min kings 3,6 --offset 0 --format json").exits(0).shows("\"index\":1");
    shell.run("boardcover solve kings 1..2 --offset 0").exits(0).says("--offset has no effect");
    shell
        .run("boardcover export kings 2,4 --offset 1 --to dlx -o out -q && ls out | xargs")
        .answers("kings-1.dlx kings-2.dlx");

    let array = "kings 1..3x1..3 -k any";
    shell.run(&format!("boardcover count {array} --antidiagonals > a.txt")).exits(0);
    shell.run(&format!("boardcover verify {array} --antidiagonals --b-file a.txt")).exits(0);
    shell
        .run(&format!("boardcover verify {array} --b-file a.txt"))
        .exits(2)
        .says("--antidiagonals");
}

#[test]
fn a_shape_is_cut_from_a_square() {
    let cut = |shape: &str, side: u32| {
        run(&format!("boardcover solve kings {side} -k 0 --shape {shape} | xargs"))
    };
    cut("triangle", 3).answers(".** ..* ...");
    cut("dark", 2).answers("*. .*");
    cut("light", 3).answers("*.* .*. *.*");
    cut("aztec", 2).answers("*..* .... .... *..*");
    run("boardcover count dominoes 0..4 --shape aztec").answers("0 1\n1 2\n2 8\n3 64\n4 1024");
    run("echo 3 64 | boardcover verify dominoes 3 --shape aztec --b-file -").answers("64");
    // A program must be shown the holes.
    run("boardcover verify kings 3 -k 1 --shape triangle --program 'sh -c \"tail -n +2 | grep -o 1 | wc -l\"'")
        .answers("6");
}

#[test]
fn sizes_that_a_command_cannot_take_are_refused_with_the_reason() {
    for (arguments, reason) in [
        ("count queens 4..", "only for a formula"),
        ("verify queens 1..x1..3", "only for a formula"),
        ("count queens 3x4 --shape dark", "cut from a square"),
        ("count queens 3x1..4 --shape dark", "cut from a square"),
        ("count queens --board encodings/masked.txt --shape dark", "cut from a square"),
        ("count queens 4 --offset 1", "several boards"),
        ("count queens 1..4 --antidiagonals", "reads an array"),
        ("count queens 1..4x1..4 --offset 1", "only with --antidiagonals"),
        ("count queens 1..2000x1..2000", "1000000 boards"),
        ("stress queens 4 --shape dark -o tests", "its own boards"),
        ("formula queens 8", "one range"),
        ("formula queens 1,2,4", "one range"),
        ("formula kings 1..x1..", "one range"),
        ("formula dominoes 3x0..:2", "--offset 0"),
        ("formula kings 0.. --offset 2000000", "its first n"),
        ("formula kings 1x1.. --ask min --rule total-dominating", "no solution for n = 1"),
    ] {
        run(&format!("boardcover {arguments}")).exits(2).says(reason).prints("");
    }
}

#[test]
fn a_formula_is_unknown_until_it_has_predicted_enough() {
    run("boardcover formula queens 0.. --time-limit 200ms").exits(3).prints("unknown");
    run("boardcover formula rooks 0..30 --format json").exits(3).shows("\"complete\":false");
    run("boardcover formula bishops 0..18 -k 2").exits(3).says("the range has ended");
    run("boardcover formula bishops 0..19 -k 2").exits(0).shows("it predicted 10 further terms");
    // Too small a board has no placement, which says nothing of larger ones.
    run("boardcover formula rooks 0..25 -k 30").exits(3).prints("unknown");
}

#[test]
fn verify_rests_on_no_recurrence() {
    let range = "knights 1..12 -k 2 --format json";
    run(&format!("boardcover count {range} | grep -c continued")).answers("5");
    for command in ["verify", "count --engine dlx"] {
        run(&format!("boardcover {command} {range} | grep -c continued")).prints("0");
    }
}

/// SymPy reads each printed expression, and compares what it gives with the counts.
#[test]
#[ignore = "needs SymPy"]
fn sympy_reads_the_formulas_and_gets_the_terms() {
    for (problem, all, some) in [
        ("kings 3xN --rule total-dominating -k any", "0..", "0..40"),
        ("knights N -k 2", "0..", "0..40"),
        ("queens N -k 3", "0..", "0..32"),
        ("queens 3xN", "2..", "2..40"),
        ("dominoes 3xN --offset 1", "2..:2", "2..60:2"),
        ("kings N -k 1", "3..", "3..20"),
        ("dominoes 2xN -k 3", "0..", "0..20"),
        ("kings 2xN -k max", "1..", "1..40"),
    ] {
        let [whole, part] = [all, some].map(|sides| problem.replace('N', sides));
        // With --stats, each board is counted alone.
        run(&format!(
            "boardcover formula {whole} > formula.txt && boardcover count {part} --stats -q > b.txt && \
             python3 fixtures/formula.py formula.txt b.txt"
        ))
        .answers("agreed");
    }
}

#[test]
fn every_command_that_can_takes_pieces_that_block() {
    let shell = Shell::new();
    let problem = "queens 4 --piece-attackers 3 --blocking yes -k 8";
    let with =
        |command: &str| shell.run(&format!("boardcover {}", command.replace("PROBLEM", problem)));
    with("verify PROBLEM --engines backtrack,dlx,bitset,sat").answers("18");
    with("count PROBLEM --format json").exits(0).shows("\"blocking\":true").shows("pieces block");
    with("count PROBLEM --checkpoint job && grep -q 'format = 4' job/plan.toml").answers("18");
    with("export PROBLEM --to dlx | boardcover count --cover -").answers("18");
    with("solve PROBLEM > one.txt && boardcover check PROBLEM --placement one.txt")
        .answers("valid");
    with("check queens 4 --piece-attackers 3 --blocking no -k 8 --placement one.txt").exits(1);
    with("explain PROBLEM").exits(0).shows("its first piece");
    with("verify PROBLEM --certificate proof").answers("18");
    with("check --certificate proof").answers("18").says("pieces block");

    for refused in [
        "count PROBLEM --engine sweep",
        "verify PROBLEM --proof sumcheck",
        "verify PROBLEM --proof veripb",
        "verify PROBLEM --unique --certificate other",
        "export PROBLEM --to graph",
        "explain PROBLEM --html page.html",
    ] {
        with(refused).exits(2).says("block");
    }
}

#[test]
fn stored_problems_with_blocking_open_and_no_older_format_can_state_one() {
    let shell = Shell::new();
    let run = |command: &str| shell.run(&format!("cd fixtures && {command}"));
    run("boardcover check --certificate certificates-7/blocking").answers("18");
    run("boardcover check --certificate certificates-7/blocking-kinds").answers("12");
    run("boardcover job run jobs-4/blocking -q && boardcover job merge jobs-4/blocking")
        .shows("18");

    let manifest = "certificates-7/blocking/certificate.toml";
    run(&format!("sed -i 's/format = 7/format = 4/' {manifest}")).exits(0);
    run("boardcover check --certificate certificates-7/blocking").exits(1).says("takes format 7");
    run(&format!("sed -i '/^blocking/d' {manifest}")).exits(0);
    run("boardcover check --certificate certificates-7/blocking").exits(1).says("illegal");
    run("sed -i 's/^topology.*/&\\nblocking = \"yes\"/' certificates-6/queens/certificate.toml")
        .exits(0);
    run("boardcover check --certificate certificates-6/queens").exits(1).says("blocking");
}
