//! The engines, one module each, behind the trait in `method` and listed in `registry`.

mod backtrack;
mod bits;
mod bitset;
mod construct;
mod cpu;
mod dlx;
mod fit;
pub(crate) mod join;
mod matching;
mod matrices;
mod method;
mod pool;
pub(crate) mod probe;
mod registry;
mod reliance;
mod sat;
mod scout;
pub(crate) mod simd;
mod split;
mod sweep;
pub(crate) mod tree;

pub(crate) use self::{
    bitset::bytes_needed as bitset_bytes,
    cpu::portable_requested,
    join::least_bytes as join_bytes,
    matching::LineCover,
    method::{Aid, Explorer, Method, Misfit, Run, Settings, Task, Visitor},
    reliance::{Reliance, Reliances},
    sat::refute,
    scout::Mission,
    split::{Split, split},
    sweep::{Order as SweepOrder, forecast as sweep_forecast, order as sweep_order},
};
pub use self::{registry::Engine, sat::SatCommand};
