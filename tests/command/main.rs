//! The product as its users meet it: mostly the built command, run by a shell.
//!
//! These modules are one test program, because each further one would be compiled and linked apart.

#[cfg(all(unix, feature = "cli"))]
#[path = "../common/mod.rs"]
mod common;

mod certificates;
mod commands;
mod encodings;
mod jobs;
mod limits;
mod linear_proofs;
mod outside;
mod problems;
mod programs;
mod puzzles;
mod readers;
mod sequences;
mod typing;
mod verify;
