//! The two armies, the sites of a board, and the lines through those.

use std::ops::{Index, IndexMut, Range};

use itertools::Itertools;

use crate::{
    base::{
        budget::{Budget, Flow},
        index::{Lists, index_type},
        limits,
    },
    model::Choice,
    problem::board::{Lines, Problem},
};

index_type! {
    /// Sites are numbered in reading order.
    pub(super) struct SiteId
}

index_type! {
    /// Lines are numbered one direction after another.
    pub(super) struct LineId
}

/// In the order of a choice's kinds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Army {
    White,
    Black,
}

pub(super) const ARMIES: [Army; 2] = [Army::White, Army::Black];

impl Army {
    pub fn enemy(self) -> Self {
        ARMIES[1 - self as usize]
    }
}

impl<T> Index<Army> for [T; 2] {
    type Output = T;
    fn index(&self, army: Army) -> &T {
        &self[army as usize]
    }
}

impl<T> IndexMut<Army> for [T; 2] {
    fn index_mut(&mut self, army: Army) -> &mut T {
        &mut self[army as usize]
    }
}

pub(super) struct Field {
    /// For each site, the choice of a white piece there.
    pub sites: Vec<Choice>,
    /// The pieces that the board has placed.
    pub placed: Vec<Choice>,
    /// The sites of each line.
    pub members: Lists<SiteId>,
    /// The lines of each site.
    pub lines: Lists<LineId>,
    /// The numbers of each direction's lines. The directions with the most lines come last, as a queen's diagonals do.
    pub directions: Vec<Range<usize>>,
}

impl Field {
    pub fn new(Problem { piece, board, .. }: &Problem, budget: &Budget) -> Flow<Self> {
        board.require_searchable("the board of a search")?;
        let entries = board.area() * piece.rides().len() as u64;
        limits::ENTRIES.check("the table of lines", entries)?;
        budget.require_memory("the table of lines", 24 * entries)?;

        let mut by_direction: Vec<Lines> =
            piece.rides().iter().map(|&ride| Lines::new(board, ride, budget)).try_collect()?;
        by_direction.sort_by_key(Lines::count);
        let mut directions = Vec::new();
        let mut count = 0;
        for lines in &by_direction {
            directions.push(count..count + lines.count());
            count += lines.count();
        }

        let through = |site| {
            let all = by_direction.iter().zip(&directions);
            all.map(move |(lines, numbers)| LineId::new(numbers.start + lines.of(site).index()))
        };
        let lines: Lists<LineId> = board.sites().map(through).collect();
        let members = Lists::grouped(count, || {
            let numbered = (0..).map(SiteId::new).zip(lines.iter());
            numbered.flat_map(|(site, lines)| lines.iter().map(move |line| (line.index(), site)))
        });
        let sites = board.sites().map(|site| board.choice(site)).collect();
        let placed = board.placed().map(|site| board.choice(site)).collect();
        Ok(Self { sites, placed, members, lines, directions })
    }

    /// How many lines come before those of the last two directions.
    pub fn first_lines(&self) -> usize {
        self.directions.iter().nth_back(1).map_or(0, |lines| lines.start)
    }

    /// How many searches fit in memory side by side.
    pub fn threads_within(&self, budget: &Budget) -> Flow<usize> {
        let bytes_per_thread = 100 * self.sites.len() + 24 * self.members.len() + (1 << 16);
        Ok(budget.threads_within("the search over lines", 0, bytes_per_thread as u64)?)
    }

    pub fn site_ids(&self) -> impl Iterator<Item = SiteId> + use<> {
        (0..self.sites.len()).map(SiteId::new)
    }

    pub fn site_of(&self, choice: Choice) -> SiteId {
        SiteId::new(self.sites.partition_point(|&site| site < choice.of_kind(0)))
    }
}
