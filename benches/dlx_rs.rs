//! Times our Dancing Links against the crate dlx-rs on the same matrices, on one thread.
//!
//! Run it with `cargo bench --bench dlx_rs`.

use std::time::{Duration, Instant};

use boardcover::{Cover, Engine, Solver};
use itertools::{Itertools, iproduct};

const RUNS: usize = 5;

/// An exact cover whose items are numbered from 0, the primary ones first.
struct Matrix {
    name: String,
    primary: usize,
    secondary: usize,
    options: Vec<Vec<usize>>,
}

fn queens(n: usize) -> Matrix {
    let option =
        |(row, column)| vec![row, n + column, 2 * n + row + column, 5 * n - 2 + row - column];
    let options = iproduct!(0..n, 0..n).map(option).collect();
    Matrix { name: format!("{n} queens"), primary: 2 * n, secondary: 4 * n - 2, options }
}

/// Two copies of each number k from 1 to n, with k others between them.
fn langford(n: usize) -> Matrix {
    let places = |k: usize| (0..2 * n - k - 1).map(move |at| vec![k - 1, n + at, n + at + k + 1]);
    let options = (1..=n).flat_map(places).collect();
    Matrix { name: format!("Langford pairs, n = {n}"), primary: 3 * n, secondary: 0, options }
}

fn dominoes(rows: usize, columns: usize) -> Matrix {
    let across =
        iproduct!(0..rows, 1..columns).map(|(r, c)| vec![r * columns + c - 1, r * columns + c]);
    let down = (columns..rows * columns).map(|square| vec![square - columns, square]);
    let name = format!("dominoes on {rows}x{columns}");
    Matrix { name, primary: rows * columns, secondary: 0, options: across.chain(down).collect() }
}

fn ours(matrix: &Matrix) -> boardcover::Result<u64> {
    let mut builder = Cover::builder();
    for item in 0..matrix.primary + matrix.secondary {
        let name = item.to_string();
        if item < matrix.primary { builder.primary(name) } else { builder.secondary(name) }?;
    }
    for option in &matrix.options {
        builder.option(option.iter().map(usize::to_string))?;
    }
    let count = Solver::new().engine(Engine::Dlx).threads(1).count(&builder.build())?.exact();
    Ok(count.and_then(|count| count.to_u64()).expect("the count is small, and has no limit"))
}

fn theirs(matrix: &Matrix) -> u64 {
    let mut solver = dlx_rs::Solver::new_optional(matrix.primary, matrix.secondary);
    for (number, option) in matrix.options.iter().enumerate() {
        solver.add_option(number, &option.iter().map(|item| item + 1).collect_vec());
    }
    solver.count() as u64
}

fn timed<T>(best: &mut Duration, run: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = run();
    *best = started.elapsed().min(*best);
    result
}

fn main() -> boardcover::Result<()> {
    println!("| Problem | Solutions | `dlx` | dlx-rs | Ratio |\n|---|--:|--:|--:|--:|");
    for matrix in [queens(13), langford(12), dominoes(6, 10)] {
        let (mut our_time, mut their_time, mut count) = (Duration::MAX, Duration::MAX, 0);
        for _ in 0..RUNS {
            count = timed(&mut our_time, || ours(&matrix))?;
            assert_eq!(timed(&mut their_time, || theirs(&matrix)), count, "{}", matrix.name);
        }
        let ratio = their_time.div_duration_f64(our_time);
        println!("| {} | {count} | {our_time:.0?} | {their_time:.0?} | {ratio:.2} |", matrix.name);
    }
    Ok(())
}
