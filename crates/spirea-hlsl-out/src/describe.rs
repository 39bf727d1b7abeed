//! Makes the [`Reflection`] of a module that has been written.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use spirea_back::descriptor::{Slot, Source};
use spirea_back::print::writer::Identifiers;
use spirea_back::resource::Resource;
use spirea_back::signature::Varying;
use spirea_ir::analysis::Usage;
use spirea_ir::{Binary, Global, Has, Kind, Math, Module, Op, Space, Stage, Type};

use crate::context::{Context, POINT_COORD};
use crate::formats::shape;
use crate::model::ShaderModel;
use crate::reflection::{Binding, DrawParameter, EntryPoint, Parameter, RangeType, Reflection};
use crate::registers::{count, range_type};
use crate::semantics::semantic;
use crate::write::scalar_name;

const SHORTS: &str = "NATIVE_16BIT_OPS";
/// The `u` registers that every Direct3D 11 device has.
const FIRST_UAVS: u32 = 8;

pub(crate) fn describe(m: &Module, cx: &Context, names: &Identifiers) -> Reflection {
    let mut bindings: Vec<_> = cx.resources.iter().map(|resource| binding(m, resource, names)).collect();
    bindings.sort_by_key(|it| (it.range_type, it.register_space, it.base_shader_register));
    let draw_parameters = cx.draw_parameters.iter().map(|it| DrawParameter {
        name: it.name(),
        offset: it.offset(),
        ty: type_name(it.ty()),
    });
    let mut requires = cx.features.clone();
    if m.has(Has::OTHER_WIDTH) {
        add_widths(m, cx, &mut requires);
    }
    requires.extend(has_uav_in_vertex_shader(m, cx).then_some("UAVS_AT_EVERY_STAGE"));
    let is_past_first_views = |it: &Binding| it.range_type == RangeType::Uav && it.base_shader_register >= FIRST_UAVS;
    let needs_more_views = cx.model() < ShaderModel::SPACES && bindings.iter().any(is_past_first_views);
    requires.extend(needs_more_views.then_some("64_UAVS"));
    let is_unbounded = cx.model().is_for_fxc() && bindings.iter().any(|it| it.num_descriptors.is_none());
    let options = [
        (requires.contains(SHORTS), "-enable-16bit-types"),
        (is_unbounded, "D3DCOMPILE_ENABLE_UNBOUNDED_DESCRIPTOR_TABLES"),
    ];
    Reflection {
        entry_points: (0..m.entry_points.len()).map(|index| entry_point(m, cx, index, names)).collect(),
        bindings,
        draw_parameters: draw_parameters.collect(),
        constants: cx.constants.clone(),
        requires: requires.into_iter().collect(),
        compiler_options: options.into_iter().filter(|it| it.0).map(|it| it.1).collect(),
    }
}

fn has_uav_in_vertex_shader(m: &Module, cx: &Context) -> bool {
    let views: FxHashSet<_> =
        cx.resources.iter().filter(|it| range_type(m, it) == RangeType::Uav).map(|it| it.global).collect();
    let usage = Usage::of(m);
    let mut vertex_shaders = m.entry_points.iter().filter(|entry| entry.stage == Stage::Vertex);
    vertex_shaders.any(|entry| usage.globals_of(m, entry.function).iter().any(|used| views.contains(used)))
}

fn type_name(ty: Type) -> String {
    let scalar = ty.scalar().map_or("", scalar_name);
    if let Type::Vector(_, count) = ty { format!("{scalar}{count}") } else { scalar.to_owned() }
}

fn entry_point(m: &Module, cx: &Context, index: usize, names: &Identifiers) -> EntryPoint {
    let (entry, signature) = (&m.entry_points[index], &cx.declared[index]);
    let prefix = match entry.stage {
        Stage::Vertex => "vs",
        Stage::Fragment => "ps",
        _ => "cs",
    };
    let size = entry.workgroup_size.map(|it| m.constant_index(it).unwrap_or(1));
    EntryPoint {
        name: names.function(entry.function).to_owned(),
        source_name: m.text(entry.name).into_owned(),
        profile: format!("{prefix}_{}", cx.model()).replace('.', "_"),
        thread_group_size: (entry.stage == Stage::Compute).then_some(size),
        inputs: signature.inputs.iter().map(|it| parameter(it, entry.stage, Space::Input)).collect(),
        outputs: signature.outputs.iter().map(|it| parameter(it, entry.stage, Space::Output)).collect(),
        draws_point_quads: cx.used[index].outputs.iter().any(|it| it.io.location == Some(POINT_COORD)),
    }
}

fn parameter(varying: &Varying, stage: Stage, space: Space) -> Parameter {
    let (whole, index) = semantic(varying, stage, space);
    let semantic_name = whole.trim_end_matches(|it: char| it.is_ascii_digit());
    Parameter {
        semantic_name,
        semantic_index: index.or(whole[semantic_name.len()..].parse().ok()).unwrap_or(0),
        location: varying.io.location.filter(|&it| it != POINT_COORD),
        ty: type_name(varying.ty),
    }
}

fn binding(m: &Module, resource: &Resource, names: &Identifiers) -> Binding {
    let Global { place, space, attachment, .. } = m.globals[resource.global];
    let Slot { group: register_space, binding: base_shader_register } = resource.slot.unwrap_or_default();
    let inner = m.types.without_arrays(m.ty(place));
    let is_root = !matches!(resource.source, Source::Descriptor { .. });
    Binding {
        name: names.value(place).to_owned(),
        source: resource.source,
        range_type: range_type(m, resource),
        base_shader_register,
        register_space,
        num_descriptors: count(m, resource),
        view_dimension: match inner {
            Type::Texture(texture) | Type::Combined(texture) => shape(texture).map(|it| it.1),
            Type::AccelerationStructure => Some("RAYTRACING_ACCELERATION_STRUCTURE"),
            _ => (space == Space::Storage).then_some("BUFFER"),
        },
        is_raw: space == Space::Storage,
        is_comparison: inner == Type::Sampler { compares: true },
        min_size: (space != Space::Handle).then(|| resource.min_size.saturating_add(3) & !3),
        num_32_bit_values: is_root.then(|| resource.min_size.div_ceil(4)),
        input_attachment: attachment,
    }
}

/// Adds the features that numbers of 16 and 64 bits need.
fn add_widths(m: &Module, cx: &Context, requires: &mut BTreeSet<&'static str>) {
    let is_double = |ty: Type| ty.scalar().is_some_and(|it| (it.kind, it.bits) == (Kind::Float, 64));
    let buffers = cx.resources.iter().filter(|it| range_type(m, it) == RangeType::Cbv);
    let mut types: FxHashSet<_> = buffers.map(|it| m.ty(m.globals[it.global].place)).collect();
    types.extend(m.call_order.iter().flat_map(|&it| &m.functions[it].params).map(|&it| m.ty(it)));
    for root in m.roots() {
        m.visit(root, &mut |value| {
            types.insert(m.ty(value));
            m.inputs(value, &mut |input| {
                types.extend(
                    m.global_of(input).is_none_or(|it| m.globals[it].space != Space::Storage).then(|| m.ty(input)),
                );
            });
            let sides = [m.ty(value), m.ty(m.arg(value, 0))];
            let is_extended = match m.op(value) {
                Op::Convert => sides.iter().any(|it| it.is_integer()),
                op => matches!(op, Op::Binary(Binary::Divide) | Op::Math(Math::Fma)),
            };
            requires.extend((is_extended && sides.into_iter().any(is_double)).then_some("11_1_DOUBLE_EXTENSIONS"));
        });
    }
    for ty in types {
        m.types.find(ty, |part| {
            requires.extend(part.scalar().and_then(|scalar| match (scalar.kind, scalar.bits) {
                (_, 16) => Some(SHORTS),
                (Kind::Float, 64) => Some("DOUBLES"),
                (_, 64) => Some("INT64_OPS"),
                _ => None,
            }));
            false
        });
    }
}
