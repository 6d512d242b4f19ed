//! One self-contained HTML page that steps through a recorded search.
//!
//! The sentences and all that they point at come from `explain`. `data` hands them to the scripts, which only draw.

mod data;
mod labels;
mod table;

use itertools::Itertools;

use self::data::Data;
use super::{diagram, puzzles, svg::escape};
use crate::{
    base::{
        error::{Error, Result},
        limits,
    },
    engine::Engine,
    problem::instance::Instance,
    task::explain::recording::Recording,
};

const MOST_OPTIONS: usize = 5000;

/// The modules of the page's script, each after those that it imports.
const SCRIPTS: [&str; 6] = [
    include_str!("script/recording.js"),
    include_str!("script/board.js"),
    include_str!("script/matrix.js"),
    include_str!("script/formula.js"),
    include_str!("script/tree.js"),
    include_str!("script/controls.js"),
];

/// Refuses a problem that is too large for a page. Past these sizes there would be nothing to see.
pub(crate) fn require_fit(instance: Instance) -> Result<()> {
    let most = limits::DRAWN_SQUARES;
    let fits = match instance {
        Instance::Board(problem) => problem.board().area() <= most,
        Instance::Graph(graph) => u64::from(graph.vertex_count()) <= most,
        Instance::Tiling(_) | Instance::Sudoku(_) | Instance::Cover(_) => {
            instance.family().extent().choices <= MOST_OPTIONS as f64
                && instance.board().is_none_or(|board| board.area() <= most)
        }
    };
    if !fits {
        let why = format!("a page is past the limit of {most} squares or {MOST_OPTIONS} options");
        return Err(Error::Limit(why));
    }
    Ok(())
}

/// The whole page. Each `@@` in `viewer.html` takes one of its parts, in order.
pub(crate) fn page(
    title: &str,
    instance: Instance,
    engine: Engine,
    recording: &Recording,
) -> String {
    let title = escape(title);
    let style = include_str!("viewer.css");
    let drawing = empty_board(instance);
    // With no `<` in it, nothing in the data can end the script.
    let data = super::json::line(&Data::of(instance, engine, recording)).replace('<', "\\u003c");
    // One file can have no imports, so the modules become one. Each import takes one line.
    let lines = SCRIPTS.iter().flat_map(|script| script.lines());
    let script = lines.filter(|line| !line.starts_with("import ")).join("\n");

    let parts = [&title, style, &title, &drawing, &data, &script];
    include_str!("viewer.html").split("@@").interleave(parts).collect()
}

/// The SVG on which the script draws. A graph or a cover has none.
fn empty_board(instance: Instance) -> String {
    match instance {
        Instance::Board(problem) => {
            let board = problem.board();
            let regions = problem.variants.regions.as_ref();
            let mut squares = diagram::squares(board, regions);
            if let Some(regions) = regions {
                squares += &diagram::region_names(board, &regions.names, |at| regions.of(at));
            }
            diagram::backdrop(board, &squares)
        }
        Instance::Tiling(tiling) => puzzles::empty_tiling(tiling),
        Instance::Sudoku(sudoku) => puzzles::empty_sudoku(sudoku),
        Instance::Graph(_) | Instance::Cover(_) => String::new(),
    }
}
