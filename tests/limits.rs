//! Past a limit, the command refuses and names it, even with little memory. It never aborts.
#![cfg(all(target_os = "linux", feature = "cli"))]

mod common;

use common::{Ran, run};

/// Runs a command with an address space of 1 GB.
fn capped(command: &str) -> Ran {
    run(&format!("ulimit -v 1000000; {command}"))
}

#[test]
fn a_problem_past_a_limit_is_refused() {
    for (arguments, limit) in [
        ("count queens 99999999999999999999", "10000000 squares on a side"),
        ("count leaper:1,99999999 8", "10000000 squares on a side"),
        ("count queens 100000 --engine sat", "4000000 squares"),
        ("count knights 100000", "4000000 squares"),
        ("max knights 100000", "4000000 squares"),
        ("min kings 100000", "100000000 squares"),
        ("count queens 100000 --topology torus", "100000000 squares"),
        ("max bishops 9000", "memory limit"),
        ("count knights 2000 --engine dlx", "memory limit"),
        ("count knights 2000 --engine sweep", "memory limit"),
        ("export knights 2000 --to dlx", "memory limit"),
        ("export amazons 2000 --to dimacs", "memory limit"),
        ("export queens 1000 --rule dominating -k 500 --to dimacs", "50000000 entries"),
        ("count kings 1100 -k any --engine sweep", "limit"),
        ("count queens 33 --engine join", "32 queens"),
        ("job plan queens 12 --units 1000001 -o job", "1000000 units"),
        ("solve queens 501 --format svg", "250000 squares"),
    ] {
        capped(&format!("boardcover {arguments}")).exits(2).prints("").says(limit);
    }
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let cnf = "c boardcover cnf 1\\nc options 1\\np cnf 200000001 0";
    for (make, arguments, limit) in [
        ("truncate -s 10G f", "max bishops --board f", "268435456 bytes"),
        ("ln -s /dev/zero f", "count --cover f", "268435456 bytes"),
        ("yes '#' | head -c 2000000 > f", "list pieces --piece-file f", "1048576 bytes"),
        ("printf '20000\\n.' > f", "max bishops --board f", "100000000 squares"),
        ("seq -s ' ' 3000000 > f", "count --cover f", "half of the memory"),
        (&format!("printf '{cnf}' > f"), "decode f f", "200000000 literals"),
    ] {
        capped(&format!("{make}; boardcover {arguments}")).exits(2).prints("").says(limit);
    }
}

#[test]
fn deep_input_does_not_overflow_the_stack() {
    run("printf 'a = %100000s' '' | tr ' ' '[' | boardcover list pieces --piece-file -").exits(2);
    for engine in ["backtrack", "dlx", "sat"] {
        let solve = format!("boardcover solve kings 1x30000 -k 15000 --engine {engine}");
        run(&format!("{solve} --format squares --limit 1 | wc -w")).answers("15000");
    }
}

#[test]
fn large_answers_fit_in_little_memory() {
    capped("boardcover solve queens 5000000 --format json | tail -n 1").shows(r#""answer":"1""#);
}

#[test]
fn a_problem_at_a_limit_is_taken() {
    for (command, answer) in [
        ("solve queens 500 --format svg | tail -n 1", "</svg>"),
        ("count leaper:1,10000000 2", "6"),
        ("explain kings 50 -k 1 --html page > log && echo done", "done"),
        ("job plan queens 12 --units 1000000 -o job", "0 of 1000000 units done"),
        ("count queens 32 --engine simd --time-limit 0 > log; echo $?", "3"),
    ] {
        capped(&format!("boardcover {command}")).answers(answer);
    }
}

#[test]
fn a_hint_is_given_only_if_it_would_help() {
    assert!(!run("boardcover solve queens 501 --format svg").exits(2).stderr.contains("--limit"));
    run("boardcover solve queens 13 --all --format svg").exits(2).says("--limit");
}

#[test]
fn many_threads_share_the_address_space() {
    capped("boardcover count knights 200 -k 5 --engine dlx --threads 16 --time-limit 2s").exits(3);
}

#[test]
fn planning_keeps_within_a_small_memory() {
    run("ulimit -v 300000; boardcover job plan queens 240 -o j --memory-limit 64MiB --units 200")
        .answers("0 of 200 units done");
}

#[test]
fn the_time_limit_ends_a_wait_for_input() {
    let endless =
        "mkfifo pipe; timeout 60 boardcover count queens --board - --time-limit 10ms 0<> pipe";
    run(endless).exits(3).prints("unknown").says("while reading");
    run(&format!("{endless} --format json")).exits(3).shows(r#""complete":false"#);
}
