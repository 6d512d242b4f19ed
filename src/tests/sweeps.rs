//! Each path of `sweep` is forced on small problems and held against brute force, and on larger ones against the others.

use fastrand::Rng;
use itertools::Itertools;
use num_bigint::BigUint;

use super::{
    LOW_THRESHOLDS, answer, boards, covers,
    oracle::general::{piece_map_of, size},
    pick, puzzles, variants,
};
use crate::{
    Blocking, Board, Cell, Count, Engine, Error, Graph, Pieces, Problem, Question, Rule, Solver,
    Stop, Tiling, Topology, Verdict,
    base::primes::{self, Prime},
    engine::{Cpu, Reliance},
    model::Goal,
    problem::instance::{Instance, Sealed},
    solve::Strategy,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Path {
    Lists,
    Ranked,
    Joins,
    /// With joins, on the other lowering.
    Second,
}

pub(super) const PATHS: [Path; 4] = [Path::Lists, Path::Ranked, Path::Joins, Path::Second];

impl Path {
    /// A sweep that takes this path wherever it can.
    pub fn solver(self, random: &mut Rng) -> Solver {
        let mut solver =
            Solver::new().engine(Engine::Sweep).threads(random.usize(1..=3)).seed(random.u64(..));
        solver.settings.cpu = *pick(Cpu::ALL, random);
        solver.settings.is_second_sweep = self == Self::Second;
        let thresholds = &mut solver.settings.thresholds;
        if random.bool() {
            *thresholds = LOW_THRESHOLDS;
            thresholds.least_words = random.usize(1..=2);
            thresholds.bytes_of_layers = 4000;
        }
        thresholds.states_to_rank = if self == Self::Ranked { 0.0 } else { f64::INFINITY };
        thresholds.gain_to_join =
            if matches!(self, Self::Joins | Self::Second) { 0.0 } else { f64::INFINITY };
        solver
    }

    fn reliance(self) -> Reliance {
        match self {
            Self::Lists => Reliance::Search(Engine::Sweep),
            Self::Ranked => Reliance::Ranks,
            Self::Joins | Self::Second => Reliance::Joins,
        }
    }
}

/// How often each path was really taken for a count of several solutions.
#[derive(Debug, Default)]
struct Taken([usize; PATHS.len()]);

impl Taken {
    /// Every path must give this `count` and these counts `by_size`. Returns the solver of each.
    ///
    /// A tree that is forced on a dense problem can have millions of states, and is then left out.
    #[track_caller]
    fn check(
        &mut self,
        instance: Instance,
        count: &Count,
        by_size: &[Count],
        random: &mut Rng,
    ) -> Vec<Solver> {
        let mut solvers = Vec::new();
        for path in PATHS {
            let solver = path.solver(random);
            let poor = solver.clone().threads(1).memory_limit(4 << 20);
            let fits = |question| {
                poor.ask(instance.family(), question).is_ok_and(|outcome| outcome.exact().is_ok())
            };
            let questions = [Question::Count, Question::BySize, Question::Max, Question::Min];
            if path.reliance() == Reliance::Joins && !questions.into_iter().all(fits) {
                continue;
            }
            let outcome = solver.count(&instance).unwrap();
            let has_several = !matches!(count.to_u64(), Some(0 | 1));
            self.0[path as usize] +=
                usize::from(has_several && outcome.relied.contains(path.reliance()));
            assert_eq!(&outcome.exact().unwrap(), count, "{path:?}");
            assert_eq!(answer(solver.count_by_size(&instance)).unwrap(), by_size, "{path:?}");
            solvers.push(solver);
        }
        solvers
    }

    #[track_caller]
    fn require(&self, least: usize) {
        assert!(self.0.iter().all(|&times| times >= least), "{self:?}");
    }
}

#[test]
fn every_path_agrees_with_brute_force_under_general_rules() {
    let mut taken = Taken::default();
    variants::for_general_problems(400, |oracle, instance, legal, random| {
        let wanted = oracle.wanted(legal, oracle.pieces);
        let by_size = variants::counts_by_size(oracle, legal);
        for solver in taken.check(instance, &(wanted.len() as u64).into(), &by_size, random) {
            let sizes = || legal.iter().map(size);
            for (goal, best) in [(Goal::Max, sizes().max()), (Goal::Min, sizes().min())] {
                let found =
                    answer(solver.optimise(&instance, goal)).unwrap().as_ref().map(piece_map_of);
                assert_eq!(found.as_ref().map(size), best);
                assert!(found.iter().all(|found| legal.contains(found)));
            }

            // With this many draws, each of a few solutions is all but sure to come up.
            let representative = oracle.representative();
            let drawn = answer(solver.sample(&instance, 25 * wanted.len().min(12) + 1)).unwrap();
            let seen = drawn
                .iter()
                .unique()
                .map(|solution| representative(&piece_map_of(solution)))
                .collect();
            assert!(wanted.is_superset(&seen) && (seen == wanted || wanted.len() > 12), "{seen:?}");
        }
    });
    taken.require(20);
}

#[test]
fn every_path_agrees_with_brute_force_on_boards_puzzles_and_covers() {
    let [mut on_boards, mut on_puzzles, mut on_covers]: [Taken; 3] = Default::default();
    boards::for_basic_problems(200, |oracle, problem, legal, random| {
        let count = oracle.wanted(legal, oracle.pieces).len() as u64;
        let by_size = super::counts_by_size(
            oracle.wanted(legal, Pieces::Any).iter().map(|points| points.len()),
        );
        on_boards.check(problem.instance(), &count.into(), &by_size, random);
    });
    puzzles::for_puzzles(150, |oracle, instance, legal, random| {
        let count = oracle.wanted(legal, oracle.pieces).len() as u64;
        on_puzzles.check(instance, &count.into(), &puzzles::counts_by_size(oracle, legal), random);
    });
    covers::for_covers(600, |cover, wanted, random| {
        let by_size = super::counts_by_size(wanted.iter().map(|options| options.len()));
        for solver in
            on_covers.check(cover.instance(), &(wanted.len() as u64).into(), &by_size, random)
        {
            let most = answer(solver.optimise(&cover.instance(), Goal::Max)).unwrap();
            assert_eq!(most.map(|best| best.size() as usize + 1).unwrap_or(0), by_size.len());
        }
    });
    [on_boards, on_puzzles, on_covers].iter().for_each(|taken| taken.require(6));
}

/// A board with some holes, and its transpose.
fn board_and_transpose(
    rows: u32,
    columns: u32,
    percent_of_holes: u8,
    random: &mut Rng,
) -> [Board; 2] {
    let mut cell = || if random.u8(..100) < percent_of_holes { Cell::Hole } else { Cell::Open };
    let cells = (0..rows * columns).map(|_| cell()).collect_vec();
    let by_columns = (0..columns).cartesian_product(0..rows);
    let transposed =
        by_columns.map(|(column, row)| cells[(row * columns + column) as usize]).collect();
    [
        Board::from_cells(rows, columns, cells).unwrap(),
        Board::from_cells(columns, rows, transposed).unwrap(),
    ]
}

fn any_number(piece: &str, rule: Rule, board: Board) -> Problem {
    Problem::new(piece.parse().unwrap(), board).with_rule(rule).unwrap().with_pieces(Pieces::Any)
}

/// Counts of several limbs take the carries that small problems never come to.
#[test]
fn the_paths_agree_on_long_counts_and_on_their_residues() {
    let mut taken = Taken::default();
    for seed in 0..24 {
        let random = &mut Rng::with_seed(seed);
        let [board, _] = board_and_transpose(
            random.u32(3..=4),
            random.u32(40..60),
            *pick(&[0, 15], random),
            random,
        );
        let rule = *pick(&[Rule::Nonattacking, Rule::Dominating], random);
        let problem = any_number(["king", "wazir"][random.usize(..2)], rule, board);
        println!("seed {seed}: {problem}");

        let by_size = answer(Path::Lists.solver(random).count_by_size(&problem)).unwrap();
        let count = Count::total(&by_size);
        let prime @ Prime(modulus) = primes::primes().nth(random.usize(..50)).unwrap();
        for solver in taken.check(problem.instance(), &count, &by_size, random) {
            let residue =
                Strategy::new(&solver).count_modulo(problem.instance().case(), prime).unwrap();
            assert_eq!(residue % modulus, &count.0 % modulus);

            let pieces = by_size.len() * 2 / 3;
            let sized = problem.clone().with_pieces(Pieces::Exactly(pieces as u64));
            let residue =
                Strategy::new(&solver).count_modulo(sized.instance().case(), prime).unwrap();
            assert_eq!(residue % modulus, &by_size[pieces].0 % modulus);
        }
    }
    taken.require(15);
}

#[test]
fn ranked_layers_have_the_states_of_lists_on_wide_boards() {
    let board = |rows, columns, topology| {
        Board::new(rows, columns).unwrap().with_topology(topology).unwrap()
    };
    let dominoes =
        Tiling::new("dominoes".parse().unwrap(), board(12, 13, Topology::Plane)).unwrap();
    let boards = [
        any_number("king", Rule::Nonattacking, board(15, 16, Topology::Plane)),
        any_number("king", Rule::Nonattacking, board(14, 12, Topology::Cylinder)),
        any_number("wazir", Rule::Nonattacking, board(8, 8, Topology::Torus)),
        any_number("knight", Rule::Nonattacking, board(8, 7, Topology::Plane)),
        any_number("king", Rule::Dominating, board(9, 10, Topology::Plane)),
        any_number("wazir", Rule::IndependentDominating, board(8, 9, Topology::Plane)),
    ];
    let random = &mut Rng::with_seed(0);
    for instance in boards.iter().map(Instance::Board).chain([dominoes.instance()]) {
        let in_lists = Path::Lists.solver(random).count(&instance).unwrap();
        for _ in 0..3 {
            let ranked = Path::Ranked.solver(random).count(&instance).unwrap();
            assert!(ranked.relied.contains(Reliance::Ranks), "{instance:?}");
            assert_eq!(
                (&ranked.answer, ranked.stats.states),
                (&in_lists.answer, in_lists.stats.states)
            );
        }
    }
}

#[test]
fn every_level_of_processor_adds_ranked_layers_alike() {
    let kings = any_number("king", Rule::Nonattacking, Board::new(9, 20).unwrap());
    let random = &mut Rng::with_seed(0);
    let in_lists = answer(Path::Lists.solver(random).count(&kings));
    for &cpu in Cpu::ALL {
        let mut solver = Path::Ranked.solver(random);
        solver.settings.cpu = cpu;
        let ranked = solver.count(&kings).unwrap();
        assert!(ranked.relied.contains(Reliance::Ranks));
        assert_eq!(ranked.exact().ok(), in_lists, "{cpu}");
    }
}

/// On each of these, a poor order looks good by the facts on its frontier, and has ten times the states or more.
#[test]
fn a_nonlinear_problem_keeps_to_a_direction() {
    let problem = |piece, rows, columns| {
        any_number(piece, Rule::Dominating, Board::new(rows, columns).unwrap())
            .with_blocking(Blocking::No)
    };
    for (problem, most_states) in [
        (problem("queen", 4, 5).with_kind("queen".parse().unwrap(), 1).unwrap(), 20_000),
        (problem("king", 3, 5).with_kind("rook".parse().unwrap(), 1).unwrap(), 10_000),
        (
            problem("rook", 4, 5)
                .with_piece_attackers(2..=2)
                .unwrap()
                .with_empty_attackers(0..)
                .unwrap(),
            500_000,
        ),
        (problem("queen", 4, 3).with_rule(Rule::Peaceable).unwrap(), 10_000),
    ] {
        let states = Solver::new().engine(Engine::Sweep).count(&problem).unwrap().stats.states;
        assert!(states.unwrap() < most_states, "{problem}: {states:?}");
    }
}

#[test]
fn a_transpose_has_at_most_twice_the_states() {
    let rules =
        [Rule::Nonattacking, Rule::Dominating, Rule::TotalDominating, Rule::IndependentDominating];
    for seed in 0..120 {
        let random = &mut Rng::with_seed(seed);
        let piece = *pick(&["king", "wazir", "fers", "knight", "dominoes", "trominoes"], random);
        let rule = *pick(&rules, random);
        let rows = random.u32(2..=if piece == "knight" { 3 } else { 6 });
        let holes = *pick(&[0, 0, 10, 30], random);
        let states = board_and_transpose(rows, random.u32(4..30), holes, random).map(|board| {
            let solver = Solver::new().engine(Engine::Sweep).threads(1);
            let outcome = match piece.parse() {
                Ok(tiles) => solver.count(&Tiling::new(tiles, board).unwrap()),
                Err(_) => solver.count(&any_number(piece, rule, board)),
            };
            outcome.unwrap().stats.states.unwrap_or(0)
        });
        let [fewer, more] = [states[0].min(states[1]), states[0].max(states[1])];
        assert!(more <= 2 * fewer, "seed {seed}: {piece}, {rule:?}, {states:?}");
    }
}

/// Each new vertex is joined to some members of a clique of three, so the treewidth is at most 3.
pub(super) fn narrow_graph(vertices: u32, random: &mut Rng) -> Graph {
    let mut cliques = vec![[0, 1, 2]];
    let mut edges = Vec::new();
    for vertex in 3..vertices {
        let [a, b, c] = *pick(&cliques, random);
        edges.extend([a, b, c].into_iter().filter(|_| random.u8(..4) > 0).map(|old| (old, vertex)));
        cliques.extend([[a, b, vertex], [a, c, vertex], [b, c, vertex]]);
    }
    Graph::new(vertices, edges).unwrap()
}

#[test]
fn the_states_go_by_the_treewidth_and_a_second_sweep_confirms_the_count() {
    let vertices = 600;
    for (seed, rule) in (0..).zip([Rule::Nonattacking, Rule::Dominating, Rule::TotalDominating]) {
        let graph = narrow_graph(vertices, &mut Rng::with_seed(seed))
            .with_rule(rule)
            .unwrap()
            .with_pieces(Pieces::Any);
        let outcome = Solver::new().count(&graph).unwrap();
        assert!(
            outcome.stats.states.unwrap_or(0) < 500 * u64::from(vertices),
            "{rule:?}: {:?}",
            outcome.stats
        );

        let verification = Solver::new().verify(&graph, Question::Count, &[]).unwrap();
        assert_eq!(
            verification.verdict,
            Verdict::Agreed(Some(outcome.exact().unwrap())),
            "{rule:?}"
        );
        if rule == Rule::Dominating {
            assert!(!verification.is_proved());
            assert!(verification.shared.contains(Reliance::Search(Engine::Sweep)));
            assert!(!verification.shared.contains(Reliance::Lines));
        }
    }
}

#[test]
fn a_star_has_the_counts_that_its_formulas_give() {
    let leaves = 2000u32;
    let star = Graph::new(leaves + 1, (1..=leaves).map(|leaf| (0, leaf)))
        .unwrap()
        .with_pieces(Pieces::Any);
    let power = BigUint::from(1u8) << leaves;
    for (rule, count) in [
        (Rule::Nonattacking, &power + 1u8),
        (Rule::Dominating, &power + 1u8),
        (Rule::TotalDominating, power - 1u8),
    ] {
        let outcome =
            Solver::new().engine(Engine::Sweep).count(&star.clone().with_rule(rule).unwrap());
        assert_eq!(answer(outcome), Some(Count(count)), "{rule:?}");
    }
}

#[test]
fn a_count_that_does_not_fit_in_memory_is_made_by_residues() {
    let problem = any_number("wazir", Rule::Nonattacking, Board::new(60, 17).unwrap());
    let random = &mut Rng::with_seed(0);
    let count = answer(Solver::new().count(&problem)).unwrap();
    for path in [Path::Lists, Path::Ranked] {
        let mut solver = path.solver(random).threads(1);
        solver.settings.thresholds.least_rows = 64;
        solver.settings.thresholds.least_words = 1;
        // The limit falls until the whole numbers no longer fit.
        let limits = std::iter::successors(Some(4u64 << 20), |bytes| Some(bytes * 9 / 10));
        let mut outcomes =
            limits.map(|bytes| solver.clone().memory_limit(bytes).count(&problem).unwrap());
        let outcome = outcomes.find(|outcome| {
            outcome.relied.contains(Reliance::Residues) || outcome.exact_answer().is_none()
        });
        assert_eq!(outcome.unwrap().exact().unwrap(), count, "{path:?}");
    }
}

#[test]
fn a_problem_that_is_too_wide_ends_at_once() {
    let count = |side| {
        let kings = any_number("king", Rule::Nonattacking, Board::square(side).unwrap());
        Solver::new().engine(Engine::Sweep).memory_limit(1 << 30).count(&kings)
    };
    let outcome = count(60).unwrap();
    assert_eq!(outcome.stats.states, None);
    assert_eq!(outcome.exact().unwrap_err().reason, Stop::MemoryLimit);

    let rooks = any_number("rook", Rule::Nonattacking, Board::square(40).unwrap());
    let refusal = Solver::new().engine(Engine::Sweep).count(&rooks);
    assert!(matches!(&refusal, Err(Error::Limit(why)) if why.contains("bits wide")), "{refusal:?}");
}

#[test]
fn a_proof_from_ranked_layers_is_the_same_as_from_lists() {
    let prove = |instance: Instance, question, random: &mut Rng| {
        let proofs = [Path::Lists, Path::Ranked].map(|path| {
            let (_, proof) = path.solver(random).prove(instance, question, None).unwrap();
            proof.unwrap().rounds
        });
        assert_eq!(proofs[0], proofs[1]);
    };
    variants::for_general_problems(200, |_, instance, _, random| {
        prove(instance, Question::Count, random)
    });
    covers::for_covers(100, |cover, _, random| prove(cover.instance(), Question::Count, random));

    let random = &mut Rng::with_seed(0);
    let kings = any_number("king", Rule::Dominating, Board::new(7, 20).unwrap());
    let wazirs = any_number("wazir", Rule::Nonattacking, Board::square(13).unwrap());
    for problem in [kings, wazirs.clone(), wazirs.with_pieces(Pieces::Exactly(15))] {
        prove(problem.instance(), Question::Count, random);
    }
}
