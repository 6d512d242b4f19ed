//! What has been released stays. A line leaves this file only with a step in `CHANGELOG.md`.
#![allow(clippy::type_complexity, reason = "signatures are spelled out on purpose")]

#[cfg(all(unix, feature = "cli"))]
mod common;

use std::{
    fmt::{Debug, Display},
    hash::Hash,
    ops::ControlFlow,
    path::{Path, PathBuf},
    str::FromStr,
    time::Duration,
};

use boardcover::{format::*, *};

type Answered<T> = Result<Outcome<T>>;

/// The compiler checks every signature here.
const _: () = {
    let _: fn(u32, u32) -> Square = Square::new;
    let _: [fn(Square) -> u32; 2] = [Square::row, Square::column];
    let _: fn(u32, u32) -> Result<Board> = Board::new;
    let _: fn(u32) -> Result<Board> = Board::square;
    let _: fn(Board, Topology) -> Result<Board> = Board::with_topology;
    let _: fn(&mut Board, Square, Cell) -> Result<()> = Board::set;
    let _: fn(&Board, Square) -> Option<Cell> = Board::get;
    let _: [fn(&Board) -> u32; 2] = [Board::rows, Board::columns];
    let _: fn(&Board) -> Topology = Board::topology;
    let _: fn(&Board, Cell) -> u64 = Board::count;

    let _: [fn() -> Piece; 5] =
        [Piece::queen, Piece::bishop, Piece::rook, Piece::king, Piece::knight];
    let _: [fn(&Piece) -> &str; 2] = [Piece::name, Piece::plural];
    let _: fn(&Piece) -> char = Piece::symbol;
    let _: fn(&Piece, &Piece) -> bool = Piece::moves_like;
    let _: fn() -> &'static PieceSet = PieceSet::built_in;
    let _: fn(&PieceSet, &str) -> Result<Piece> = PieceSet::get;
    let _: fn(&PieceSet) -> Vec<&Piece> = |it| it.iter().collect();

    let _: fn(Vec<Square>) -> Placement = Placement::from_iter;
    let _: fn(&Placement) -> &[Square] = Placement::squares;
    let _: fn(&Placement) -> u64 = Placement::pieces;
    let _: fn(&Placement, Square) -> bool = Placement::contains;

    let _: fn(Piece, Board) -> Problem = Problem::new;
    let _: fn(u32) -> Result<Problem> = Problem::queens;
    let _: fn(Problem, Pieces) -> Problem = Problem::with_pieces;
    let _: fn(Problem, Rule) -> Result<Problem> = Problem::with_rule;
    let _: fn(Problem) -> Result<Problem> = Problem::up_to_symmetry;
    let _: fn(Problem, Turn) -> Result<Problem> = Problem::invariant_under;
    let _: fn(&Problem) -> (&Piece, &Board, Rule, Pieces) =
        |it| (it.piece(), it.board(), it.rule(), it.pieces());
    let _: fn(&Problem) -> (bool, Option<Turn>) = |it| (it.is_up_to_symmetry(), it.invariant());
    let _: fn(&Problem, &Placement) -> Result<(), Violation> = Problem::check;
    let _: fn(&Problem) -> Option<(Square, Square)> = Problem::clash;

    let _: fn() -> CoverBuilder = Cover::builder;
    let _: fn(&mut CoverBuilder) -> Result<OptionId> =
        |it| it.primary("a")?.primary_times("b", 0..=2)?.secondary("c")?.option(["a"]);
    let _: fn(CoverBuilder) -> Cover = CoverBuilder::build;
    let _: [fn(&Cover) -> usize; 2] = [Cover::item_count, Cover::option_count];
    let _: fn(&Cover, OptionId) -> Option<(&str, Option<&str>)> = |it, id| it.items_of(id).next();
    let _: fn(&Cover) -> Vec<&str> = Cover::uncoverable_items;
    let _: fn(OptionId) -> usize = OptionId::index;
    let _: fn(Vec<OptionId>) -> Selection = Selection::from_iter;
    let _: fn(&Selection) -> &[OptionId] = Selection::options;

    let _: fn() -> Solver = Solver::new;
    let _: fn(Solver, Engine) -> Solver = Solver::engine;
    let _: fn(Solver, usize) -> Solver = Solver::threads;
    let _: fn(Solver, Duration) -> Solver = Solver::time_limit;
    let _: fn(Solver, u64) -> Solver = Solver::memory_limit;
    let _: fn(Solver, CancelToken) -> Solver = Solver::cancel_token;
    let _: fn(Solver, u64) -> Solver = Solver::seed;
    let _: fn(&Stopped, &Problem) -> Option<Placement> = Stopped::best;
    let _: fn(Solver, Amo) -> Solver = Solver::amo;
    let _: fn(Solver, SatCommand) -> Solver = Solver::sat_solver;
    let _: fn(&Solver, &Problem) -> Answered<Count> = Solver::count;
    let _: fn(&Solver, &Problem) -> Answered<Vec<Count>> = Solver::count_by_size;
    let _: fn(&Solver, &Problem) -> Answered<Option<Placement>> = Solver::solve;
    let _: fn(&Solver, &Cover) -> Answered<Option<Selection>> = Solver::solve;
    let _: fn(&Solver, &Cover) -> Answered<Count> =
        |it, cover| it.for_each(cover, |_: Selection| ControlFlow::Break(()));
    let _: fn(&Solver, &Problem) -> Answered<Option<Placement>> = Solver::max;
    let _: fn(&Solver, &Problem) -> Answered<Option<Placement>> = Solver::min;
    let _: fn(&Solver, &Box<Problem>) -> Answered<Option<Placement>> = |it, boxed| it.max(boxed);
    let _: fn(&Solver, &&Problem) -> Answered<Vec<Count>> = |it, twice| it.count_by_size(twice);
    let _: [fn(&Solver, &Cover) -> Answered<Option<Selection>>; 2] = [Solver::max, Solver::min];
    let _: fn(&Solver, &Cover) -> Answered<Vec<Count>> = Solver::count_by_size;
    let _: fn(&Solver, &Problem, Export, Vec<u8>) -> Answered<()> = Solver::export;
    let _: fn(&Solver, &Problem) -> Answered<Encoding<Placement>> = Solver::encode;
    let _: fn(&Solver, &Cover, Question, &[Engine]) -> Result<Verification> = Solver::verify;
    let _: fn(&Solver, &Cover, Question, Proof, PathBuf) -> Answered<Option<Count>> =
        Solver::certify;
    let _: fn(&Solver, PathBuf) -> Answered<Certified> = Solver::check_certificate;
    let _: (fn() -> CancelToken, fn(&CancelToken)) = (CancelToken::new, CancelToken::cancel);
    let _: fn(&CancelToken) -> bool = CancelToken::is_cancelled;
    let _: fn(Engine) -> &'static str = Engine::summary;
    let _: fn(Solver, Progress) -> Solver = Solver::progress;
    let _: (fn() -> Progress, fn(&Progress) -> f64) = (Progress::new, Progress::fraction);
    let _: fn(&Progress) -> Option<std::ops::RangeInclusive<u64>> = Progress::bounds;

    let _: fn(&Graph, &Vertices) -> Result<(), Violation> = Graph::check;
    let _: fn(&Tiling, &Mosaic) -> Result<(), Violation> =
        |tiling, mosaic| tiling.check(mosaic.tiles());
    let _: fn(&Sudoku, &Sudoku) -> Result<(), Violation> = Sudoku::check;
    let _: fn(&Cover, &Selection) -> Result<(), Violation> = Cover::check;
    let _: fn(&Cover) -> Selection = |cover| cover.option_ids().collect();
    let _: fn(Vec<u32>) -> Vertices = Vertices::from_iter;
    let _: fn(Vec<u32>, Vec<u32>) -> Vertices = Vertices::armies;
    let _: fn(String) -> Violation = Violation::Other;

    let _: fn(Outcome<u8>) -> Result<u8, Stopped> = Outcome::exact;
    let _: (fn(Stopped) -> Error, fn(std::io::Error) -> Error) = (Error::from, Error::from);
    let _: fn(Outcome<u8>) -> (Answer<u8>, Engine, Option<u64>, Stats) =
        |it| (it.answer, it.engine, it.pieces, it.stats);
    let _: fn(Answer<u8>) -> Result<u8, Stopped> = |it| match it {
        Answer::Exact(answer) => Ok(answer),
        Answer::Stopped(stopped) => Err(stopped),
    };
    let _: fn(Stopped) -> (Stop, [Option<Count>; 2]) = |it| (it.reason, [it.lower, it.upper]);
    let _ = [Stop::TimeLimit, Stop::MemoryLimit, Stop::Cancelled];
    let _: fn(Stats) -> [Option<u64>; 7] =
        |it| [it.nodes, it.updates, it.states, it.items, it.options, it.variables, it.clauses];
    let _: fn(Stats) -> (Option<Vec<u64>>, Option<Duration>, Duration) =
        |it| (it.profile, it.encoding_time, it.time);
    let _: fn(Count) -> (bool, Option<u64>, Option<u128>) =
        |it| (it.is_zero() || it == 1 || it > 2.into(), it.to_u64(), it.to_u128());

    let _: fn(&Encoding<u8>) -> (&Cnf, usize, Result<u8>) =
        |it| (it.cnf(), it.input_count(), it.decode([1]));
    let _: fn(&Cnf) -> (usize, Vec<i32>) =
        |it| (it.variable_count(), it.clauses().flatten().collect());

    let _: fn(Verification) -> (Verdict, Vec<Trial>, Option<Published>) =
        |it| (it.verdict, it.trials, it.published);
    let _: fn(Verification) -> Vec<(Engine, String)> = |it| it.left_out;
    let _: fn(&mut Verification, &Count, &str) = Verification::compare_with;
    let _: fn(&Verdict) -> &'static str = Verdict::name;
    let _: fn(Verdict) -> Result<Option<Count>, Option<String>> = |it| match it {
        Verdict::Agreed(answer) => Ok(answer),
        Verdict::Disagreed(why) => Err(Some(why)),
        Verdict::Unconfirmed => Err(None),
        _ => Ok(None),
    };
    let _: fn(Trial) -> (Outcome<Option<Count>>, bool, Option<u64>) =
        |it| (it.outcome, it.is_plain, it.judged);
    let _: fn(&Problem, Question) -> Option<Published> = published;
    let _: fn(Published) -> (&'static str, Count) = |it| (it.sequence, it.value);
    let _: fn(&Path) -> Result<Certified> = |folder| check_certificate(folder);
    let _: fn(&Certified) -> Option<&Option<Count>> = Certified::proved;
    let _: fn(Certified) -> (Question, String, Option<Count>) =
        |it| (it.question, it.subject, it.claimed);
    let _: fn(Certified) -> Option<Vec<Count>> = |it| it.by_size;
    let _: fn(&Verification) -> bool = Verification::is_proved;
    let _: fn(Certified) -> Vec<(PathBuf, PathBuf)> = |it| it.unchecked;

    let _: fn(Vec<u8>, &Piece, &Legend) -> Result<Reading<Board>> = read_board;
    let _: fn(Vec<u8>) -> Result<Reading<Cover>> = read_cover;
    let _: fn(Vec<u8>) -> Result<PieceSet> = read_pieces;
    let _: fn(Vec<u8>, &Problem) -> Result<Reading<Placement>> = read_placement;
    let _: fn(Reading<u8>) -> (u8, Vec<String>) = |it| (it.value, it.notes);
    let _: fn(Legend, char, Cell) -> Result<Legend> = Legend::with;
    type Writer = fn(&Problem, &Placement, Vec<u8>) -> Result<()>;
    let _: [Writer; 3] = [write_grid, write_squares, write_columns];

    let _: fn(&InputError) -> (&str, Option<usize>, Option<usize>) =
        |it| (it.message(), it.line(), it.column());
    let _: fn(Error) -> String = |it| match it {
        Error::Input(error) => error.message().to_owned(),
        Error::Invalid(why) | Error::Limit(why) | Error::Solver(why) | Error::Rejected(why) => why,
        Error::Unsuitable { engine, reason, fitting, .. } => {
            engine.to_owned() + &reason + fitting[0]
        }
        Error::File { path, source, .. } => format!("{} {}", path.display(), source.kind()),
        Error::Stopped(why) => why,
        Error::Io(error) => error.kind().to_string(),
        _ => String::new(),
    };
    let _: fn(Violation) -> Option<Square> = |it| match it {
        Violation::OffBoard(square) | Violation::Repeated(square) | Violation::Missing(square) => {
            Some(square)
        }
        Violation::Undominated(square) | Violation::Forbidden(square, Cell::Hole) => Some(square),
        Violation::Attack(first, second) => Some(first.min(second)),
        Violation::NotInvariant(Turn::Half)
        | Violation::WrongNumber { wanted: 0u64, found: 1u64, .. } => None,
        _ => None,
    };

    let _: fn(Problem) -> Result<Problem> =
        |it| it.with_piece_attackers(1..)?.with_empty_attackers(0..=2u32);
    let _: fn(Problem, Blocking) -> Problem = Problem::with_blocking;
    let _: fn(Problem, Piece, u32) -> Result<Problem> = Problem::with_kind;
    let _: fn(Problem, u32) -> Result<Problem> = Problem::with_quota;
    let _: fn(Problem, Regions) -> Result<Problem> = Problem::with_regions;
    let _: fn(Problem) -> Result<Problem> = Problem::up_to_symmetry_and_shifts;
    let _: fn(Vec<Vec<char>>) -> Result<Regions> = Regions::new;
    let _: fn(&Regions) -> u32 = Regions::side;
    let _: fn(Vec<(Square, usize)>) -> Placement = Placement::with_kinds;
    let _: fn(&Placement, usize) -> u64 = Placement::pieces_of_kind;
    let _: fn(&Placement, Square) -> Option<usize> = Placement::kind_at;
    let _: fn(&Solver, &Problem) -> Answered<Vec<(SymmetryClass, Count)>> =
        Solver::count_by_symmetry;
    let _: fn(Violation) -> Option<(Square, u64)> = |it| match it {
        Violation::Attacked(victim, attacker) => Some((victim.min(attacker), 1)),
        Violation::Attackers(square, found)
        | Violation::Quota { zone: "row", square, found, .. } => Some((square, found)),
        Violation::WrongNumberOfKind { kind: 1usize, wanted: 0u64, found: 1u64, .. } => None,
        _ => None,
    };

    let _: fn(u32, Vec<(u32, u32)>) -> Result<Graph> = Graph::new;
    let _: fn(Graph, Pieces) -> Graph = Graph::with_pieces;
    let _: fn(Graph, Rule) -> Result<Graph> = Graph::with_rule;
    let _: fn(Graph) -> Result<Graph> =
        |it| it.with_piece_attackers(1..)?.with_empty_attackers(0..=2u32);
    let _: fn(&Graph) -> (u32, Vec<(u32, u32)>) = |it| (it.vertex_count(), it.edges().collect());
    let _: fn(&Vertices, usize) -> Vec<u32> = |it, kind| it.of_kind(kind).collect();
    let _: fn(&Solver, &Graph) -> Answered<Option<Vertices>> = Solver::max;
    let _: fn(Vec<u8>) -> Result<Reading<Graph>> = read_graph;
    let _: fn(Vec<u8>) -> Result<Reading<Regions>> = read_regions;
    let _: fn(Vec<u8>, &Piece, &Legend) -> Result<Reading<Vec<Board>>> = read_boards;

    let _: fn(&PieceSet, &str) -> Result<Tiles> = PieceSet::tiles;
    let _: fn(&str) -> Result<Tiles> = Tiles::from_str;
    let _: fn(Tiles, Copies) -> Tiles = Tiles::with_copies;
    let _: fn(&Tiles) -> &str = Tiles::name;
    let _: fn(Tiles, Board) -> Result<Tiling> = Tiling::new;
    let _: fn(Tiling, Pieces) -> Tiling = Tiling::with_pieces;
    let _: [fn(Tiling) -> Result<Tiling>; 2] =
        [Tiling::up_to_symmetry, Tiling::up_to_symmetry_and_shifts];
    let _: fn(Tiling, Turn) -> Result<Tiling> = Tiling::invariant_under;
    let _: fn(&Mosaic) -> (Vec<(&str, &[Square])>, String) =
        |it| (it.tiles().collect(), it.to_string());
    let _: fn(Vec<Vec<u8>>) -> Result<Sudoku> = Sudoku::new;
    let _: fn(&Sudoku, Square) -> (u32, Option<u8>, String) =
        |it, at| (it.side(), it.get(at), it.to_string());
    let _: fn(&Solver, &Tiling, usize) -> Answered<Vec<Mosaic>> = Solver::sample;
    let _: fn(&Solver, &Sudoku) -> Answered<Option<Sudoku>> = Solver::solve;
    let _: fn(Vec<u8>) -> Result<Reading<Sudoku>> = read_sudoku;
    let _: fn(Vec<u8>) -> Result<Reading<Vec<Sudoku>>> = read_sudokus;
    let _: fn(Vec<u8>, CoverFormat) -> Result<Reading<Cover>> = read_cover_as;

    let _: fn(Tiles, &str, Copies) -> Result<Tiles> = Tiles::with_copies_of;
    let _: fn(Tiling) -> Tiling = Tiling::packing;
    let _: fn(Tiling, &Mosaic) -> Result<Tiling> = |tiling, given| tiling.with_given(given.tiles());
    let _: fn(Vec<Vec<u8>>, Regions) -> Result<Sudoku> = Sudoku::jigsaw;
    let _: fn(Sudoku) -> Sudoku = Sudoku::with_diagonals;
    let _: fn(Vec<u8>, Regions) -> Result<Reading<Sudoku>> = read_jigsaw;
    let _: fn(Vec<u8>, GraphFormat) -> Result<Reading<Graph>> = read_graph_as;
    let _: fn(&Graph) -> &[String] = Graph::names;
    let _: fn(&Solver, &Problem) -> Answered<Frequencies<Placement>> = Solver::frequencies;
    let _: fn(&Frequencies<Mosaic>) -> (Count, Vec<(Mosaic, Count)>) =
        |frequencies| (frequencies.total(), frequencies.iter().collect());
    let _: fn(&Solver, &Tiling) -> Answered<Option<String>> = Solver::obstacle;

    let _: fn(Solver, Cardinality) -> Solver = Solver::cardinality;
    let _: fn(Solver, CardinalityOrder) -> Solver = Solver::cardinality_order;
    let _: fn(Solver, bool) -> Solver = Solver::break_symmetry;
    let _: fn(Stats) -> [Option<u64>; 3] = |it| [it.conflicts, it.decisions, it.propagations];

    const fn solves<P: Solvable<Solution = S>, S>() {}
    let _ = (solves::<Problem, Placement>, solves::<Cover, Selection>, solves::<Graph, Vertices>);
    let _ = (solves::<Tiling, Mosaic>, solves::<Sudoku, Sudoku>, solves::<Box<Graph>, Vertices>);
    macro_rules! have_names {
        ($($type:ty),+) => { $(let _: (&[$type], fn($type) -> &'static str) = (<$type>::ALL, <$type>::name);)+ };
    }
    have_names!(Amo, Cardinality, CardinalityOrder, Cell, CoverFormat, Engine, Export, Proof);
    have_names!(Blocking, GraphFormat, Question, Rule, SymmetryClass, Topology, Turn);
    const fn prints<T: Display>() {}
    let _ =
        (prints::<Problem>, prints::<Cover>, prints::<Graph>, prints::<Tiling>, prints::<Count>);
    const fn sorts<T: Ord + Hash>() {}
    sorts::<(Count, Square, Placement, Selection, Vertices, Sudoku, SymmetryClass)>();

    is_plain_data::<(Progress, Frequencies<Placement>)>();
    is_plain_data::<(Tiles, Tiling, Mosaic, Sudoku)>();
    is_plain_data::<(Graph, Vertices, Regions, SymmetryClass)>();
    const fn is_plain_data<T: Clone + Debug + Send + Sync + 'static>() {}
    is_plain_data::<(Problem, Board, Piece, PieceSet, Placement, Cover, CoverBuilder, Selection)>();
    is_plain_data::<(
        Solver,
        CancelToken,
        Outcome<Count>,
        Verification,
        Certified,
        Encoding<Placement>,
    )>();
    const fn is_error<T: std::error::Error + Send + Sync + 'static>() {}
    let _ = (
        is_error::<Error>(),
        is_error::<InputError>(),
        is_error::<Violation>(),
        is_error::<Stopped>(),
    );
};

#[track_caller]
fn assert_named<T>(variants: &[T], names: &str)
where
    T: Copy + Debug + Display + Eq + Hash + FromStr<Err = Error>,
{
    let parsed: Vec<T> = names.split(' ').map(|name| name.parse().unwrap()).collect();
    assert_eq!(parsed, variants);
    assert!(variants.iter().map(T::to_string).eq(names.split(' ')));
}

#[test]
fn every_released_name_keeps_its_meaning() {
    use Engine::*;
    assert_named(
        &[Auto, Backtrack, Dlx, Sat, Bitset, Matching, Simd, Join, Construct, Sweep],
        "auto backtrack dlx sat bitset matching simd join construct sweep",
    );
    assert_named(
        &[Amo::Auto, Amo::Pairwise, Amo::Sequential, Amo::Bitwise, Amo::Commander, Amo::Product],
        "auto pairwise sequential bitwise commander product",
    );
    assert_named(
        &[Rule::Nonattacking, Rule::Dominating, Rule::IndependentDominating],
        "nonattacking dominating independent-dominating",
    );
    assert_named(&[Cell::Open, Cell::Hole, Cell::Wall, Cell::Placed], "open hole wall placed");
    assert_named(&[Topology::Plane, Topology::Cylinder, Topology::Torus], "plane cylinder torus");
    assert_named(&[Turn::Half, Turn::Quarter], "half-turn quarter-turn");
    assert_named(&[Pieces::Exactly(8), Pieces::Max, Pieces::Min, Pieces::Any], "8 max min any");
    assert_named(
        &[Question::Count, Question::Solve, Question::Max, Question::Min],
        "count solve max min",
    );
    assert_named(&[Export::Dimacs, Export::Dlx, Export::Opb, Export::Wcnf], "dimacs dlx opb wcnf");
    assert_named(&[Proof::Lrat, Proof::Drat], "lrat drat");
    assert_named(&[Proof::Sumcheck], "sumcheck");
    assert_named(&[Proof::Veripb], "veripb");
    assert_named(&[Lp, Riders, Repair], "lp riders repair");
    assert_named(&[Blocking::No, Blocking::Yes], "no yes");
    assert_named(&[Question::BySize], "by-size");
    assert_named(&[Armies, Census, Ferrers], "armies census ferrers");
    assert_named(&[Rule::TotalDominating, Rule::Peaceable], "total-dominating peaceable");
    assert_named(&[Cell::Target, Cell::Exempt], "target exempt");
    assert_named(&[Export::Graph, Export::Lp, Export::Icnf], "graph lp icnf");
    use {Cardinality as Sum, CardinalityOrder as Order};
    assert_named(
        &[Sum::Auto, Sum::Totalizer, Sum::Sequential, Sum::Sorter, Sum::Modulo],
        "auto totalizer sequential sorter modulo",
    );
    assert_named(
        &[Order::Auto, Order::Rows, Order::Hilbert, Order::Random],
        "auto rows hilbert random",
    );
    assert_named(
        &[Turn::MirrorRows, Turn::MirrorColumns, Turn::Diagonal, Turn::Antidiagonal],
        "mirror-rows mirror-columns diagonal antidiagonal",
    );
    assert_named(&[Copies::Exactly(std::num::NonZeroU32::MIN), Copies::Any], "1 any");
    use CoverFormat::{Angle, Knuth, Matrix, Numbers, Slashes};
    assert_named(&[Knuth, Slashes, Angle, Numbers, Matrix], "knuth slashes angle numbers matrix");
    assert!(matches!("0..2".parse(), Ok(Copies::Between { least: 0, most: Some(2), .. })));
    use GraphFormat::{Dimacs, Edges, Graph6, MatrixMarket, Metis};
    assert_named(
        &[Dimacs, Edges, Metis, MatrixMarket, Graph6],
        "dimacs edges metis matrix-market graph6",
    );
    use SymmetryClass as Class;
    assert_named(
        &[Class::None, Class::HalfTurn, Class::Mirror, Class::Diagonal],
        "none half-turn mirror diagonal",
    );
    assert_named(
        &[Class::QuarterTurn, Class::TwoMirrors, Class::TwoDiagonals, Class::All],
        "quarter-turn two-mirrors two-diagonals all",
    );
}

/// A line of the fixture is a command, a colon, and words that the command prints.
#[test]
#[cfg(all(unix, feature = "cli"))]
fn every_released_option_field_and_piece_is_still_there() {
    let surfaces = [
        include_str!("fixtures/surface-1.txt"),
        include_str!("fixtures/surface-2.txt"),
        include_str!("fixtures/surface-3.txt"),
    ];
    for line in surfaces.into_iter().flat_map(str::lines) {
        let (arguments, released) = line.split_once(": ").unwrap();
        let ran = common::run(&format!("boardcover {arguments}"));
        let words: Vec<&str> = ran.exits(0).stdout.split([' ', '\n', ',', '"']).collect();
        for word in released.split(' ') {
            assert!(words.contains(&word), "`{arguments}` has lost {word}");
        }
    }
}

#[test]
#[cfg(all(unix, feature = "cli"))]
fn the_environment_caps_the_processors_level() {
    let count = |settings: &str| common::run(&format!("{settings} boardcover count queens 12"));
    for level in ["avx512", "avx2", "avx2-no-pext", "sse4", "portable", ""] {
        count(&format!("BOARDCOVER_CPU={level}")).answers("14200");
    }
    count("BOARDCOVER_CPU=avx3").exits(2).says("BOARDCOVER_CPU").says("choose from portable");
}

/// The release that wrote these took its defaults for granted. The command line that made each is now refused.
#[test]
#[cfg(all(unix, feature = "cli"))]
fn a_stored_problem_is_never_refused_as_ambiguous() {
    let shell = common::Shell::new();
    let run =
        |command: &str| shell.run(&format!("cd fixtures/now-ambiguous && boardcover {command}"));
    run("count queens 4 --piece-attackers 3 -k 6 --blocking no --checkpoint blocking-job")
        .answers("114");
    for (name, count) in [
        ("blocking", "114"),
        ("supply", "0"),
        ("forms", "3"),
        ("mark", "2"),
        ("regions", "0"),
        ("fewest", "1"),
    ] {
        run(&format!("job run {name}-job")).exits(0);
        run(&format!("job merge {name}-job")).answers(count);
        run(&format!("job audit {name}-job")).exits(0);
    }
    for (name, count) in [
        ("blocking-lrat", "36"),
        ("blocking-sumcheck", "36"),
        ("supply-lrat", "0"),
        ("mark-lrat", "2"),
        ("forms-lrat", "3"),
    ] {
        run(&format!("check --certificate {name}")).answers(count);
    }
}
