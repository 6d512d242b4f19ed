//! The product as its users meet it: mostly the built command, run by a shell.
//!
//! These modules are one test program, because each further one would be compiled and linked apart.

#[cfg(all(unix, feature = "cli"))]
#[path = "../common/mod.rs"]
mod common;

mod certificates;
mod collections;
mod commands;
mod encodings;
mod frequencies;
mod jobs;
mod limits;
mod linear_proofs;
mod outside;
mod problems;
mod programs;
mod puzzles;
mod readers;
mod sequences;
mod supply;
mod typing;
mod verify;
