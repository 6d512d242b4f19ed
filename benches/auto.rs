//! Times `auto` against every engine that fits, on problems that are drawn from a seed.
//!
//! `cargo bench --bench auto -- --seed 8 --problems 200 --threads 1` has the defaults. `--keep DIR`
//! leaves the problems' files there. Each problem is made larger until `auto` needs a moment for it.
//! `auto` may take 8 times as long as the best engine, plus 0.1 s.

mod matrices;
mod problems;

use std::{error::Error, fs, path::PathBuf, process::Command};

use boardcover::Engine;
use clap::Parser;
use itertools::Itertools;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const RUNS: usize = 5;
const MOST_RATIO: f64 = 8.0;
const SLACK: f64 = 0.1;
/// A problem that no engine finishes in this time is replaced by the size before.
const MOST_SECONDS: f64 = 1.0;

#[derive(Parser)]
struct Options {
    #[arg(long, default_value_t = 8)]
    seed: u64,
    #[arg(long, default_value_t = 200)]
    problems: usize,
    #[arg(long, default_value_t = 1)]
    threads: usize,
    #[arg(long)]
    keep: Option<PathBuf>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

struct Timing {
    seconds: f64,
    engine: Engine,
    answer: String,
}

/// The median seconds of `auto` and of the best single engine.
struct Race {
    auto: f64,
    single: f64,
    /// The engine that `auto` ends with.
    winner: Engine,
}

struct Bench {
    folder: PathBuf,
    threads: usize,
}

impl Bench {
    /// `None` if the engine does not take the problem, or needs more than `seconds`.
    fn time(&self, problem: &str, engine: Engine, seconds: f64) -> Result<Option<Timing>> {
        let line = format!(
            "{problem} --engine {engine} --threads {} --time-limit {seconds} --format json",
            self.threads
        );
        let mut command = Command::new(env!("CARGO_BIN_EXE_boardcover"));
        let output = command.args(line.split(' ')).current_dir(&self.folder).output()?;
        match output.status.code() {
            Some(0) => {}
            Some(2 | 3) => return Ok(None),
            _ => return Err(format!("`{line}` ended with {}", output.status).into()),
        }
        let result: serde_json::Value =
            str::from_utf8(&output.stdout)?.lines().last().unwrap_or("").parse()?;
        let seconds = result["seconds"].as_f64().ok_or("a result has a time")?;
        let engine = result["engine"].as_str().unwrap_or_default().parse()?;
        Ok(Some(Timing { seconds, engine, answer: result["answer"].to_string() }))
    }

    /// The fastest single engine. The `likely` one goes first, and each is stopped once it cannot be the fastest.
    fn best(&self, problem: &str, likely: Engine, seconds: f64) -> Result<Option<Timing>> {
        let mut best: Option<Timing> = None;
        for &engine in
            [likely].iter().chain(Engine::ALL).unique().filter(|&&engine| engine != Engine::Auto)
        {
            let limit = best.as_ref().map_or(seconds, |best| best.seconds + 0.01);
            let Some(timing) = self.time(problem, engine, limit)? else { continue };
            if best.as_ref().is_none_or(|best| timing.seconds < best.seconds) {
                best = Some(timing);
            }
        }
        Ok(best)
    }

    /// Grows a problem until `auto` needs the `wanted` seconds, and returns it with its best engine.
    fn grow(&self, seed: u64, wanted: f64) -> Result<Option<(String, Timing)>> {
        let scales = std::iter::successors(Some(4), |scale| Some(scale + 1 + scale / 12));
        let mut sizes = Vec::new();
        for scale in scales.take_while(|&scale| scale < 400) {
            let problems::Problem { command, file } = problems::draw(seed, scale);
            if let Some((name, text)) = file {
                fs::write(self.folder.join(name), text)?;
            }
            let auto = self.time(&command, Engine::Auto, 2.0 * wanted)?;
            sizes.push((command, auto.as_ref().map_or(Engine::Auto, |timing| timing.engine)));
            if auto.is_none_or(|auto| auto.seconds > wanted) {
                break;
            }
        }
        for (command, likely) in sizes.into_iter().rev().take(2) {
            if let Some(best) = self.best(&command, likely, MOST_SECONDS)? {
                return Ok(Some((command, best)));
            }
        }
        Ok(None)
    }

    /// Times `auto` and the `best` engine by turns, so that a busy machine slows them alike.
    fn race(&self, problem: &str, best: &Timing) -> Result<Race> {
        // A run that is stopped counts with its limit, which is past the bound.
        let limit = 2.0 * MOST_RATIO * best.seconds + 1.0;
        let run = |engine| -> Result<Option<Timing>> {
            let timing = self.time(problem, engine, limit)?;
            assert!(
                timing.iter().all(|timing| timing.answer == best.answer),
                "{engine} on {problem}"
            );
            Ok(timing)
        };
        let seconds_of = |timing: Option<Timing>| timing.map_or(limit, |timing| timing.seconds);

        let mut auto_times = Vec::new();
        let mut single_times = Vec::new();
        let mut winner = Engine::Auto;
        for _ in 0..RUNS {
            let auto = run(Engine::Auto)?;
            winner = auto.as_ref().map_or(winner, |auto| auto.engine);
            auto_times.push(seconds_of(auto));
            single_times.push(seconds_of(run(best.engine)?));
        }
        Ok(Race { auto: median(auto_times), single: median(single_times), winner })
    }
}

fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let values = values.into_iter().sorted_by(f64::total_cmp).collect_vec();
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}

fn main() -> Result<()> {
    let options = Options::parse();
    let scratch = tempfile::tempdir()?;
    let folder = options.keep.unwrap_or(scratch.path().into());
    let bench = Bench { folder, threads: options.threads };

    println!("| Problem | `auto` ends with | Its time | Best engine | Its time | Ratio |");
    println!("|---|---|--:|---|--:|--:|");
    let mut random = fastrand::Rng::with_seed(options.seed);
    let mut races = Vec::new();
    while races.len() < options.problems {
        let seed = random.u32(..).into();
        let wanted_seconds = 0.03 + 0.15 * random.f64();
        let Some((problem, best)) = bench.grow(seed, wanted_seconds)? else { continue };

        let race @ Race { auto, single, winner } = bench.race(&problem, &best)?;
        let miss = if auto > MOST_RATIO * single + SLACK { ", a miss" } else { "" };
        println!(
            "| `{problem}` | {winner} | {auto:.3} | {} | {single:.3} | {:.2}{miss} |",
            best.engine,
            auto / single
        );
        races.push(race);
    }

    let worst = races.iter().map(|race| (race.auto - SLACK) / race.single).fold(0.0, f64::max);
    let slow_races = races.iter().filter(|race| race.auto >= SLACK);
    let ratios = slow_races.map(|race| race.auto / race.single).collect_vec();
    println!("\nThe worst ratio, less the slack, is {worst:.2}.");
    println!(
        "The median ratio of the {} that take {SLACK} s or more is {:.2}.",
        ratios.len(),
        median(ratios.clone())
    );
    Ok(())
}
