//! Chooses the empty rows, which make a ticket, and then the empty columns.
//!
//! Of the choices that symmetries take to each other, only the one with the highest number is searched,
//! and each placement that it gives stands for its images too.

use std::mem;

use itertools::Itertools;

use super::{
    diagonals::{self, Crossings},
    grid::{COLUMNS, Grid, LineSet, MOST_SYMMETRIES, ROWS, Site},
    pieces::Placer,
};
use crate::{
    base::budget::Flow,
    engine::search::{
        bits::Ones,
        cpu::{AnyIsa, Isa, Level, with_isa},
        tickets::{Signal, Worker},
    },
    model::Symmetry,
};

/// The work of a ticket with one more empty row beside that of another.
const WORK_PER_FURTHER_ROW: f64 = 0.3;
/// Every other line.
const EVEN: u64 = 0x5555_5555_5555_5555;

/// The set of the empty lines so far under each symmetry, with the rows in the high half. The places past the last
/// symmetry stay 0.
type Images = [u128; MOST_SYMMETRIES];

/// The images with one more empty line, unless one of them then has a higher set of rows than the `empty_rows`.
#[inline(always)]
fn with_line(
    grid: &Grid,
    empty_rows: u64,
    mut images: Images,
    direction: usize,
    line: usize,
) -> Option<Images> {
    for (image, symmetry) in images.iter_mut().zip(&grid.images) {
        *image |= symmetry.of[direction][line];
    }
    images.iter().all(|image| (image >> 64) as u64 <= empty_rows).then_some(images)
}

/// A set of empty rows that no symmetry takes to a higher one.
struct Ticket {
    empty_rows: u64,
    images: Images,
    /// The fraction of the whole search that it stands for.
    fraction: f64,
}

impl Ticket {
    /// `None` if one of these rows holds a piece already, or if they have a higher image.
    fn new(grid: &Grid, empty_rows: u64) -> Option<Self> {
        let with_row = |images, row| with_line(grid, empty_rows, images, ROWS, row);
        let images = Ones(empty_rows).try_fold([0; _], with_row)?;
        (empty_rows & grid.occupied[ROWS] == 0).then_some(Self {
            empty_rows,
            images,
            fraction: 0.0,
        })
    }
}

/// Searches the sets of empty rows that are given as `keys`, or else all of them.
pub(super) fn search(isa: AnyIsa, grid: &Grid, keys: Option<&[u64]>, worker: &mut Worker) -> Flow {
    let signal = worker.signal;
    let columns = columns_from_outside(grid);
    with_isa!(isa, |isa| {
        let mut search = Search::new(isa, grid, &columns, worker);
        let offer = &mut |ticket| search.offer(ticket);
        match keys {
            Some(keys) => keys.iter().filter_map(|&key| Ticket::new(grid, key)).try_for_each(offer),
            None => for_each_ticket(grid, signal, offer),
        }
    })
}

/// The columns that may be empty. The outer ones come first, since they cost the most diagonals.
fn columns_from_outside(grid: &Grid) -> Vec<usize> {
    let columns = grid.all[COLUMNS].count_ones() as usize;
    let may_be_empty = Ones(grid.all[COLUMNS] & !grid.occupied[COLUMNS]);
    may_be_empty.sorted_by_key(|&column| (column.min(columns - 1 - column), !column)).collect()
}

fn for_each_ticket(grid: &Grid, signal: Signal, visit: &mut dyn FnMut(Ticket) -> Flow) -> Flow {
    let may_be_empty = grid.all[ROWS] & !grid.occupied[ROWS];
    let fewest_empty = grid.all[ROWS].count_ones().saturating_sub(grid.most_pieces());
    let most_empty = may_be_empty.count_ones();

    // The work for a set of rows is reckoned from its size.
    let work = |size: u32| WORK_PER_FURTHER_ROW.powi((size - fewest_empty) as i32);
    let sets_of_size = |size: u32| -> f64 {
        (0..size).map(|taken| f64::from(most_empty - taken) / f64::from(taken + 1)).product()
    };
    let all_work: f64 =
        (fewest_empty..=most_empty).map(|size| sets_of_size(size) * work(size)).sum();
    let mut fraction = 0.0;

    // Crossings share the most diagonals if every other row is occupied, so those choices come first.
    let pools = [EVEN, !EVEN, !0];
    for (at, pool) in pools.into_iter().enumerate() {
        for size in fewest_empty..=most_empty {
            for rows in Ones(pool & may_be_empty).combinations(size as usize) {
                signal.check()?;
                let empty_rows: u64 = rows.iter().map(|row| 1 << row).sum();
                if pools[..at].iter().any(|earlier| empty_rows & !earlier == 0) {
                    continue;
                }
                fraction += work(size) / all_work;
                if let Some(ticket) = Ticket::new(grid, empty_rows) {
                    visit(Ticket { fraction: mem::take(&mut fraction), ..ticket })?;
                }
            }
        }
    }
    Ok(())
}

/// The diagonals of each site where the `empty_rows` cross a `column`, which is given as a set.
fn crossings_in(grid: &Grid, empty_rows: u64, column: u64) -> Vec<[u8; 2]> {
    let in_empty_rows = grid.sites.iter().filter(|site| site.lines[ROWS] & !empty_rows == 0);
    let crossings = in_empty_rows.filter(|site| site.lines[COLUMNS] == column);
    crossings.map(|site| diagonals::of(site.lines)).collect()
}

/// The search for the empty columns.
struct Search<'a, 'w, S: Level> {
    isa: Isa<S>,
    grid: &'a Grid<'a>,
    /// The columns that may be empty.
    columns: &'a [usize],
    placer: Placer<'a, 'w, S>,
    empty_rows: u64,
    /// For each of the `columns`, its crossings with the empty rows.
    crossed: Vec<Vec<[u8; 2]>>,
    /// The sites of the other rows that can take a piece.
    open: Vec<Site>,
}

impl<'a, 'w, S: Level> Search<'a, 'w, S> {
    fn new(isa: Isa<S>, grid: &'a Grid, columns: &'a [usize], worker: &'a mut Worker<'w>) -> Self {
        let placer = Placer::new(isa, grid, worker);
        Self { isa, grid, columns, placer, empty_rows: 0, crossed: Vec::new(), open: Vec::new() }
    }

    /// Searches a ticket, unless another worker takes it.
    fn offer(&mut self, Ticket { empty_rows, images, fraction }: Ticket) -> Flow {
        if !self.placer.worker.takes_next_ticket()? {
            return Ok(());
        }
        let grid = self.grid;
        self.empty_rows = empty_rows;
        let crossed = |&column: &usize| crossings_in(grid, empty_rows, 1 << column);
        self.crossed = self.columns.iter().map(crossed).collect();
        let is_open = |site: &&Site| site.is_free && site.lines[ROWS] & empty_rows == 0;
        self.open = grid.sites.iter().filter(is_open).copied().collect();
        self.placer.effort += (self.columns.len() + 2) * grid.sites.len() / 16;

        // If the piece has no columns, the sites are in none, and all those of the empty rows are crossings.
        let mut crossings = Crossings::NONE;
        crossings.add(&crossings_in(grid, empty_rows, 0));
        self.extend(&crossings, 0, 0, images)?;
        self.placer.report(fraction)
    }

    /// Searches the choices that have these `empty_columns`, and any more `from` a position in the order on.
    fn extend(
        &mut self,
        crossings: &Crossings,
        empty_columns: u64,
        from: usize,
        images: Images,
    ) -> Flow {
        self.isa.run(
            #[inline(always)]
            || {
                let most_pieces = self.grid.most_pieces();
                let occupied_columns = (self.grid.all[COLUMNS] & !empty_columns).count_ones();
                let must_be_emptied = occupied_columns.saturating_sub(most_pieces) as usize;
                if must_be_emptied == 0 && images.iter().all(|&image| image <= images[0]) {
                    self.finish(crossings, empty_columns, images)?;
                }

                for at in from..(self.columns.len() + 1).saturating_sub(must_be_emptied.max(1)) {
                    let column = self.columns[at];
                    let Some(images) =
                        with_line(self.grid, self.empty_rows, images, COLUMNS, column)
                    else {
                        continue;
                    };
                    self.placer.count_node()?;
                    let mut more = *crossings;
                    more.add(&self.crossed[at]);
                    // A piece occupies two diagonals, and each edge of a matching needs its own.
                    if more.matched(more.rising, !0) <= 2 * most_pieces {
                        self.extend(&more, empty_columns | 1 << column, at + 1, images)?;
                    }
                }
                Ok(())
            },
        )
    }

    /// Goes on to the diagonals, with all the other rows and columns occupied.
    #[inline(always)]
    fn finish(&mut self, crossings: &Crossings, empty_columns: u64, images: Images) -> Flow {
        let needed = LineSet::straight(
            self.grid.all[ROWS] & !self.empty_rows,
            self.grid.all[COLUMNS] & !empty_columns,
        );

        // Of the symmetries that give the same image, the first stands for all.
        let symmetries = &mut self.placer.symmetries;
        symmetries.clear();
        for (at, of_lines) in self.grid.images.iter().enumerate() {
            if !images[..at].contains(&images[at]) {
                symmetries.push(of_lines.symmetry);
            }
        }
        if self.grid.images.is_empty() {
            symmetries.push(Symmetry::IDENTITY);
        }

        let candidates = self.open.iter().filter(|site| site.lines[COLUMNS] & empty_columns == 0);
        let usable = self.placer.set_candidates(candidates);
        diagonals::search(crossings, needed, usable, &mut self.placer)
    }
}
