//! The lines of a piece's two directions, and where they cross.

use itertools::Itertools;

use crate::{
    base::{
        budget::{Budget, Flow},
        index::{Lists, index_type},
    },
    problem::board::{Lines, Problem},
};

index_type! {
    /// A line of the second direction.
    pub(super) struct Across
}

/// For each line of the first direction, those of the second that it crosses at an open square, in order. On
/// joined edges two lines can cross more than once.
pub(super) struct Crossings {
    pub lines: Lists<Across>,
    pub across: usize,
}

impl Crossings {
    /// The lines that hold no placed piece. `None` if one holds two.
    pub fn of(problem: &Problem, budget: &Budget) -> Flow<Option<Self>> {
        let board = problem.board();
        board.require_searchable("the board of a census")?;
        budget.require_memory("the census", 8 * board.area() + 150 * board.site_count())?;
        let mut numbered = Vec::new();
        for &ride in problem.piece().rides() {
            let lines = Lines::new(board, ride, budget)?;
            let mut is_taken = vec![false; lines.count()];
            if board.placed().any(|square| std::mem::replace(&mut is_taken[lines.of(square)], true))
            {
                return Ok(None);
            }
            let mut free = 0..;
            let numbers =
                is_taken.iter().map(|&it| if it { None } else { free.next() }).collect_vec();
            numbered.push((lines, numbers, free.start));
        }
        let ends = |site| numbered.iter().map(move |(lines, numbers, _)| numbers[lines.of(site)]);
        let crossings = || {
            board.sites().filter_map(|site| {
                let (first, second) = ends(site).collect_tuple()?;
                Some((second?, Across::new(first?)))
            })
        };
        // Turning them round puts each line's crossings in order.
        let lines = Lists::grouped(numbered[1].2, crossings);
        Ok(Some(Self { lines, across: numbered[0].2 }.transposed()))
    }

    pub fn sides(&self) -> [u64; 2] {
        [self.lines.len() as u64, self.across as u64]
    }

    /// The same with the two directions exchanged.
    pub fn transposed(&self) -> Self {
        let crossings = || {
            let lines = (0..).map(Across::new).zip(self.lines.iter());
            lines.flat_map(|(line, crossed)| crossed.iter().map(move |it| (it.index(), line)))
        };
        Self { lines: Lists::grouped(self.across, crossings), across: self.lines.len() }
    }

    /// The pairs of lines that do not cross, if those are the fewer and no pair crosses twice.
    pub fn gaps(&self) -> Option<Self> {
        let is_dense = 2 * self.lines.entries().len() > self.lines.len() * self.across;
        let is_simple = || self.lines.iter().all(|crossed| crossed.is_sorted_by(|a, b| a < b));
        let missed = |crossed: &[Across]| {
            (0..self.across)
                .map(Across::new)
                .filter(|it| crossed.binary_search(it).is_err())
                .collect_vec()
        };
        (is_dense && is_simple())
            .then(|| Self { lines: self.lines.iter().map(missed).collect(), across: self.across })
    }
}
