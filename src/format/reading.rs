//! What a reader returns.

/// What was read from a text, and what a user should be told about how it was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading<T> {
    /// What the text holds.
    pub value: T,
    /// One sentence for each thing that was skipped, such as a title, or that was read in a special way.
    pub notes: Vec<String>,
    /// Those of the notes that tell of something that was skipped.
    pub(crate) skipped: Vec<String>,
}

impl<T> Reading<T> {
    pub(crate) fn of(value: T) -> Self {
        Self { value, notes: Vec::new(), skipped: Vec::new() }
    }

    /// Adds notes on how the text was read.
    pub(crate) fn noting(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }

    /// Adds notes on parts of the text that were not used.
    pub(crate) fn skipping(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        for note in notes {
            self.notes.push(note.clone());
            self.skipped.push(note);
        }
        self
    }

    /// Another value with the same notes.
    pub(crate) fn map<U>(self, change: impl FnOnce(T) -> U) -> Reading<U> {
        Reading { value: change(self.value), notes: self.notes, skipped: self.skipped }
    }
}
