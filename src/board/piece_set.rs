//! Named pieces, defined in TOML, and the notation that composes them.

use std::{collections::BTreeMap, sync::LazyLock};

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use toml::Spanned;

use super::{Piece, Step};
use crate::error::{Error, Result, did_you_mean, quoted};

/// The pieces that can be called by name: the built-in ones, and those of a
/// [piece file](crate::format::read_pieces).
///
/// ```
/// use boardcover::PieceSet;
///
/// let pieces = PieceSet::built_in();
/// assert!(pieces.get("Knights")?.moves_like(&pieces.get("leaper:2,1")?));
/// assert!(pieces.iter().any(|piece| piece.name() == "nightrider"));
/// # Ok::<(), boardcover::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PieceSet(Vec<Piece>);

type Steps = Vec<Spanned<Vec<i64>>>;

/// One table of a piece file, as `encodings/pieces.toml` describes it.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Definition {
    plural: Option<String>,
    letter: Option<Spanned<String>>,
    leaps: Steps,
    rides: Steps,
    oriented_leaps: Steps,
    oriented_rides: Steps,
}

impl PieceSet {
    /// The pieces that need no file: queen, bishop, rook, king, knight and some fairy pieces.
    pub fn built_in() -> &'static Self {
        static PIECES: LazyLock<PieceSet> = LazyLock::new(|| {
            let text = include_str!("../../encodings/pieces.toml");
            PieceSet(Vec::new()).with_toml(text).expect("the built-in pieces are valid")
        });
        &PIECES
    }

    /// These pieces and those of a piece file. The file's names take precedence, so that a piece
    /// added to a later release never changes what a file means.
    pub(crate) fn with_toml(&self, text: &str) -> Result<Self> {
        let tables: BTreeMap<Spanned<String>, Definition> =
            toml::from_str(text).map_err(|error| Error::in_toml(text, &error))?;
        if tables.is_empty() {
            return Err(Error::input("no piece is defined; start one with a line such as [camel]"));
        }
        let (mut pieces, mut taken) = (Vec::new(), FxHashSet::default());
        for (name, definition) in tables.iter().sorted_by_key(|(name, _)| name.span().start) {
            let piece = definition.piece(name, text)?;
            if let Some(twice) = names(&piece).dedup().find(|&name| !taken.insert(name.to_owned()))
            {
                let message = format!("{} names two pieces; rename one", quoted(twice));
                return Err(Error::in_text(text, name.span().start, message));
            }
            pieces.push(piece);
        }
        pieces.extend_from_slice(&self.0);
        Ok(Self(pieces))
    }

    /// Every named piece.
    pub fn iter(&self) -> impl Iterator<Item = &Piece> {
        self.0.iter().unique_by(|piece| piece.name())
    }

    /// The piece that `text` describes: a name (singular or plural, in any letter case),
    /// `leaper:1,3`, `rider:1,2`, or several of those joined by `+`.
    pub fn get(&self, text: &str) -> Result<Piece> {
        let parts: Vec<Piece> = text.split('+').map(|part| self.part(part.trim())).try_collect()?;
        if let [only] = &parts[..] {
            return Ok(only.clone());
        }
        Piece::new(
            &parts.iter().map(Piece::name).join("+"),
            parts.iter().flat_map(Piece::leaps).copied(),
            parts.iter().flat_map(Piece::rides).copied(),
        )
    }

    fn part(&self, text: &str) -> Result<Piece> {
        let text = text.to_lowercase();
        if let Some(piece) = self.0.iter().find(|piece| names(piece).contains(&text.as_str())) {
            return Ok(piece.clone());
        }
        let (kind, numbers) = text.split_once(':').unwrap_or((&text, ""));
        let step = || match numbers.split(',').map(|n| n.trim().parse()).collect_tuple() {
            Some((Ok(down), Ok(right))) => Step::new(down, right),
            _ => Err(Error::Invalid(format!(
                "{} needs two numbers, as in {kind}:1,2",
                quoted(&text)
            ))),
        };
        match kind {
            "leaper" | "leapers" => Piece::new(&text, step()?.every_way(), []),
            "rider" | "riders" => Piece::new(&text, [], step()?.every_way()),
            _ => Err(Error::Invalid(format!(
                "unknown piece {}{}\nThe named pieces are {}. Compose others as in queen+knight, \
                 leaper:1,3 or rider:1,2.",
                quoted(&text),
                did_you_mean(&text, self.0.iter().flat_map(names)),
                self.iter().map(Piece::plural).join(", ")
            ))),
        }
    }
}

fn names(piece: &Piece) -> impl Iterator<Item = &str> {
    [piece.name(), piece.plural()].into_iter()
}

impl Definition {
    fn piece(&self, table: &Spanned<String>, text: &str) -> Result<Piece> {
        let in_table = |message: &str| Error::in_text(text, table.span().start, message);
        let name = table.get_ref().to_lowercase();
        let plural =
            self.plural.as_ref().map_or_else(|| format!("{name}s"), |it| it.to_lowercase());
        let is_word = |word: &str| {
            word.starts_with(char::is_alphabetic)
                && word.chars().all(|symbol| symbol.is_alphanumeric() || "-_".contains(symbol))
        };
        if !is_word(&name) || !is_word(&plural) {
            return Err(in_table("a name or plural is a letter and then letters, digits, - or _"));
        }
        let leaps = steps(&self.leaps, &self.oriented_leaps, text)?;
        let rides = steps(&self.rides, &self.oriented_rides, text)?;
        if leaps.is_empty() && rides.is_empty() {
            return Err(in_table("this piece has no steps; add a line such as leaps = [[1, 3]]"));
        }
        let letter = self.letter.as_ref().map(|letter| match letter.get_ref().as_bytes() {
            &[byte] if byte.is_ascii_alphabetic() && !byte.eq_ignore_ascii_case(&b'x') => {
                Ok(char::from(byte.to_ascii_uppercase()))
            }
            _ => {
                let message = "give one letter from A to Z, but not X, which marks a hole";
                Err(Error::in_text(text, letter.span().start, message))
            }
        });
        let piece = Piece::new(&name, leaps, rides)?;
        Ok(piece.called(plural, letter.transpose()?))
    }
}

fn steps(every_way: &Steps, oriented: &Steps, text: &str) -> Result<Vec<Step>> {
    let read = |numbers: &Spanned<Vec<i64>>| {
        let step = match numbers.get_ref()[..] {
            [down, right] => Step::new(down, right).map_err(|error| error.to_string()),
            _ => Err("a step is two numbers, as in [1, 3]".to_owned()),
        };
        step.map_err(|message| Error::in_text(text, numbers.span().start, message))
    };
    let turned = every_way.iter().map(read).map_ok(Step::every_way).flatten_ok();
    turned.chain(oriented.iter().map(read)).collect()
}
