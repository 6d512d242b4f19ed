//! What the command prints, and how it exits.
#![cfg(all(unix, feature = "cli"))]

use crate::common::{self, Shell, run};

#[test]
fn stdout_holds_the_answer_alone() {
    run("boardcover count queens 8").answers("92").says("--pieces max");
    assert_eq!(run("boardcover count Queen 6X4 --quiet").answers("46").stderr, "");
    run("boardcover count queens 3..5").answers("3 0\n4 2\n5 10");
    run("boardcover count queens 3 --by-size").answers("0 1\n1 9\n2 8");
    run("boardcover solve queens 3").answers("no solution");
    run("boardcover solve queens 4 --all --engine backtrack")
        .answers(".Q..\n...Q\nQ...\n..Q.\n\n..Q.\nQ...\n...Q\n.Q..");
    run("printf 'a b\\nb\\na\\n' | boardcover solve --cover -").answers("1 2");
    run("boardcover min queens 8").answers("5");
}

#[test]
fn json_has_a_placement_and_then_a_result() {
    let ran = run("boardcover max rooks 2x3 --format json");
    let records: Vec<serde_json::Value> =
        ran.stdout.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(records[0]["squares"].as_array().unwrap().len(), 2);
    for (field, value) in
        [("type", "result"), ("question", "max"), ("answer", "2"), ("engine", "matching")]
    {
        assert_eq!(records[1][field], value);
    }
    assert!(
        records[1]["complete"] == true
            && records[1]["columns"] == 3
            && records[1]["nodes"].is_null()
    );
}

#[test]
fn backtracking_visits_the_same_nodes_on_any_number_of_threads() {
    for threads in [1, 4] {
        run(&format!(
            "boardcover count queens 8 --engine backtrack --threads {threads} --stats --format json"
        ))
        .shows(r#""profile":[1,8,42,140,344,568,550,312,92]"#);
    }
}

#[test]
fn placed_pieces_that_attack_are_named() {
    run("printf 'Q.\\n.q\\n' | boardcover count queens --board -")
        .answers("0")
        .says("row 2, column 2 attack");
    run("printf 'Q.\\n.q\\n' | boardcover max queens --board -").answers("no solution");
}

#[test]
fn a_stopped_run_looks_stopped() {
    run("boardcover count rooks 30 --engine dlx --time-limit 300ms").exits(3).shows(">=");
    run("boardcover min queens 24 --time-limit 300ms").exits(3).shows("<=");
    run("boardcover count queens 8 --time-limit 0").exits(3).prints("unknown");
    run("boardcover count queens 24 --engine dlx --time-limit 100ms --format json")
        .shows(r#""answer":null,"complete":false"#);
    run("boardcover count knights 24 -k any --engine sweep --memory-limit 5MiB")
        .exits(3)
        .says("memory limit");
    let range = run("boardcover count queens 1..30 --engine dlx --time-limit 500ms");
    assert!(!range.exits(3).stdout.contains('>'));
}

#[test]
fn a_signal_ends_the_run_with_its_partial_result() {
    for (signal, status) in [("INT", 130), ("TERM", 143)] {
        let command = format!(
            "set -m; boardcover count rooks 30 --engine dlx & sleep 2; kill -{signal} $!; wait $!"
        );
        run(&command).exits(status).shows(">=");
    }
}

#[test]
fn a_closed_pipe_is_quiet() {
    for endless in
        ["solve rooks 20 --all", "count rooks 1..9999 -k 1", "export queens 300 --to dimacs"]
    {
        let ran = run(&format!("set -o pipefail; boardcover {endless} -q | head -n 1"));
        assert_eq!(ran.exits(0).stderr, "");
    }
}

#[test]
fn a_closed_pipe_does_not_hide_a_failed_check() {
    // The pipe's reader is gone before the command starts.
    let unread = |command: &str| run(&format!("exec 3> >(:); wait $!; {command} >&3"));
    unread("echo a1 a2 | boardcover check rooks 2 --placement -").exits(1).says("attack");
    unread("boardcover verify queens 6 --expect 5 --format json").exits(1);
    unread("boardcover count queens 8 --time-limit 0").exits(3);
    assert!(!unread("boardcover count queens 8").exits(0).stderr.contains("took"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_failed_write_is_an_error() {
    for command in [
        "count queens 8",
        "solve queens 8",
        "export queens 4 --to dlx",
        "completions zsh",
        "man",
        "--help",
    ] {
        run(&format!("boardcover {command} > /dev/full")).exits(2).says("cannot write");
    }
    run("boardcover export queens 40 --to dimacs -o /dev/full")
        .exits(2)
        .says("/dev/full: No space");
}

#[test]
fn bash_completes_commands_and_their_options() {
    let complete = |words: &str, last: &str| {
        run(&format!(
            r#"source <(boardcover completions bash); COMP_WORDS=(boardcover {words} {last})
            COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _boardcover boardcover {last} "${{COMP_WORDS[-2]}}"
            echo "${{COMPREPLY[@]}}""#
        ))
    };
    complete("", "ver").answers("verify");
    complete("count queens 8 --engine", "sw").answers("sweep");
    complete("job run", "--sh").answers("--shard");
}

#[test]
fn every_command_has_a_man_page() {
    let shell = Shell::new();
    shell.run("boardcover man").exits(0).shows(".TH boardcover 1").shows("Exit status");
    shell
        .run("boardcover man -o pages && boardcover man job run | cmp - pages/boardcover-job-run.1")
        .exits(0);
    shell.run("cat pages/boardcover-count.1").shows(r"\-\-by\-size").shows("Examples");
    shell.run("boardcover man cuont").exits(2).says("no command `cuont`");
}

#[test]
fn every_json_result_has_the_same_first_fields() {
    let fields = |command: &str| -> Vec<String> {
        let ran = run(&format!("{command} --format json"));
        let result: serde_json::Value =
            ran.exits(0).stdout.lines().last().unwrap().parse().unwrap();
        result.as_object().unwrap().keys().cloned().collect()
    };
    let shared = fields("boardcover count queens 4");
    for command in [
        "boardcover verify queens 4",
        "boardcover export queens 4 --to dlx -o file",
        "echo s UNSATISFIABLE | boardcover decode fixtures/cnf-1.cnf -",
        "echo 2 4 1 3 | boardcover check queens 4 --placement -",
        "boardcover check --certificate fixtures/certificates-1/queens",
        "boardcover count queens 4 --checkpoint folder",
    ] {
        assert!(fields(command).starts_with(&shared), "{command}");
    }
}

#[test]
fn mistakes_are_refused_with_the_fix() {
    for (arguments, hint) in [
        ("count quens 8", "did you mean `queens`"),
        ("count queens 9..4", "write 4..9"),
        ("count queens 8 --engine matching", "engines that fit: backtrack, dlx"),
        ("count queens 100000 --engine sat", "limit of 4000000 squares"),
        ("count leaper:0,0 5", "goes nowhere"),
        ("count queens 4x5 --invariant quarter-turn", "no symmetry"),
        ("count queens 8 --format svg", "formats are text, json"),
        ("max queens 8 -k 3", "cannot keep --pieces 3"),
        ("max bishops --board missing.txt", "missing.txt"),
        ("solve queens 100000", "--format columns"),
        ("verify queens 6 --unique --certificate c --proof lrat", "--unique"),
        ("verify queens 6 --by-size --certificate c --proof drat", "--proof sumcheck"),
        ("verify queens 6 --proof lrat", "--certificate"),
        ("verify queens 6 --ask solve --proof sumcheck", "a count, a maximum or a minimum"),
        ("verify kings 200 -k any --proof sumcheck", "too wide"),
        ("verify queens 6 --ask max --model-counter ganak", "--model-counter counts"),
        ("verify queens 3x4 --b-file encodings/masked.txt", "as N, as a range"),
        ("verify --sequence A1", "list sequences"),
        ("count queens 6 --sat-solver no-such-solver", "no-such-solver"),
    ] {
        run(&format!("boardcover {arguments}")).exits(2).prints("").says(hint);
    }
}

#[test]
fn verify_names_its_engines_and_its_exit_says_what_it_found() {
    run("boardcover verify queens 8")
        .answers("92")
        .says("dlx")
        .says("sat")
        .says("backtrack")
        .says("A000170");
    run("boardcover verify queens 8 --expect 93").exits(1).prints("");
    run("boardcover verify queens 8 --engines dlx,bitset").exits(3).prints("unknown");
    run("boardcover verify --sequence A000170 --time-limit 2s --format json")
        .exits(0)
        .shows(r#""size":8,"published":"92","answer":"92""#);
}

#[test]
fn check_reads_what_solve_writes() {
    for format in ["text", "squares", "columns"] {
        run(&format!("boardcover solve queens 30 --format {format} | boardcover check queens 30 --placement -")).answers("valid");
    }
    run("echo a1 a90 b40 | boardcover check rooks 90 -k 3 --placement -").exits(1).says("attack");
    run("echo a1 c90 b40 | boardcover check rooks 90 -k 3 --placement -").answers("valid");
    run("echo 1 4 2 3 | boardcover check queens 4 --placement -")
        .exits(1)
        .says("attack each other");
    run("echo a1 | boardcover check bishops 2 --pieces max --placement -")
        .exits(1)
        .says("is 1, not 2");
}

#[test]
fn a_piece_file_defines_new_pieces() {
    let shell = Shell::new();
    shell.run("printf '[camel]\\nletter = \"C\"\\nleaps = [[1, 3]]\\n' > pieces.toml");
    shell.run("boardcover count camels 5 --piece-file pieces.toml").answers("15738");
    shell.run("boardcover solve camel 1 --piece-file pieces.toml").answers("C");
}

#[test]
fn an_export_is_repeatable_and_written_whole_or_not_at_all() {
    let shell = Shell::new();
    for to in ["dimacs", "dlx", "opb", "wcnf"] {
        let export = format!("boardcover export knights 5 --pieces max --to {to}");
        shell.run(&format!("{export} -o a && {export} --threads 1 | cmp - a")).exits(0);
    }
    shell.run("echo old > kept; boardcover export queens 30 --rule dominating --to dimacs -o kept --time-limit 100ms").exits(3);
    shell.run("cat kept; ls -A | grep -c boardcover").prints("old\n0");
}

#[test]
fn decode_checks_a_model_before_it_draws_it() {
    let decode = |output: &str| {
        run(&format!("printf '{output}' | boardcover decode encodings/queens-4.cnf -"))
    };
    decode("c hello\\ns SATISFIABLE\\nv 2 8\\nv 9 15 0\\n").answers(".Q..\n...Q\nQ...\n..Q.");
    decode("SAT\\r\\n2 8 9 15 0\\r\\n").exits(0);
    decode("s SATISFIABLE\\nv 1 2 3 4 0\\n").exits(1).says("falsifies clause 1");
    decode("s SATISFIABLE\\nv 2 8\\n").exits(2).says("cut short");
    decode("s UNSATISFIABLE\\n").answers("no solution");
    decode("s UNSATISFIABLE\\nv 2 8 9 15 0\\n").exits(2).says("one run");
    for damage in
        ["/^c square 16 /d", "s/^c square 3 1 3/c square 3 1 2/", "s/^c board 4 4 Q/c board 4 4 </"]
    {
        run(&format!(
            "sed '{damage}' fixtures/cnf-1.cnf > f; echo s UNSATISFIABLE | boardcover decode f -"
        ))
        .exits(2)
        .says("comment");
    }
    decode("c UNKNOWN\\n").exits(3).prints("unknown");
    run("echo 's SATISFIABLE' > o; echo v 2 8 9 15 0 >> o; boardcover decode fixtures/cnf-1.cnf o")
        .shows("..Q.");
}

#[test]
fn an_outside_solver_is_checked_and_does_not_outlive_the_run() {
    let shell = Shell::new();
    shell
        .run(r#"boardcover count queens 4 --sat-solver "sh -c 'echo s SATISFIABLE; echo v 1 2 0'""#)
        .exits(1)
        .says("falsifies");
    shell
        .run(r#"boardcover count queens 4 --sat-solver "sh -c 'echo s UNSATISFIABLE; exit 1'""#)
        .exits(2);
    shell.run(r#"boardcover count queens 4 --time-limit 300ms --sat-solver "sh -c '(sleep 2; touch late) & wait'""#).exits(3);
    shell.run("sleep 3; test -e late").exits(1);
}

#[test]
fn pictures_show_pieces_holes_and_walls() {
    let solve = |format: &str| {
        run(&format!(
            "printf 'R*.\\n.#.\\n' | boardcover solve rooks --board - -k 1 --format {format}"
        ))
    };
    solve("fen").answers("R*1/1#1");
    solve("squares").answers("a2");
    solve("latex")
        .shows("[maxfield=c2,showmover=false,setpieces={Ra2},pgfstyle=cross,markfields={b2},")
        .shows("backfields={b1}]");
    assert_eq!(
        run("boardcover solve queens 6 --all --format svg").stdout.matches("<svg").count(),
        1
    );
    let proof = run("boardcover max bishops --board encodings/masked.txt --format svg").stdout;
    assert_eq!([proof.matches('♝').count(), proof.matches("class=\"line\"").count()], [7, 7]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_gets_colours_unless_they_are_turned_off() {
    let has_colours = |setting: &str| {
        let ran = run(&format!(
            "env -u NO_COLOR TERM=xterm {setting} script -qec 'boardcover solve queens 4' /dev/null"
        ));
        ran.exits(0).shows("Q").stdout.contains("\x1b[48;5;")
    };
    assert!(has_colours("") && !has_colours("NO_COLOR=1"));
}

#[test]
fn explain_draws_a_small_problem_and_summarises_a_large_one() {
    run("boardcover explain bishops 3").exits(0).shows("Turned by 45 degrees").shows("(¬b3 ∨ ¬a2)");
    assert!(
        run("boardcover explain queens 100").exits(0).shows("10000 options").stdout.lines().count()
            < 80
    );
}

#[test]
fn explain_calls_regions_and_rows_as_their_file_and_the_board_do() {
    let explain = |regions: &str, options: &str| {
        run(&format!("printf '{regions}' | boardcover explain kings --regions - {options}"))
    };
    explain("red red tan tan\\nred red tan tan\\npink pink B B\\npink pink B B", "")
        .exits(0)
        .shows("2  . . . .    pink pink B    B")
        .shows("quota of region pink");
    explain("CCAA\\nCCAA\\nDDBB\\nDDBB", "--quota 2 | grep -m 1 -A 1 'of times'").shows("row 4:");
    explain("CCAA\\nCCAA\\nDDBB\\nDDBB", "--quota 2 | grep -m 1 'of times: region'")
        .shows("region C:");
}

#[test]
fn the_branching_rule_changes_the_nodes_and_not_the_answer() {
    let nodes = |rule| {
        let command = format!("boardcover count queens 8 --branching {rule} --format json");
        let record: serde_json::Value = serde_json::from_str(&run(&command).stdout).unwrap();
        assert_eq!([&record["answer"], &record["engine"]], ["92", "dlx"]);
        record["nodes"].as_u64().unwrap()
    };
    assert!(nodes("fewest") < nodes("first"));
    run("boardcover compare queens 6 --engines dlx --branching fewest,first --runs 1 --format csv")
        .shows("dlx fewest,finished,4,")
        .shows("dlx first,finished,4,");
    for command in ["count queens 6 --engine sat", "compare queens 6 --engines backtrack"] {
        run(&format!("boardcover {command} --branching first")).says("--branching has no effect");
    }
}

#[test]
fn the_viewer_refuses_a_formula_that_is_too_large_to_step_through() {
    run("boardcover explain queens 50 --engine sat --amo pairwise --html page.html")
        .exits(2)
        .says("literals for the viewer");
}

#[test]
fn an_estimate_depends_on_its_seed_alone() {
    let nodes =
        |seed| run(&format!("boardcover estimate queens 30 --seed {seed} | head -n 1")).stdout;
    assert!(nodes(1) == nodes(1) && nodes(1) != nodes(2));
}

#[test]
fn a_plot_labels_each_engine() {
    run("boardcover compare queens 4..6 --engines dlx,sat --plot p.svg -q > table; cat p.svg")
        .shows(">dlx</text>")
        .shows(">sat</text>");
}

#[test]
fn compare_has_a_row_for_each_engine_and_size() {
    let ran = run(
        "boardcover compare queens 5..6 --engines dlx,sat --amo pairwise --amo product --runs 2 --format csv",
    );
    let rows: Vec<Vec<&str>> =
        ran.exits(0).stdout.lines().map(|line| line.split(',').collect()).collect();
    assert_eq!(rows.len(), 7);
    assert_eq!(rows[6][..4], ["6", "sat product", "finished", "4"]);
    let nodes = rows[0].iter().position(|&title| title == "nodes").unwrap();
    assert!(!rows[1][nodes].is_empty() && rows[2][nodes].is_empty());

    let ran = run("boardcover compare rooks 12..13 --engines sat,sweep --time-limit 1s");
    assert_eq!(ran.exits(0).shows("time limit").stdout.matches(" sat ").count(), 1);
    run(r#"boardcover compare queens 4 --engines dlx,sat --sat-solver "sh -c 'echo s UNSATISFIABLE'""#).exits(1).says("differ");
}

/// Ganak, ApproxMC and CryptoMiniSat refuse a file that has two.
#[test]
fn an_export_has_one_projection_line() {
    run("boardcover export queens 2 --to dimacs | grep -E '^c (p show|ind) '")
        .answers("c p show 1 2 3 4 0");
}

#[test]
fn a_stopped_optimum_shows_its_bounds_and_its_best_placement() {
    let shell = common::Shell::new();
    let problem = "knights 40 --rule dominating";
    let ran = shell.run(&format!("boardcover min {problem} --time-limit 2.5"));
    ran.exits(3)
        .shows("<=")
        .says("so far, the optimum is at least")
        .says("and at most")
        .says("the best solution found: ");
    let ran = shell.run(&format!("boardcover count {problem} --time-limit 1 --format json"));
    let result: serde_json::Value = ran.exits(3).stdout.parse().unwrap();
    let [lower, upper] = ["lower", "upper"]
        .map(|end| result["optimum"][end].as_str().unwrap().parse::<u32>().unwrap());
    assert!(lower < upper && result["lower"].is_null(), "{result}");
    std::fs::write(shell.path("best"), result["optimum"]["best"].to_string()).unwrap();
    shell.run(&format!("boardcover check {problem} -k {upper} --placement best")).answers("valid");
}
