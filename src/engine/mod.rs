//! The engines, one module each, in `general`, `lines` and `queens`. Each implements the trait in `method`, and is
//! listed in `registry`. `search` has the code that they have in common, `tuning` their fitted constants, and
//! `reliance` the record of what a run has used.

mod general;
mod lines;
mod method;
mod name;
pub(crate) mod queens;
mod registry;
mod reliance;
pub(crate) mod search;
pub(crate) mod tuning;

pub use self::name::Engine;
pub(crate) use self::{
    general::{
        linear_program, lp, relaxation,
        sat::refute,
        sweep::{Order as SweepOrder, order as sweep_order, ranked, transfer::Transfer},
    },
    lines::matching::{LineCover, Pairing},
    method::{
        Branching, Capabilities, Cost, Explorer, Forecast, LineCounter, Method, Misfit, Modular,
        Optimiser, OrbitSplitter, Properties, Reach, Run, Settings, Splitter, Tabulator, Tallier,
        Task, Unranker, Visitor,
    },
    reliance::{Reliance, Reliances},
    search::{
        bracket::{Bracket, Known},
        cpu::Cpu,
        first_lines::FirstLines,
        meter::{Meter, Report},
        split::Division,
    },
};
