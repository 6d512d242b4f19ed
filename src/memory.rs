//! Vectors that grow only within the memory limit.

use crate::budget::{Budget, Stop};

/// The bytes that a sweep may still take.
pub(crate) struct Memory<'a> {
    left: u64,
    pub budget: &'a Budget,
}

impl<'a> Memory<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { left: budget.memory, budget }
    }

    /// Empties a vector and makes room for `len` elements in it.
    pub fn renew<T>(&mut self, vector: &mut Vec<T>, len: usize) -> Result<(), Stop> {
        vector.clear();
        self.reserve(vector, len)
    }

    #[inline(always)]
    pub fn push<T>(&mut self, vector: &mut Vec<T>, element: T) -> Result<(), Stop> {
        if vector.len() == vector.capacity() {
            *vector = self.grown(std::mem::take(vector))?;
        }
        vector.push(element);
        Ok(())
    }

    #[cold]
    fn grown<T>(&mut self, mut vector: Vec<T>) -> Result<Vec<T>, Stop> {
        let len = vector.len() + vector.len() / 4 + 64;
        self.reserve(&mut vector, len).map(|()| vector)
    }

    /// Makes room for `len` elements in all.
    pub fn reserve<T>(&mut self, vector: &mut Vec<T>, len: usize) -> Result<(), Stop> {
        if let Some(lacking @ 1..) = len.checked_sub(vector.capacity()) {
            self.left = self
                .left
                .checked_sub((lacking * size_of::<T>()) as u64)
                .ok_or(Stop::MemoryLimit)?;
            vector.try_reserve_exact(len - vector.len()).map_err(|_| Stop::MemoryLimit)?;
        }
        self.budget.check()
    }
}
