//! Chooses diagonals so that every crossing of an empty row and an empty column lies on one.
//!
//! The crossings are the edges of a bipartite graph between the rising and the falling diagonals, so this
//! is a vertex cover. Each edge of a matching needs a diagonal of its own, which bounds it.

use super::{
    grid::{FALLING, LineSet, MOST_LINES, RISING},
    pieces::Placer,
};
use crate::{
    base::budget::Flow,
    engine::search::{bits::Ones, cpu::Level},
};

/// The numbers of a site's two diagonals.
pub(super) fn of(lines: LineSet) -> [u8; 2] {
    [RISING, FALLING].map(|direction| lines.0[direction].trailing_zeros() as u8)
}

#[derive(Clone, Copy)]
pub(super) struct Crossings {
    /// The rising diagonals that have a crossing, and for each the falling ones that it meets there.
    pub rising: u64,
    falling: [u64; MOST_LINES],
}

impl Crossings {
    pub const NONE: Self = Self { rising: 0, falling: [0; MOST_LINES] };

    #[inline(always)]
    pub fn add(&mut self, sites: &[[u8; 2]]) {
        for &[rising, falling] in sites {
            self.rising |= 1 << rising;
            self.falling[usize::from(rising) % MOST_LINES] |= 1 << falling;
        }
    }

    /// The size of a greedy matching between some `rising` diagonals and some `falling` ones.
    #[inline(always)]
    pub fn matched(&self, rising: u64, falling: u64) -> u32 {
        let unmatched = Ones(rising).fold(falling, |free, own| {
            let met = self.falling[own] & free;
            free ^ (met & met.wrapping_neg())
        });
        (falling ^ unmatched).count_ones()
    }
}

/// What is decided. A falling diagonal is never ruled out.
#[derive(Clone, Copy)]
struct Cover {
    undecided: u64,
    empty: u64,
    /// The diagonals that hold a piece.
    rising: u64,
    falling: u64,
}

impl Cover {
    #[inline(always)]
    fn occupy(self, rising: usize) -> Self {
        Self {
            undecided: self.undecided & !(1 << rising),
            rising: self.rising | 1 << rising,
            ..self
        }
    }

    /// Its crossings are then left to the falling diagonals.
    #[inline(always)]
    fn vacate(self, rising: usize, crossings: &Crossings) -> Self {
        let (undecided, empty) = (self.undecided & !(1 << rising), self.empty | 1 << rising);
        Self { undecided, empty, falling: self.falling | crossings.falling[rising], ..self }
    }
}

/// Hands each cover to the `placer`, with the rows and columns that are `needed`. Only the `usable` lines
/// have a site that can take a piece.
#[inline(always)]
pub(super) fn search<S: Level>(
    crossings: &Crossings,
    needed: LineSet,
    usable: LineSet,
    placer: &mut Placer<S>,
) -> Flow {
    let (occupied, usable) = (placer.grid.occupied.0, (usable | placer.grid.occupied).0);
    let undecided = crossings.rising & !occupied[RISING];
    let mut cover =
        Cover { undecided, empty: 0, rising: occupied[RISING], falling: occupied[FALLING] };
    for own in Ones(undecided) {
        if usable[RISING] >> own & 1 == 0 {
            cover = cover.vacate(own, crossings);
        } else if crossings.falling[own] & !usable[FALLING] != 0 {
            cover = cover.occupy(own);
        }
    }
    if cover.falling & !usable[FALLING] != 0 {
        return Ok(());
    }
    extend(cover, crossings, needed, placer)
}

fn extend<S: Level>(
    mut cover: Cover,
    crossings: &Crossings,
    needed: LineSet,
    placer: &mut Placer<S>,
) -> Flow {
    placer.isa.run(
        #[inline(always)]
        || loop {
            placer.tick()?;
            let most = placer.most;
            let [Some(spare_rising), Some(spare_falling)] =
                [cover.rising, cover.falling].map(|it| most.checked_sub(it.count_ones()))
            else {
                return Ok(());
            };
            // It branches on the diagonal with the most crossings left. One that has none stays undecided.
            let (mut busiest, mut unmatched) = (0, !cover.falling);
            for own in Ones(cover.undecided) {
                let (left, met) = (
                    (crossings.falling[own] & !cover.falling).count_ones(),
                    crossings.falling[own] & unmatched,
                );
                unmatched ^= met & met.wrapping_neg();
                cover.undecided &= !(u64::from(left == 0) << own);
                busiest = busiest.max((left as usize) << 6 | own);
            }
            if cover.undecided == 0 {
                let (needed, barred) = (
                    needed | LineSet([0, 0, cover.rising, cover.falling]),
                    LineSet([0, 0, cover.empty, 0]),
                );
                return placer.place(needed, barred);
            }
            if (!cover.falling ^ unmatched).count_ones() > spare_rising + spare_falling {
                return Ok(());
            }
            let (own, left) = (busiest % MOST_LINES, (busiest >> 6) as u32);
            if spare_rising == 0 {
                cover =
                    Ones(cover.undecided).fold(cover, |cover, own| cover.vacate(own, crossings));
                continue;
            }
            if left <= spare_falling {
                extend(cover.vacate(own, crossings), crossings, needed, placer)?;
            }
            cover = cover.occupy(own);
        },
    )
}
