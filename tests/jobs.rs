//! Jobs end on the right total, whatever happens to their workers and journals.
#![cfg(all(target_os = "linux", feature = "cli"))]

mod common;

use std::fs;

use common::{Shell, files, run};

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
    for (name, total) in [("halves", "73712"), ("prefix", "37"), ("cover", "92")] {
        let folder = format!("fixtures/jobs-1/{name}");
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
    let (shell, mut random) = (Shell::new(), fastrand::Rng::with_seed(7));
    let count = "boardcover count queens 14 --engine dlx --checkpoint c";
    for _ in 0..12 {
        let (seconds, threads) = (0.02 + random.f64() * 0.3, random.u8(1..4));
        shell.run(&format!("timeout -s KILL {seconds} {count} --threads {threads}"));
        for journal in
            files(shell.path(""), ".jsonl").into_iter().filter(|it| it.starts_with(shell.path("c")))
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
fn an_audit_takes_an_engine_with_another_encoder_and_says_what_is_still_shared() {
    let shell = Shell::new();
    shell
        .run(
            "boardcover job plan amazons 10 --units 4 --engine bitset -o j && boardcover job run j",
        )
        .exits(0);
    shell
        .run("boardcover job audit j --format json | sort -t, -k5 -u | cut -d, -f5-")
        .answers(r#""engine":"backtrack","verdict":"agreed","shared":["splitter"]}"#)
        .says("both relied on the split into units");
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
