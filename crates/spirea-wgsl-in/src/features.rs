//! The language extensions that a source relies on. Those of storage textures follow from its layout.

use rustc_hash::FxHashSet;
use spirea_wgsl_spec::LANGUAGE_EXTENSIONS;

use crate::builtins::{Bits, Operation, Packing};
use crate::syntax::{StatementKind, VariableId, VariableKind};
use crate::typed::{Module, Op, Selection, Typed};
use crate::types::{Has, Space, Type};

pub(crate) fn used_by(module: &Module) -> Vec<&'static str> {
    let syntax = &module.syntax;
    let mut used: FxHashSet<&str> = syntax.requirements.iter().map(|&it| syntax.text(it)).collect();
    used.extend(module.nodes.values().iter().filter_map(|node| of_node(module, node)));
    used.extend(module.variables.handles().filter_map(|id| of_variable(module, id)));
    let assigns_swizzle = syntax.statements.values().iter().any(|statement| {
        matches!(statement.kind, StatementKind::Assign { target, .. } if module.nodes[target.root()].selection == Selection::Swizzle)
    });
    used.extend(assigns_swizzle.then_some("swizzle_assignment"));
    for io in module.entry_points.iter().flat_map(|it| it.inputs.iter().chain(&it.outputs)).map(|it| it.io) {
        used.extend(io.depth_mode.map(|_| "fragment_depth"));
        used.extend(io.built_in.filter(|it| it.is_derived).map(|_| "linear_indexing"));
        used.extend(io.built_in.filter(|it| matches!(it.name, "subgroup_id" | "num_subgroups")).map(|_| "subgroup_id"));
    }
    LANGUAGE_EXTENSIONS.iter().copied().filter(|it| used.contains(it)).collect()
}

fn of_node(module: &Module, node: &Typed) -> Option<&'static str> {
    let is_pointer = |id| matches!(module.nodes[id].ty, Type::Pointer(_));
    match node.op {
        Op::Type if module.types.has(node.ty).contains(Has::BUFFER) => Some("buffer_view"),
        Op::Part(base, _) | Op::Index(base, _) | Op::Swizzle(base, _) => {
            is_pointer(base).then_some("pointer_composite_access")
        }
        Op::Call(_, arguments) => {
            let is_of_part = |&id| {
                let Typed { ty: Type::Pointer(pointer), root, .. } = module.nodes[id] else { return false };
                let whole = module.variables[root].value.ty;
                whole != Type::Pointer(pointer) && whole != module.types[pointer].target
            };
            module.syntax.operands[arguments].iter().any(is_of_part).then_some("unrestricted_pointer_parameters")
        }
        Op::Builtin(builtin, ..) => match builtin.get().operation {
            Operation::Bits(Bits::DotPacked)
            | Operation::Pack(Packing::Bytes | Packing::ClampedBytes)
            | Operation::Unpack(Packing::Bytes) => Some("packed_4x8_integer_dot_product"),
            _ => (builtin.get().name == "textureBarrier").then_some("readonly_and_readwrite_storage_textures"),
        },
        _ => None,
    }
}

fn of_variable(module: &Module, id: VariableId) -> Option<&'static str> {
    let Typed { ty, memory, .. } = module.variables[id].value;
    match (module.syntax.variables[id].kind, ty, memory.map(|it| it.space)) {
        (VariableKind::Let, ..) => ty.is_handle().then_some("texture_and_sampler_let"),
        (VariableKind::Parameter, Type::Pointer(pointer), _) => {
            let is_own = matches!(module.types[pointer].memory.space, Space::Function | Space::Private);
            (!is_own).then_some("unrestricted_pointer_parameters")
        }
        (.., Some(Space::Immediate)) => Some("immediate_address_space"),
        (.., Some(Space::Uniform)) => {
            module.types.has(ty).contains(Has::CLOSE_PACKING).then_some("uniform_buffer_standard_layout")
        }
        _ => None,
    }
}
