//! What a source declares to its host, exactly as it is written.

use spirea_arena::Arena;
use spirea_wgsl_spec::interface::{self, Interface, Resource, ResourceKind, ScalarType};
use spirea_wgsl_spec::{Channel, Enable, round_up};

use crate::builtins::Operation;
use crate::features;
use crate::syntax::{Expr, VariableId, VariableKind};
use crate::typed::{EntryPoint, Interpolation, Module, Op, Sampling, Stage, Varying};
use crate::types::{Length, Scalar, Space, Texture, TextureKind, Type};

/// `defaults` is the same source with each override taken as a constant, unless that has errors.
pub(crate) fn describe<'a>(module: &Module<'a>, defaults: Option<&Module>) -> Interface<'a> {
    let (syntax, defaults) = (&module.syntax, defaults.unwrap_or(module));
    let (sampling, spec_ids) = (sampling(module), module.spec_ids());
    let (mut resources, mut overrides) = (Vec::new(), Vec::new());
    let mut indices: Arena<VariableId, Option<usize>> = module.variables.side_table();
    for (id, variable) in module.variables.iter() {
        let name = syntax.text(syntax.variables[id].name);
        if let Some((group, binding)) = variable.slot {
            indices[id] = Some(resources.len());
            resources.push(Resource { name, group, binding, kind: resource_kind(module, id, sampling[id]) });
        } else if syntax.variables[id].kind == VariableKind::Override {
            let default = defaults.variables[id].value.numbers(&defaults.constants).map(|it| it.numbers[0].to_f64());
            let scalar = scalar_type(module, variable.value.ty);
            overrides.push(interface::Override {
                name,
                scalar,
                spec_id: spec_ids[id],
                has_id: variable.id.is_some(),
                default,
            });
        }
    }
    let entry_point = |entry: &EntryPoint<'a>| {
        let sizes_in = |space| {
            let is_there =
                move |&&id: &&VariableId| module.variables[id].value.memory.is_some_and(|it| it.space == space);
            entry.globals.iter().filter(is_there).map(|&id| bytes(defaults, id))
        };
        interface::EntryPoint {
            name: syntax.text(syntax.functions[entry.function].name),
            stage: entry.stage.flag(),
            workgroup_size: workgroup_size(defaults, &syntax.exprs[entry.workgroup_size])
                .filter(|_| entry.stage == Stage::Compute),
            workgroup_bytes: sizes_in(Space::Workgroup).map(|it| round_up(it, 16)).sum(),
            immediate_bytes: sizes_in(Space::Immediate).sum::<u64>() as u32,
            inputs: entry.inputs.iter().map(|it| varying(module, it)).collect(),
            outputs: entry.outputs.iter().map(|it| varying(module, it)).collect(),
            resources: entry.globals.iter().filter_map(|&id| indices[id]).collect(),
        }
    };
    let mut entry_points: Vec<_> = module.entry_points.iter().collect();
    entry_points.sort_by_key(|it| it.function);
    Interface {
        enables: syntax.enables.iter().filter_map(|&it| Enable::from_name(syntax.text(it))).collect(),
        language_extensions: features::used_by(module),
        entry_points: entry_points.into_iter().map(entry_point).collect(),
        resources,
        overrides,
    }
}

fn workgroup_size(module: &Module, exprs: &[Expr]) -> Option<[u32; 3]> {
    let mut sizes = [1; 3];
    for (size, expr) in sizes.iter_mut().zip(exprs) {
        *size = module.numbers(expr.root())?.numbers[0].bits() as u32;
    }
    Some(sizes)
}

/// The least size of a variable, with one element of an array whose length is not known.
fn bytes(module: &Module, id: VariableId) -> u64 {
    match module.variables[id].value.ty {
        Type::Buffer(Length::Fixed(size)) => size.into(),
        Type::Buffer(_) => module.variables[id].viewed_bytes.max(4).into(),
        ty => module.types.extent(ty).size,
    }
}

fn scalar_type(module: &Module, ty: Type) -> ScalarType {
    match module.types.leaf(ty) {
        Some(Scalar::I32) => ScalarType::I32,
        Some(Scalar::U32) => ScalarType::U32,
        Some(Scalar::F32) => ScalarType::F32,
        Some(Scalar::F16) => ScalarType::F16,
        _ => ScalarType::Bool,
    }
}

fn varying<'a>(module: &Module, &Varying { name, ty, io }: &Varying<'a>) -> interface::Varying<'a> {
    let interpolation = io.interpolation.unwrap_or(Interpolation::Perspective);
    let sampling =
        io.sampling.unwrap_or(if interpolation == Interpolation::Flat { Sampling::First } else { Sampling::Center });
    interface::Varying {
        name,
        scalar: scalar_type(module, ty),
        components: module.types.count(ty),
        built_in: io.built_in.map(|it| it.name),
        location: io.location,
        blend_source: io.blend_source,
        interpolation: interpolation.name(),
        sampling: sampling.name(),
    }
}

/// What a texture or a sampler takes part in.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Samples {
    #[default]
    Nothing,
    Floats,
    Unfilterable,
}

fn sampling(module: &Module) -> Arena<VariableId, Samples> {
    let syntax = &module.syntax;
    let mut all: Arena<VariableId, Samples> = module.variables.side_table();
    for id in module.function_order.iter().flat_map(|&it| syntax.functions[it].body_nodes.iter()) {
        match module.nodes[id].op {
            Op::Builtin(builtin, _, arguments) if matches!(builtin.get().operation, Operation::Texture(_)) => {
                let mut handles =
                    syntax.operands[arguments].iter().map(|&it| &module.nodes[it]).filter(|it| it.ty.is_handle());
                if let (Some(texture), Some(sampler)) = (handles.next(), handles.next()) {
                    let is_float = matches!(texture.ty, Type::Texture(it) if it.kind != TextureKind::Depth && it.texel() == Scalar::F32);
                    let samples = if is_float { Samples::Floats } else { Samples::Unfilterable };
                    [texture.root, sampler.root].into_iter().for_each(|root| all[root] = all[root].max(samples));
                }
            }
            Op::Call(callee, arguments) => {
                let pairs = syntax.operands[arguments]
                    .iter()
                    .map(|&it| &module.nodes[it])
                    .zip(syntax.functions[callee].parameters.iter());
                for (argument, parameter) in pairs.filter(|it| it.0.ty.is_handle()) {
                    all[argument.root] = all[argument.root].max(all[parameter]);
                }
            }
            _ => {}
        }
    }
    all
}

fn resource_kind(module: &Module, id: VariableId, samples: Samples) -> ResourceKind {
    let value = module.variables[id].value;
    match value.ty {
        Type::Sampler { compares } => ResourceKind::Sampler { compares, may_filter: samples != Samples::Unfilterable },
        Type::Texture(Texture { dimension, kind }) => {
            let channel = match kind {
                TextureKind::External => return ResourceKind::ExternalTexture,
                TextureKind::Storage(format, access) => {
                    return ResourceKind::StorageTexture { dimension, format, access };
                }
                TextureKind::Depth => None,
                TextureKind::Sampled(Scalar::I32) => Some(Channel::Signed),
                TextureKind::Sampled(Scalar::U32) => Some(Channel::Unsigned),
                TextureKind::Sampled(_) => Some(Channel::Float),
            };
            ResourceKind::Texture { dimension, channel, is_sampled: samples != Samples::Nothing }
        }
        _ => ResourceKind::Buffer {
            access: value.memory.filter(|it| it.space == Space::Storage).map(|it| it.access),
            min_bytes: bytes(module, id),
        },
    }
}
