//! Jobs end on the right total, whatever happens to their workers and journals.
#![cfg(all(target_os = "linux", feature = "cli"))]

use std::fs;

use crate::common::{Shell, files, run};

/// Any number of kings on 6x400.
const LONG_STRIP: &str = "404508749105879390720393005945413943655994187037491087881108415275303956252541974441\
    232766780118956907463204035853854924707916255430740959432417187655242542272902322808\
    294778809261944541065153928579748048256312594641177234322649723213142413260374389432\
    7099658450435493670292414414250608501062270423493369731358739555479000716405761";

/// A shell with a finished job of 10 queens in `j`, whose one journal is `j/one.jsonl`.
fn finished_job() -> Shell {
    let shell = Shell::new();
    shell.run("boardcover job plan queens 10 --units 12 -o j && boardcover job run j --threads 1 && mv j/*.jsonl j/one.jsonl").exits(0);
    shell
}

/// Changes the first record by a `sed` script, and gives it a valid checksum.
fn forge(script: &str) -> String {
    format!(
        r#"fields=$(head -n 1 j/one.jsonl | sed 's/,"checksum.*//; {script}')
        echo "$fields,\"checksum\":\"$(printf %s "$fields" | sha256sum | cut -c 1-16)\"}}" > j/forged.jsonl"#
    )
}

#[test]
fn stored_jobs_are_finished_and_audited_by_this_release() {
    let shell = Shell::new();
    for (name, total) in [
        ("1/halves", "73712"),
        ("1/prefix", "37"),
        ("1/cover", "92"),
        ("2/halves", "14200"),
        ("2/borders", "341"),
        ("2/trees", "86"),
        ("2/parts", "39680"),
        ("2/cover", "92"),
        ("3/armies", "3"),
        ("3/kinds", "46"),
        ("3/regions", "2007"),
        ("3/marks", "308"),
        ("3/graph", "1811"),
        ("3/shifts", "5"),
        ("3/tiling", "8"),
        ("3/sudoku", "12"),
        ("4/lines", "4860"),
        ("4/weights", "2279184"),
        ("4/divisor", "956078397"),
        ("4/primes", LONG_STRIP),
        ("4/tiling", "1269984011256235834242602753102293934298576249856"),
        (
            "4/classes",
            "4281147634791423121087547543163321988161213109163876416737549848031663615657",
        ),
    ] {
        let folder = format!("fixtures/jobs-{name}");
        shell
            .run(&format!("boardcover job merge {folder}"))
            .exits(3)
            .shows(">=")
            .says("missing: 1, 3, 5");
        shell.run(&format!("boardcover job audit {folder} --sample 99")).exits(0);
        shell
            .run(&format!("boardcover job run {folder} > log && boardcover job merge {folder}"))
            .answers(total);
    }
}

#[test]
fn a_run_that_is_killed_and_torn_again_and_again_ends_on_the_right_total() {
    let shell = Shell::new();
    let mut random = fastrand::Rng::with_seed(7);
    let count = "boardcover count queens 14 --engine dlx --checkpoint c";
    for _ in 0..12 {
        let seconds = 0.02 + random.f64() * 0.3;
        let threads = random.u8(1..4);
        shell.run(&format!("timeout -s KILL {seconds} {count} --threads {threads}"));
        for journal in files(shell.path(""), ".jsonl")
            .into_iter()
            .filter(|path| path.starts_with(shell.path("c")))
        {
            let bytes = fs::read(&journal).unwrap();
            fs::write(journal, &bytes[..bytes.len().saturating_sub(random.usize(..200))]).unwrap();
        }
    }
    assert!(!shell.run(count).answers("365596").stderr.contains("damaged"));
}

#[test]
fn a_checkpoint_refuses_a_folder_that_is_not_its_own() {
    let shell = finished_job();
    shell.run("boardcover count Queen 10x10 --checkpoint j").answers("724").says("0 of its 12");
    shell
        .run("cp -R j before; boardcover count queens 11 --checkpoint j")
        .exits(2)
        .says("another problem");
    shell.run("boardcover count queens 10 --checkpoint encodings").exits(2);
    shell.run("diff -r j before && diff -r encodings \"$PROJECT/encodings\"").exits(0);
}

#[test]
fn a_plan_that_was_edited_is_refused_with_the_field() {
    for (folder, script, field) in [
        (
            "1/halves",
            r#"s/^(rows|columns) = 13/\1 = 14/; s/^pieces = "13"/pieces = "14"/"#,
            "`size`",
        ),
        (
            "2/halves",
            r#"s/^(rows|columns) = 12/\1 = 13/; s/^pieces = "12"/pieces = "13"/"#,
            "`size`",
        ),
        ("2/halves", "s/12/13/; /^fingerprint/s/13/12/", "`fingerprint`"),
        ("1/halves", "s/^columns = 13/columns = 14/", "`scheme`"),
        ("1/halves", "s/^steps = 0/steps = 2/", "`steps`"),
        ("1/cover", "s/^unique = false/unique = true/", "`unique`"),
        ("2/parts", "s/^units = 16/units = 15/", "`units`"),
        ("4/primes", "s/^primes = 21/primes = 20/", "`fingerprint`"),
        ("4/primes", "/^primes/d", "`primes`"),
        ("4/primes", "s/^primes = 21/primes = 5000/", "4096 primes"),
    ] {
        let folder = format!("fixtures/jobs-{folder}");
        run(&format!("rm {folder}/*.jsonl; sed -i -E '{script}' {folder}/plan.toml; boardcover job run {folder}"))
            .exits(2)
            .says(field);
    }
}

#[test]
fn a_comment_in_a_plan_loses_no_work() {
    for (name, total) in
        [("1/prefix", "37"), ("1/cover", "92"), ("2/trees", "86"), ("2/cover", "92")]
    {
        run(&format!(
            r"cd fixtures/jobs-{name}; sed -i '1i # for the cluster' plan.toml; sed -i 's/$/\r/; 1i | mine' *.dlx
            boardcover job run . > log && boardcover job merge ."
        ))
        .answers(total);
    }
}

#[test]
fn of_two_planners_in_one_folder_exactly_one_wins() {
    // The first never finds its optimum.
    let slow = "boardcover job plan queens 30 --rule dominating -o j --threads 1 &
        for _ in {1..500}; do ls -d j/.boardcover-??????/ > log && break; sleep 0.01; done";
    let shell = Shell::new();
    shell
        .run(&format!(
            "{slow}; boardcover job plan queens 6 -o j; status=$?; kill -9 $!; wait; exit $status"
        ))
        .exits(2)
        .says("another command");
    // What the killed one left is in the folder itself, and goes now.
    shell
        .run("boardcover job plan queens 6 -o j > log && ls -A . j | grep -e boardcover -e toml")
        .answers("plan.toml");
}

#[test]
fn a_new_folder_is_filled_without_touching_its_parent() {
    for command in ["job plan queens 6 -o", "verify queens 6 --certificate"] {
        run(&format!(
            "mkdir -p parent/new && touch -d @1000 parent && boardcover {command} parent/new > log && stat -c %Y parent"
        ))
        .answers("1000");
    }
}

#[test]
fn a_checkpoint_keeps_the_method_of_the_plain_count() {
    for (problem, count, stored) in [
        ("queens 13 --engine simd", "73712", "borders-1"),
        ("bishops 30 -k max", "1073741824", "trees-1"),
        ("kings 16 -k any", "44222017282082621251230960522832336", "units = 1"),
    ] {
        // The limit only turns a count that would never end into a failure.
        let command = format!("boardcover count {problem} --checkpoint c --time-limit 100s");
        run(&format!("{command} && grep -q '{stored}' c/plan.toml")).answers(count);
    }
}

#[test]
fn only_an_export_is_held_to_knuths_colours() {
    let shell = Shell::new();
    shell.run("(echo 'a b | x'; seq -f 'a x:c%g' 100; seq -f 'b x:c%g' 100) > f").exits(0);
    for command in [
        "count --checkpoint j",
        "verify --certificate c",
        "verify --certificate s --proof sumcheck",
    ] {
        shell.run(&format!("boardcover {command} --cover f")).answers("100");
    }
    shell.run("boardcover check --certificate c").answers("100");
    shell.run("boardcover export --cover f --to dlx").exits(2).says("92 colours");
}

#[test]
fn damage_is_reported_and_its_unit_is_run_again() {
    let shell = finished_job();
    shell
        .run(r#"sed -i '3s/"count":"/"count":"1/' j/one.jsonl; boardcover job merge j"#)
        .exits(3)
        .says("one.jsonl, line 3")
        .says("missing: 2");
    shell.run("boardcover job run j > log; boardcover job merge j --csv parts.csv").answers("724");
    shell
        .run("awk -F, 'NR > 1 { sum += $2 } END { print NR - 1, sum }' parts.csv")
        .answers("12 724");
}

#[test]
fn a_repeat_counts_once_and_a_conflict_or_a_foreign_record_is_rejected() {
    let shell = finished_job();
    shell.run("cp j/one.jsonl j/two.jsonl; boardcover job merge j").answers("724");
    shell.run(&forge(r#"s/"count":"/"count":"1/"#));
    shell.run("boardcover job merge j").exits(1).prints("").says("unit 0 has the count");
    shell.run(&forge(r#"s/"plan":"/"plan":"0/"#));
    shell.run("boardcover job merge j").exits(1).prints("").says("another plan");
}

#[test]
fn an_audit_catches_a_wrong_count_whose_checksum_is_valid() {
    let shell = finished_job();
    shell.run("boardcover job audit j --sample 12").exits(0);
    shell.run(&forge(r#"s/"count":"/"count":"1/"#));
    shell.run("sed -i 1d j/one.jsonl; boardcover job merge j").exits(0);
    shell
        .run("boardcover job audit j --sample 12")
        .exits(1)
        .shows("disagreed")
        .says("forged.jsonl, line 1");
}

#[test]
fn a_wrong_residue_is_caught_by_the_spare_prime_and_found_by_an_audit() {
    let shell = Shell::new();
    shell
        .run("boardcover job plan kings 6x400 -k any -o j && boardcover job run j --threads 1 && mv j/*.jsonl j/one.jsonl")
        .shows("21 of 21 units done");
    shell.run("boardcover job merge j").answers(LONG_STRIP);

    let forged = forge(r#"s/"count":"[0-9]*"/"count":"7"/"#);
    shell
        .run(&format!("{forged}; sed -i 1d j/one.jsonl; boardcover job merge j"))
        .exits(1)
        .says("spare prime");
    shell.run("boardcover job audit j --sample 99").exits(1);
}

#[test]
fn a_job_is_planned_for_a_sweep_even_if_that_is_slow_to_set_up() {
    run("boardcover job plan dominoes 8x400 -o j > log && grep -c -e residues-1 -e '^tree = .-.$' j/plan.toml").answers("1");
}

#[test]
fn an_audit_takes_an_engine_with_another_encoder_and_says_what_is_still_shared() {
    let shell = Shell::new();
    shell
        .run(
            "boardcover job plan amazons 10 --units 4 --engine bitset -o j && boardcover job run j",
        )
        .exits(0);
    shell
        .run("boardcover job audit j --format json | sort -t, -k5 -u | cut -d, -f5-")
        .answers(r#""engine":"backtrack","verdict":"agreed","shared":["splitter","symmetry"]}"#)
        .says("both relied on the split into units, and the problem's symmetries");
    shell.run("boardcover job audit j --engine dlx").exits(0).says("the board's lines and matrix");
    // The first release recorded only the engine.
    shell
        .run("boardcover job audit fixtures/jobs-1/prefix --engine dlx")
        .exits(0)
        .says("lines and matrix");
}

#[test]
fn a_job_says_in_full_what_it_is_about() {
    run("boardcover job plan bishops --board encodings/masked.txt -o j")
        .exits(0)
        .says("12 holes")
        .says("..*..");
}

#[test]
fn a_full_disk_is_an_error_that_loses_nothing() {
    let shell = Shell::new();
    shell.run("boardcover job plan queens 10 --units 40 -o j; trap '' XFSZ; ulimit -f 1; boardcover job run j").exits(2).says(".jsonl");
    shell.run("boardcover job merge j").exits(3).shows(">=");
    assert!(
        !shell
            .run("boardcover job run j > log; boardcover job merge j")
            .answers("724")
            .stderr
            .contains("damaged")
    );
}

#[test]
fn the_slurm_script_quotes_its_paths() {
    let script = r#"job="it's \$(a) job"
        boardcover job plan queens 8 --units 4 -o "$job" > log && boardcover job slurm "$job" --tasks 2 > array.sh &&
        for task in 0 1 1; do SLURM_ARRAY_TASK_ID=$task sh array.sh > log; done; boardcover job merge "$job""#;
    run(script).answers("92");
}

#[test]
#[ignore = "starts a one-node Slurm, and needs munge, slurmctld, slurmd and slurm-client"]
fn a_slurm_array_with_a_cancelled_task_is_finished_by_submitting_it_again() {
    run("timeout 200 bash fixtures/slurm.sh").answers("merge exits with 3\n14772512");
}
