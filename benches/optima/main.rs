//! Times optima and single placements beside CP-SAT and HiGHS, whose models are in `peer.py`.
//!
//! `cargo bench --bench optima -- --seconds 10 --runs 5 --seed 1 [WORD]` has the defaults, and takes only the
//! problems that have the word. `python3` must have the packages `ortools` and `highspy`.

mod inputs;

use std::{error::Error, fs, path::Path, process::Command};

use clap::Parser;
use itertools::Itertools;
use serde::Deserialize;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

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
    "max queens 12 --rule peaceable",
    "max queens holes-11-20 --rule peaceable",
    "max queens 9 --rule peaceable --topology torus",
    "max knights 8 --rule peaceable",
    "solve kings --regions stars-10-2 --quota 2",
    "solve kings --regions stars-14-2 --quota 2",
    "solve kings --regions stars-14-3 --quota 3",
    "min --graph random-150-6",
    "min --graph hexagon-10-1",
    "min --graph hexagon-7-12",
    "max --graph random-200-80",
    "max --graph hubs-20000-3",
];

#[derive(Parser)]
struct Options {
    #[arg(long, default_value_t = 10.0)]
    seconds: f64,
    #[arg(long, default_value_t = 5)]
    runs: usize,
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
fn time(commands: &[Vec<&str>], turns: usize, folder: &Path) -> Result<Vec<Outcome>> {
    let mut all: Vec<Vec<Outcome>> = commands.iter().map(|_| Vec::new()).collect();
    for _ in 0..turns {
        for (words, runs) in commands.iter().zip(&mut all) {
            if runs.first().is_none_or(|first| first.answer.is_some()) {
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

/// A cell of the table: the time of a run that finished, or else its bounds.
fn cell(outcome: &Outcome) -> String {
    match outcome {
        Outcome { answer: Some(_), seconds, .. } => format!("{seconds:.3}"),
        Outcome { lower: None, upper: None, .. } => "none".into(),
        Outcome { lower, upper, .. } => {
            let lower = lower.as_deref().unwrap_or("?");
            let upper = upper.as_deref().unwrap_or("?");
            format!("[{lower}, {upper}]")
        }
    }
}

fn main() -> Result<()> {
    let options = Options::parse();
    let seconds = options.seconds.to_string();
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();

    println!("| Problem | Answer | boardcover | CP-SAT | HiGHS |\n|---|--:|--:|--:|--:|");
    for problem in PROBLEMS.iter().filter(|problem| problem.contains(&options.word)) {
        let words = problem.split(' ').collect_vec();
        for word in &words[2..] {
            if let Some(text) = inputs::text_of(word, options.seed)? {
                fs::write(folder.join(word), text)?;
            }
        }

        // The peer takes a board's file in the place of its side, but the command needs a flag.
        let has_board_file = folder.join(words[2]).exists() && words[1] != "--graph";
        let flag: &[&str] = if has_board_file { &["--board"] } else { &[] };
        let limit = ["--time-limit", &seconds, "--format", "json"];
        let ours = [&[env!("CARGO_BIN_EXE_boardcover")], &words[..2], flag, &words[2..], &limit];
        let peer = |solver| [&["python3", PEER, solver, &seconds], &words[..]].concat();
        let outcomes = time(&[ours.concat(), peer("cp-sat"), peer("highs")], options.runs, folder)?;

        let answers = outcomes.iter().filter_map(|outcome| outcome.answer.as_deref());
        let answer = match answers.dedup().at_most_one() {
            Err(_) => return Err(format!("the answers to `{problem}` differ").into()),
            Ok(None) => "",
            Ok(Some(_)) if words[0] == "solve" => "found",
            Ok(Some(answer)) => answer,
        };
        println!("| `{problem}` | {answer} | {} |", outcomes.iter().map(cell).join(" | "));
    }
    Ok(())
}
