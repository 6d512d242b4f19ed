//! Typed indices, a flat list of lists to index with them, and a union-find structure.

/// Declares a zero-based `u32` index that can subscript vectors and slices.
macro_rules! index_type {
    ($(#[$doc:meta])* $vis:vis struct $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $vis struct $name(u32);

        impl $name {
            /// The limits on input keep every index below 2^32.
            #[inline]
            pub(crate) const fn new(index: usize) -> Self {
                #[cfg(test)]
                assert!(index <= u32::MAX as usize);
                Self(index as u32)
            }

            /// The position, counted from 0.
            #[inline]
            $vis const fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl<T> std::ops::Index<$name> for Vec<T> {
            type Output = T;
            #[inline]
            fn index(&self, at: $name) -> &T {
                &self[at.index()]
            }
        }

        impl<T> std::ops::IndexMut<$name> for Vec<T> {
            #[inline]
            fn index_mut(&mut self, at: $name) -> &mut T {
                &mut self[at.index()]
            }
        }

        impl<T> std::ops::Index<$name> for $crate::base::index::Lists<T> {
            type Output = [T];
            #[inline]
            fn index(&self, at: $name) -> &[T] {
                self.get(at.index())
            }
        }
    };
}
pub(crate) use index_type;

/// Many short lists, stored end to end in one allocation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Lists<T> {
    /// List `i` is `entries[starts[i]..starts[i + 1]]`.
    starts: Vec<u32>,
    entries: Vec<T>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { starts: vec![0], entries: Vec::new() }
    }
}

impl<T> Lists<T> {
    /// Sorts `(list, entry)` pairs into `count` lists, keeping their order within each.
    ///
    /// It is a counting sort, so it calls `pairs` twice: to measure the lists, and to fill them.
    pub fn grouped<I>(count: usize, pairs: impl Fn() -> I) -> Self
    where
        I: Iterator<Item = (usize, T)>,
        T: Clone + Default,
    {
        let mut starts = vec![0u32; count + 1];
        pairs().for_each(|(list, _)| starts[list + 1] += 1);
        for list in 0..count {
            starts[list + 1] += starts[list];
        }

        let mut entries = vec![T::default(); starts[count] as usize];
        let mut next_free = starts.clone();
        pairs().for_each(|(list, entry)| {
            entries[next_free[list] as usize] = entry;
            next_free[list] += 1;
        });
        Self { starts, entries }
    }

    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.entries.extend(list);
        self.starts.push(u32::try_from(self.entries.len()).expect("sizes are limited"));
    }

    /// Keeps only the first `count` lists.
    pub fn truncate(&mut self, count: usize) {
        self.entries.truncate(self.starts[count] as usize);
        self.starts.truncate(count + 1);
    }

    #[inline]
    pub fn get(&self, list: usize) -> &[T] {
        &self.entries[self.starts[list] as usize..self.starts[list + 1] as usize]
    }

    /// The number of lists.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The entries of all the lists.
    pub fn entries(&self) -> &[T] {
        &self.entries
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + DoubleEndedIterator + Clone {
        (0..self.len()).map(|list| self.get(list))
    }
}

impl<T, L: IntoIterator<Item = T>> FromIterator<L> for Lists<T> {
    fn from_iter<I: IntoIterator<Item = L>>(lists: I) -> Self {
        let mut all = Self::default();
        lists.into_iter().for_each(|list| all.push(list));
        all
    }
}

/// Union-find with path halving: which indices are linked, directly or through others.
pub(crate) struct UnionFind {
    /// A parent never comes after its child.
    parents: Vec<usize>,
}

impl UnionFind {
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count).collect() }
    }

    /// The least index that is linked to `at`, which stands for their whole component.
    pub fn leader(&mut self, mut at: usize) -> usize {
        while self.parents[at] != at {
            self.parents[at] = self.parents[self.parents[at]];
            at = self.parents[at];
        }
        at
    }

    pub fn join(&mut self, first: usize, second: usize) {
        let first_leader = self.leader(first);
        let second_leader = self.leader(second);
        self.parents[first_leader.max(second_leader)] = first_leader.min(second_leader);
    }
}
