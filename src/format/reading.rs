//! What a reader returns.

use crate::base::message::Message;

/// What was read from a text, and what a user should be told about how it was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading<T> {
    /// What the text holds.
    pub value: T,
    /// One sentence for each thing that was skipped, such as a title, or that was read in a special way.
    pub notes: Vec<String>,
    /// The same notes, with their types.
    pub(crate) remarks: Vec<Remark>,
}

/// What a reader has to say about a text.
#[derive(Clone, Debug)]
pub(crate) enum Remark {
    /// A part of the text was not used.
    Skipped(Message),
    /// A part was read in a special way.
    Understood(Message),
}

impl<T> Reading<T> {
    pub(crate) fn of(value: T) -> Self {
        Self { value, notes: Vec::new(), remarks: Vec::new() }
    }

    /// Adds notes on how the text was read.
    pub(crate) fn noting(self, notes: impl IntoIterator<Item = String>) -> Self {
        notes.into_iter().map(|note| Remark::Understood(note.into())).fold(self, Self::with)
    }

    /// Adds notes on parts of the text that were not used.
    pub(crate) fn skipping(self, notes: impl IntoIterator<Item = impl Into<Message>>) -> Self {
        notes.into_iter().map(|note| Remark::Skipped(note.into())).fold(self, Self::with)
    }

    /// Adds the notes of another reading.
    pub(crate) fn with_remarks_of<U>(self, other: Reading<U>) -> Self {
        other.remarks.into_iter().fold(self, Self::with)
    }

    fn with(mut self, remark: Remark) -> Self {
        let (Remark::Skipped(message) | Remark::Understood(message)) = &remark;
        self.notes.push(message.to_string());
        self.remarks.push(remark);
        self
    }

    /// Another value with the same notes.
    pub(crate) fn map<U>(self, change: impl FnOnce(T) -> U) -> Reading<U> {
        Reading { value: change(self.value), notes: self.notes, remarks: self.remarks }
    }
}
