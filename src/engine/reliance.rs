//! What a run relied on. Two runs that rely on the same code can share a mistake.

use std::fmt;

use itertools::Itertools;

use super::Engine;

/// Some code whose mistake would make an answer wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reliance {
    Search(Engine),
    Attacks,
    Lines,
    Formula,
    Items,
    Shape,
    Shedding,
    Parts,
    Capacity,
    Burnside,
    Symmetry,
    Optimum,
    Splitter,
    Obstacle,
}

impl Reliance {
    /// All but the searches: each with its name in journals and JSON, and in words.
    const NAMES: [(Self, &str, &str); 13] = [
        (Self::Attacks, "attacks", "the table of attacks"),
        (Self::Lines, "lines", "the board's lines and matrix"),
        (Self::Formula, "formula", "the formula"),
        (Self::Items, "items", "the translation of a cover's items"),
        (Self::Shape, "shape", "the pruning by a cover's counting item"),
        (Self::Shedding, "shedding", "the removal of the squares that placed pieces attack"),
        (Self::Parts, "parts", "the split into independent parts"),
        (Self::Capacity, "capacity", "the bound on the number of pieces"),
        (Self::Burnside, "burnside", "Burnside's lemma"),
        (Self::Symmetry, "symmetry", "the problem's symmetries"),
        (Self::Optimum, "optimum", "the loop that finds an optimum"),
        (Self::Splitter, "splitter", "the split into units"),
        (Self::Obstacle, "colouring", "a colouring of the board"),
    ];

    fn names(self) -> (&'static str, String) {
        match (self, Self::NAMES.iter().find(|it| it.0 == self)) {
            (Self::Search(engine), _) => (engine.name(), format!("the {engine} engine")),
            (_, named) => named.map(|it| (it.1, it.2.into())).expect("the others are listed"),
        }
    }

    /// Whether two runs that share this say little more than one. That holds for a search, and
    /// for the encoder that gives it its whole picture of the problem.
    fn is_central(self) -> bool {
        matches!(self, Self::Search(_) | Self::Attacks | Self::Lines | Self::Formula)
    }
}

/// All that one run relied on, or that two share.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reliances(Vec<Reliance>);

impl Reliances {
    /// Names that a later release has added are left out.
    pub fn named(names: &[String]) -> Self {
        let other = |name: &str| Reliance::NAMES.iter().find(|it| it.1 == name).map(|it| it.0);
        names
            .iter()
            .filter_map(|name| name.parse().map(Reliance::Search).ok().or(other(name)))
            .collect()
    }

    pub fn names(&self) -> Vec<&'static str> {
        self.0.iter().map(|it| it.names().0).collect()
    }

    pub fn contains(&self, reliance: Reliance) -> bool {
        self.0.contains(&reliance)
    }

    pub fn engines(&self) -> impl Iterator<Item = Engine> + Clone {
        self.0.iter().filter_map(|it| if let Reliance::Search(it) = it { Some(*it) } else { None })
    }

    /// What two runs have in common. `verify` and `job audit` both judge independence by this.
    pub fn overlap(&self, other: &Self) -> Self {
        self.0.iter().copied().filter(|&it| other.contains(it)).collect()
    }

    /// Whether two runs with this overlap still confirm each other.
    pub fn is_minor(&self) -> bool {
        !self.0.iter().any(|it| it.is_central())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Of two overlaps, the better has the lower rank.
    pub fn rank(&self) -> (bool, usize) {
        (!self.is_minor(), self.0.len())
    }
}

impl Extend<Reliance> for Reliances {
    fn extend<I: IntoIterator<Item = Reliance>>(&mut self, more: I) {
        for reliance in more {
            if !self.contains(reliance) {
                self.0.push(reliance);
            }
        }
    }
}

impl FromIterator<Reliance> for Reliances {
    fn from_iter<I: IntoIterator<Item = Reliance>>(reliances: I) -> Self {
        let mut all = Self::default();
        all.extend(reliances);
        all
    }
}

impl IntoIterator for Reliances {
    type Item = Reliance;
    type IntoIter = std::vec::IntoIter<Reliance>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl fmt::Display for Reliances {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.iter().map(|it| it.names().1).format(", and "))
    }
}
