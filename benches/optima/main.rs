//! Times optima and single placements beside CP-SAT and HiGHS, whose models are in `peer.py`.
//!
//! `cargo bench --bench optima -- --seconds 10 --seed 1 [WORD]` has the defaults, and takes only the
//! problems that have the word. `python3` must have the packages `ortools` and `highspy`.

mod inputs;

use std::{error::Error, fs, path::Path, process::Command};

use clap::Parser;
use itertools::Itertools;
use serde::Deserialize;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const RUNS: usize = 5;
const PEER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/optima/peer.py");

/// `inputs` makes the files that have a name such as `holes-50-20`.
const PROBLEMS: &[&str] = &[
    "max knights holes-200-20",
    "max leaper:1,3 holes-100-20",
    "max kings holes-50-20",
    "max kings holes-60-20",
    "max kings holes-200-40",
    "max nightriders holes-20-20",
    "max queens walls-20-20",
    "max queens walls-30-20",
    "max queens walls-40-40",
    "max queens 18 --topology torus",
    "min kings holes-30-20",
    "min kings holes-40-20",
    "min kings holes-100-40",
    "min knights 14",
    "min knights 16",
    "min wazirs 16",
    "min rooks 12",
    "min rooks walls-30-20",
    "min queens 14",
    "min queens 18",
    "min queens walls-16-20",
    "solve queens holes-1000-20",
    "solve queens holes-100-88",
    "solve queens 101 --topology torus",
    "solve amazons 200",
    "max queens 8 --rule peaceable",
    "max queens 10 --rule peaceable",
    "max queens holes-11-20 --rule peaceable",
    "max queens 9 --rule peaceable --topology torus",
    "max knights 8 --rule peaceable",
    "solve kings --regions stars-10-2 --quota 2",
    "solve kings --regions stars-14-2 --quota 2",
    "solve kings --regions stars-14-3 --quota 3",
    "min --graph random-150-6",
    "min --graph hexagon-10-1",
    "min --graph hexagon-7-12",
];

#[derive(Parser)]
struct Options {
    #[arg(long, default_value_t = 10.0)]
    seconds: f64,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[arg(default_value = "")]
    word: String,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Deserialize)]
struct Outcome {
    answer: Option<String>,
    lower: Option<String>,
    upper: Option<String>,
    seconds: f64,
}

/// For each command the median of some runs, or the first alone if that does not finish. They take turns.
fn time(commands: &[Vec<&str>], folder: &Path) -> Result<Vec<Outcome>> {
    let mut all: Vec<Vec<Outcome>> = commands.iter().map(|_| Vec::new()).collect();
    for _ in 0..RUNS {
        for (words, runs) in commands.iter().zip(&mut all) {
            if runs.first().is_none_or(|it| it.answer.is_some()) {
                let output =
                    Command::new(words[0]).args(&words[1..]).current_dir(folder).output()?;
                let line = str::from_utf8(&output.stdout)?.lines().last();
                let line = line.ok_or(String::from_utf8_lossy(&output.stderr))?;
                runs.push(serde_json::from_str(line)?);
            }
        }
    }
    all.iter_mut().for_each(|runs| runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds)));
    Ok(all.into_iter().map(|mut runs| runs.swap_remove(runs.len() / 2)).collect())
}

fn cell(outcome: &Outcome) -> String {
    match outcome {
        Outcome { answer: Some(_), seconds, .. } => format!("{seconds:.3}"),
        Outcome { lower: None, upper: None, .. } => "none".into(),
        Outcome { lower, upper, .. } => {
            format!("[{}]", [lower, upper].map(|it| it.as_deref().unwrap_or("?")).join(", "))
        }
    }
}

fn main() -> Result<()> {
    let (options, scratch) = (Options::parse(), tempfile::tempdir()?);
    let (folder, seconds) = (scratch.path(), options.seconds.to_string());
    println!("| Problem | Answer | boardcover | CP-SAT | HiGHS |\n|---|--:|--:|--:|--:|");
    for problem in PROBLEMS.iter().filter(|it| it.contains(&options.word)) {
        let words = problem.split(' ').collect_vec();
        let file = inputs::text_of(words[2], options.seed)?;
        let board: &[&str] =
            if file.is_some() && words[1] != "--graph" { &["--board"] } else { &[] };
        for word in &words[2..] {
            inputs::text_of(word, options.seed)?
                .into_iter()
                .try_for_each(|it| fs::write(folder.join(word), it))?;
        }
        let limit = ["--time-limit", &seconds, "--format", "json"];
        let own = [&[env!("CARGO_BIN_EXE_boardcover")], &words[..2], board, &words[2..], &limit];
        let peer = |solver| [&["python3", PEER, solver, &seconds], &words[..]].concat();
        let all = time(&[own.concat(), peer("cp-sat"), peer("highs")], folder)?;
        let answer = all.iter().filter_map(|it| it.answer.as_deref()).dedup().at_most_one();
        let answer =
            answer.map_err(|_| format!("the answers to `{problem}` differ"))?.unwrap_or("");
        let answer = if words[0] == "solve" && !answer.is_empty() { "found" } else { answer };
        println!("| `{problem}` | {answer} | {} |", all.iter().map(cell).join(" | "));
    }
    Ok(())
}
