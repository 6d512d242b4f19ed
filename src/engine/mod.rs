//! The engines, one module each, behind the trait in `method` and listed in `registry`.

mod armies;
mod backtrack;
mod bits;
mod bitset;
mod bracket;
mod census;
mod construct;
mod cpu;
mod dlx;
mod ferrers;
mod fit;
mod gauge;
pub(crate) mod join;
mod lp;
mod matching;
mod meter;
mod method;
mod pool;
pub(crate) mod probe;
mod program;
mod registry;
mod relaxation;
mod reliance;
mod repair;
mod riders;
mod sat;
pub(crate) mod simd;
mod split;
mod sweep;
mod threads;
pub(crate) mod tree;
pub(crate) mod tuning;
mod walk;

pub use self::registry::Engine;
pub(crate) use self::{
    bracket::{Bracket, Known},
    cpu::Cpu,
    matching::{LineCover, Pairing},
    meter::{Meter, Report},
    method::{Cost, Explorer, Method, Misfit, Reach, Run, Settings, Task, Visitor},
    reliance::{Reliance, Reliances},
    sat::refute,
    split::{Split, split},
    sweep::{Order as SweepOrder, order as sweep_order},
};
