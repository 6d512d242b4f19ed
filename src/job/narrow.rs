//! A problem with some choices forced in and some forced out. **This is frozen**, as part of the
//! schemes `prefix-1` and `trees-1`.

use itertools::Itertools;
use num_bigint::BigUint;

use crate::{
    budget::Flow,
    case::{BoardCase, Case},
    cover::{Bounds, Cover, Entry, ItemId},
    problem::{Cell, Square},
};

/// Has `count` count the solutions that have every `taken` choice and no `refused` one. A choice is
/// an option, or the reading position of a square, which stands for its orbit.
pub(super) fn count(
    case: Case,
    taken: &[usize],
    refused: &[usize],
    count: impl FnOnce(Case) -> Flow<BigUint>,
) -> Flow<BigUint> {
    let case = match case {
        Case::Board(case) => case,
        Case::Cover(cover) => {
            return narrowed(cover, taken, refused)
                .map_or(Ok(BigUint::ZERO), |it| count(Case::Cover(&it)));
        }
    };
    let mut board = case.problem.board().clone();
    let squares = |choices: &[usize]| {
        let (board, columns) = (case.problem.board(), board.columns().max(1) as usize);
        let first =
            choices.iter().map(|at| Square::new((at / columns) as u32, (at % columns) as u32));
        let on_board =
            first.map(|square| board.require(square).map(|()| case.symmetry.orbit(board, square)));
        on_board.flatten_ok().process_results(|squares| squares.sorted().dedup().collect_vec())
    };
    let (taken, mut refused) = (squares(taken)?, squares(refused)?);
    for square in taken {
        if !board.cell(square).is_site() {
            return Ok(BigUint::ZERO);
        }
        board.set(square, Cell::Placed)?;
    }
    if refused.iter().any(|&square| board.cell(square) == Cell::Placed) {
        return Ok(BigUint::ZERO);
    }
    refused.retain(|&square| board.cell(square).is_site());
    // A square that need not be dominated is as good as a hole, which every engine takes.
    if !case.problem.rule().needs_domination() {
        refused.drain(..).try_for_each(|square| board.set(square, Cell::Hole))?;
    }
    count(Case::Board(BoardCase { problem: &case.problem.on(board), refused: &refused, ..case }))
}

/// The cover without the options that are out, and with a new item for each that is in. It is
/// `None` if an option that is in cannot be.
fn narrowed(cover: &Cover, taken: &[usize], refused: &[usize]) -> Option<Cover> {
    let [taken, refused] =
        [taken, refused].map(|it| it.iter().copied().sorted().dedup().collect_vec());
    let is_out = |option: usize| {
        option >= cover.option_count()
            || cover.options.get(option).is_empty()
            || refused.binary_search(&option).is_ok()
    };
    let option = |(at, entries): (usize, &[Entry])| {
        let kept = if is_out(at) { &[] } else { entries };
        let shift =
            |&entry: &Entry| Entry { item: ItemId::new(entry.item.index() + taken.len()), ..entry };
        let own_item = taken.binary_search(&at).ok().map(|item| ItemId::new(item).into());
        kept.iter().map(shift).chain(own_item).collect_vec()
    };
    (!taken.iter().any(|&option| is_out(option))).then(|| Cover {
        // No engine looks at a name.
        names: vec![String::new(); taken.len() + cover.item_count()],
        bounds: [vec![Bounds::ONCE; taken.len()], cover.bounds.clone()].concat(),
        colours: cover.colours.clone(),
        options: cover.options.iter().enumerate().map(option).collect(),
    })
}
