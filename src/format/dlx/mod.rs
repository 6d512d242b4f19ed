//! Knuth's text format for exact cover, as his programs DLX1, DLX2 and DLX3 read it.

pub(super) mod read;
pub(super) mod write;
