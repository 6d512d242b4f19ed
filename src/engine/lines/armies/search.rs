//! The tree: who gets each contested line, and then which of its squares an army leaves empty.

use std::{mem, ops::Range};

use itertools::Itertools;

use super::{
    cut::Network,
    field::{
        ARMIES, Army,
        Army::{Black, White},
        Field, LineId, SiteId,
    },
    symmetry::Symmetries,
};
use crate::{
    engine::{
        search::tree::{Node, Tree},
        tuning,
    },
    model::{Case, Choice, Solution},
};

/// The first child of a node says yes, and the second no.
#[derive(Clone, Copy)]
enum Question {
    /// Does the line hold a white piece?
    HoldsWhite(LineId),
    /// Does a piece of the army stand on the site?
    Stands(Army, SiteId),
}

/// An entry of the trail, which is undone on the way back.
enum Change {
    Lost(Army, SiteId),
    Taken(Army, SiteId),
    Coloured(LineId),
    GivenToWhite,
}

pub(super) struct Search<'a> {
    field: &'a Field,
    /// The number of pieces in each army.
    size: u32,
    /// For each site, whether each army can still stand there.
    can_stand: Vec<[bool; 2]>,
    /// For each line, on how many of its sites each army can stand.
    on_line: Vec<[u32; 2]>,
    /// On how many sites each army can stand in all.
    room: [u32; 2],
    /// For each site, whether it is known to hold a piece.
    is_taken: Vec<bool>,
    /// How many such sites each army has.
    taken: [u32; 2],
    /// The army that has each line to itself, where that is settled.
    colours: Vec<Option<Army>>,
    /// Set if any one placement will do. A line that White is given need then hold no piece.
    symmetries: Option<&'a Symmetries>,
    network: Option<Network>,
    /// The lines that must hold a white piece.
    given: Vec<LineId>,
    /// Whether the pieces that stand at the start attack an enemy, or are on refused sites.
    has_clash: bool,
    trail: Vec<Change>,
    /// The questions on the way to the cursor.
    questions: Vec<Question>,
    /// The length of the trail before each answer.
    marks: Vec<usize>,
}

impl<'a> Search<'a> {
    pub fn new(field: &'a Field, case: Case, size: u32) -> Self {
        let sites = field.sites.len();
        let mut search = Self {
            field,
            size,
            can_stand: vec![[true; 2]; sites],
            on_line: field.members.iter().map(|line| [line.len() as u32; 2]).collect(),
            room: [sites as u32; 2],
            is_taken: vec![false; sites],
            taken: [0; 2],
            colours: vec![None; field.members.len()],
            symmetries: None,
            network: Network::new(field),
            given: Vec::new(),
            has_clash: false,
            trail: Vec::new(),
            questions: Vec::new(),
            marks: Vec::new(),
        };
        let locate = |&choice: &Choice| (ARMIES[choice.kind()], field.site_of(choice));
        for (army, site) in case.refused.iter().map(locate) {
            search.lose(army, site);
        }
        for (army, site) in field.placed.iter().chain(case.taken).unique().map(locate) {
            search.has_clash |= !search.can_stand[site][army];
            search.take(army, site);
            field.lines[site].iter().for_each(|&line| search.lose_line(army.enemy(), line));
        }
        search
    }

    /// The same search for just one placement of each class, or fewer. The case must have all the problem's solutions.
    pub fn for_any_one(self, symmetries: &'a Symmetries) -> Self {
        Self { symmetries: Some(symmetries), ..self }
    }

    /// The same search for the placements in which each of some first lines holds a white piece or does not.
    pub fn with_first_lines(mut self, holds_white: impl Iterator<Item = bool>) -> Self {
        for (line, holds_white) in (0..).map(LineId::new).zip(holds_white) {
            self.answer(line, holds_white);
        }
        // A piece that stands already may have lost its site.
        let has_site = |&site: &SiteId| !self.is_taken[site] || self.can_stand[site] != [false; 2];
        self.has_clash |= !self.field.site_ids().all(|site| has_site(&site));
        self
    }

    fn answer(&mut self, line: LineId, holds_white: bool) {
        if holds_white {
            self.given.push(line);
            self.trail.push(Change::GivenToWhite);
        }
        self.lose_line(if holds_white { Black } else { White }, line);
    }

    /// Rules out a site for an army.
    fn lose(&mut self, army: Army, site: SiteId) {
        if mem::take(&mut self.can_stand[site][army]) {
            self.room[army] -= 1;
            self.field.lines[site].iter().for_each(|&line| self.on_line[line][army] -= 1);
            self.trail.push(Change::Lost(army, site));
        }
    }

    fn lose_line(&mut self, army: Army, line: LineId) {
        if self.colours[line].is_none() {
            self.colours[line] = Some(army.enemy());
            self.trail.push(Change::Coloured(line));
        }
        self.field.members[line].iter().for_each(|&site| self.lose(army, site));
    }

    fn take(&mut self, army: Army, site: SiteId) {
        self.is_taken[site] = true;
        self.taken[army] += 1;
        self.trail.push(Change::Taken(army, site));
    }

    /// An army that has all its pieces has no use for other sites.
    fn close_full_armies(&mut self) {
        for army in ARMIES {
            if self.taken[army] == self.size && self.room[army] > self.size {
                for site in self.field.site_ids() {
                    if !self.is_taken[site] {
                        self.lose(army, site);
                    }
                }
            }
        }
    }

    /// Gives an army each line that it cannot do without. Returns `None` if the armies do not fit.
    fn propagate(&mut self) -> Option<()> {
        let field = self.field;
        // Go round the directions until each has been looked at since the last change.
        let mut directions = field.directions.iter().cycle();
        let mut unchanged = 0;
        while unchanged < field.directions.len() {
            let lines = directions.next()?.clone();
            let trail_before = self.trail.len();
            // Each line of one direction serves one army, at best the one that has more sites on it.
            let on_lines = self.on_line[lines.clone()].iter();
            let most_pieces: u32 = on_lines.map(|sites| sites[White].max(sites[Black])).sum();
            let slack = most_pieces.checked_sub(2 * self.size)?;
            let spare = [
                self.room[White].checked_sub(self.size)?,
                self.room[Black].checked_sub(self.size)?,
            ];

            for line in lines.map(LineId::new) {
                let on_line = self.on_line[line];
                for army in ARMIES {
                    let of_enemy = on_line[army.enemy()];
                    // Without the line, the army would have too few sites, or the two armies together would.
                    if of_enemy > 0 && on_line[army] > spare[army].min(of_enemy + slack) {
                        self.lose_line(army.enemy(), line);
                    }
                }
            }
            unchanged = if self.trail.len() == trail_before { unchanged + 1 } else { 0 };
        }
        Some(())
    }

    /// Whether White can still have a piece on each line that it was given.
    fn can_hold_lines(&self) -> bool {
        let is_few = |lines: usize| lines <= self.size as usize;
        let mut by_direction = self.field.directions.iter().map(|direction| {
            self.given.iter().filter(|line| direction.contains(&line.index())).count()
        });
        self.given.iter().all(|&line| self.on_line[line][White] > 0)
            && (is_few(self.given.len()) || by_direction.all(is_few))
    }

    /// Of some `lines`, the one that the two armies want most, unless none is contested.
    fn most_contested(&self, lines: Range<usize>) -> Option<LineId> {
        let contest = |&line: &LineId| {
            u64::from(self.on_line[line][White]) * u64::from(self.on_line[line][Black])
        };
        lines.map(LineId::new).max_by_key(contest).filter(|line| contest(line) > 0)
    }

    /// The next contested line of the first directions. Symmetries prune soonest if those come in their order.
    fn next_first_line(&self) -> Option<LineId> {
        let is_contested = |line: &LineId| !self.on_line[*line].contains(&0);
        match self.symmetries {
            Some(symmetries) if symmetries.len() > 1 || self.marks.is_empty() => {
                symmetries.order.iter().copied().find(is_contested)
            }
            _ => self.most_contested(0..self.field.first_lines()),
        }
    }

    /// A contested line of the last directions, or else a site of an army that has too many.
    fn next_question(&self) -> Option<Question> {
        if let Some(line) = self.most_contested(0..self.on_line.len()) {
            return Some(Question::HoldsWhite(line));
        }
        let army = ARMIES.into_iter().find(|&army| self.room[army] > self.size)?;
        let is_open = |&site: &SiteId| self.can_stand[site][army] && !self.is_taken[site];
        let site = self.field.site_ids().find(is_open)?;
        Some(Question::Stands(army, site))
    }
}

impl Tree for Search<'_> {
    fn open(&mut self) -> Node {
        self.close_full_armies();
        let is_crowded = self.has_clash || self.taken.iter().any(|&taken| taken > self.size);
        if is_crowded || self.propagate().is_none() {
            return Node::Dead;
        }
        let is_wanted = match self.symmetries {
            Some(symmetries) => symmetries.may_lead(&self.colours),
            None => self.can_hold_lines(),
        };
        if !is_wanted {
            return Node::Dead;
        }

        // The first directions go first for the sake of the cut, which says little until they are settled.
        let first_line = self.network.as_ref().and_then(|_| self.next_first_line());
        let question = first_line.map(Question::HoldsWhite).or_else(|| self.next_question());
        let Some(question) = question else { return Node::Solution };
        if let (Some(network), None, Question::HoldsWhite(_)) =
            (&mut self.network, first_line, question)
            && network.refutes(self.size, self.room, &self.can_stand)
        {
            return Node::Dead;
        }
        self.questions.push(question);
        Node::Branch(2)
    }

    fn enter(&mut self, child: u32) {
        self.marks.push(self.trail.len());
        match (self.questions[self.marks.len() - 1], child) {
            (Question::HoldsWhite(line), _) => self.answer(line, child == 0),
            (Question::Stands(army, site), 0) => self.take(army, site),
            (Question::Stands(army, site), _) => self.lose(army, site),
        }
    }

    fn leave(&mut self) {
        let mark = self.marks.pop().expect("a child was entered");
        for change in self.trail.drain(mark..) {
            match change {
                Change::Lost(army, site) => {
                    self.can_stand[site][army] = true;
                    self.room[army] += 1;
                    self.field.lines[site].iter().for_each(|&line| self.on_line[line][army] += 1);
                }
                Change::Taken(army, site) => {
                    self.is_taken[site] = false;
                    self.taken[army] -= 1;
                }
                Change::Coloured(line) => self.colours[line] = None,
                Change::GivenToWhite => _ = self.given.pop(),
            }
        }
    }

    fn close(&mut self) {
        self.questions.pop();
    }

    fn solution(&self) -> Solution {
        let kind = |armies: &[bool; 2]| armies.iter().position(|&can_stand| can_stand);
        let sites = self.field.sites.iter().zip(&self.can_stand);
        sites.filter_map(|(site, armies)| Some(site.of_kind(kind(armies)?))).collect()
    }

    fn seconds_per_node(&self) -> f64 {
        let symmetries = self.symmetries.map_or(0, Symmetries::len);
        tuning::SECONDS_PER_CONTESTED_LINE * (self.on_line.len() + symmetries / 2) as f64
    }

    fn effort(&self) -> u64 {
        self.network.as_ref().map_or(0, |network| network.effort)
    }
}
