//! Sum-check proofs agree with brute force, and both of their checkers reject every forgery.

use std::{fs, path::Path, process::Command};

use fastrand::Rng;
use itertools::Itertools;
use num_bigint::BigUint;

use super::{answer, boards, covers, forger, oracle::Points, pick, puzzles, variants};
use crate::{
    Board, Count, Error, Piece, Pieces, Problem, Proof, Question, Rule, Solvable, Solver, Stop,
    check_certificate,
    problem::instance::{Instance, Sealed},
    proof::check::{
        MANIFEST,
        sumcheck::{ROUNDS, SCRIPT, SCRIPT_TEXT, Statement, Sumcheck, Transcript},
    },
};

/// Checks a folder, and returns the answer as the command prints it, or why it is rejected.
pub(super) type Checker = fn(&Path) -> Result<String, String>;

pub(super) fn ours(folder: &Path) -> Result<String, String> {
    match check_certificate(folder) {
        Ok(certified) => Ok(shown(&certified.claimed, certified.by_size)),
        Err(Error::Rejected(why)) => Err(why),
        Err(other) => panic!("this is no rejection: {other}"),
    }
}

pub(super) fn script(folder: &Path) -> Result<String, String> {
    let ran = Command::new("python3").arg("-I").arg(folder.join(SCRIPT)).output().unwrap();
    let stdout = String::from_utf8(ran.stdout).unwrap();
    let stderr = String::from_utf8(ran.stderr).unwrap();
    match ran.status.code() {
        Some(0) => Ok(stdout.trim_end().into()),
        Some(1) if stderr.starts_with("rejected: ") && stdout.is_empty() => Err(stderr),
        other => panic!("the script ended with {other:?}: {stderr}"),
    }
}

fn shown(answer: &Option<Count>, by_size: Option<Vec<Count>>) -> String {
    match by_size.filter(|counts| !counts.is_empty()) {
        Some(counts) => {
            counts.iter().enumerate().map(|(size, count)| format!("{size} {count}")).join("\n")
        }
        None => crate::base::count::show_answer(answer),
    }
}

/// Makes a sum-check, and returns the answer that a checker prints for it.
fn certified(problem: &impl Solvable, question: Question, check: Checker) -> String {
    let folder = tempfile::tempdir().unwrap();
    answer(Solver::new().certify(problem, question, Proof::Sumcheck, &folder)).unwrap();
    let printed = check(folder.path()).unwrap();
    // A table with no entry has two spellings.
    if printed == "0 0" { "0".into() } else { printed }
}

/// A question that the problem can be asked. An invariant one has no optimum.
fn any_question(instance: Instance, random: &mut Rng) -> Question {
    use Question::{BySize, Count, Max, Min};
    let has_optimum = instance.require_no_invariant().is_ok();
    let question = *pick(&[Count, Count, Count, BySize, Max, Min], random);
    if question.goal().is_none() || has_optimum { question } else { Count }
}

fn proves_what_brute_force_finds(check: Checker, samples: u64) {
    use Question::{BySize, Max, Min};
    boards::for_basic_problems(samples, |oracle, problem, legal, random| {
        let question = any_question(Instance::Board(problem), random);
        let table =
            super::counts_by_size(oracle.wanted(legal, Pieces::Any).iter().map(Points::len));
        let wanted = match question {
            Max => legal.iter().map(Points::len).max(),
            Min => legal.iter().map(Points::len).min(),
            BySize => Some(0),
            _ => Some(oracle.wanted(legal, oracle.pieces).len()),
        };
        let wanted = shown(
            &wanted.map(|number| (number as u64).into()),
            (question == BySize).then_some(table),
        );
        assert_eq!(certified(problem, question, check), wanted, "{question}");
    });
    variants::for_general_problems(samples, |oracle, instance, legal, random| {
        let question = any_question(instance, random);
        let table = (question == BySize).then(|| variants::counts_by_size(oracle, legal));
        let wanted = shown(&variants::answer_to(question, oracle, legal), table);
        assert_eq!(certified(&instance, question, check), wanted, "{question}");
    });
    puzzles::for_puzzles(samples / 3, |oracle, instance, legal, random| {
        let question = any_question(instance, random);
        let table = (question == BySize).then(|| puzzles::counts_by_size(oracle, legal));
        let wanted = shown(&puzzles::answer_to(question, oracle, legal), table);
        assert_eq!(certified(&instance, question, check), wanted, "{question}");
    });
    covers::for_covers(samples / 2, |cover, wanted, _| {
        assert_eq!(certified(cover, Question::Count, check), wanted.len().to_string());
    });
}

#[test]
fn our_checker_accepts_what_brute_force_finds() {
    proves_what_brute_force_finds(ours, 400);
}

#[test]
#[ignore = "needs Python"]
fn the_script_accepts_what_brute_force_finds() {
    proves_what_brute_force_finds(script, 90);
}

fn problem(piece: &str, rows: u32, columns: u32, pieces: Pieces) -> Problem {
    let piece: Piece = piece.parse().unwrap();
    Problem::new(piece, Board::new(rows, columns).unwrap()).with_pieces(pieces)
}

fn honest(problem: &impl Solvable, question: Question) -> Sumcheck {
    let (_, proof) = Solver::new().prove(problem.instance(), question, None).unwrap();
    proof.unwrap()
}

fn verdict(proof: &Sumcheck, check: Checker) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in
        [(MANIFEST, &*proof.statement), (ROUNDS, &proof.rounds), (SCRIPT, SCRIPT_TEXT)]
    {
        fs::write(folder.path().join(name), text).unwrap();
    }
    check(folder.path())
}

/// The text with each of its words changed in turn, and with each of its lines left out.
fn edits(text: &str) -> Vec<String> {
    let is_word = |symbol: char| symbol.is_ascii_alphanumeric() || symbol == '.';
    let ends = text.match_indices(is_word).filter(|(at, _)| !text[at + 1..].starts_with(is_word));
    let changed = ends.map(|(at, last)| {
        let new = match last {
            "." => "*",
            "1" => "0",
            _ => "1",
        };
        format!("{}{new}{}", &text[..at], &text[at + 1..])
    });
    let without_line =
        |gone: usize| text.lines().take(gone).chain(text.lines().skip(gone + 1)).join("\n");
    let shortened = text.lines().positions(|line| !line.is_empty()).map(without_line);
    changed.chain(shortened).collect()
}

fn rejects_every_edit(check: Checker) {
    let cover = crate::format::read_cover("1:2|a b | x\na x:1\na b x:1\nb x\n").unwrap().value;
    let kings =
        problem("king+rider:0,2", 2, 3, Pieces::Max).invariant_under(crate::Turn::Half).unwrap();
    let regions = crate::Regions::new([[1, 1], [2, 2]]).unwrap();
    let mixed = problem("rooks", 2, 2, Pieces::Any).with_kind(Piece::king(), 1).unwrap();
    let mixed = mixed.with_regions(regions).unwrap().with_piece_attackers(0..=1).unwrap();
    let path = crate::Graph::new(3, [(0, 1)]).unwrap().with_rule(Rule::Peaceable).unwrap();
    let tiling =
        crate::Tiling::new("dominoes".parse().unwrap(), Board::square(2).unwrap()).unwrap();

    let instances =
        [kings.instance(), cover.instance(), mixed.instance(), path.instance(), tiling.instance()];
    for proof in instances.map(|instance| honest(&instance, Question::Count)) {
        assert!(verdict(&proof, check).is_ok());
        let statements = edits(&proof.statement).into_iter();
        let with_other_statement =
            statements.map(|statement| Sumcheck { statement, ..proof.clone() });
        let rounds = edits(&proof.rounds).into_iter().chain([proof.rounds.repeat(2)]);
        let with_other_rounds = rounds.map(|rounds| Sumcheck { rounds, ..proof.clone() });
        for forged in with_other_statement.chain(with_other_rounds) {
            let why = verdict(&forged, check).expect_err(&forged.statement);
            assert!(why.contains(MANIFEST) || why.contains(ROUNDS), "no place in: {why}");
        }
    }
}

fn rejects_every_forgery(check: Checker) {
    let rejects = |proof: Sumcheck, why: &str| {
        let said = verdict(&proof, check).expect_err(&proof.statement);
        assert!(said.contains(why), "{said}");
    };
    let statement = |proof: Sumcheck| -> Statement { toml::from_str(&proof.statement).unwrap() };
    let claiming = |mut statement: Statement, answer: &str, sizes: &str, counts: &str| {
        statement.answer = answer.into();
        statement.claims[0].sizes = sizes.into();
        statement.claims[0].counts = counts.into();
        forger::mend(&statement)
    };
    const AT_THE_END: &str = "the last claim is not the weight of the empty solution";

    // The forger passes every round, and does no harm to a true claim.
    let kings = || statement(honest(&problem("kings", 3, 3, Pieces::Any), Question::Count));
    assert_eq!(verdict(&claiming(kings(), "35", "all", "35"), check).unwrap(), "35");
    for count in ["0", "34", "36"] {
        rejects(claiming(kings(), count, "all", count), AT_THE_END);
    }
    rejects(claiming(kings(), "513", "all", "513"), "`counts`");
    rejects(claiming(kings(), "035", "all", "035"), "`counts`");
    rejects(claiming(kings(), "16", "2..2", "16"), "`sizes`");

    let table = || Statement { question: "by-size".into(), ..kings() };
    assert!(verdict(&claiming(table(), "1 9 16 8 1", "each", "1 9 16 8 1"), check).is_ok());
    rejects(claiming(table(), "1 9 16 8", "each", "1 9 16 8"), AT_THE_END);
    rejects(claiming(table(), "1 9 8 16 1", "each", "1 9 8 16 1"), AT_THE_END);
    rejects(claiming(table(), "1 9 16 8", "0..3", "1 9 16 8"), "`sizes`");

    // These come only in threes and sixes, so it is true that there is none with four.
    let ferses =
        problem("ferses", 3, 3, Pieces::Any).with_rule(Rule::IndependentDominating).unwrap();
    let most = || statement(honest(&ferses, Question::Max));
    assert_eq!((&*most().answer, &*most().claims[0].counts), ("6", "0 0 0 2 0 0 2"));
    rejects(claiming(most(), "3", "each", "0 0 0 2"), AT_THE_END);
    rejects(claiming(most(), "3", "0..4", "0 0 0 2 0"), "`sizes`");
    let fewest = || statement(honest(&ferses, Question::Min));
    rejects(claiming(fewest(), "6", "4..6", "0 0 2"), "`sizes`");
    rejects(claiming(fewest(), "6", "0..6", "0 0 0 0 0 0 2"), AT_THE_END);

    // Burnside's lemma takes every symmetry, and a step cannot be left out.
    let classes = problem("kings", 2, 3, Pieces::Any).up_to_symmetry().unwrap();
    let mut fewer = statement(honest(&classes, Question::Count));
    fewer.claims.truncate(1);
    rejects(claiming(fewer, "11", "all", "11"), "`claims`");
    let mut proof = honest(&problem("kings", 1, 2, Pieces::Any), Question::Count);
    proof.statement = proof.statement.replace("\"0 1\"", "\"0 0\"");
    rejects(proof, "`order`");

    // Modulo the honest proof's prime, this count is the true one.
    let mut proof = honest(&problem("kings", 12, 12, Pieces::Any), Question::Count);
    let count: BigUint = statement(proof.clone()).answer.parse().unwrap();
    let shifted = &count + Transcript::new(&proof.statement).prime;
    proof.statement = proof.statement.replace(&count.to_string(), &shifted.to_string());
    rejects(proof, "rounds.txt, line 1");
}

#[test]
fn our_checker_rejects_every_edit_and_forgery() {
    rejects_every_edit(ours);
    rejects_every_forgery(ours);
}

#[test]
#[ignore = "needs Python"]
fn the_script_rejects_every_edit_and_forgery() {
    rejects_every_edit(script);
    rejects_every_forgery(script);
}

#[test]
fn wide_states_and_many_colours_are_proved() {
    // These take keys of two words and of many, and an item has more colours than a file of Knuth's.
    for columns in [70, 300] {
        let rooks = problem("rooks", 2, columns, Pieces::Exactly(2));
        assert_eq!(certified(&rooks, Question::Count, ours), (columns * (columns - 1)).to_string());
    }
    let options = (0..100).map(|colour| format!("a x:{colour}\nb x:{colour}\n")).join("");
    let cover = crate::format::read_cover(format!("a b | x\n{options}")).unwrap().value;
    assert_eq!(certified(&cover, Question::Count, ours), "100");
}

#[test]
fn a_proof_makes_do_with_little_memory_and_stops_without_any() {
    let kings = problem("kings", 19, 19, Pieces::Any);
    let found = Solver::new().ask(&kings, Question::Count).unwrap();
    let within = |bytes| {
        let solver = Solver::new().memory_limit(bytes);
        solver.prove(Instance::Board(&kings), Question::Count, Some(&found)).unwrap()
    };
    let (_, proof) = within(2_500_000);
    assert_eq!(proof, Some(honest(&kings, Question::Count)));
    let (outcome, _) = within(700_000);
    assert_eq!(outcome.exact().unwrap_err().reason, Stop::MemoryLimit);
}
