//! The provers and the writers of certificates. Nothing here has to be trusted, since every proof is checked.

pub(crate) mod sumcheck;
