//! Times boardcover side by side with outside programs, each given as a command line.
//!
//! ```text
//! cargo bench --bench peers -- RUNS 'boardcover count queens 17 --threads 1' './their-queens 17'
//! ```
//!
//! The first command is the reference, and `boardcover` stands for this build. A command is split
//! into words with no shell, and may end in `< FILE`. The commands take turns, so that a busy
//! machine slows them alike, and each must print the reference's answer somewhere.

use std::{
    error::Error,
    fs::File,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Runs a command line, and returns its time by the clock, its stdout and its stderr.
fn run(line: &str) -> Result<(Duration, [String; 2])> {
    let words = shlex::split(line).unwrap_or_default();
    let (words, input) = match &words[..] {
        [words @ .., arrow, file] if arrow == "<" => (words, File::open(file)?.into()),
        words => (words, Stdio::null()),
    };
    let (program, arguments) = words.split_first().ok_or(format!("`{line}` is no command"))?;
    let program = if program == "boardcover" { env!("CARGO_BIN_EXE_boardcover") } else { program };
    let started = Instant::now();
    let output = Command::new(program)
        .args(arguments)
        .stdin(input)
        .output()
        .map_err(|error| format!("{program}: {error}"))?;
    Ok((
        started.elapsed(),
        [output.stdout, output.stderr].map(|it| String::from_utf8_lossy(&it).into()),
    ))
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|it| it != "--bench").collect();
    let [runs, commands @ ..] = &arguments[..] else {
        println!(
            "usage: cargo bench --bench peers -- RUNS 'boardcover ARGUMENTS' 'PEER ARGUMENTS'..."
        );
        return Ok(());
    };
    let (mut times, mut answer) = (vec![Vec::new(); commands.len()], None);
    for _ in 0..runs.parse::<std::num::NonZeroU32>()?.get() {
        for (command, times) in commands.iter().zip(&mut times) {
            let (time, output) = run(command)?;
            let answer: &String = answer.get_or_insert_with(|| output[0].trim().to_owned());
            let mut numbers =
                output.iter().flat_map(|text| text.split(|it: char| !it.is_ascii_digit()));
            if answer.is_empty() || !numbers.any(|number| number == answer) {
                return Err(format!("`{command}` does not print the answer `{answer}`").into());
            }
            times.push(time.as_secs_f64());
        }
    }
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    println!("| Command | Best (s) | Median (s) | Best, relative |\n|---|--:|--:|--:|");
    for (command, own) in commands.iter().zip(&times) {
        println!(
            "| `{command}` | {:.3} | {:.3} | {:.2} |",
            own[0],
            own[own.len() / 2],
            own[0] / times[0][0]
        );
    }
    Ok(())
}
