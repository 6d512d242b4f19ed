//! Times counts with and without `--checkpoint`, for each engine: `cargo bench --bench checkpoints`.
//!
//! Add `-- WORD` for the counts that have that word.

mod matrices;

use std::{error::Error, fs, path::Path, process::Command, time::Instant};

use boardcover::{Export, Solver};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const RUNS: usize = 5;
const COUNTS: &str = "\
queens 18 --engine join
queens 17 --engine simd
queens 15 --engine bitset
queens 16 --engine bitset
amazons 17 --engine bitset
queens 14 --engine dlx
queens 14 --engine backtrack
queens 11 --engine sat
queens 13 --engine sat
kings 30 -k any --engine sweep
queens 13 --rule dominating --engine bitset
queens 8 --rule dominating --engine dlx
kings 18 -k 4 --engine bitset
bishops 10 --engine dlx
bishops 11 -k any --engine backtrack
bishops 30 -k max
knights 14 -k 98
amazons 16 --unique
queens 23 --invariant half-turn
--cover pentominoes.dlx
--cover pentominoes.dlx --engine dlx";

/// Runs a count, and returns its seconds by the clock and what it printed.
fn run(arguments: &str, folder: &Path) -> Result<(f64, Vec<u8>)> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_boardcover"));
    let started = Instant::now();
    let output = command.args(arguments.split(' ')).current_dir(folder).output()?;
    if !output.status.success() {
        return Err(format!("`{arguments}` ended with {}", output.status).into());
    }
    Ok((started.elapsed().as_secs_f64(), output.stdout))
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn main() -> Result<()> {
    let word = std::env::args().skip(1).find(|argument| argument != "--bench").unwrap_or_default();
    let scratch = tempfile::tempdir()?;
    let folder = scratch.path();
    let cover = matrices::pentominoes(6, 10).cover()?;
    let file = fs::File::create(folder.join("pentominoes.dlx"))?;
    Solver::new().export(&cover, Export::Dlx, file)?.exact()?;

    println!("| Count | Plain | With a checkpoint | Ratio | Units |\n|---|--:|--:|--:|--:|");
    for count in COUNTS.lines().filter(|count| count.contains(&word)) {
        // The two take turns, so that a busy machine slows them alike.
        let mut plain_times = Vec::new();
        let mut checkpoint_times = Vec::new();
        let mut status = String::new();
        for _ in 0..RUNS {
            let (seconds, answer) = run(&format!("count {count}"), folder)?;
            plain_times.push(seconds);
            let (seconds, second_answer) = run(&format!("count {count} --checkpoint c"), folder)?;
            checkpoint_times.push(seconds);
            if second_answer != answer {
                return Err(format!("`{count}` has another answer with a checkpoint").into());
            }

            let (_, printed) = run("job status c", folder)?;
            status = String::from_utf8(printed)?;
            fs::remove_dir_all(folder.join("c"))?;
        }

        let plain = median(plain_times);
        let with_checkpoint = median(checkpoint_times);
        let ratio = with_checkpoint / plain;
        let miss = if with_checkpoint > 1.3 * plain + 0.3 { ", a miss" } else { "" };
        let units = status.split(' ').next().unwrap_or("");
        println!("| `{count}` | {plain:.2} | {with_checkpoint:.2} | {ratio:.2}{miss} | {units} |");
    }
    Ok(())
}
