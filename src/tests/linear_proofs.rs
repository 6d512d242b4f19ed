//! Proofs by linear bounds agree with brute force, and VeriPB accepts them.

use std::{collections::BTreeMap, fs, path::Path, process::Command};

use fastrand::Rng;
use itertools::Itertools;

use super::{answer, assert_refused, boards, covers, pick, puzzles, solver, variants};
use crate::{
    Board, Cell, Count, Engine, Error, Piece, Pieces, Problem, Proof, Question, Rule, Solver,
    Square, Stop, Topology,
    base::budget::Budget,
    check_certificate,
    problem::instance::{Instance, Sealed},
    proof::check::{
        MANIFEST,
        listed::{COVER, PLACEMENTS, notation},
        veripb::{Claim, Manifest},
    },
};

const QUESTIONS: [Question; 4] = [Question::Count, Question::Count, Question::Max, Question::Min];

/// Too large for brute force, and large enough for trees, symmetry and parts. Its holes may be symmetric.
fn larger_problem(random: &mut Rng) -> Problem {
    let side = random.u32(5..=7);
    let topology = *pick(&[Topology::Plane, Topology::Plane, Topology::Torus], random);
    let mut board = Board::square(side).unwrap().with_topology(topology).unwrap();
    let is_symmetric = random.bool();
    for _ in 0..*pick(&[0, 0, 2, 8], random) {
        let [row, column] = [0; 2].map(|_| random.u32(..side));
        board.set(Square::new(row, column), Cell::Hole).unwrap();
        if is_symmetric {
            board.set(Square::new(side - 1 - row, side - 1 - column), Cell::Hole).unwrap();
        }
    }
    let piece =
        pick(&["knight", "king", "queen", "wazir", "fers", "nightrider", "leaper:1,3"], random);
    let rules =
        [Rule::Nonattacking, Rule::Dominating, Rule::IndependentDominating, Rule::TotalDominating];
    let rule = *pick(&rules, random);
    let pieces = if rule == Rule::Nonattacking { Pieces::Max } else { Pieces::Min };
    Problem::new(piece.parse().unwrap(), board).with_rule(rule).unwrap().with_pieces(pieces)
}

/// Certifies random problems of every family, and shows `look` each folder with its question and its true answer.
fn for_certificates(seeds: u64, mut look: impl FnMut(&Path, Question, &Option<Count>, &mut Rng)) {
    let mut certify =
        |instance: Instance, question: Question, wanted: Option<Count>, random: &mut Rng| {
            let folder = tempfile::tempdir().unwrap();
            let certified =
                solver(Engine::Auto, random).certify(&instance, question, Proof::Veripb, &folder);
            if instance.family().properties().is_nonlinear {
                return assert_refused(certified, "is for a linear problem");
            }
            if question.goal().is_some() && instance.symmetry().invariant().is_some() {
                return assert_refused(certified, "over all solutions");
            }
            assert_eq!(answer(certified).unwrap(), wanted, "{question}");
            look(folder.path(), question, &wanted, random);
        };
    let of_sizes = |question, sizes: Vec<usize>, count: usize| {
        let answer = match question {
            Question::Max => sizes.into_iter().max(),
            Question::Min => sizes.into_iter().min(),
            _ => Some(count),
        };
        answer.map(|answer| Count::from(answer as u64))
    };

    boards::for_basic_problems(seeds, |oracle, problem, legal, random| {
        let question = *pick(&QUESTIONS, random);
        let sizes = legal.iter().map(|points| points.len()).collect();
        let wanted = of_sizes(question, sizes, oracle.wanted(legal, oracle.pieces).len());
        certify(problem.instance(), question, wanted, random);
    });
    variants::for_general_problems(2 * seeds, |oracle, instance, legal, random| {
        let question = *pick(&QUESTIONS, random);
        certify(instance, question, variants::answer_to(question, oracle, legal), random);
    });
    puzzles::for_puzzles(seeds, |oracle, instance, legal, random| {
        let question = *pick(&QUESTIONS, random);
        certify(instance, question, puzzles::answer_to(question, oracle, legal), random);
    });
    covers::for_covers(seeds, |cover, wanted, random| {
        let question = *pick(&QUESTIONS, random);
        let sizes = wanted.iter().map(|options| options.len()).collect();
        certify(cover.instance(), question, of_sizes(question, sizes, wanted.len()), random);
    });
    for seed in 0..seeds / 3 {
        let random = &mut Rng::with_seed(seed);
        let problem = larger_problem(random);
        println!("seed {seed}: {problem:?}");
        let count = answer(Solver::new().count(&problem)).unwrap();
        if count.to_u64().is_some_and(|count| count < 1000) {
            certify(problem.instance(), Question::Count, Some(count), random);
        }
        let question = if problem.pieces() == Pieces::Max { Question::Max } else { Question::Min };
        certify(
            problem.instance(),
            question,
            answer(Solver::new().ask(&problem, question)).unwrap(),
            random,
        );
    }
}

fn text_of(folder: &Path, name: &str) -> Option<String> {
    fs::read_to_string(folder.join(name)).ok()
}

/// A row that is too strong would let a proof overlook solutions, and no proof would show it.
fn assert_rows_hold_for_the_list(folder: &Path) {
    let budget = &Budget::endless();
    let manifest = Manifest::read(&text_of(folder, MANIFEST).unwrap()).unwrap();
    let cover = text_of(folder, COVER).map(|text| notation::read_cover(&text, budget).unwrap());
    let claim =
        Claim::new(&manifest, cover.as_ref(), &text_of(folder, PLACEMENTS).unwrap(), budget)
            .unwrap();
    for (set, range) in claim.rows.sets.iter().zip(&claim.rows.ranges) {
        for solution in &claim.listed {
            assert!(range.contains(set.iter().filter(|member| solution.contains(member)).count()));
        }
    }
}

#[test]
fn proofs_give_what_brute_force_finds_and_use_every_rule() {
    let mut uses = BTreeMap::from(
        ["-> 0", "red 1 x", "pbc 1 ~", "del range", "INF INF", "UNSAT"].map(|sign| (sign, 0)),
    );
    for_certificates(300, |folder, _, wanted, _| {
        assert_eq!(check_certificate(folder).unwrap().proved(), Some(wanted));
        assert_rows_hold_for_the_list(folder);
        let proofs =
            ["optimum.pbp", "count.pbp"].iter().filter_map(|name| text_of(folder, name)).join("");
        uses.iter_mut().for_each(|(sign, times)| *times += usize::from(proofs.contains(sign)));
    });
    assert!(uses.values().all(|&times| times >= 10), "{uses:?}");
}

/// The verdict, if VeriPB accepts a proof.
fn verdict_of_veripb(folder: &Path, name: &str) -> Option<String> {
    let files = ["opb", "pbp"].map(|extension| folder.join(name).with_extension(extension));
    let printed =
        String::from_utf8(Command::new("veripb").args(files).output().unwrap().stdout).unwrap();
    printed.lines().find_map(|line| line.strip_prefix("s VERIFIED ")).map(String::from)
}

/// Drops a line or a word, or changes a digit.
fn damaged(text: &str, random: &mut Rng) -> String {
    let mut lines = text.lines().map(String::from).collect_vec();
    let line = random.usize(..lines.len());
    let mut words = lines[line].split(' ').map(String::from).collect_vec();
    let word = random.usize(..words.len());
    match random.u8(..3) {
        0 => words.clear(),
        1 => _ = words.remove(word),
        _ => {
            words[word] = words[word].replacen(
                |symbol: char| symbol.is_ascii_digit(),
                &random.u8(1..10).to_string(),
                1,
            )
        }
    }
    lines[line] = words.join(" ");
    lines.join("\n") + "\n"
}

#[test]
#[ignore = "needs veripb"]
fn veripb_accepts_each_proof_and_each_damaged_one_that_we_accept() {
    let mut rejected = 0;
    for_certificates(100, |folder, question, wanted, random| {
        let mut names = Vec::new();
        if folder.join("optimum.pbp").exists() {
            let verdict = verdict_of_veripb(folder, "optimum").expect("it accepts the proof");
            let bound = match (question, wanted) {
                (Question::Count, _) => verdict.split(' ').nth(1).unwrap().to_owned(),
                (_, None) => "INF".into(),
                (Question::Max, Some(most)) if !most.is_zero() => format!("-{most}"),
                (_, Some(best)) => best.to_string(),
            };
            assert_eq!(verdict, format!("BOUNDS {bound} <= obj <= {bound}"));
            names.push("optimum");
        }
        if question == Question::Count {
            assert_eq!(verdict_of_veripb(folder, "count").as_deref(), Some("UNSATISFIABLE"));
            names.push("count");
        }

        let name = *pick(&names, random);
        let path = folder.join(name).with_extension("pbp");
        fs::write(&path, damaged(&fs::read_to_string(&path).unwrap(), random)).unwrap();
        match check_certificate(folder) {
            Ok(_) => assert!(
                verdict_of_veripb(folder, name).is_some(),
                "{}",
                fs::read_to_string(path).unwrap()
            ),
            Err(_) => rejected += 1,
        }
    });
    assert!(rejected > 200, "{rejected}");
}

fn fewest(piece: &str, side: u32) -> Problem {
    let problem = Problem::new(piece.parse().unwrap(), Board::square(side).unwrap());
    problem.with_rule(Rule::Dominating).unwrap().with_pieces(Pieces::Min)
}

#[test]
fn a_proof_is_the_same_on_any_number_of_threads() {
    let queens = fewest("queen", 9);
    let proof_on = |threads| {
        let folder = tempfile::tempdir().unwrap();
        let certified =
            Solver::new().threads(threads).certify(&queens, Question::Min, Proof::Veripb, &folder);
        assert_eq!(answer(certified).flatten().unwrap(), 5);
        text_of(folder.path(), "optimum.pbp").unwrap()
    };
    let proof = proof_on(1);
    assert!(proof.matches("qed").count() > 20 && proof == proof_on(3));
}

/// Riders among walls, whose linear bound is weak without cuts. Shows `look` each certificate that has some.
fn for_certificates_with_cuts(mut look: impl FnMut(&Path, Question)) {
    let mut with_cuts = 0;
    for seed in 0..16 {
        let random = &mut Rng::with_seed(seed);
        let mut board = Board::square(10).unwrap();
        for _ in 0..35 {
            board.set(Square::new(random.u32(..10), random.u32(..10)), Cell::Wall).unwrap();
        }
        let (problem, optimum) = match seed % 2 {
            0 => (
                Problem::new(Piece::rook(), board).with_rule(Rule::Dominating).unwrap(),
                Question::Min,
            ),
            _ => (Problem::new(Piece::queen(), board).with_pieces(Pieces::Max), Question::Max),
        };
        let is_few = answer(Solver::new().count(&problem)).unwrap() < 500.into();
        for question in is_few.then_some(Question::Count).into_iter().chain([optimum]) {
            let folder = tempfile::tempdir().unwrap();
            let proved = answer(Solver::new().certify(&problem, question, Proof::Veripb, &folder));
            assert_eq!(proved, answer(Solver::new().engine(Engine::Sweep).ask(&problem, question)));

            // Only a cut's subproof is a single sum that has its negation twice.
            let proof = ["optimum.pbp", "count.pbp"]
                .iter()
                .filter_map(|name| text_of(folder.path(), name))
                .join("");
            let is_cut = |line: &str| {
                let words = line.split(' ').collect_vec();
                words[0] == "pol" && words.len() > 4 && words[1] == words[words.len() - 2]
            };
            if proof.lines().any(is_cut) {
                with_cuts += 1;
                look(folder.path(), question);
            }
        }
    }
    assert!(with_cuts >= 5, "{with_cuts}");
}

#[test]
fn proofs_with_cuts_are_checked() {
    for_certificates_with_cuts(|folder, _| {
        assert!(check_certificate(folder).unwrap().proved().is_some())
    });
}

#[test]
#[ignore = "needs veripb"]
fn veripb_accepts_proofs_with_cuts() {
    for_certificates_with_cuts(|folder, question| {
        assert!(verdict_of_veripb(folder, "optimum").unwrap().starts_with("BOUNDS"));
        if question == Question::Count {
            assert_eq!(verdict_of_veripb(folder, "count").as_deref(), Some("UNSATISFIABLE"));
        }
    });
}

#[test]
fn a_false_answer_of_an_engine_cannot_be_proved() {
    let kings = fewest("king", 6);
    let found = Solver::new().ask(&kings, Question::Min).unwrap();
    let prove = |question, found| {
        Solver::new().prove_by_bounds(kings.instance(), question, Some(&found), None)
    };

    let five = kings.clone().with_pieces(Pieces::Exactly(5));
    let five = answer(Solver::new().solve(&five.instance())).flatten().unwrap();
    let too_many = crate::Outcome { optimal: Some(five.into()), ..found.clone() };
    let none = crate::Outcome { optimal: None, ..found.clone().map(|_| None) };
    let no_placement = found.map(|_| Some(0.into()));
    for (question, lie) in
        [(Question::Min, too_many), (Question::Min, none), (Question::Count, no_placement)]
    {
        let refusal = prove(question, lie).unwrap_err();
        assert!(matches!(&refusal, Error::Rejected(why) if why.contains("missed")), "{refusal}");
    }
}

#[test]
fn a_proof_and_its_check_keep_the_memory_limit() {
    let queens = fewest("queen", 9);
    let folder = tempfile::tempdir().unwrap();
    let poor = Solver::new().memory_limit(60_000);
    let found = Solver::new().ask(&queens, Question::Min).unwrap();
    let proved = poor.prove_by_bounds(queens.instance(), Question::Min, Some(&found), None);
    assert!(matches!(proved, Err(Error::Limit(why)) if why.contains("memory limit")));

    answer(Solver::new().certify(&queens, Question::Min, Proof::Veripb, &folder)).unwrap();
    assert_eq!(
        poor.check_certificate(&folder).unwrap().exact().unwrap_err().reason,
        Stop::MemoryLimit
    );
}
