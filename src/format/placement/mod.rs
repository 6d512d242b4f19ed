//! Placements as a grid, as squares in chess notation, or as a column for each row.

pub(super) mod notation;
pub(super) mod read;
pub(super) mod write;
