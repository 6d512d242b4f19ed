//! From bytes to lines and words: the one way in which every reader decodes its input.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::{
    count::Count,
    error::{Error, Result},
    limits,
};

/// Decodes text, and ends all its lines with a line feed alone.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    limits::FILE_BYTES.check("the text", bytes.len() as u64)?;
    // Without a byte-order mark, UTF-16 shows in the zero byte of its first character.
    let guess: &Encoding = match bytes {
        [1..=255, 0, ..] if bytes.len().is_multiple_of(2) => UTF_16LE,
        [0, 1..=255, ..] if bytes.len().is_multiple_of(2) => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    // A byte can become three, and a copy lives beside its original.
    let copies = if guess == UTF_8 { 1 } else { 4 };
    limits::require_memory("decoding this text", copies * bytes.len() as u64)?;
    let (mut text, encoding, is_damaged) = guess.decode(bytes);
    if text.contains('\r') {
        limits::require_memory("decoding this text", (copies + 2) * bytes.len() as u64)?;
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    let is_fault = |symbol| symbol == '\0' || is_damaged && symbol == char::REPLACEMENT_CHARACTER;
    match (is_damaged || text.contains('\0')).then(|| text.find(is_fault)).flatten() {
        Some(offset) => {
            let message =
                format!("this is not text in {}; save the file as plain text", encoding.name());
            Err(Error::in_text(&text, offset, message))
        }
        None => Ok(unfenced(&text).map(Cow::Owned).unwrap_or(text)),
    }
}

/// The inside of a Markdown code block, if the text is one. Its lines keep their numbers.
fn unfenced(text: &str) -> Option<String> {
    let inside = text.trim_matches(is_space).strip_prefix("```")?.strip_suffix("```")?;
    let above = &text[..text.len() - text.trim_start_matches(is_space).len()];
    Some(format!("{above}{}", &inside[inside.find('\n')?..]))
}

/// White space, and the invisible characters that come with text copied from a web page.
pub(crate) fn is_space(symbol: char) -> bool {
    symbol.is_whitespace() || matches!(symbol, '\u{200b}' | '\u{feff}')
}

/// A space that TOML does not know.
pub(crate) fn is_odd_space(symbol: char) -> bool {
    is_space(symbol) && !symbol.is_ascii()
}

/// The value of a word of digits alone, or `u64::MAX` if it is larger.
pub(crate) fn number(word: &str) -> Option<u64> {
    let is_number = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| word.parse().unwrap_or(u64::MAX))
}

/// The value of a `word` of this line, which may be a count of any size.
pub(crate) fn count(line: Line, word: &str) -> Result<Count> {
    limits::DIGITS.check(&format!("the number on line {}", line.number), word.len() as u64)?;
    word.parse().map_err(|_| line.error(word, "expected a count in digits alone, as in 92"))
}

/// A line of a text, which can point at its own parts.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    /// From 1.
    pub number: usize,
    pub text: &'a str,
}

/// The lines that are not blank.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let numbered = (1..).zip(text.lines()).map(|(number, text)| Line { number, text });
    numbered.filter(|line| !line.text.chars().all(is_space))
}

impl<'a> Line<'a> {
    pub fn words(self) -> impl Iterator<Item = &'a str> + Clone {
        self.text.split(is_space).filter(|word| !word.is_empty())
    }

    /// An error at `part`, which is a slice of this line.
    pub fn error(self, part: &str, message: impl Into<String>) -> Error {
        let offset = part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
        Error::at(self.number, self.text, offset, message)
    }

    /// An error at the first word.
    pub fn error_at_start(self, message: impl Into<String>) -> Error {
        self.error(self.text.trim_start_matches(is_space), message)
    }
}
