//! Times counts with and without what makes them fast: `cargo bench --bench gains`.
//!
//! Add `-- WORD` for the groups that have that word. In each, the later problems are ones that nothing was tuned on.

mod turns;

const RUNS: usize = 5;

/// A way to run a problem: a command line in which `@` stands for the problem.
type Way = &'static str;

const ALONE: Way = "boardcover @ --threads 1";

/// Each group's title, the ways that it compares, and its problems.
const GROUPS: &[(&str, &[Way], &[&str])] = &[
    (
        "Classes of lines: auto, sweep",
        &[ALONE, "boardcover @ --threads 1 --engine sweep"],
        &["count bishops 20 -k 20", "count rooks 18x21 -k 12"],
    ),
    (
        "Symmetry: the problem, its exported cover",
        &[ALONE, "boardcover count --cover cover.dlx --threads 1 --engine bitset"],
        &[
            "count queens 30 -k 4",
            "count queens 17 --topology torus",
            "count amazons 16",
            "count nightriders 24 -k 4",
            "count queens 15 --topology cylinder",
            "count queen+leaper:1,3 15",
        ],
    ),
    (
        "Tilings: the problem, its exported cover",
        &[ALONE, "boardcover count --cover cover.dlx --threads 1 --engine bitset"],
        &[
            "count pentominoes 6x10",
            "count pentominoes 5x12",
            "count pentominoes 4x10 --copies 0..1",
        ],
    ),
    (
        "Threads: 2, 1",
        &["boardcover @ --threads 2", ALONE],
        &[
            "count kings 33 -k any",
            "verify kings 26 -k any --engines sweep --proof sumcheck",
            "verify queens 13 --ask min --proof veripb",
            "count queens 18",
            "count queens 17 --engine simd",
            "count queens 16 --engine bitset",
            "min knights 16",
            "max queens 11 --rule peaceable",
            "count knights 14 -k any",
            "count wazirs 30 -k any",
            "verify wazirs 19 --engines sweep --proof sumcheck",
        ],
    ),
    (
        "Processors: avx2, avx512 (or again avx2, if the processor lacks it), avx2-no-pext, sse4, portable",
        &[
            "BOARDCOVER_CPU=avx2 boardcover @ --threads 1",
            "BOARDCOVER_CPU=avx512 boardcover @ --threads 1",
            "BOARDCOVER_CPU=avx2-no-pext boardcover @ --threads 1",
            "BOARDCOVER_CPU=sse4 boardcover @ --threads 1",
            "BOARDCOVER_CPU=portable boardcover @ --threads 1",
        ],
        &[
            "count queens 16 --engine join",
            "count queens 16 --engine simd",
            "count queens 15 --engine bitset",
            "count queens 17 --engine join",
            "count queens 15 --engine simd",
        ],
    ),
];

fn main() -> turns::Result<()> {
    let word = std::env::args().skip(1).find(|argument| argument != "--bench").unwrap_or_default();
    let scratch = tempfile::tempdir()?;
    std::env::set_current_dir(&scratch)?;
    for (title, ways, problems) in GROUPS.iter().filter(|(title, ..)| title.contains(&word)) {
        println!("\n{title}. The first in seconds, and the others as multiples of it.\n");
        for problem in *problems {
            if ways.iter().any(|way| way.contains("cover.dlx")) {
                turns::run(&format!(
                    "boardcover {} --to dlx -o cover.dlx",
                    problem.replace("count", "export")
                ))?;
            }
            let commands: Vec<_> = ways.iter().map(|way| way.replace('@', problem)).collect();
            let medians = turns::medians(&commands, RUNS)?;
            let ratios: String = medians[1..]
                .iter()
                .map(|median| format!(" {:.2} |", median / medians[0]))
                .collect();
            println!("| `{problem}` | {:.3} |{ratios}", medians[0]);
        }
    }
    Ok(())
}
