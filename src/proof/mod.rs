//! Certificates: folders that prove an answer to someone who does not trust our search.

pub(crate) mod check;
pub(crate) mod make;
