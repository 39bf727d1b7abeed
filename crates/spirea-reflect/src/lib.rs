//! Describes a module's interface as data. This crate is internal: use the `spirea` crate.

#![warn(missing_docs)]

mod constants;
pub mod data;
mod entry_points;
mod macros;
mod resources;
mod table;
mod types;

use spirea_spirv::grammar::Op;
use spirea_spirv::{Id, Inst, Program};
use spirea_val::ValidModule;

use crate::constants::Defaults;
use crate::data::Reflection;
use crate::resources::Resources;
use crate::types::TypeTable;

/// Describes `module`.
pub fn reflect(module: &ValidModule<'_>) -> Reflection {
    let program: &Program = module;
    let defaults = Defaults::new(program);
    let mut types = TypeTable::new(program, &defaults);
    let declared = |op| program.globals().filter(move |inst| inst.op() == op);

    let entry_points = entry_points::describe(program, &defaults, &mut types);
    let Resources { descriptors, push_constants, shader_records } = resources::describe(program, &defaults, &mut types);
    let specialization_constants = constants::describe(program, &defaults, &mut types);
    Reflection {
        spirv_version: program.version().to_string(),
        capabilities: declared(Op::Capability).filter_map(capability_name).collect(),
        extensions: declared(Op::Extension).map(|inst| inst.string(0).into_owned()).collect(),
        entry_points,
        descriptors,
        push_constants,
        shader_records,
        specialization_constants,
        types: types.finish(),
    }
}

fn capability_name(inst: Inst) -> Option<&'static str> {
    Some(inst.get::<spirea_spirv::grammar::Capability>(0)?.info().name())
}

/// A name, for a place other than its own. A long one is cut, or each mention would multiply it.
fn mention(name: &str) -> String {
    const MAX_BYTES: usize = 1024;
    if name.len() > MAX_BYTES {
        format!("{}…", &name[..name.floor_char_boundary(MAX_BYTES)])
    } else {
        name.to_owned()
    }
}

/// The `OpName` of `id`. Compilers give an empty one to what the source left unnamed.
fn name_of(program: &Program, id: Id) -> Option<String> {
    program.name_of(id).map(|inst| inst.string(1).into_owned()).filter(|name| !name.is_empty())
}
