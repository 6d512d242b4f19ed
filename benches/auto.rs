//! Times `auto` against every engine that fits, on problems that are drawn from a seed.
//!
//! `cargo bench --bench auto -- --seed 7 --problems 200 --threads 1` has the defaults. `--keep DIR`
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
/// A problem that no engine finishes in so many seconds is replaced by the size before.
const MOST_SECONDS: f64 = 1.0;

#[derive(Parser)]
struct Options {
    #[arg(long, default_value_t = 7)]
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

    /// The fastest single engine. Each is stopped once it cannot be that.
    fn best(&self, problem: &str, likely: Engine, seconds: f64) -> Result<Option<Timing>> {
        let mut best: Option<Timing> = None;
        for &engine in [likely].iter().chain(Engine::ALL).unique().filter(|&&it| it != Engine::Auto)
        {
            let limit = best.as_ref().map_or(seconds, |best| best.seconds + 0.01);
            best = best
                .into_iter()
                .chain(self.time(problem, engine, limit)?)
                .min_by(|a, b| a.seconds.total_cmp(&b.seconds));
        }
        Ok(best)
    }

    /// Grows a problem until `auto` needs the `wanted` seconds, and returns it with its best engine.
    fn grow(&self, seed: u64, wanted: f64) -> Result<Option<(String, Timing)>> {
        let mut sizes = Vec::new();
        for scale in std::iter::successors(Some(4), |scale| Some(scale + 1 + scale / 12))
            .take_while(|&it| it < 400)
        {
            let problems::Problem { command, file } = problems::draw(seed, scale);
            file.into_iter()
                .try_for_each(|(name, text)| fs::write(self.folder.join(name), text))?;
            let auto = self.time(&command, Engine::Auto, 2.0 * wanted)?;
            sizes.push((command, auto.as_ref().map_or(Engine::Auto, |it| it.engine)));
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
}

fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let values = values.into_iter().sorted_by(f64::total_cmp).collect_vec();
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}

fn main() -> Result<()> {
    let (options, scratch) = (Options::parse(), tempfile::tempdir()?);
    let bench =
        Bench { folder: options.keep.unwrap_or(scratch.path().into()), threads: options.threads };
    let (mut random, mut rows) = (fastrand::Rng::with_seed(options.seed), Vec::new());
    println!(
        "| Problem | `auto` ends with | Its time | Best engine | Its time | Ratio |\n|---|---|--:|---|--:|--:|"
    );
    while rows.len() < options.problems {
        let Some((problem, best)) =
            bench.grow(random.u32(..).into(), 0.03 + 0.15 * random.f64())?
        else {
            continue;
        };
        // The two take turns, so that a busy machine slows them alike. A run that is stopped counts
        // with its limit, which is past the bound.
        let (limit, mut times, mut winner) =
            (2.0 * MOST_RATIO * best.seconds + 1.0, [vec![], vec![]], Engine::Auto);
        for (side, engine) in
            [Engine::Auto, best.engine].into_iter().enumerate().cycle().take(2 * RUNS)
        {
            let timing = bench.time(&problem, engine, limit)?;
            assert!(timing.iter().all(|it| it.answer == best.answer), "{engine} on {problem}");
            winner = timing.as_ref().filter(|_| side == 0).map_or(winner, |it| it.engine);
            times[side].push(timing.map_or(limit, |it| it.seconds));
        }
        let [auto, single] = times.map(median);
        let miss = if auto > MOST_RATIO * single + SLACK { ", a miss" } else { "" };
        println!(
            "| `{problem}` | {winner} | {auto:.3} | {} | {single:.3} | {:.2}{miss} |",
            best.engine,
            auto / single
        );
        rows.push((auto, single));
    }
    let worst = rows.iter().map(|(auto, single)| (auto - SLACK) / single).fold(0.0, f64::max);
    let slow = rows
        .iter()
        .filter(|(auto, _)| *auto >= SLACK)
        .map(|(auto, single)| auto / single)
        .collect_vec();
    println!("\nThe worst ratio, less the slack, is {worst:.2}.");
    println!(
        "The median ratio of the {} that take {SLACK} s or more is {:.2}.",
        slow.len(),
        median(slow.clone())
    );
    Ok(())
}
