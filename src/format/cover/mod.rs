//! Exact covers as text. We write Knuth's form, and read that and four others.

mod angle;
mod knuth;
mod matrix;
mod numbers;
mod options;
pub(super) mod selection;
pub(super) mod write;

use super::{Reading, WARNING, text};
use crate::{
    cover::Cover,
    error::{Error, Result},
    named::named,
};

/// A way to write an exact cover. `docs/formats.md` has an example of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CoverFormat {
    /// That of Knuth's programs DLX1, DLX2 and DLX3, with names and colours of any length.
    Knuth,
    /// The same with `//` comments, and bounds as in `name[1:2]`.
    Slashes,
    /// `< primary >` and `[ secondary ]`, and then options that end in `;`.
    Angle,
    /// `p xc PRIMARY SECONDARY`, and then options as numbers that end in 0.
    Numbers,
    /// A row of 0s and 1s for each option, as a grid or as JSON.
    Matrix,
}
named!(CoverFormat, "form of cover":
    Knuth = "knuth",
    Slashes = "slashes",
    Angle = "angle",
    Numbers = "numbers",
    Matrix = "matrix",
);

impl CoverFormat {
    /// The form besides Knuth's whose marks a text has.
    fn suggested_by(text: &str) -> Option<Self> {
        type Test = fn(&str) -> bool;
        let tests: [(Self, Test); 4] = [
            (Self::Angle, angle::is_likely),
            (Self::Numbers, numbers::is_likely),
            (Self::Slashes, knuth::has_slashes),
            (Self::Matrix, matrix::is_likely),
        ];
        tests.into_iter().find(|(_, is_likely)| is_likely(text)).map(|(form, _)| form)
    }

    fn read(self, text: &str) -> Result<Reading<Cover>> {
        let reading = match self {
            Self::Knuth | Self::Slashes => knuth::read(text, self == Self::Slashes),
            Self::Angle => angle::read(text),
            Self::Numbers => numbers::read(text),
            Self::Matrix => matrix::read(text),
        };
        reading.map_err(|error| {
            error.adding(&format!(" (read in the form `{self}`; see --cover-format)"))
        })
    }

    /// Whether Knuth's form has only taken this one's marks for names, which leaves no solution.
    fn is_mistaken_in(self, cover: &Cover) -> bool {
        let is_mark = |name: &&str| match self {
            Self::Slashes if name.starts_with("//") => true,
            Self::Numbers => ["xc", "xcc"].contains(name),
            _ => cover.option_count() == 0 && name.contains(['[', '{', '<', ',', ';']),
        };
        cover.uncoverable_items().iter().any(is_mark)
    }
}

/// Reads an exact-cover problem in any [`CoverFormat`]. A text that states a real problem in Knuth's form means
/// that, with a warning in the notes if it is also in another.
///
/// ```
/// use boardcover::format::read_cover;
///
/// let cover = read_cover("a 1:2|b | x\na x:1\nb x:1\nb x:2\n")?.value;
/// assert_eq!((cover.item_count(), cover.option_count()), (3, 3));
/// assert_eq!(read_cover("[[1, 0], [0, 1], [1, 1]]")?.value.option_count(), 3);
/// # Ok::<(), boardcover::Error>(())
/// ```
pub fn read_cover(bytes: impl AsRef<[u8]>) -> Result<Reading<Cover>> {
    let text = text::decode(bytes.as_ref())?;
    let own = CoverFormat::Knuth.read(&text);
    let Some(form) = CoverFormat::suggested_by(&text) else { return own };
    let line_of = |error: &Error| if let Error::Input(it) = error { it.line() } else { None };
    match (own, form.read(&text)) {
        (Ok(mut own), other) if !form.is_mistaken_in(&own.value) => {
            if other.is_ok_and(|other| other.notes.is_empty() && other.value != own.value) {
                own.notes.push(format!(
                    "{WARNING}this is read in Knuth's form, but it is also in the form `{form}`; choose with \
                     --cover-format"
                ));
            }
            Ok(own)
        }
        // The reading that gets further is the one that was meant.
        (Err(own), Err(other)) if line_of(&other).is_some_and(|it| line_of(&own) > Some(it)) => {
            Err(own)
        }
        (_, Ok(other)) if CoverFormat::Matrix.is_mistaken_in(&other.value) => Err(Error::input(
            "this has no options, and its items look like a matrix; remove the comments from a file of JSON",
        )),
        (_, other) => other.map(|mut other| {
            other.notes.insert(0, format!("read in the form `{form}`"));
            other
        }),
    }
}

/// Reads an exact-cover problem in one form.
pub fn read_cover_as(bytes: impl AsRef<[u8]>, form: CoverFormat) -> Result<Reading<Cover>> {
    form.read(&text::decode(bytes.as_ref())?)
}

/// Reads the cover of a job or a certificate.
pub(crate) fn read_own_cover(bytes: impl AsRef<[u8]>) -> Result<Cover> {
    Ok(knuth::read(&text::decode(bytes.as_ref())?, false)?.value)
}
