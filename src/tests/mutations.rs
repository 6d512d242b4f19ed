//! No reader panics on damaged input, and damage to a stored folder never gives a false answer.

use std::{
    cell::Cell,
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    sync::Mutex,
    time::Duration,
};

use fastrand::Rng;
use itertools::Itertools;
use num_bigint::BigUint;
use tempfile::TempDir;

use super::pick;
use crate::{
    Board, Count, Graph, Piece, Problem, Result, Rule, Solver, Tiling,
    format::{self, Exported, Legend},
    model::Family,
    problem::instance::AnyProblem,
    proof::certified::{self, Certified},
    task::job::{
        UnitId,
        ledger::{Ledger, Recorded},
        plan::Plan,
        work,
    },
};

/// The units of a job that have been counted again, by the bytes of its plan and the unit's number.
type Recounts = HashMap<(Vec<u8>, UnitId), BigUint>;

/// Reads bytes, and uses what it has read.
type Reader = fn(&[u8]) -> Result<()>;

const CNF: &str = include_str!("../../tests/fixtures/cnf-1.cnf");
const MODEL: &str = "c hello\ns SATISFIABLE\nv -1 2 8\nv 9 15 0\n";

/// Each reader, with inputs that it accepts.
const READERS: [(Reader, &[&str]); 21] = [
    (
        board,
        &[
            "3 4\n1 1 0 1\n0 1 # 0\n1 B 1 0\n",
            "Title\n.*\n#.",
            "letting n = 4\nletting init = [[1,2]]",
        ],
    ),
    (cover, &["| note\na 1:2|b |x y\na x:1\nb x:red y\nx\n"]),
    (
        cover,
        &[
            "// note\na b[1:2] | x\na x:1 // one\nb x\n",
            "< a b:1;2 > [ x ]\na x:1; b x;\n",
            "c note\np xc 2 1\n1 3 -1 0\n2 3 0\n",
        ],
    ),
    (cover, &["Title of it\n3\n1,0,1\n0,1,0\n", "[[1, 0], [0, 1]]", "a b\n1 0\n0 1\n"]),
    (selection, &["1 3\n", "a b\nc\n", "{\"options\":[1,3]}"]),
    (tiles, &["[own]\ntiles = { A = \"##/#.\", B = \"#\" }\ncopies = 2\nturns = \"fixed\"\n"]),
    (mosaic, &["AAB\nCCB\n", "D:a2,b2 D:a1,b1 D:c1,c2\n", "Title\n1 1 2\n3 3 2\n"]),
    (
        sudokus,
        &["1 . | . .\n. . | 2 .\n----+----\n. 3 | . .\n. . | . 4\n", "Title\n1000002003000004\n"],
    ),
    (pieces, &["[camel]\nletter = \"C\"\nleaps = [[1, 3]]\noriented-rides = [[0, 2]]\n"]),
    (
        placement,
        &[
            ".Q..\n...Q\nQ...\n..Q.\n",
            "b4 d3 a2 c1\n",
            "Title\n2\n4\n1\n3\n",
            "1Q2/3Q/Q3/2Q1 w",
            "[[0,1,0,0],[0,0,0,1],[1,0,0,0],[0,0,1,0]]",
            "{\"squares\":[[1,2],[2,4]]}",
            "\\chessboard[setpieces={Qb4,Qd3}]",
            "<svg>\n<g data-squares=\"b4 d3\">",
        ],
    ),
    (|bytes| format::read_sides(bytes).map(drop), &["8\n10, 12\n"]),
    (graph, &["c note\np edge 3 2\ne 1 2\ne 2 3\n", "Title\np ds 4 1\n4 1\n"]),
    (regions, &["Level 1\n3\nAAB\nABB\nCCC\n", "red,blue\nred,blue\n"]),
    (boards, &["2\n2\n.*\n..\n1 3\n1 0 1\n0\n", "1\n.\n"]),
    (
        kinds,
        &[
            "Q.\n.q\n",
            "Q:a1 q:b2",
            "Q1/1q",
            "{\"squares\":[[1,2],[2,1]],\"kinds\":[0,1]}",
            "\\chessboard[setpieces={Qa1,qb2}]",
        ],
    ),
    (vertices, &["w:1 b:3\n", "{\"vertices\":[1,3],\"kinds\":[0,1]}"]),
    (
        formula,
        &[
            "c boardcover cnf 2\nc vertices 7 2\np cnf 15 1\n2 8 0\n",
            "c boardcover cnf 2\nc board 2 2 K\nc target 2 2\nc regions 1 2\nc regions 1 2\nc square 1 1 1\nc kind N\np cnf 15 0\n",
        ],
    ),
    (formula, &[CNF, "c boardcover cnf 1\nc options 15\np cnf 15 1\n2 8 0\n"]),
    (solver_output, &[MODEL, "SAT\n2 8 9 15 0\n", "s UNSATISFIABLE\n"]),
    (|bytes| format::read_b_file(bytes).map(drop), &["# A000170\nn,a(n)\n4 2\n5,10\n"]),
    (
        |bytes| crate::encode::cnf::model_count::read_model_count(bytes).map(drop),
        &["s SATISFIABLE\nc s exact arb int 40\n"],
    ),
];

fn board(bytes: &[u8]) -> Result<()> {
    let board = format::read_board(bytes, &Piece::bishop(), &Legend::default())?.value;
    Problem::new(Piece::bishop(), board).clash();
    Ok(())
}

fn cover(bytes: &[u8]) -> Result<()> {
    let cover = format::read_cover(bytes)?.value;
    let copy = format::read_own_cover(format::cover_text(&cover)?).expect("we wrote it");
    assert_eq!(copy.option_count(), cover.option_count());
    Ok(())
}

fn selection(bytes: &[u8]) -> Result<()> {
    let cover = format::read_cover("a b c\na b\nb c\nc\n")?.value;
    let _ = cover.judge(&format::read_selection(bytes, &cover)?.value);
    Ok(())
}

fn tiles(bytes: &[u8]) -> Result<()> {
    let tiling = Tiling::new(format::read_pieces(bytes)?.tiles("own")?, Board::new(2, 4)?)?;
    Solver::new().threads(1).count(&tiling).map(drop)
}

fn mosaic(bytes: &[u8]) -> Result<()> {
    let tiling = Tiling::new("dominoes".parse()?, Board::new(2, 3)?)?;
    if let Ok(solution) = format::mosaic::read_solution(bytes, &tiling)?.value {
        let _ = tiling.judge(&solution);
    }
    Ok(())
}

fn sudokus(bytes: &[u8]) -> Result<()> {
    let _ = format::read_sudokus(bytes);
    let sudoku = format::read_sudoku(bytes)?.value;
    assert_eq!(format::read_sudoku(sudoku.to_string()).expect("we wrote it").value, sudoku);
    Ok(())
}

fn pieces(bytes: &[u8]) -> Result<()> {
    let pieces = format::read_pieces(bytes)?;
    assert!(pieces.iter().all(|piece| pieces.get(piece.plural()).is_ok()));
    Ok(())
}

fn placement(bytes: &[u8]) -> Result<()> {
    let queens = Problem::queens(4)?;
    let placement = format::read_placement(bytes, &queens)?.value;
    let _ = queens.check(&placement);
    format::write_grid(&queens, &placement, Vec::new()).expect("it is on the board");
    Ok(())
}

fn graph(bytes: &[u8]) -> Result<()> {
    let graph = format::read_graph(bytes)?.value;
    assert!(graph.edges().all(|(a, b)| a < b && b < graph.vertex_count()));
    Ok(())
}

fn regions(bytes: &[u8]) -> Result<()> {
    let regions = format::read_regions(bytes)?.value;
    Problem::queens(regions.side())?.with_regions(regions).expect("they fit");
    Ok(())
}

fn boards(bytes: &[u8]) -> Result<()> {
    format::read_boards(bytes, &Piece::rook(), &Legend::default()).map(drop)
}

fn kinds(bytes: &[u8]) -> Result<()> {
    let armies = Problem::queens(2)?.with_rule(Rule::Peaceable)?;
    let placement = format::read_placement(bytes, &armies)?.value;
    let _ = armies.check(&placement);
    format::write_grid(&armies, &placement, Vec::new())
}

fn vertices(bytes: &[u8]) -> Result<()> {
    let armies = Graph::new(3, [(0, 1)])?.with_rule(Rule::Peaceable)?;
    let _ = armies.judge(&format::graph::read_solution(bytes, &armies)?.value);
    Ok(())
}

fn formula(bytes: &[u8]) -> Result<()> {
    Exported::read(bytes)?.decode(MODEL.as_bytes()).map(drop)
}

fn solver_output(bytes: &[u8]) -> Result<()> {
    for solution in Exported::read(CNF.as_bytes())?.decode(bytes)?.into_iter().flatten() {
        assert_eq!(crate::model::Case::asked(&Problem::queens(4)?).judge(&solution), Ok(()));
    }
    Ok(())
}

/// Changes, cuts out or repeats a few bytes.
fn mutate(original: &[u8], random: &mut Rng) -> Vec<u8> {
    #[rustfmt::skip]
    const LIKELY_TEXTS: &[&str] = &[
        "0", "1", "9", " ", ",", "|", ":", "\n", "\r", "[", "]", "-", "x", "\"", "é", "\u{feff}",
        "4294967296", "99999999999999999999",
    ];
    let mut bytes = original.to_vec();
    for _ in 0..random.usize(1..4) {
        let start = random.usize(..=bytes.len());
        let end = bytes.len().min(start + *pick(&[0, 1, 1, 1, 3, 30], random));
        let new = match random.u8(..5) {
            0 => vec![random.u8(..)],
            1 => bytes[start..end].repeat(2 * random.usize(..2)),
            _ => pick(LIKELY_TEXTS, random).as_bytes().to_vec(),
        };
        bytes.splice(start..end, new);
    }
    bytes
}

/// Whether the bytes are accepted. A refusal must be safe to print.
fn accepts(reader: Reader, bytes: &[u8]) -> bool {
    let refusal = reader(bytes).err().map(|error| error.to_string());
    let is_unsafe = |symbol: char| symbol.is_control() && symbol != '\n';
    assert!(refusal.iter().all(|text| !text.contains(is_unsafe)));
    refusal.is_none()
}

#[test]
fn no_reader_panics_on_mutated_input() {
    for (reader, samples) in READERS {
        assert!(samples.iter().all(|sample| accepts(reader, sample.as_bytes())), "{samples:?}");
        let accepted = (0..3000).filter(|&seed| {
            let mut random = Rng::with_seed(seed);
            let bytes = mutate(pick(samples, &mut random).as_bytes(), &mut random);
            println!("seed {seed}: {}", bytes.escape_ascii());
            accepts(reader, &bytes)
        });
        assert!((30..2900).contains(&accepted.count()), "the mutations are too wild or too tame");
    }
}

/// A scratch copy of a released folder.
struct Folder {
    copy: TempDir,
    files: Vec<File>,
}

struct File {
    path: PathBuf,
    original: Vec<u8>,
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).sorted()
}

impl Folder {
    /// The examples of every format of `certificates` or of `jobs`.
    fn all(prefix: &str) -> Vec<Self> {
        let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
        let has_prefix =
            |path: &PathBuf| path.file_name().unwrap().to_str().unwrap().starts_with(prefix);
        let originals = entries(&fixtures).filter(has_prefix).flat_map(|format| entries(&format));
        let folders = originals.map(|original| Self::new(&original)).collect_vec();
        assert!(folders.len() > 10);
        folders
    }

    fn new(original: &Path) -> Self {
        let copy = tempfile::tempdir().unwrap();
        let copy_file = |source: PathBuf| {
            let path = copy.path().join(source.file_name().unwrap());
            let original = fs::read(source).unwrap();
            fs::write(&path, &original).unwrap();
            File { path, original }
        };
        let files = entries(original).map(copy_file).collect();
        Self { copy, files }
    }

    /// Shows the folder to `survives` with one file replaced.
    fn with_file(&self, file: usize, bytes: &[u8], survives: impl Fn(&Path) -> bool) -> bool {
        let File { path, original } = &self.files[file];
        fs::write(path, bytes).unwrap();
        let has_survived = survives(self.copy.path());
        fs::write(path, original).unwrap();
        has_survived
    }

    /// Mutates one file at a time. The folder must survive some of that, but far from all.
    fn damage(&self, survives: impl Fn(&Path) -> bool) {
        let survived = (0..120).filter(|&seed| {
            let mut random = Rng::with_seed(seed);
            let file = random.usize(..self.files.len());
            println!("seed {seed}: {}", self.files[file].path.display());
            self.with_file(file, &mutate(&self.files[file].original, &mut random), &survives)
        });
        assert!((1..95).contains(&survived.count()), "the mutations are too wild or too tame");
    }
}

/// What a certificate proves, and of which problem, unless it is refused.
fn checked(folder: &Path) -> Option<(Certified, AnyProblem)> {
    let solver = Solver::new().time_limit(Duration::from_secs(10));
    certified::check(folder, &solver.budget()).ok()
}

/// Answers the question again by a search, which shares no code with a checker.
fn assert_true(certified: &Certified, problem: &AnyProblem) {
    let outcome =
        Solver::new().threads(1).ask(problem.as_instance().family(), certified.question).unwrap();
    assert_eq!(certified.by_size, outcome.by_size, "{}", certified.subject);
    assert_eq!(certified.proved(), Some(&outcome.exact().unwrap()), "{}", certified.subject);
}

/// The text with each number, square and keyword changed in turn to another that makes sense there.
fn sensible_edits(text: &str) -> Vec<String> {
    const ALIKE: [&[&str]; 8] = [
        &[".", "*", "#", "@"],
        &["count", "max", "min", "any"],
        &["nonattacking", "dominating", "independent-dominating", "total-dominating", "peaceable"],
        &["plane", "cylinder", "torus"],
        &["none", "unique", "half-turn"],
        &["free", "one-sided", "fixed"],
        &["true", "false"],
        &["leaps", "rides"],
    ];
    let is_in_word = |symbol: &u8| symbol.is_ascii_alphanumeric() || *symbol == b'-';
    let mut edits = Vec::new();
    let mut start = 0;
    for token in text.as_bytes().chunk_by(|left, right| is_in_word(left) && is_in_word(right)) {
        let end = start + token.len();
        let old = &text[start..end];
        let others = match old.parse::<i64>() {
            Ok(number) => vec![(number - 1).to_string(), (number + 1).to_string()],
            Err(_) => {
                let words = ALIKE.into_iter().find(|words| words.contains(&old)).unwrap_or(&[]);
                words.iter().filter(|&&word| word != old).map(|&word| word.into()).collect()
            }
        };
        edits.extend(others.iter().map(|new| [&text[..start], new, &text[end..]].concat()));
        start = end;
    }
    edits
}

/// An edited certificate may come to state another problem, and must then have that one's true answer.
#[test]
fn a_damaged_certificate_is_refused_or_proves_what_is_true() {
    let mut other_problems = 0;
    for folder in Folder::all("certificates") {
        let (original, problem) = checked(folder.copy.path()).expect("it is whole");
        assert_true(&original, &problem);
        let changed = Cell::new(0);
        let survives = |path: &Path| {
            let Some((certified, problem)) = checked(path) else { return false };
            if certified != original {
                assert_true(&certified, &problem);
                changed.set(changed.get() + 1);
            }
            true
        };
        folder.damage(survives);

        let is_manifest = |file: &File| file.path.ends_with("certificate.toml");
        let manifest = folder.files.iter().position(is_manifest).unwrap();
        for edited in sensible_edits(str::from_utf8(&folder.files[manifest].original).unwrap()) {
            folder.with_file(manifest, edited.as_bytes(), survives);
        }
        other_problems += changed.get();
    }
    assert!(other_problems > 10, "{other_problems}");
}

/// Counts whatever the journals lack, and adds it to what they have.
fn merged(folder: &Path, recounts: &Mutex<Recounts>) -> Option<Count> {
    let plan = Plan::open(folder).ok()?;
    let ledger = Ledger::read(&plan).ok().filter(|ledger| ledger.faults.is_empty())?;
    // With no record left, nothing ties the plan to the original.
    if ledger.done.is_empty() {
        return None;
    }

    let missing = ledger.missing(&plan).collect_vec();
    let mut counts = vec![BigUint::ZERO; plan.units()];
    for (unit, Recorded { count: Count(count), .. }) in ledger.done {
        counts[unit] = count;
    }

    let is_journal = |path: &PathBuf| path.extension().is_some_and(|ending| ending == "jsonl");
    let files = entries(folder).filter(|path| !is_journal(path));
    let stated = files.flat_map(|path| fs::read(path).unwrap()).collect_vec();
    let is_new = |&unit: &UnitId| !recounts.lock().unwrap().contains_key(&(stated.clone(), unit));
    let new = missing.iter().copied().filter(is_new).collect_vec();
    let add = |done: work::CountedUnit| {
        recounts.lock().unwrap().insert((stated.clone(), done.unit), done.count.0);
        Ok(())
    };
    let solver = Solver::new().threads(1);
    work::count(&plan, &new, &solver, &solver.budget(), &add).unwrap();
    for unit in missing {
        counts[unit] = recounts.lock().unwrap()[&(stated.clone(), unit)].clone();
    }
    Some(Count(plan.combine(|unit| Some(&counts[unit])).ok()? / plan.divisor()))
}

#[test]
fn a_damaged_job_is_refused_or_gives_the_true_answer() {
    for folder in Folder::all("jobs") {
        let recounts = Mutex::default();
        let merged = |path: &Path| merged(path, &recounts);
        let answer = merged(folder.copy.path()).expect("it is whole");
        folder.damage(|path| merged(path).inspect(|total| assert_eq!(*total, answer)).is_some());
    }
}
