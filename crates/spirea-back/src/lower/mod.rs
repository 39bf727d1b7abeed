//! Passes, and parts of passes, for what some targets do in another way than SPIR-V. Each keeps the module's meaning.

pub mod arithmetic;
pub mod buffers;
pub mod coordinates;
pub mod device_barriers;
pub mod dropped;
pub mod flow;
pub mod handles;
pub mod interface;
pub mod lengths;
pub mod lockstep;
pub mod nearest;
pub mod numbers;
pub mod overrides;
pub mod prints;
pub mod resource_arrays;
pub mod short_circuit;
pub mod stops;
pub mod subgroups;
pub mod texels;
pub mod widths;
pub mod workgroup_memory;
pub mod wrapping;
