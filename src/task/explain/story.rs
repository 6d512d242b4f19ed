//! A recorded search in sentences, each with what it points at on the board and in the matrix.

use itertools::Itertools;

use super::{
    dead_end::Position,
    listed, squares_of,
    stage::{MoveId, Stage},
    trace::{Trace, Visit},
};
use crate::{
    base::named::counted,
    engine::{
        Engine,
        search::tree::{Glimpse, Node},
    },
    model::{Choice, Size},
    problem::{
        board::Square,
        cover::{Bounds, ItemId},
        instance::Instance,
    },
};

/// What is told of one node.
pub(crate) struct Scene {
    pub arriving: String,
    /// On the way back to its parent.
    pub leaving: String,
    /// The item that is chosen or stuck, and the squares that the sentence is about.
    pub item: Option<ItemId>,
    pub marked: Vec<Square>,
}

/// The second half of a scene: how the search goes on.
#[derive(Default)]
struct Outlook {
    sentence: String,
    /// What is decided next, by name.
    subject: String,
    item: Option<ItemId>,
    marked: Vec<Square>,
}

pub(crate) fn scenes(trace: &Trace) -> Vec<Scene> {
    let (stage, mut solutions) = (&trace.stage, 0);
    let outlooks = trace.visits.iter().map(|visit| {
        solutions += u64::from(visit.node == Node::Solution);
        match visit.node {
            Node::Solution => Outlook::saying(format!("This is solution {solutions}.")),
            _ => outlook(trace, visit),
        }
    });
    let outlooks = outlooks.collect_vec();
    let scene = |(at, visit): (usize, &Visit)| {
        let (step, leaving) = match visit.parent {
            None => (start(stage), String::new()),
            Some(parent) => {
                step(trace, &trace.visits[parent], &outlooks[parent], visit, at == parent + 1)
            }
        };
        let Outlook { sentence, item, marked, .. } = &outlooks[at];
        Scene {
            arriving: format!("{step} {sentence}"),
            leaving,
            item: *item,
            marked: marked.clone(),
        }
    };
    trace.visits.iter().enumerate().map(scene).collect()
}

/// How the recording ends.
pub(crate) fn ending(trace: &Trace) -> String {
    let found = trace.visits.iter().filter(|it| it.node == Node::Solution).count() as u64;
    let solutions = if found == 0 { "no solution".into() } else { counted(found, "solution") };
    if !trace.is_cut {
        return format!("The search is over, with {solutions}.");
    }
    let hint = if found == 0 { " Try a smaller problem, or `boardcover solve`." } else { "" };
    let nodes = trace.visits.len();
    format!(
        "The search goes on, but only its first {nodes} nodes are recorded. They hold {solutions}.{hint}"
    )
}

/// How many pieces or tiles are wanted, for the problems that count them.
pub(crate) fn wanted(Stage { instance, size, arena, .. }: &Stage) -> Option<String> {
    let noun = match (instance, arena) {
        (Instance::Tiling(_), _) if *size != Size::ANY => "tile",
        (_, arena) => arena.as_ref().map(|_| "piece")?,
    };
    let number = match *size {
        Size { least, most } if least == most => counted(least, noun),
        _ if size.is_empty() => return None,
        _ => format!("any number of {noun}s"),
    };
    let others = arena.as_ref().map_or(0, |it| it.others.iter().sum());
    Some(match arena {
        Some(it) if it.rules.is_peaceable() => format!("{number} of each colour"),
        _ if others > 0 => format!("{number} of the first kind, and {others} more"),
        _ => number,
    })
}

fn start(stage: &Stage) -> String {
    let wanted = wanted(stage).map_or(String::new(), |it| format!(" Wanted: {it}."));
    let givens = match stage.instance {
        Instance::Board(_) => listed(stage.givens().map(|it| stage.name(it)), "and"),
        _ => String::new(),
    };
    format!(
        "Start.{wanted}{}",
        if givens.is_empty() { givens } else { format!(" Given: {givens}.") }
    )
}

/// How often some moves cover an item, colours aside.
fn times(stage: &Stage, moves: &[MoveId], item: ItemId) -> u32 {
    moves.iter().filter(|&&id| stage.entries(id).contains(&item.into())).count() as u32
}

/// The sentences for the way from a node to its child, and for the way back.
fn step(
    trace: &Trace,
    parent: &Visit,
    from: &Outlook,
    child: &Visit,
    is_first: bool,
) -> (String, String) {
    let (stage, subject) = (&trace.stage, &from.subject);
    let Some(&id) = child.chosen.iter().find(|it| parent.chosen.binary_search(it).is_err()) else {
        let skip = match parent.glimpse {
            Glimpse::Sites { .. } => format!("Leave {subject} empty."),
            _ => format!("Take no more for {subject}."),
        };
        return (skip, format!("Go back to {subject}."));
    };
    let (name, cover) = (stage.name(id), &stage.matrix.cover);
    if trace.engine != Engine::Dlx {
        return (format!("Choose {name}."), format!("Take {name} back."));
    }
    // An item is worth a word once it has all that it needs, or all that it may have.
    let settles = |&item: &ItemId| {
        let (Bounds { least, most }, has) =
            (cover.bounds_of(item), times(stage, &child.chosen, item));
        has == least || has == most
    };
    let plain = stage.entries(id).iter().filter(|it| it.colour.is_none()).map(|it| it.item);
    let items = listed(plain.filter(settles).map(|it| &stage.matrix.items[it].name), "and");
    let also =
        |verb| if items.is_empty() { String::new() } else { format!(", which {verb} {items}") };
    let has_room = |item| times(stage, &child.chosen, item) < cover.bounds_of(item).most;
    let tried = match !is_first && from.item.is_some_and(has_room) {
        true => format!(" What was tried for {subject} before stays out."),
        false => String::new(),
    };
    (
        format!("Choose {name}{}.{tried}", also("covers")),
        format!("Take {name} back{}.", also("uncovers")),
    )
}

impl Outlook {
    fn saying(sentence: String) -> Self {
        Self { sentence, ..Self::default() }
    }

    fn dead(why: &str, marked: Vec<Square>) -> Self {
        Self { marked, ..Self::saying(format!("Dead end: {why}.")) }
    }
}

fn outlook(trace: &Trace, visit: &Visit) -> Outlook {
    let stage = &trace.stage;
    let clash = stage
        .instance
        .problem()
        .filter(|_| visit.node == Node::Dead)
        .and_then(|it| Some((it.board(), it.clash()?)));
    match (&visit.glimpse, clash) {
        (_, Some((board, (a, b)))) => {
            let why = format!(
                "the givens {} and {} attack each other",
                board.name_of(a),
                board.name_of(b)
            );
            Outlook::dead(&why, vec![a, b])
        }
        _ if stage.size.is_empty() => Outlook::dead("no number will do", Vec::new()),
        (Glimpse::Links { best: Some(item), shortfall, .. }, _) => {
            Outlook { item: Some(*item), ..at_item(trace, visit, *item, shortfall.as_deref()) }
        }
        (Glimpse::Sites { next, .. }, _) => at_sites(stage, visit, next),
        _ => Outlook::dead("the board is full, but with too few tiles of some sort", Vec::new()),
    }
}

/// The ways forward: the first of some moves, and `skip` if the node has one more child than those.
fn ways(stage: &Stage, moves: &[MoveId], children: u32, skip: &str) -> String {
    let shown = moves.iter().take(children as usize).map(|&it| stage.name(it));
    let all = match moves.len() < children as usize {
        true if moves.is_empty() => skip.into(),
        true => format!("{}, or {skip}", listed(shown, "or")),
        false => listed(shown, "or"),
    };
    format!("{} forward: {all}.", counted(children.into(), "way"))
}

fn at_item(trace: &Trace, visit: &Visit, item: ItemId, shortfall: Option<&[ItemId]>) -> Outlook {
    let (stage, items) = (&trace.stage, &trace.stage.matrix.items);
    let (subject, marked) = (items[item].name.clone(), items[item].squares.clone());
    let covers = |&id: &MoveId| stage.entries(id).iter().any(|it| it.item == item);
    let moves = visit.available.iter().copied().filter(covers).collect_vec();
    let (bounds, has) = (stage.matrix.cover.bounds_of(item), times(stage, &visit.chosen, item));
    let needs = bounds.least.saturating_sub(has);
    let Node::Branch(children) = visit.node else {
        let short = format!("{subject} has {has} and needs {}", bounds.least);
        return match shortfall.filter(|_| moves.len() >= needs as usize) {
            Some(usable) => {
                let names = listed(usable.iter().map(|&it| &items[it].name), "or");
                let why = format!(
                    "{short}, but every option left is in {names}, and each of those takes only one"
                );
                Outlook::dead(
                    &why,
                    usable.iter().flat_map(|&it| items[it].squares.clone()).unique().collect(),
                )
            }
            None if bounds.least == 1 => {
                Outlook::dead(&format!("no option is left for {subject}"), marked)
            }
            None => Outlook::dead(
                &format!("{short}, with {} left", counted(moves.len() as u64, "option")),
                marked,
            ),
        };
    };
    let ways = ways(stage, &moves, children, "take no more");
    let need = match needs {
        0 => "needs no more, and ".into(),
        _ if bounds.least == 1 => String::new(),
        _ => format!("needs {needs} more, and "),
    };
    let sentence = match trace.engine {
        Engine::Dlx if needs == 0 && moves.len() == children as usize => {
            format!(
                "Branch on {subject}, which cannot be spared if enough are to fit. It has {ways}"
            )
        }
        Engine::Dlx => {
            format!("Branch on {subject}, the item with the fewest choices. It {need}has {ways}")
        }
        _ => format!("Next is {subject}. It has {ways}"),
    };
    Outlook { sentence, subject, item: None, marked }
}

fn at_sites(stage: &Stage, visit: &Visit, next: &[Choice]) -> Outlook {
    let squares = |sites: &[Choice]| {
        sites.iter().flat_map(|&it| squares_of(stage.instance, it)).collect_vec()
    };
    let (marked, Stage { matrix, arena, .. }) = (squares(next), stage);
    let item =
        matrix.cover.items().find(|&it| next.len() > 1 && matrix.items[it].squares == marked);
    let subject = item.map_or_else(
        || listed(next.iter().map(|&it| stage.site_name(it)), "and"),
        |it| matrix.items[it].name.clone(),
    );
    let Node::Branch(children) = visit.node else {
        let arena = arena.as_ref().expect("only pieces have sites");
        let (why, sites) = Position { stage, arena, visit }.reason(next, &subject);
        return Outlook {
            item: item.filter(|_| sites == next),
            ..Outlook::dead(&why, squares(&sites))
        };
    };
    let is_next =
        |&id: &MoveId| stage.moves[id].choice.is_some_and(|it| next.contains(&it.of_kind(0)));
    let moves = visit.available.iter().copied().filter(is_next).collect_vec();
    let (why, ways) = (
        if moves.is_empty() { "is attacked, and so " } else { "" },
        ways(stage, &moves, children, "leave it empty"),
    );
    let sentence = format!("Next is {subject}. It {why}has {ways}");
    Outlook { sentence, subject, item, marked }
}
