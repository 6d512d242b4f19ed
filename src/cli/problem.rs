//! The arguments that describe a problem, and the [`Spec`] that they fill.

use std::{path::PathBuf, str::FromStr};

use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};

use crate::{
    api::{Source, Spec},
    base::error::{Error, Result},
    format::{
        CoverFormat, GraphFormat, Legend,
        spec::{FurtherKind, Sizes, Supply},
    },
    model::Pieces,
    problem::{
        board::{Outline, Topology, Turn},
        rules::{Attackers, Blocking, Rule},
    },
};

/// Parses one of the library's named enums, and lists the names in the help.
pub(super) fn one_of<T>(
    all: &[T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> + use<T>
where
    T: Copy + FromStr<Err = Error> + Send + Sync + 'static,
{
    PossibleValuesParser::new(all.iter().map(|&value| name(value))).try_map(|text| text.parse())
}

#[derive(Args)]
#[command(next_help_heading = "Problem")]
pub(super) struct ProblemOptions {
    /// A name such as queens or bishops, or a piece composed as in queen+knight, leaper:1,3 or
    /// rider:1,2; or tiles, such as dominoes or pentominoes
    piece: Option<String>,
    /// 8, 6x10 (rows by columns), or several boards: 4..12, 4..20:2, 10,20,40, 3x1..10 or the array
    /// 1..8x1..8; - reads sides from standard input
    size: Option<Sizes>,
    /// Cut this shape from a square board. An aztec diamond of order n lies on a side of 2n
    #[arg(long, ignore_case = true, value_parser = one_of(Outline::ALL, Outline::name))]
    shape: Option<Outline>,
    /// Number several boards from K, in place of their sides
    #[arg(long, value_name = "K")]
    offset: Option<u32>,
    /// Take an array's complete antidiagonals, numbered from 1 or from --offset
    #[arg(long)]
    antidiagonals: bool,
    /// Read the board from a grid or a CSPLib file; - is standard input
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
    /// The file holds several: boards after their size lines, regions with blank lines between, or a
    /// Sudoku or a graph6 on each line
    #[arg(long)]
    cases: bool,
    /// Take a graph instead of a board: its edges are the attacks
    #[arg(long, value_name = "FILE")]
    graph: Option<PathBuf>,
    /// The form of the graph's file; dimacs also takes PACE's [default: as its header or its ending says]
    #[arg(long, value_name = "FORM", ignore_case = true, value_parser = one_of(GraphFormat::ALL, GraphFormat::name))]
    graph_format: Option<GraphFormat>,
    /// Take a Sudoku instead of a board, of side 4, 6, 8, 9, 10, 12, 16 or 25, or with --regions any up to 25
    #[arg(long, value_name = "FILE")]
    sudoku: Option<PathBuf>,
    /// Each long diagonal of the Sudoku also has each value once
    #[arg(long)]
    diagonals: bool,
    /// Take an exact-cover problem instead of a board
    #[arg(long, value_name = "FILE")]
    cover: Option<PathBuf>,
    /// The form of the cover's file [default: as its text suggests]
    #[arg(long, value_name = "FORM", ignore_case = true, value_parser = one_of(CoverFormat::ALL, CoverFormat::name))]
    cover_format: Option<CoverFormat>,
    /// How often each tile is used, as in 2, 0..1 or any; or one tile, as in X=1. It may be repeated,
    /// and a name wins [default: as the tiles say]
    #[arg(long, value_name = "K")]
    copies: Vec<Supply>,
    /// Open squares may stay uncovered by the tiles
    #[arg(long)]
    packing: bool,
    /// Tiles that lie on the board already, drawn as solve draws them, with . elsewhere
    #[arg(long, value_name = "FILE")]
    given: Option<PathBuf>,
    /// How many pieces: a number, max, min or any [default: the board's shorter side, but min under
    /// a dominating rule, and otherwise max for peaceable armies and on a graph, and any for tiles]
    #[arg(long, short = 'k', value_name = "K")]
    pieces: Option<Pieces>,
    /// What the pieces must do [default: nonattacking, but dominating for the question min]
    #[arg(long, ignore_case = true, value_parser = one_of(Rule::ALL, Rule::name))]
    rule: Option<Rule>,
    /// How many other pieces may attack a piece, as in 2, 1..3 or 1.. [default: as the rule says]
    #[arg(long, value_name = "RANGE")]
    piece_attackers: Option<Attackers>,
    /// How many pieces may attack an empty square [default: as the rule says]
    #[arg(long, value_name = "RANGE")]
    empty_attackers: Option<Attackers>,
    /// Whether a piece ends the ride of another. It must be given where that can change the answer
    #[arg(long, value_name = "WHETHER", ignore_case = true, value_parser = one_of(Blocking::ALL, Blocking::name))]
    blocking: Option<Blocking>,
    /// So many more pieces of another kind, as in knights=4; it may be repeated
    #[arg(long, value_name = "PIECE=K")]
    with: Vec<FurtherKind>,
    /// Exactly this many pieces in each row, each column and each region
    #[arg(long, value_name = "K")]
    quota: Option<u32>,
    /// A grid of labels, with one region for each; the quota is then 1 unless it is given. In a
    /// Sudoku they are the boxes
    #[arg(long, value_name = "FILE")]
    regions: Option<PathBuf>,
    /// Which edges are joined [default: plane]
    #[arg(long, ignore_case = true, value_parser = one_of(Topology::ALL, Topology::name))]
    topology: Option<Topology>,
    /// What the symbols of a board file, or of a placement, mean, as in '0=open,1=hole,2=wall'. The other
    /// meanings are placed, target and exempt
    #[arg(long)]
    legend: Option<Legend>,
    /// A TOML file that defines more pieces or tiles
    #[arg(long, value_name = "FILE")]
    piece_file: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Problem")]
pub(super) struct SymmetryOptions {
    /// Take rotations and reflections of a placement as one
    #[arg(long)]
    unique: bool,
    /// With --unique, take its translations along joined edges as the same too
    #[arg(long)]
    shifts: bool,
    /// Take only the placements that this rotation or reflection leaves unchanged
    #[arg(long, value_name = "TURN")]
    #[arg(ignore_case = true, value_parser = one_of(Turn::ALL, Turn::name))]
    invariant: Option<Turn>,
}

impl ProblemOptions {
    /// The spec, for a command that takes no symmetry.
    pub fn spec(self) -> Spec {
        Spec {
            piece: self.piece,
            size: self.size,
            shape: self.shape,
            offset: self.offset,
            antidiagonals: self.antidiagonals,
            board: self.board.map(Source::from),
            cases: self.cases,
            graph: self.graph.map(Source::from),
            sudoku: self.sudoku.map(Source::from),
            cover: self.cover.map(Source::from),
            cover_format: self.cover_format,
            graph_format: self.graph_format,
            diagonals: self.diagonals,
            copies: self.copies,
            packing: self.packing,
            given: self.given.map(Source::from),
            pieces: self.pieces,
            rule: self.rule,
            piece_attackers: self.piece_attackers,
            empty_attackers: self.empty_attackers,
            blocking: self.blocking,
            with: self.with,
            quota: self.quota,
            regions: self.regions.map(Source::from),
            topology: self.topology,
            legend: self.legend,
            piece_file: self.piece_file.map(Source::from),
            ..Spec::default()
        }
    }

    pub fn spec_with(self, symmetry: SymmetryOptions) -> Result<Spec> {
        let mut spec = self.spec();
        spec.set_symmetry(symmetry.unique, symmetry.shifts, symmetry.invariant)?;
        Ok(spec)
    }
}
