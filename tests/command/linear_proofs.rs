//! Certificates of format 6: stored ones still check, forged ones fail, and VeriPB agrees.
#![cfg(all(unix, feature = "cli"))]

use std::fs;

use itertools::Itertools;

use crate::common::{Shell, run};

const FOLDER: &str = "fixtures/certificates-6";

/// Each stored folder, with its answer, and what its problem is called.
const STORED: [(&str, &str, &str); 10] = [
    ("queens", "5", "queens"),
    ("classes", "37", "up to symmetry"),
    ("parts", "36", "knights"),
    ("kings", "8", "12 holes"),
    ("none", "no solution", "3x3"),
    ("graph", "4", "19 vertices"),
    ("tiling", "5", "up to symmetry"),
    ("cover", "3", "the most options"),
    ("sudoku", "12", "Sudoku"),
    ("cuts", "12", "walls"),
];

/// A folder, its proof, a filter that forges that, and why we reject it. VeriPB must reject these too.
const FORGED_PROOFS: [(&str, &str, &str, &str); 9] = [
    ("queens", "optimum", "sed 's/BOUNDS 5 5/BOUNDS 6 6/'", "expected `conclusion BOUNDS 5 5 :`"),
    ("queens", "optimum", "sed 's/>= 5 :/>= 6 :/'", "has not come to a conflict"),
    ("queens", "optimum", r"sed -E '/^pol/s/ [0-9]+ \*/ 1 */'", "has not come to a conflict"),
    ("queens", "optimum", "sed '0,/^pol/{/^pol/d}'", "there is no constraint"),
    (
        "queens",
        "optimum",
        "sed '0,/^red/s/^\\(red.*: \\).*/\\1x1 x2 x2 x1;/'",
        "line 3: the witness",
    ),
    ("queens", "optimum", "head -n -3", "breaks off"),
    ("kings", "optimum", "sed 's/x12 -> 0 x13 -> 1/x12 -> 0/'", "line 3: the witness"),
    ("kings", "optimum", "sed 's/x12 -> 0 x13 -> 1/x12 -> 0 x1 -> 1/'", "line 3: the witness"),
    ("parts", "count", "sed '$!N; /^rup >= 1/D; P; D'", "does not give this conclusion"),
];

/// A shell in which a stored `file` has been through a `filter`.
fn forged(name: &str, file: &str, filter: &str) -> Shell {
    let shell = Shell::new();
    shell
        .run(&format!(
            "cd {FOLDER}/{name} && {filter} < {file} > new && ! cmp -s new {file} && mv new {file}"
        ))
        .exits(0);
    shell
}

fn check(name: &str) -> String {
    format!("boardcover check --certificate {FOLDER}/{name}")
}

#[test]
fn stored_certificates_check_also_with_other_line_ends() {
    let shell = Shell::new();
    for (name, answer, subject) in STORED {
        shell.run(&check(name)).prints(answer).exits(0).says(subject);
        shell
            .run(&format!(r"sed -i 's/$/\r/' {FOLDER}/{name}/*; {}", check(name)))
            .prints(answer)
            .exits(0);
    }
}

#[test]
fn a_forged_proof_is_rejected_with_its_line() {
    for (name, proof, filter, why) in FORGED_PROOFS {
        let file = format!("{proof}.pbp");
        forged(name, &file, filter)
            .run(&check(name))
            .exits(1)
            .prints("")
            .says(&format!("{file}, line "))
            .says(why);
    }
}

#[test]
#[ignore = "needs veripb"]
fn veripb_accepts_the_stored_proofs_and_rejects_the_forged_ones() {
    let shell = Shell::new();
    let each =
        format!("for formula in {FOLDER}/*/*.opb; do veripb $formula ${{formula%opb}}pbp; done");
    shell
        .run(&format!("{each} | grep -c -e '^s VERIFIED BOUNDS' -e '^s VERIFIED UNSAT'"))
        .answers("12");
    for (name, proof, filter, _) in FORGED_PROOFS {
        forged(name, &format!("{proof}.pbp"), filter)
            .run(&format!("cd {FOLDER}/{name}; veripb {proof}.opb {proof}.pbp > out 2> err; grep -c VERIFIED out; grep -c ^Error err"))
            .answers("0\n1");
    }
}

#[test]
fn a_forged_formula_or_list_is_rejected() {
    for (name, file, filter, why) in [
        (
            "queens",
            "optimum.opb",
            "sed '2s/^1 x1 //'",
            "optimum.opb, line 2: this row does not follow",
        ),
        ("queens", "optimum.opb", "sed '2s/>= 1/>= 2/'", "line 2: this row does not follow"),
        ("queens", "optimum.opb", "sed '1s/ 1 x2 / 2 x2 /'", "line 1: the objective"),
        ("queens", "optimum.opb", "sed '2i * a comment'", "line 2: expected a number"),
        ("queens", "optimum.opb", "sed '2s/$/ >= 1 ;/'", "line 2: expected"),
        ("queens", "optimum.opb", r"sed '2s/ /\f/'", "line 2: only spaces and tabs"),
        ("queens", "optimum.pbp", "sed 's/^pol /pol +/'", "a number with no sign"),
        ("kings", "optimum.opb", "sed '2s/-1 x5/-1 x6/'", "line 2: this row does not follow"),
        ("kings", "placements.txt", "cut -d ' ' -f 2-", "supports 7"),
        ("classes", "placements.txt", "sed 1d", "lacks the image"),
        ("classes", "placements.txt", "sed 1p", "listed twice"),
        ("classes", "certificate.toml", "sed 's/\"unique\"/\"none\"/'", "supports 186"),
        ("classes", "count.opb", "sed '$d'", "another number of rows"),
        ("graph", "certificate.toml", "sed '/^symmetry/s/none/unique/'", "`symmetry`"),
        ("sudoku", "count.opb", "sed '$s/^-1 x[0-9]* //'", "nor from a line of placements.txt"),
    ] {
        forged(name, file, filter).run(&check(name)).exits(1).prints("").says(why);
    }
}

/// With the answer mended to fit, only the formula or the proof can tell.
#[test]
fn a_missing_solution_is_noticed() {
    let shell = forged("sudoku", "placements.txt", "sed '$d'");
    let check = format!("cd {FOLDER}/sudoku; boardcover check --certificate .");
    shell
        .run(&format!("sed -i '/^answer/s/12/11/' {FOLDER}/sudoku/*.toml; {check}"))
        .exits(1)
        .says("nor from a line");
    let repeat_a_row =
        format!("sed -i '$d' {FOLDER}/sudoku/count.opb; sed -i '$p' {FOLDER}/sudoku/count.opb");
    shell.run(&format!("{repeat_a_row}; {check}")).exits(1).says("count.pbp, line");
}

#[test]
fn what_our_checker_lacks_is_named_and_not_called_false() {
    for (line, why) in [
        ("ia 1 x1 >= 0 : 1;", "VeriPB's rule `ia`"),
        ("soli x1;", "VeriPB's rule `soli`"),
        ("pol 1 2 + 2 d;", "`d` in a `pol`"),
        ("pol 1 x1 +;", "`x1` in a `pol`"),
        ("pol -1;", "relative ids"),
        ("del id 1;", "`del id`"),
        ("@name rup >= 0;", "labels"),
        ("rup >= 0 : 1;", "hints"),
        ("pol 1 1152921504606846976 *;", "past the limit"),
        ("pol 1 4611686018427387904 * 4 *;", "past the limit"),
    ] {
        let filter = format!("sed '3i {line}'");
        forged("queens", "optimum.pbp", &filter)
            .run(&check("queens"))
            .exits(2)
            .says("optimum.pbp, line 3: ")
            .says(why);
    }
}

/// The first sum cancels itself again and again, and the deletion has many constraints behind it.
#[test]
fn a_wasteful_proof_keeps_the_limits_on_memory_and_time() {
    let shell = Shell::new();
    shell.run("boardcover verify kings 30 --pieces 0 --proof veripb --certificate c").answers("1");
    let size =
        |sign: &str| (1..=900).map(|number| format!("{sign}1 x{number} ")).join("") + ">= 0 ;";
    fs::write(shell.path("c/count.opb"), format!("{}\n{}\n>= 1 ;\n", size("-"), size(""))).unwrap();
    let write_proof = |lines: String| {
        let end = "rup >= 1;\noutput NONE;\nconclusion UNSAT;\nend pseudo-Boolean proof;";
        fs::write(
            shell.path("c/count.pbp"),
            format!("pseudo-Boolean proof version 3.0\n{lines}\n{end}\n"),
        )
        .unwrap();
    };

    write_proof(format!("pol 1 2 +{};", " 1 + 2 +".repeat(40_000)));
    shell.run("ulimit -v 300000; boardcover check --certificate c").answers("1");
    write_proof("rup 1 x1 >= 1;\n".repeat(900_000) + "del range 4 450000;");
    shell.run("timeout -s KILL 30 boardcover check --certificate c --time-limit 3s").exits(3);
}

#[test]
fn it_is_the_default_for_an_optimum_that_has_no_shorter_proof() {
    for (arguments, file) in [
        ("queens 6 --ask min", "optimum.pbp"),
        ("kings 5 --ask max", "optimum.pbp"),
        ("--cover encodings/shifts.dlx --ask min", "optimum.pbp"),
        ("bishops 6 --ask max", "lines.txt"),
        ("knights 6 --ask max", "pairs.txt"),
        ("queens 4 --rule peaceable --ask max", "optimum.lrat"),
        ("queens 5 --rule dominating", "count.lrat"),
        ("queens 5 --rule dominating --unique", "rounds.txt"),
        ("queens 10 --rule dominating --unique --memory-limit 100MB", "count.pbp"),
    ] {
        run(&format!("boardcover verify {arguments} --certificate c && ls -A c"))
            .exits(0)
            .shows(file);
    }
}

#[test]
fn a_problem_that_is_not_linear_is_refused_at_once() {
    for more in ["", "--certificate c"] {
        run(&format!("boardcover verify queens 30 --rule peaceable --ask max --proof veripb {more}; echo $?; ls"))
            .prints("2\nencodings\nfixtures")
            .says("is for a linear problem");
    }
}

#[test]
fn it_confirms_an_optimum_with_no_certificate_and_writes_no_file() {
    for arguments in ["knights 13 --ask min", "queens 7 --ask min --engines dlx --proof veripb"] {
        run(&format!(
            "mkdir tmp; TMPDIR=tmp boardcover verify {arguments} --format json && rmdir tmp"
        ))
        .exits(0)
        .shows(r#""proof":"veripb""#);
    }
}

#[test]
#[ignore = "needs cadical"]
fn a_sat_solver_that_is_named_runs_beside_the_proof() {
    run("boardcover verify queens 6 --ask min --certificate c --sat-solver cadical --format json")
        .shows(r#""proof":"veripb""#)
        .shows(r#""label":"sat""#);
}

#[test]
fn an_empty_proof_breaks_off_at_its_first_line() {
    forged("queens", "optimum.pbp", "sed d")
        .run(&check("queens"))
        .exits(1)
        .says("line 1: the proof breaks off");
}

#[test]
fn a_stopped_or_killed_proof_leaves_nothing_behind() {
    let shell = Shell::new();
    let long = "boardcover verify queens 15 --ask min --engines sat --certificate c";
    shell
        .run(&format!("{long} --time-limit 200ms; echo $?; ls"))
        .prints("unknown\n3\nencodings\nfixtures");

    let kill = "boardcover verify queens 12 --proof veripb --certificate c --threads 1 &
        for _ in {1..3000}; do ls c/.boardcover-*/count.opb > log 2>&1 && break; sleep 0.01; done; kill -9 $!; wait";
    shell.run(&format!("{kill}; ls c/.boardcover-*/count.opb")).exits(0);
    shell
        .run("boardcover verify queens 5 --ask min --certificate c > log; ls -A c")
        .prints("certificate.toml\noptimum.opb\noptimum.pbp\nplacements.txt");
}
