//! What people type, and what other programs print, is taken as they mean it.
#![cfg(all(unix, feature = "cli"))]

mod common;

use common::{Shell, run};

#[test]
fn a_dash_reads_sizes_from_standard_input() {
    run("echo 10 | boardcover count queens -").answers("724");
    run(r"printf '4\r\n6 8\r\n' | boardcover count queens -").answers("2\n4\n92");
    run(r"printf '4\nsix\n' | boardcover count queens -").exits(2).prints("").says("line 2");
    run("yes 1 | head -n 1000001 | boardcover count queens -").exits(2).says("1000000 sizes");
}

#[test]
fn a_lone_number_is_a_row_but_never_in_silence() {
    run("echo 10 | boardcover count queens --board - -q").answers("1").says("warning").says("1x2");
    assert_eq!(run("echo 1 0 1 | boardcover count queens --board - -q").answers("2").stderr, "");
}

#[test]
fn check_reads_all_that_solve_writes() {
    for problem in [
        "queens 12",
        "bishops --board encodings/masked.txt -k max",
        "leaper:1,3 5",
        "kings 1x9 -k 3",
    ] {
        for format in ["text", "squares", "fen", "json", "latex", "svg"] {
            run(&format!("boardcover solve {problem} --format {format} | boardcover check {problem} --placement -"))
                .answers("valid");
        }
    }
}

#[test]
fn a_legend_applies_to_a_placement() {
    let check =
        r"printf '2 1 2 2\n2 2 2 1\n1 2 2 2\n2 2 1 2\n' | boardcover check queens 4 --placement -";
    run(&format!("{check} --legend 1=placed,2=open")).answers("valid");
    run(&format!("{check} --legend 2=placed,1=open")).exits(1).prints("invalid");
}

#[test]
fn decode_takes_each_solvers_habits() {
    let shell = Shell::new();
    shell.run("boardcover export queens 1x2 --to dimacs -o f").exits(0);
    for (output, shown) in [
        (r"s SATISFIABLE\nv 1 -2 \n", "a1"),
        (r"-1 2 0\n", "b1"),
        (r"s SATISFIABLE\nv 1 -2 0\ns SATISFIABLE\nv -1 2 0\ns SOLUTIONS 2\n", "a1\nb1"),
        (r"v 1 -2 0\nv -1 2 0\ns SATISFIABLE\n", "a1\nb1"),
    ] {
        shell
            .run(&format!("printf -- '{output}' | boardcover decode f - --format squares"))
            .answers(shown);
    }
    shell.run(r"printf 's SATISFIABLE\nv 1' | boardcover decode f -").exits(2).says("cut short");
}

#[test]
fn an_opb_header_has_all_four_numbers() {
    let count = "grep -c -E '^[+-].* = ' f";
    let (shell, export) = (Shell::new(), "boardcover export queens 6 --to opb -o f");
    let equalities = shell.run(&format!("{export}; {count}")).stdout;
    shell
        .run("head -n 1 f")
        .shows("* #variable= 36 ")
        .shows(&format!(" #equal= {} intsize= ", equalities.trim()));
}

#[test]
#[cfg(target_os = "linux")]
fn a_hang_up_ends_the_outside_solver_and_its_folder() {
    let script = r#"mkdir scratch
        TMPDIR=scratch boardcover count queens 8 --sat-solver 'sh -c "echo $$ > pid; exec sleep 100"' &
        until [ -s pid ]; do sleep 0.01; done; kill -HUP $!; wait $!; echo $?
        ls scratch; ! kill $(cat pid)"#;
    // The tests themselves may run under `nohup`.
    let script = shlex::try_quote(script).unwrap();
    run(&format!("env --default-signal=HUP bash -c {script}")).answers("unknown\n129");
}
