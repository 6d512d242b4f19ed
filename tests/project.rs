//! The manual's commands do what it says, the worked files are current, and imports run one way.
#![cfg(all(unix, feature = "cli"))]

mod common;

use std::{
    fs,
    path::{Path, PathBuf},
};

use boardcover::Engine;
use common::{Shell, files, root};
use itertools::Itertools;

/// In a `console` block, each `$` line is followed by its stdout. `...` alone stands for the rest.
#[test]
fn every_command_in_the_manual_prints_what_it_shows() {
    let mut commands = 0;
    for page in
        [files("docs", ".md"), files("encodings", ".md"), vec![root().join("README.md")]].concat()
    {
        let (text, shell) = (fs::read_to_string(page).unwrap(), Shell::new());
        for block in text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap())
        {
            for example in block.split("\n$ ").skip(1) {
                let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
                let (ran, shown) = (shell.run(command), shown.trim_end_matches('\n'));
                match shown.strip_suffix("\n...").or((shown == "...").then_some("")) {
                    Some(start) => assert!(ran.exits(0).stdout.starts_with(start), "{ran:#?}"),
                    None => drop(ran.answers(shown)),
                }
                commands += 1;
            }
        }
    }
    assert!(commands > 20);
}

#[test]
fn the_worked_exports_are_current() {
    let shell = Shell::new();
    for (name, problem) in [
        ("queens-4", "queens 4"),
        ("bishops-masked", "bishops --board encodings/masked.txt --pieces max"),
    ] {
        for (to, suffix) in [("dimacs", "cnf"), ("dlx", "dlx")] {
            shell
                .run(&format!(
                    "boardcover export {problem} --to {to} | diff - encodings/{name}.{suffix}"
                ))
                .exits(0);
        }
    }
}

/// A module may import only those before it. So no engine can reach the catalogue.
const LAYERS: &str = "index error named count limits alarm budget memory crew shards process stats bipartite sumcheck model rules cover board graph tiling sudoku frozen instance cnf encode format \
    engine solve classes prove export catalogue verify certificate job program stress compare estimate explain report cli tests";

/// A source file without its comments.
fn code_of(path: &Path) -> String {
    let source = fs::read_to_string(path).unwrap();
    source.lines().filter(|line| !line.trim_start().starts_with("//")).join("\n")
}

fn imports(source: &str) -> Vec<&str> {
    paths_after("crate::", source)
}

/// The next name of each path that has this `start`, also within braces.
fn paths_after<'a>(start: &str, source: &'a str) -> Vec<&'a str> {
    let code = source.split(start).skip(1).map(|rest| {
        let (mut depth, mut starts) = (0, vec![0]);
        for (at, symbol) in rest.char_indices().take_while(|_| rest.starts_with('{')) {
            depth += i32::from(symbol == '{') - i32::from(symbol == '}');
            match (depth, symbol) {
                (0, _) => break,
                (1, '{' | ',') => starts.push(at + 1),
                _ => {}
            }
        }
        starts.into_iter().filter_map(move |at| {
            rest[at..].trim_start().split(|it: char| !it.is_alphanumeric() && it != '_').next()
        })
    });
    code.flatten().filter(|name| !name.is_empty()).collect()
}

#[test]
fn imports_run_one_way() {
    assert_eq!(imports("use crate::{a::{B, C}, d}; crate::e::f()"), ["a", "d", "e"]);
    let layer = |name: &str| LAYERS.split_whitespace().position(|known| known == name);
    for path in files("src", ".rs") {
        let relative = path.strip_prefix(root().join("src")).unwrap().with_extension("");
        let module = relative.iter().next().unwrap().to_str().unwrap();
        if ["lib", "main", "tests"].contains(&module) {
            continue;
        }
        let own = layer(module).unwrap_or_else(|| panic!("{module} has no layer"));
        let code = code_of(&path);
        for import in imports(&code) {
            assert!(
                import == "tests" || layer(import).is_some_and(|used| used <= own),
                "{} imports {import}",
                path.display()
            );
        }
    }
}

/// The standard library's clock panics in a browser. Only a terminal and a job's folder may read it.
#[test]
fn what_runs_in_a_browser_has_a_clock_that_works_there() {
    let reads_it = |path: &PathBuf| {
        let code = code_of(path);
        code.contains("Instant::now") && !code.contains("web_time::")
    };
    let readers = files("src", ".rs").into_iter().filter(reads_it).sorted().collect_vec();
    assert_eq!(readers, ["cli/watch.rs", "job/journal.rs"].map(|it| root().join("src").join(it)));
}

/// These are written once for every family, so they may name none.
#[test]
fn the_strategy_and_the_general_engines_know_no_board() {
    let general =
        ["model", "solve", "encode", "engine/dlx", "engine/bitset", "engine/sweep", "engine/sat"];
    for path in general.into_iter().flat_map(|folder| files(format!("src/{folder}"), ".rs")) {
        let code = code_of(&path);
        assert!(
            !imports(&code).contains(&"board") && !code.contains("Instance::"),
            "{}",
            path.display()
        );
    }
}

#[test]
fn the_strategy_and_the_costs_of_verify_name_no_engine() {
    for path in [files("src/solve", ".rs"), files("src/verify", "effort.rs")].concat() {
        let code = code_of(&path);
        let named =
            Engine::ALL.iter().filter(|engine| code.contains(&format!("Engine::{engine:?}")));
        assert!(named.into_iter().all(|&it| it == Engine::Auto), "{}", path.display());
    }
}

/// A folder's `mod.rs` gathers its files, and they may use what it defines.
#[test]
fn no_two_files_of_a_folder_import_each_other() {
    let imports_sibling = |path: &Path, sibling: &Path| {
        let name = sibling.file_stem().unwrap().to_str().unwrap();
        paths_after("super::", &code_of(path)).contains(&name)
    };
    let all = files("src", ".rs");
    let siblings = all.iter().tuple_combinations().filter(|(a, b)| a.parent() == b.parent());
    let (one_way, mutual): (Vec<_>, Vec<_>) =
        siblings.filter(|(a, b)| imports_sibling(a, b)).partition(|(a, b)| !imports_sibling(b, a));
    assert!(one_way.len() > 20 && mutual.is_empty(), "{mutual:?}");
}
