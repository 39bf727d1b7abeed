//! What the stages of a pipeline must say alike.

use std::collections::{BTreeMap, BTreeSet};

use spirea_back::link::{Fault, Interfaces, Passing, agree_on_varyings, unwritten_inputs};
use spirea_back::pipeline::Linked;
use spirea_back::resource::Access;
use spirea_back::runner::Lowered;
use spirea_ir::{Space, Stage};

use crate::context::{Agreement, Context};

pub(crate) fn agree(modules: &[Lowered<Context>], warnings: &mut Vec<Fault>) -> Linked<Agreement> {
    let mut agreement = Agreement::default();
    let has = |stage| modules.iter().any(|it| it.m.entry_points.iter().any(|entry| entry.stage == stage));
    if has(Stage::Vertex) && has(Stage::Fragment) {
        let interfaces: Vec<_> =
            modules.iter().map(|it| Interfaces { entry_points: &it.m.entry_points, signatures: &it.cx.used }).collect();
        agree_on_varyings(&interfaces)?;
        warnings.extend(unwritten_inputs(&interfaces));
        agreement.varyings = Some(read_varyings(&interfaces));
    }
    if modules.iter().any(|it| it.cx.read_values != agreement.passed_values) {
        for widths in modules.iter().flat_map(|it| [it.cx.read_values, it.cx.written_values]) {
            agreement.passed_values = std::array::from_fn(|index| agreement.passed_values[index].max(widths[index]));
        }
    }
    // One draw cannot have a buffer in the states of both a shader resource and an unordered access.
    let [read, written] = [Access::Read, Access::ReadWrite].map(|access| {
        let of_each = modules.iter().flat_map(|Lowered { m, cx }| {
            cx.resources.iter().filter(move |it| m.globals[it.global].space == Space::Storage && it.access == access)
        });
        of_each.map(|it| it.source).collect::<BTreeSet<_>>()
    });
    agreement.writable = &read & &written;
    Ok(agreement)
}

fn read_varyings(modules: &[Interfaces<'_>]) -> BTreeMap<u32, Passing> {
    let entries = modules.iter().flat_map(|it| it.entry_points.iter().zip(it.signatures));
    let inputs = entries.filter(|it| it.0.stage == Stage::Fragment).flat_map(|it| &it.1.inputs);
    inputs.filter_map(|input| Some((input.io.location?, Passing::of(input)))).collect()
}
