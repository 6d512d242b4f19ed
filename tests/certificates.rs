//! Certificates of format 1 still check, are still written the same, and fail when tampered with.
#![cfg(all(unix, feature = "cli"))]

mod common;

use common::Shell;

/// The folders under `fixtures/certificates-1`, the arguments that made them, and their answers.
const GOLDEN: [(&str, &str, &str); 5] = [
    ("queens", "queens 6", "4"),
    ("bishops", "bishops --board encodings/masked.txt --pieces max", "8"),
    ("kings", "kings 3x4 --topology cylinder --ask max", "4"),
    ("dominating", "queens 4 --rule dominating", "12"),
    ("cover", "--cover encodings/shifts.dlx", "4"),
];

#[test]
fn stored_certificates_check_and_their_encoding_is_frozen() {
    let shell = Shell::new();
    for (name, arguments, answer) in GOLDEN {
        let stored = format!("fixtures/certificates-1/{name}");
        shell.run(&format!("boardcover check --certificate {stored}")).answers(answer);
        shell
            .run(&format!("boardcover verify {arguments} --amo product --certificate {name}"))
            .answers(answer);
        shell
            .run(&format!(
                "for cnf in {name}/*.cnf; do cmp $cnf fixtures/certificates-1/$cnf || exit; done"
            ))
            .exits(0);
    }
}

#[test]
fn every_kind_of_tampering_is_rejected() {
    for (name, file, filter, why) in [
        ("queens", "placements.txt", "sed 1d", "is not the formula"),
        ("queens", "placements.txt", "sed 1p", "listed twice"),
        ("queens", "placements.txt", "sed '1s/^b6/a6/'", "illegal"),
        ("queens", "count.cnf", "sed '2s/-2/-9/'", "is not the formula"),
        ("queens", "count.lrat", "head -n 5", "ends before"),
        ("queens", "count.lrat", "tail -n 3", "line"),
        ("queens", "count.lrat", "sed '1s/.*/9999 0 1 0/'", "forces nothing"),
        ("queens", "certificate.toml", "sed '/^answer/s/4/5/'", "supports 4"),
        (
            "queens",
            "certificate.toml",
            "sed 's/\\[\\[\\[1, 2, 3, 4, 5, 6\\], \\[7,/[[[1, 2, 3, 4, 5, 7], [6,/'",
            "grouping",
        ),
        ("bishops", "lines.txt", "sed 1d", "no line covers"),
        ("bishops", "lines.txt", "sed 1p", "room for more"),
        ("kings", "placements.txt", "cut -d ' ' -f 2-", "is not the formula"),
        ("dominating", "optimum.lrat", "sed d", "ends before"),
        ("cover", "placements.txt", "sed '1s/$/ 99/'", "illegal"),
    ] {
        let change = format!(
            "cd fixtures/certificates-1/{name} && {filter} < {file} > new && ! cmp -s new {file} && mv new {file}"
        );
        let shell = Shell::new();
        shell.run(&change).exits(0);
        shell
            .run(&format!("boardcover check --certificate fixtures/certificates-1/{name}"))
            .exits(1)
            .prints("")
            .says(why);
    }
}

/// The formula then fits the list again, so only the proof can tell.
#[test]
fn dropping_a_placement_together_with_its_clause_is_rejected() {
    let script = r#"cd fixtures/certificates-1/queens
        sed '$d' placements.txt > new && mv new placements.txt
        sed '$d' count.cnf | awk 'NR == 1 { $4 -= 1 } { print }' > new && mv new count.cnf
        sed '/^answer/s/4/3/' certificate.toml > new && mv new certificate.toml
        boardcover check --certificate ."#;
    common::run(script).exits(1).says("count.lrat");
}

#[test]
fn a_folder_in_use_is_left_alone_and_a_drat_proof_is_not_taken_on_trust() {
    let shell = Shell::new();
    shell.run("boardcover verify queens 5 --certificate encodings").exits(2).says("exists already");
    shell.run("boardcover verify queens 5 --certificate c --proof drat").answers("10");
    shell
        .run("boardcover check --certificate c")
        .exits(3)
        .prints("unknown")
        .says("rate c/count.cnf c/count.drat");
}
