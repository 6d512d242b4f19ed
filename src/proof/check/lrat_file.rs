//! Reads the steps of an LRAT proof, as text or in the binary form that CaDiCaL writes.
//!
//! As text, a line `ID LITERALS 0 HINTS 0` adds a clause, and `ID d IDS 0` deletes some. In the
//! binary form a step starts with the byte `a` or `d`, and a deletion has no ID. Each number n is
//! then 2|n|, plus 1 if it is negative, in groups of 7 bits from the lowest. The top bit of a byte
//! says that another follows.

use std::io::{self, BufRead, Read};

use crate::base::limits;

pub(super) enum Step {
    Add {
        id: i64,
        literals: Vec<i64>,
        hints: Vec<i64>,
    },
    Delete(Vec<i64>),
    /// A blank line or a comment.
    Nothing,
}

const NOT_LRAT: &str = "this is not LRAT";

pub(super) struct Reader<R> {
    source: R,
    pub is_binary: bool,
    line: String,
}

impl<R: BufRead> Reader<R> {
    pub fn new(mut source: R) -> io::Result<Self> {
        let is_binary = matches!(source.fill_buf()?.first(), Some(b'a' | b'd'));
        Ok(Self { source, is_binary, line: String::new() })
    }

    /// `None` at the end of the proof.
    pub fn next(&mut self) -> io::Result<Option<Step>> {
        // No step can take more memory than a file does.
        let mut source = self.source.by_ref().take(limits::FILE_BYTES.most);
        if self.is_binary {
            let mut bytes = source.bytes();
            let Some(kind) = bytes.next().transpose()? else { return Ok(None) };
            let number = || binary_number(&mut bytes);
            return match kind {
                b'a' | b'd' => step(kind == b'd', number).map(Some),
                _ => Err(io::Error::other(NOT_LRAT)),
            };
        }
        self.line.clear();
        if source.read_line(&mut self.line)? == 0 {
            return Ok(None);
        }
        let mut words = self.line.trim_start_matches('\u{feff}').split_whitespace();
        if words.clone().next().is_none_or(|word| word == "c") {
            return Ok(Some(Step::Nothing));
        }
        let deletes = words.clone().nth(1) == Some("d");
        if deletes {
            words.nth(1);
        }
        let number = || {
            let word = words.next().ok_or(io::Error::other("a list does not end with 0"))?;
            word.parse().map_err(|_| io::Error::other(NOT_LRAT))
        };
        step(deletes, number).map(Some)
    }
}

fn step(deletes: bool, mut number: impl FnMut() -> io::Result<i64>) -> io::Result<Step> {
    let id = if deletes { 0 } else { number()? };
    let mut list = || {
        let numbers = std::iter::repeat_with(&mut number);
        numbers.take_while(|it| !matches!(it, Ok(0))).collect::<io::Result<Vec<i64>>>()
    };
    Ok(if deletes {
        Step::Delete(list()?)
    } else {
        Step::Add { id, literals: list()?, hints: list()? }
    })
}

fn binary_number(bytes: &mut impl Iterator<Item = io::Result<u8>>) -> io::Result<i64> {
    let mut code = 0;
    for shift in (0..63).step_by(7) {
        let byte =
            bytes.next().ok_or_else(|| io::Error::other("the file ends within this step"))??;
        code |= i64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Ok(if code % 2 == 0 { code / 2 } else { -(code / 2) });
        }
    }
    Err(io::Error::other(NOT_LRAT))
}
