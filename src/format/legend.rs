//! What the symbols of a grid mean.

use std::str::FromStr;

use itertools::Itertools;

use super::cells::is_separator;
use crate::{
    board::{Board, Cell, Piece},
    error::{Error, Result, quoted},
};

/// The meaning of a grid's symbols.
///
/// By default `.` and `1` are open; `*`, `x`, `X` and `0` are holes; `#` is a wall; and `@` or the
/// piece's letter is a placed piece. A legend parsed from `0=open,1=hole,2=wall` overrides the
/// symbols that it names. Only a legend gives a symbol to a `target` or an `exempt` square.
///
/// ```
/// use boardcover::{Cell, Piece, format::{Legend, read_board}};
///
/// let legend = Legend::default().with('o', Cell::Open)?.with('*', Cell::Wall)?;
/// assert_eq!(legend, "o=open,*=wall".parse()?);
/// assert_eq!(read_board("o*o", &Piece::rook(), &legend)?.value.count(Cell::Wall), 1);
/// # Ok::<(), boardcover::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Legend(Vec<(char, Cell)>);

impl Legend {
    /// The same legend, with `symbol` standing for `cell`.
    pub fn with(mut self, symbol: char, cell: Cell) -> Result<Self> {
        let shown = quoted(&symbol.to_string());
        if is_separator(symbol) {
            return Err(Error::Invalid(format!(
                "{shown} separates cells, so it cannot be a symbol"
            )));
        }
        if self.0.iter().any(|&(known, meaning)| known == symbol && meaning != cell) {
            return Err(Error::Invalid(format!("the legend gives {shown} two meanings; keep one")));
        }
        self.0.push((symbol, cell));
        self.0.sort_by_key(|&(symbol, _)| symbol);
        self.0.dedup();
        Ok(self)
    }

    /// The same legend, in which these meanings come before its own.
    pub(super) fn overridden(&self, meanings: impl IntoIterator<Item = (char, Cell)>) -> Self {
        Self(meanings.into_iter().chain(self.0.iter().copied()).collect())
    }

    /// The same legend for a placement, in which a target is drawn as `+`.
    pub(super) fn for_placement_on(&self, board: &Board) -> Self {
        Self(
            self.0
                .iter()
                .copied()
                .chain(board.has_marks().then_some(('+', Cell::Target)))
                .collect(),
        )
    }

    #[inline]
    pub(super) fn cell(&self, symbol: char, piece: &Piece) -> Option<Cell> {
        if let Some(&(_, cell)) = self.0.iter().find(|&&(known, _)| known == symbol) {
            return Some(cell);
        }
        match symbol {
            '.' | '1' => Some(Cell::Open),
            '*' | 'x' | 'X' | '0' => Some(Cell::Hole),
            '#' => Some(Cell::Wall),
            _ => (symbol == '@' || symbol.eq_ignore_ascii_case(&piece.symbol()))
                .then_some(Cell::Placed),
        }
    }
}

impl FromStr for Legend {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.split(',').try_fold(Self::default(), |legend, entry| {
            let parts = entry.rsplit_once('=');
            match parts.map(|(symbol, meaning)| (symbol.trim().chars().exactly_one(), meaning)) {
                Some((Ok(symbol), meaning)) => legend.with(symbol, meaning.parse()?),
                _ => Err(Error::Invalid(format!(
                    "{} should be one symbol and its meaning, as in 0=open,1=hole,2=wall",
                    quoted(entry)
                ))),
            }
        })
    }
}
