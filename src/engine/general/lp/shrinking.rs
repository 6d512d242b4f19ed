//! A list that reductions take entries from, in constant time however long it is.
//!
//! An entry is not taken out, but marked in a table of what is *gone*, which all the lists share. A list is tidied once
//! half of it is gone, so a pass over it never costs more than twice its length.

use std::ops::Index;

#[derive(Clone, Default)]
pub(super) struct Shrinking<T> {
    entries: Vec<T>,
    len: usize,
}

impl<T> From<Vec<T>> for Shrinking<T> {
    fn from(entries: Vec<T>) -> Self {
        Self { len: entries.len(), entries }
    }
}

impl<T: Copy + Ord> Shrinking<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn iter(&self, is_gone: &impl Index<T, Output = bool>) -> impl Iterator<Item = T> + Clone {
        self.entries.iter().copied().filter(move |&entry| !is_gone[entry])
    }

    pub fn push(&mut self, entry: T) {
        self.entries.push(entry);
        self.len += 1;
    }

    /// Notes that one more entry is gone.
    pub fn shrink(&mut self, is_gone: &impl Index<T, Output = bool>) {
        self.len -= 1;
        if self.entries.len() > 2 * self.len {
            self.entries.retain(|&entry| !is_gone[entry]);
        }
    }

    /// For an `entry` that is not gone.
    pub fn contains(&self, entry: T) -> bool {
        self.entries.contains(&entry)
    }

    /// The same, for a list that is in order.
    pub fn contains_sorted(&self, entry: T) -> bool {
        self.entries.binary_search(&entry).is_ok()
    }
}
