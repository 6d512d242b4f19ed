//! Times `auto` against every engine that fits, on the problems in `auto.txt`.
//!
//! Run it with `cargo bench --bench auto`, or add `-- WORD` for the problems that have that word.
//! The goal is that `auto` takes at most twice the best engine's time, plus 50 ms.

mod matrices;

use std::{error::Error, fs::File, path::Path, process::Command};

use boardcover::{Engine, Export, Solver};
use itertools::Itertools;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const RUNS: usize = 3;
const MOST_SECONDS: f64 = 10.0;
const SLACK: f64 = 0.05;

/// Writes the file that a word of a problem names, if it names one.
fn prepare(word: &str, folder: &Path) -> Result<()> {
    let Some((stem, "txt" | "dlx")) = word.split_once('.') else { return Ok(()) };
    let (kind, numbers) = stem.split_once('-').ok_or("a file's name has numbers")?;
    let numbers: Vec<usize> = numbers.split(['-', 'x']).map(str::parse).try_collect()?;
    let matrix = match (kind, &numbers[..]) {
        ("board", &[side, holes, walls]) => {
            return Ok(std::fs::write(folder.join(word), random_board(side, holes, walls))?);
        }
        ("queens", &[n]) => matrices::queens(n),
        ("langford", &[n]) => matrices::langford(n),
        ("dominoes", &[rows, columns]) => matrices::dominoes(rows, columns),
        ("pentominoes", &[rows, columns]) => matrices::pentominoes(rows, columns),
        _ => return Err(format!("nothing makes {word}").into()),
    };
    let file = std::io::BufWriter::new(File::create(folder.join(word))?);
    Ok(Solver::new().export(&matrix.cover()?, Export::Dlx, file).map(drop)?)
}

/// `holes` and `walls` are in percent.
fn random_board(side: usize, holes: usize, walls: usize) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let mut symbol = |_| match random.usize(..100) {
        roll if roll < holes => '*',
        roll if roll < holes + walls => '#',
        _ => '.',
    };
    (0..side).map(|_| (0..side).map(&mut symbol).join("")).join("\n")
}

struct Timing {
    seconds: f64,
    engine: String,
    answer: String,
}

/// The best of some runs, or `None` if the engine does not fit or takes more than `seconds`.
fn time(problem: &str, engine: Engine, seconds: f64, folder: &Path) -> Result<Option<Timing>> {
    let mut timings = Vec::new();
    for _ in 0..RUNS {
        let options = format!("--engine {engine} --time-limit {seconds} --format json");
        let arguments = problem.split_whitespace().chain(options.split_whitespace());
        let mut command = Command::new(env!("CARGO_BIN_EXE_boardcover"));
        let output = command.args(arguments).current_dir(folder).output()?;
        if !output.status.success() {
            break;
        }
        let stdout = String::from_utf8(output.stdout)?;
        let result: serde_json::Value = stdout.lines().last().unwrap_or("").parse()?;
        let [engine, answer] =
            ["engine", "answer"].map(|it| result[it].as_str().unwrap_or("").into());
        let seconds = result["seconds"].as_f64().ok_or("a result has a time")?;
        timings.push(Timing { seconds, engine, answer });
    }
    Ok(timings.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)))
}

fn main() -> Result<()> {
    let wanted = std::env::args().skip(1).find(|word| word != "--bench").unwrap_or_default();
    let lines =
        include_str!("auto.txt").lines().filter(|it| !it.is_empty() && !it.starts_with('#'));
    let (folder, mut ratios) = (tempfile::tempdir()?, Vec::new());
    println!(
        "| Problem | `auto` picks | Its time | Best engine | Its time | Ratio, less the slack |"
    );
    println!("|---|---|--:|---|--:|--:|");
    for problem in lines.filter(|line| line.contains(&wanted)) {
        problem.split_whitespace().try_for_each(|word| prepare(word, folder.path()))?;
        let auto = time(problem, Engine::Auto, MOST_SECONDS, folder.path())?;
        let auto = auto.ok_or(format!("`auto` gives no answer to {problem}"))?;
        let mut best: Option<Timing> = None;
        for &engine in Engine::ALL.iter().filter(|&&engine| engine != Engine::Auto) {
            // An engine is stopped once it cannot be the best, or is far behind `auto`.
            let limit = best.as_ref().map_or(2.0 * auto.seconds + SLACK, |best| best.seconds);
            let Some(timing) = time(problem, engine, limit, folder.path())? else { continue };
            assert_eq!(timing.answer, auto.answer, "{engine} on {problem}");
            best = best.filter(|best| best.seconds <= timing.seconds).or(Some(timing));
        }
        // `auto` can beat every single engine, by mixing them.
        let best = best.as_ref().unwrap_or(&auto);
        let ratio = (auto.seconds - SLACK).max(0.0) / best.seconds;
        println!(
            "| `{problem}` | {} | {:.3} | {} | {:.3} | {ratio:.2} |",
            auto.engine, auto.seconds, best.engine, best.seconds
        );
        ratios.push(ratio);
    }
    let met = ratios.iter().filter(|&&ratio| ratio <= 2.0).count();
    let worst = ratios.iter().copied().fold(0.0, f64::max);
    println!("\n{met} of {} meet the goal. The worst ratio is {worst:.2}.", ratios.len());
    Ok(())
}
