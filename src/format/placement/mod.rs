//! Placements as a grid, as squares in chess notation, or as a column for each row.

mod drawn;
pub(super) mod kinds;
pub(super) mod notation;
pub(super) mod read;
pub(super) mod records;
pub(super) mod write;
