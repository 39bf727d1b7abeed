//! Describes translated modules to their host.

mod as_written;
mod bind_groups;
mod constants;
pub mod data;
mod entry_points;
mod ranges;
mod requirements;

use std::collections::BTreeSet;

use data::{DrawParameter, Reflection, ScalarType};
use smallvec::SmallVec;
use spirea_back::printf::PrintFormat;
use spirea_ir::analysis::{OverrideValues, Usage};
use spirea_ir::{Arena, EntryPoint, GlobalId, Module, Scalar, Type};
use spirea_wgsl_spec::Enable;

use crate::context::Context;
use crate::write::Written;

pub use as_written::reflect_as_written;
pub(crate) use bind_groups::layout;

/// A module that has been written.
pub(crate) struct Finished<'a> {
    pub m: &'a Module,
    pub cx: &'a Context,
    pub written: Written,
    /// For each entry point, the globals that it uses.
    used: SmallVec<[SmallVec<[GlobalId; 16]>; 1]>,
    /// For each global, the flags of the stages that use it.
    pub visibility: Arena<GlobalId, u32>,
    defaults: OverrideValues,
}

impl<'a> Finished<'a> {
    pub(crate) fn new(m: &'a Module, cx: &'a Context, written: Written) -> Self {
        let usage = Usage::of(m);
        let used: SmallVec<_> = m.entry_points.iter().map(|entry| usage.globals_of(m, entry.function)).collect();
        let mut visibility = m.globals.side_table();
        for (entry, globals) in m.entry_points.iter().zip(&used) {
            let globals: &SmallVec<_> = globals;
            globals.iter().for_each(|&global| visibility[global] |= entry_points::stage(entry).flag());
        }
        Self { m, cx, written, used, visibility, defaults: OverrideValues::defaults(m) }
    }

    /// The size of a compute shader's workgroup, with every override at its default.
    fn workgroup_size(&self, entry: &EntryPoint) -> Option<[u32; 3]> {
        let [x, y, z] = entry.workgroup_size.map(|it| Some(self.defaults.get(self.m, it)? as u32));
        Some([x?, y?, z?])
    }
}

/// Describes `own`, with a layout that serves every module of its `pipeline`.
pub(crate) fn reflect(own: &Finished<'_>, pipeline: &[Finished<'_>]) -> Reflection {
    let bind_groups = bind_groups::bind_groups(own, pipeline);
    let immediate_size = bind_groups::immediate_size(pipeline);
    let mut entry_points: SmallVec<[_; 2]> = pipeline.iter().map(entry_points::entry_points).collect();
    let stages =
        pipeline.iter().zip(&entry_points).flat_map(|(module, all)| all.iter().zip(requirements::rooms(module)));
    let required_limits = requirements::limits(stages, &bind_groups, immediate_size);
    let enables =
        pipeline.iter().flat_map(|it| it.cx.enables.iter().copied().chain(it.written.uses_f16.then_some(Enable::F16)));
    let position = pipeline.iter().position(|it| std::ptr::eq(it, own));
    Reflection {
        entry_points: position.map_or_else(|| entry_points::entry_points(own), |it| entry_points.swap_remove(it)),
        overrides: constants::overrides(own),
        fixed_constants: constants::fixed_constants(own.m),
        draw_parameters: draw_parameters(pipeline),
        print_formats: print_formats(pipeline),
        required_features: requirements::features(enables, &bind_groups),
        required_limits,
        language_features: requirements::language_features(
            requirements::used_by_code(pipeline),
            &bind_groups,
            immediate_size,
        ),
        bind_groups,
        immediate_size,
    }
}

fn draw_parameters(pipeline: &[Finished<'_>]) -> Vec<DrawParameter> {
    let all: BTreeSet<_> = pipeline.iter().flat_map(|it| &it.cx.draw_parameters).collect();
    all.into_iter().map(|it| DrawParameter { name: it.name(), offset: it.offset() }).collect()
}

fn print_formats(pipeline: &[Finished<'_>]) -> Vec<PrintFormat> {
    let mut all: Vec<_> = pipeline.iter().flat_map(|it| &it.cx.print_formats).cloned().collect();
    all.sort_by_key(|format| format.id);
    all.dedup();
    all
}

fn scalar_type(ty: Type) -> ScalarType {
    match ty.scalar() {
        Some(Scalar::I32) => ScalarType::I32,
        Some(Scalar::U32) => ScalarType::U32,
        Some(Scalar::F32) => ScalarType::F32,
        Some(Scalar::F16) => ScalarType::F16,
        _ => ScalarType::Bool,
    }
}
