//! The most pieces that ride in two directions.
//!
//! The lines of one direction are the left vertices and those of the other the right. Each open
//! square joins its two lines, so non-attacking pieces are a matching. König's theorem gives as
//! many lines that between them cover every square, and no line holds two pieces: that is the
//! proof that no placement is larger.

use crate::{
    base::{
        bipartite::{Left, Matching, Right},
        budget::{Budget, Flow},
        error::Error,
        index::Lists,
        limits,
    },
    problem::{
        board::{Lines, Placement, Problem, Square},
        rules::BasicRule,
    },
};

/// A largest placement, with the lines that prove it.
pub(crate) struct LineCover {
    pub placement: Placement,
    /// For each piece that was not placed beforehand, which of its two lines (0 or 1, as the
    /// piece's rides are ordered) is in the cover. Those lines cover every open square that no
    /// placed piece attacks.
    pub lines: Vec<(Square, usize)>,
}

impl LineCover {
    /// Whether the pieces are the edges of a graph of lines.
    pub fn suits(problem: &Problem) -> bool {
        let (piece, takes_rule) =
            (problem.piece(), problem.basic_rule() == Some(BasicRule::Nonattacking));
        takes_rule && piece.rides().len() == 2 && piece.leaps().is_empty()
    }

    /// `None` if placed pieces attack each other. The problem must suit.
    pub fn find(problem: &Problem, budget: &Budget) -> Flow<Option<Self>> {
        let board = problem.board();
        limits::AREA.check("the board of a matching", board.area())?;
        budget.require_memory("the graph of lines", 12 * board.area())?;
        let lines = |ride: usize| Lines::new(board, problem.piece().rides()[ride], budget);
        let (first, second) = (lines(0)?, lines(1)?);
        let ends = |site| (Left::new(first.of(site).index()), Right::new(second.of(site).index()));

        let (mut left_taken, mut right_taken) =
            (vec![false; first.count()], vec![false; second.count()]);
        for (left, right) in board.placed().map(ends) {
            if left_taken[left] || right_taken[right] {
                return Ok(None);
            }
            (left_taken[left], right_taken[right]) = (true, true);
        }
        let edges = || {
            let all = budget.watch(board.sites()).map(|site| (site, ends(site)));
            all.filter(|&(_, (left, right))| !left_taken[left] && !right_taken[right])
        };
        let graph = Lists::grouped(first.count(), || {
            edges().map(|(_, (left, right))| (left.index(), right))
        });
        budget.check()?;
        let matching = Matching::maximum(&graph, second.count(), budget)?;

        // Where edges are joined two lines can cross twice, and only one crossing is taken.
        let (mut lines, mut is_used) = (Vec::new(), vec![false; first.count()]);
        let mut right_covers = vec![false; second.count()];
        edges().for_each(|(site, (left, right))| {
            if matching.partner(left) == Some(right) && !std::mem::replace(&mut is_used[left], true)
            {
                right_covers[right] = !matching.covers_left(left);
                lines.push((site, usize::from(right_covers[right])));
            }
        });
        let is_covered =
            |left, right| is_used[left] && matching.covers_left(left) || right_covers[right];
        let is_proved = edges().all(|(_, (left, right))| is_covered(left, right));
        budget.check()?;
        if !is_proved {
            return Err(
                Error::Rejected("the matching's lines fail to cover the board".into()).into()
            );
        }
        let placement = lines.iter().map(|&(site, _)| site).chain(board.placed()).collect();
        Ok(Some(Self { placement, lines }))
    }
}
