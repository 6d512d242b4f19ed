//! Why the backtracker gives up on some pieces.
//!
//! It keeps no reasons, so each is worked out from the rules, the pieces and what it says is available. That
//! makes the reason one that a reader can see on the board.

use itertools::Itertools;

use super::{
    items::zone_name,
    listed,
    stage::{MoveId, Stage},
    trace::Visit,
};
use crate::{
    base::named::counted,
    model::{Choice, Size},
    problem::rules::Arena,
};

/// A reason, and the sites or targets that it is about.
pub(super) type Reason = (String, Vec<Choice>);

pub(super) struct Position<'a> {
    pub stage: &'a Stage<'a>,
    pub arena: &'a Arena<'a>,
    pub visit: &'a Visit,
}

impl Position<'_> {
    /// `next` is the line whose turn it is, and its name.
    pub fn reason(&self, next: &[Choice], name: &str) -> Reason {
        let blocked_line = || {
            let is_blocked = !next.is_empty() && self.on(&self.visit.available, next) == 0;
            let extent = if next.len() > 1 { " on every square" } else { "" };
            let why = format!(
                "{name} must have a piece if enough are to fit, but it is attacked{extent}"
            );
            is_blocked.then(|| (why, next.to_vec()))
        };
        let too_few_lines = || {
            let why =
                "a line holds only one piece, and fewer lines are left than pieces are wanted";
            (why.into(), Vec::new())
        };
        (self.wrong_attackers().or_else(|| self.wrong_quota()))
            .or_else(blocked_line)
            .or_else(|| self.wrong_number())
            .unwrap_or_else(too_few_lines)
    }

    fn pieces<'m>(&'m self, moves: &'m [MoveId]) -> impl Iterator<Item = Choice> + 'm {
        moves.iter().filter_map(|&id| self.stage.moves[id].choice)
    }

    /// How many of these `sites` have one of the `moves`.
    fn on(&self, moves: &[MoveId], sites: &[Choice]) -> u64 {
        self.pieces(moves).map(|it| it.of_kind(0)).unique().filter(|it| sites.contains(it)).count()
            as u64
    }

    /// For each number of a square, from how many sites the `moves` attack it.
    fn attackers(&self, moves: &[MoveId]) -> Vec<u64> {
        let mut attackers = vec![0; self.stage.instance.family().number_limit() as usize];
        let moves = moves.iter().map(|&id| &self.stage.moves[id]);
        for (_, kinds) in moves.into_group_map_by(|it| it.choice.map(Choice::index)) {
            let attacked = kinds.iter().map(|it| &it.attacks).kmerge().dedup();
            attacked.for_each(|square| attackers[square.index()] += 1);
        }
        attackers
    }

    /// The squares whose attackers nothing that is available can make right.
    fn wrong_attackers(&self) -> Option<Reason> {
        let (Arena { rules, sites, exempt, targets, .. }, visit) = (self.arena, self.visit);
        let [has, may_get] = [&visit.chosen, &visit.available].map(|it| self.attackers(it));
        let [taken, open] = [&visit.chosen, &visit.available]
            .map(|it| self.pieces(it).map(|it| it.of_kind(0)).sorted().collect_vec());
        let exempt = exempt.iter().map(|&site| sites[site]).collect_vec();
        let fault = |&square: &Choice| {
            let has = has[square.index()];
            let reach = Size { least: has, most: has + may_get[square.index()] };
            let allowed = match taken.binary_search(&square) {
                Ok(_) => rules.piece(),
                Err(_) if exempt.binary_search(&square).is_ok() => Size::ANY,
                Err(_) => rules.empty(),
            };
            let is_hopeless = |allowed: Size| reach.within(allowed).is_empty();
            let may_be_filled = open.binary_search(&square).is_ok() && !is_hopeless(rules.piece());
            (is_hopeless(allowed) && !may_be_filled).then_some((square, has, allowed))
        };
        let faults = sites.iter().chain(targets).filter_map(fault).collect_vec();
        let &(first, has, allowed) = faults.first()?;
        let hope = match visit.available.is_empty() {
            true => "no more pieces can go down",
            false => "no piece that can still go down would be enough",
        };
        let name = self.stage.site_name(first);
        let attackers = counted(has, "attacker");
        Some(if has > allowed.most {
            (format!("{name} has {attackers}, and may have only {}", allowed.most), vec![first])
        } else if allowed.least > 1 {
            (format!("{name} has {attackers} and needs {}, but {hope}", allowed.least), vec![first])
        } else {
            let squares = faults.iter().filter(|it| it.1 == 0).map(|it| it.0).collect_vec();
            let names = listed(squares.iter().map(|&it| self.stage.site_name(it)), "or");
            (format!("nothing dominates {names}, and {hope}"), squares)
        })
    }

    fn wrong_quota(&self) -> Option<Reason> {
        let (quota, board) = (self.arena.quota.as_ref()?, self.stage.instance.board()?);
        let mut zones = quota.zones.iter().flat_map(|(_, letter, zones)| {
            (0..).zip(zones.iter()).map(|(number, sites)| (*letter, number, sites))
        });
        zones.find_map(|(letter, number, sites)| {
            let sites = sites.iter().map(|&site| self.arena.sites[site]).collect_vec();
            let [has, open] =
                [&self.visit.chosen, &self.visit.available].map(|it| self.on(it, &sites));
            let hope = match has > quota.pieces {
                true => String::new(),
                false => format!(", with {} available", counted(open, "square")),
            };
            let (name, pieces) = (zone_name(board, letter, number), counted(has, "piece"));
            let why = format!("{name} has {pieces} and needs {}{hope}", quota.pieces);
            (!(has..=has + open).contains(&quota.pieces)).then_some((why, sites))
        })
    }

    fn wrong_number(&self) -> Option<Reason> {
        let (stage, is_peaceable) = (self.stage, self.arena.rules.is_peaceable());
        let of_kind = |moves, kind| self.pieces(moves).filter(move |it| it.kind() == kind);
        let number = |kind| of_kind(&self.visit.chosen, kind).count() as u64;
        let sizes = [stage.size].into_iter().chain(is_peaceable.then_some(stage.size));
        let sizes = sizes.chain(self.arena.others.iter().map(|&it| Size::exactly(it)));
        sizes.enumerate().find_map(|(kind, size)| {
            let noun = match stage.instance.problem().map(|it| it.symbols()) {
                _ if is_peaceable => ["white piece", "black piece"][kind].into(),
                Some(symbols) if symbols.len() > 1 => format!("{} piece", symbols[kind]),
                _ => String::from("piece"),
            };
            let least =
                if is_peaceable { size.least.max(number(0)).max(number(1)) } else { size.least };
            let open = of_kind(&self.visit.available, kind).map(|it| it.of_kind(0)).collect_vec();
            let needed = least.saturating_sub(number(kind));
            if number(kind) > size.most {
                Some((
                    format!(
                        "the placement has {}, and may have only {}",
                        counted(number(kind), &noun),
                        size.most
                    ),
                    Vec::new(),
                ))
            } else {
                let (more, places) =
                    (counted(needed, &format!("more {noun}")), counted(open.len() as u64, "place"));
                (needed > open.len() as u64).then(|| {
                    (format!("the placement needs {more}, and has {places} available"), open)
                })
            }
        })
    }
}
