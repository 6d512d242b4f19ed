//! An exact cover as constraints: one variable for each option, true if it is chosen.

use itertools::Itertools;

use crate::{
    cnf::{Constraints, Kind, Lit, Var},
    cover::{Bounds, Cover, ItemId, OptionId, Shape},
    index::Lists,
};

fn lit(option: OptionId) -> Lit {
    Var::new(option.index()).lit()
}

pub(super) fn constraints(cover: &Cover) -> Constraints {
    let mut constraints = Constraints::new(cover.option_count());
    let uses = cover.uses();
    let options_of = |item: ItemId| uses[item].iter().map(|&(option, _)| lit(option));
    let shape = Shape::of(cover);
    let single = cover.primary_items().filter(|&item| cover.bounds[item].most == 1);

    // An option joins the group of the first of these items that it has, or else stands alone.
    let leaders = shape.packings.first().cloned().unwrap_or_else(|| single.clone().collect());
    let mut is_grouped = vec![false; cover.option_count()];
    let alone = constraints.input_lits().map(|lit| vec![lit]);
    let groups: Lists<Lit> = (leaders.into_iter().map(|item| options_of(item).collect()))
        .chain(alone)
        .update(|group| group.retain(|lit| !std::mem::replace(&mut is_grouped[lit.var()], true)))
        .filter(|group| !group.is_empty())
        .collect();

    let unusable = cover.options.iter().positions(<[_]>::is_empty);
    let never = unusable.map(|option| [!lit(OptionId::new(option))]).collect();
    constraints.add("an option with no primary item is never chosen", Kind::AtLeastOne, never);
    let once = cover.primary_items().filter(|&item| cover.bounds[item] == Bounds::ONCE);
    constraints.add("a primary item is covered", Kind::AtLeastOne, once.map(options_of).collect());
    let meaning = "a primary item is covered at most once";
    constraints.add(meaning, Kind::AtMostOne, single.map(options_of).collect());

    for item in cover.primary_items().filter(|&item| cover.bounds[item].most > 1) {
        let Bounds { least, most } = cover.bounds[item];
        let limited_already =
            shape.counter.is_some_and(|it| it != item && cover.bounds[it].most <= most);
        let most = if limited_already { u64::MAX } else { most.into() };
        let lists = if shape.counter == Some(item) {
            groups.clone()
        } else {
            options_of(item).map(|lit| [lit]).collect()
        };
        let meaning = format!("how often item {} is covered", cover.names[item]);
        constraints.add(meaning, Kind::Total { least: least.into(), most }, lists);
    }
    add_secondary_items(cover, &mut constraints);
    constraints.groups = groups;
    // Where every primary item has one exact number, no solution is part of another.
    constraints.is_antichain = cover.bounds.iter().all(|bounds| bounds.least == bounds.most);
    constraints
}

/// Of an item's colours and its uncoloured uses, at most one is in use.
fn add_secondary_items(cover: &Cover, constraints: &mut Constraints) {
    let uses = cover.uses();
    let (mut definitions, mut rivals) = (Lists::default(), Lists::default());
    for item in cover.items().filter(|&item| !cover.is_primary(item)) {
        let mut claims = Vec::new();
        let by_colour = uses[item].iter().sorted_by_key(|&&(_, colour)| colour);
        for (colour, users) in &by_colour.chunk_by(|&&(_, colour)| colour) {
            let users = users.map(|&(option, _)| lit(option)).collect_vec();
            if colour.is_none() || users.len() == 1 {
                claims.extend(users);
                continue;
            }
            let in_use = Var::new(constraints.variables).lit();
            constraints.variables += 1;
            users.iter().for_each(|&user| definitions.push([!user, in_use]));
            definitions.push(users.into_iter().chain([!in_use]));
            claims.push(in_use);
        }
        rivals.push(claims);
    }
    constraints.add(
        "a colour is in use exactly when an option gives it",
        Kind::AtLeastOne,
        definitions,
    );
    constraints.add("a secondary item has at most one use or colour", Kind::AtMostOne, rivals);
}
