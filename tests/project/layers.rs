//! Imports run one way. Each is followed through re-exports, to the module that defines what it names.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    iter::Peekable,
    path::Path,
};

use boardcover::Engine;
use itertools::Itertools;

use crate::common::{files, root};

/// A module may import only from those before it. So no engine can reach the catalogue, and no checker an engine.
const LAYERS: &str = "base model \
    problem::rules problem::cover problem::board problem::graph problem::tiling problem::sudoku problem::instance \
    problem::values problem::judge \
    encode::cnf encode format proof::check proof::subject proof::certified engine solve proof::make \
    task::classes task::export task::catalogue task::verify task::job task::program task::stress task::compare \
    task::estimate task::explain task::sequence report api cli";

/// A path from the crate's root, such as `engine::registry::Engine`.
type ItemPath = Vec<String>;

struct Module {
    /// Without its comments and its tests.
    code: String,
    /// The paths in that code that lead into the crate.
    paths: Vec<ItemPath>,
}

struct Crate(BTreeMap<ItemPath, Module>);

/// Words, `::` and single signs.
fn tokens(code: &str) -> Vec<String> {
    let is_word = |symbol: char| symbol.is_alphanumeric() || symbol == '_';
    let runs = code.chars().collect_vec();
    let runs = runs.chunk_by(|&a, &b| is_word(a) && is_word(b) || (a, b) == (':', ':'));
    runs.map(String::from_iter).filter(|token| !token.trim().is_empty()).collect()
}

/// Reads one path, or a tree of them as in `a::{b, c::D}`, whose start is `above`.
fn read_tree(
    tokens: &mut Peekable<impl Iterator<Item = String>>,
    mut above: ItemPath,
) -> Vec<ItemPath> {
    match tokens.next().unwrap().as_str() {
        "{" => {
            let mut paths = Vec::new();
            while tokens.next_if_eq("}").is_none() {
                paths.extend(read_tree(tokens, above.clone()));
                while tokens.next_if(|token| token != "," && token != "}").is_some() {}
                tokens.next_if_eq(",");
            }
            return paths;
        }
        "crate" => above.clear(),
        "super" => drop(above.pop()),
        "self" => {}
        name => above.push(name.to_owned()),
    }
    if tokens.next_if_eq("::").is_some() { read_tree(tokens, above) } else { vec![above] }
}

fn paths_in(code: &str, module: &ItemPath) -> Vec<ItemPath> {
    let tokens = tokens(code);
    // A module that is declared here can be named with nothing before it, as in `os::page_size()`.
    let is_child =
        |name: &String| tokens.windows(2).any(|pair| pair[0] == "mod" && pair[1] == *name);
    let bare_starts = tokens.windows(4).filter(|four| four[0] != "::" && four[2] == "::");
    let of_children = bare_starts.filter(|four| is_child(&four[1]));
    let mut paths = of_children.map(|four| [&module[..], &four[1..2]].concat()).collect_vec();

    let mut tokens = tokens.iter().cloned().peekable();
    while let Some(token) = tokens.peek() {
        if ["crate", "super", "self"].contains(&token.as_str()) {
            paths.extend(read_tree(&mut tokens, module.clone()));
        } else if tokens.next().unwrap() == "pub" && tokens.next_if_eq("(").is_some() {
            // `pub(in crate::format)` imports nothing.
            tokens.find(|token| token == ")");
        }
    }
    paths.into_iter().filter(|path| path != module).collect()
}

impl Crate {
    fn read() -> Self {
        let module = |file: &Path| {
            let relative = file.strip_prefix(root().join("src")).unwrap().with_extension("");
            let names = relative.iter().map(|name| name.to_str().unwrap().to_owned());
            let path: ItemPath = names.filter(|name| name != "mod" && name != "lib").collect();
            let source = fs::read_to_string(file).unwrap();
            let lines = source.lines().take_while(|line| !line.ends_with("mod tests {"));
            let code = lines.filter(|line| !line.trim_start().starts_with("//")).join("\n");
            (path.clone(), Module { paths: paths_in(&code, &path), code })
        };
        let all = files("src", ".rs").into_iter().map(|file| module(&file));
        Self(
            all.filter(|(path, _)| !path.iter().any(|name| name == "tests" || name == "main"))
                .collect(),
        )
    }

    /// The module that defines what a path names.
    fn home_of(&self, path: &[String]) -> ItemPath {
        let length =
            (0..=path.len()).rfind(|&length| self.0.contains_key(&path[..length])).unwrap();
        let (module, inside) = path.split_at(length);
        let is_source =
            |other: &&ItemPath| other.last() == inside.first() && other[..] != path[..=length];
        let source = inside.first().and_then(|_| self.0[module].paths.iter().find(is_source));
        source.map_or(module.to_vec(), |source| self.home_of(&[source, &inside[1..]].concat()))
    }

    /// Each module with each other one that it imports from. `format::read_board` counts as its own file's.
    fn imports(&self) -> BTreeSet<(String, String)> {
        let mut imports = BTreeSet::new();
        for (name, module) in self.0.iter().filter(|(name, _)| !name.is_empty()) {
            let tokens = tokens(&module.code);
            for path in module.paths.iter().filter(|path| !path.contains(&"tests".into())) {
                let uses = tokens
                    .windows(3)
                    .filter(|three| Some(&three[0]) == path.last() && three[1] == "::");
                let members = uses.map(|three| [path, &three[2..]].concat());
                let homes = members.chain([path.clone()]).map(|path| self.home_of(&path));
                imports.extend(
                    homes
                        .filter(|home| home != name)
                        .map(|home| (name.join("::"), home.join("::"))),
                );
            }
        }
        imports
    }

    fn code_within(&self, folder: &str) -> impl Iterator<Item = (String, &str)> {
        let all = self.0.iter().map(|(path, module)| (path.join("::"), module.code.as_str()));
        all.filter(move |(name, _)| is_within(name, folder))
    }
}

fn is_within(module: &str, folder: &str) -> bool {
    module.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
}

/// What the modules of a folder import from outside it.
fn imports_of(folder: &str) -> BTreeSet<String> {
    let imports = Crate::read().imports().into_iter();
    imports
        .filter(|(from, to)| is_within(from, folder) && !is_within(to, folder))
        .map(|(_, to)| to)
        .collect()
}

#[test]
fn an_import_is_followed_through_re_exports() {
    let path = |text: &str| text.split("::").map(String::from).collect_vec();
    let found = paths_in(
        "use crate::{a::{B as E, self}, d}; pub(crate) fn f() { super::g() }",
        &path("m::n"),
    );
    assert_eq!(found, ["a::B", "a", "d", "m::g"].map(path));
    assert_eq!(paths_in("mod os; fn f() { os::g(std::os::h) }", &path("m")), [path("m::os")]);
    let whole = Crate::read();
    assert_eq!(whole.home_of(&path("Engine")), path("engine::name"));
    assert!(whole.imports().contains(&("format::spec::build".into(), "format::regions".into())));
}

#[test]
fn imports_run_one_way() {
    let layer = |module: &str| {
        let layer = LAYERS.split_whitespace().position(|layer| is_within(module, layer));
        layer.unwrap_or_else(|| panic!("{module} has no layer"))
    };
    let upwards = Crate::read().imports().into_iter().filter(|(from, to)| layer(to) > layer(from));
    assert_eq!(upwards.collect_vec(), []);
}

/// A folder's `mod.rs` gathers its files, and they may use what it defines.
#[test]
fn no_two_files_import_each_other() {
    let imports = Crate::read().imports();
    let are_peers = |(from, to): &&(String, String)| from < to && !is_within(to, from);
    let is_mutual = |(from, to): &&(String, String)| imports.contains(&(to.clone(), from.clone()));
    let mutual = imports.iter().filter(are_peers).filter(is_mutual).collect_vec();
    assert!(imports.len() > 1000 && mutual.is_empty(), "{mutual:?}");
}

/// The modules of `proof::check`, and all that those import, directly or through others.
fn used_by_checkers(whole: &Crate) -> BTreeSet<String> {
    let imports = whole.imports();
    let mut unvisited = whole.code_within("proof::check").map(|(name, _)| name).collect_vec();
    let mut used = BTreeSet::new();
    while let Some(module) = unvisited.pop() {
        if used.insert(module.clone()) {
            unvisited.extend(
                imports.iter().filter(|(from, _)| *from == module).map(|(_, to)| to.clone()),
            );
        }
    }
    used
}

#[test]
fn the_checkers_use_only_what_the_manual_says_must_be_trusted() {
    let page = fs::read_to_string(root().join("docs/certificates.md")).unwrap();
    let rows = page.lines().filter(|line| line.starts_with("| `src/"));
    let paths = rows.flat_map(|row| row.split('`')).filter(|word| word.starts_with("src/"));
    let mut listed = BTreeSet::new();
    for path in paths.filter(|path| !path.starts_with("src/proof/check")) {
        assert!(root().join(path).is_file(), "{path} is no file");
        let module = path["src/".len()..].trim_end_matches(".rs").trim_end_matches("/mod");
        listed.insert(module.replace('/', "::"));
    }

    let mut used = used_by_checkers(&Crate::read());
    used.retain(|module| !is_within(module, "proof::check"));
    assert_eq!(used, listed);
}

struct ImplBlock {
    /// The tokens between `impl` and the brace.
    head: Vec<String>,
    /// Each function's name, with whether it takes `self`.
    functions: Vec<(String, bool)>,
}

fn impl_blocks(code: &str) -> Vec<ImplBlock> {
    let read_block = |text: &str| {
        let block = text.split_inclusive("\n}").next().unwrap();
        let (head, body) = block.split_once('{').unwrap();
        let body = tokens(body);
        let signature = |start: usize| {
            let mut before_any_type = body[start..].iter().skip_while(|token| *token != "(");
            let first = before_any_type.find(|token| ["self", ":", ")"].contains(&token.as_str()));
            (body[start + 1].clone(), first.is_some_and(|token| token == "self"))
        };
        let functions = body.iter().positions(|token| token == "fn").map(signature).collect();
        ImplBlock { head: tokens(head), functions }
    };
    code.split("\nimpl").skip(1).map(read_block).collect()
}

/// A method needs no import, and may be in another file than its type.
#[test]
fn the_checkers_call_no_method_that_an_untrusted_file_adds_to_a_trusted_type() {
    let whole = Crate::read();
    let trusted = used_by_checkers(&whole);
    let is_trusted = |module: &ItemPath| trusted.contains(&module.join("::"));
    let trusted_modules = whole.0.iter().filter(|(name, _)| is_trusted(name));
    let trusted_code = trusted_modules.flat_map(|(_, module)| tokens(&module.code)).collect_vec();
    let has = |phrase: [&str; 3]| trusted_code.windows(3).any(|three| three == phrase);

    let mut added_methods = BTreeSet::new();
    for (name, module) in whole.0.iter().filter(|(name, _)| !is_trusted(name)) {
        let is_trusted_name = |word: &String| {
            module
                .paths
                .iter()
                .any(|path| path.last() == Some(word) && is_trusted(&whole.home_of(path)))
        };
        for ImplBlock { head, functions } in impl_blocks(&module.code) {
            let of_trait = head.iter().position(|token| token == "for");
            let (trait_name, self_type) = head.split_at(of_trait.unwrap_or(0));
            let Some(own_type) = self_type.iter().find(|word| is_trusted_name(word)) else {
                continue;
            };
            if of_trait.is_some() {
                // An operator or a conversion is called without being named. Trusted code cannot reach one whose trait
                // or argument is itself untrusted.
                let is_untrusted = |word: &String| {
                    let is_defined_here =
                        ["struct", "enum", "trait"].map(|item| format!("{item} {word}"));
                    is_defined_here.iter().any(|definition| module.code.contains(definition))
                        || module.paths.iter().any(|path| path.last() == Some(word))
                            && !is_trusted_name(word)
                };
                assert!(
                    trait_name.iter().chain(self_type).any(is_untrusted),
                    "{name:?}: impl {}",
                    head.join(" ")
                );
                continue;
            }
            for (function, takes_self) in functions {
                let is_called = has([own_type, "::", &function])
                    || has(["Self", "::", &function]) && has(["impl", own_type, "{"])
                    || takes_self && has([".", &function, "("]);
                assert!(!is_called, "{own_type}::{function} is in {name:?}");
                added_methods.insert(format!("{own_type}::{function}"));
            }
        }
    }
    assert!(added_methods.contains("StatedGraph::graph"), "{added_methods:?}");
}

#[test]
fn the_checker_of_a_sum_check_shares_no_code_about_problems() {
    let mut imports = imports_of("proof::check::sumcheck");
    imports.extend(imports_of("proof::check::definition"));
    imports.retain(|to| !is_within(to, "base") && !is_within(to, "proof::check::definition"));
    assert_eq!(
        imports.iter().collect_vec(),
        ["format::stated", "proof::check", "proof::check::syntax"]
    );
}

/// These are written once for every family, so they may know none but the cover, which is their matrix.
#[test]
fn the_strategy_and_the_general_engines_know_no_board() {
    let engines = ["dlx", "bitset", "sweep", "sat"].map(|name| format!("engine::general::{name}"));
    let is_general = |module: &str| {
        let mut folders = engines.iter().map(String::as_str).chain(["model", "encode", "solve"]);
        folders.any(|folder| is_within(module, folder))
    };
    // These hand users their own types of problem and of solution.
    let doors = ["solve", "solve::frequencies", "solve::outcome", "encode::decode"];
    let knows_family = |(from, to): &(String, String)| match to.as_str() {
        "problem::instance" => !doors.contains(&from.as_str()),
        _ => {
            is_within(to, "format") || is_within(to, "problem") && !is_within(to, "problem::cover")
        }
    };
    let imports = Crate::read().imports().into_iter();
    assert_eq!(imports.filter(|(from, _)| is_general(from)).filter(knows_family).collect_vec(), []);
}

#[test]
fn the_strategy_and_the_costs_of_verify_name_no_engine() {
    let whole = Crate::read();
    for (name, code) in whole.code_within("solve").chain(whole.code_within("task::verify::effort"))
    {
        let mut named =
            Engine::ALL.iter().filter(|engine| code.contains(&format!("Engine::{engine:?}")));
        assert!(named.all(|&engine| engine == Engine::Auto), "{name}");
    }
}

/// These would give an engine a lowering's picture of the problem, and leave no mark in the run's record.
#[test]
fn no_engine_reads_a_problem_off_the_record() {
    let whole = Crate::read();
    for (name, code) in whole.code_within("engine").chain(whole.code_within("encode")) {
        let code = code.split_whitespace().join("");
        for call in [".build_model(", ".attacks(", "problem.reach("] {
            assert!(!code.contains(call), "{name} calls {call}");
        }
    }
}

/// Python and the page show these messages too, so a message names an option by its `Setting`.
#[test]
fn only_the_command_spells_an_option_as_a_flag() {
    let has_flag = |code: &str| {
        code.split("--")
            .skip(1)
            .any(|rest| rest.starts_with(|symbol: char| symbol.is_ascii_lowercase()))
    };
    let whole = Crate::read();
    let spellers = whole.0.iter().filter(|(_, module)| has_flag(&module.code));
    let names = spellers.map(|(path, _)| path.join("::")).filter(|name| !is_within(name, "cli"));
    // That one writes a script which runs the command.
    assert_eq!(names.collect_vec(), ["report::job"]);
}

/// The standard library's clock panics in a browser. Only a terminal and a job's folder may read it.
#[test]
fn what_runs_in_a_browser_has_a_clock_that_works_there() {
    let reads_it = |module: &Module| {
        module.code.contains("Instant::now") && !module.code.contains("web_time::")
    };
    let whole = Crate::read();
    let readers =
        whole.0.iter().filter(|(_, module)| reads_it(module)).map(|(path, _)| path.join("::"));
    assert_eq!(readers.collect_vec(), ["cli::console", "cli::watch", "task::job::journal"]);
}
