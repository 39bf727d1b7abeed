//! What the host provides: descriptors, push constants and shader records.

use rustc_hash::FxHashMap;
use spirea_spirv::analysis::{Form, ImageType, Type, Variable};
use spirea_spirv::grammar::{AccessQualifier, Decoration, Dim, ExtSet, ImageFormat, Op, StorageClass};
use spirea_spirv::{Id, Inst, Program};

use crate::constants::Defaults;
use crate::data::{Access, Block, Count, Descriptor, DescriptorType, Dimension, Image};
use crate::names::name_of;
use crate::types::TypeTable;

#[derive(Default)]
pub(crate) struct Resources {
    pub(crate) descriptors: Vec<Descriptor>,
    pub(crate) push_constants: Vec<Block>,
    pub(crate) shader_records: Vec<Block>,
}

pub(crate) fn describe(program: &Program, defaults: &Defaults, types: &mut TypeTable) -> Resources {
    let mut users = users(program);
    let mut found = Resources::default();
    for variable in program.global_variables() {
        let entry_points = users.remove(&variable.id).unwrap_or_default();
        match variable.class {
            StorageClass::PushConstant => {
                found.push_constants.push(block(program, types, variable, entry_points));
            }
            StorageClass::ShaderRecordBufferKHR => {
                found.shader_records.push(block(program, types, variable, entry_points));
            }
            _ => found.descriptors.extend(descriptor(program, defaults, types, variable, entry_points)),
        }
    }
    found.descriptors.sort_by_key(|descriptor| (descriptor.set, descriptor.binding));
    found
}

/// For each global variable, the entry points that reach a function that names it.
fn users(program: &Program) -> FxHashMap<Id, Vec<usize>> {
    let mut users = FxHashMap::<Id, Vec<usize>>::default();
    let globals = program.functions.all().first().map_or(0, |first| first.range.start);
    let is_global_variable = |&id: &Id| program.op_of(id).is_variable() && program.def_index(id) < Some(globals);
    // Debug information names variables without using them.
    let is_code = |inst: &Inst| inst.extended().is_none_or(|(set, _)| matches!(set, ExtSet::Glsl | ExtSet::OpenCl));
    for function in program.functions.all() {
        let operands = program.range(function.range.clone()).filter(is_code).flat_map(Inst::id_operands);
        let mut named: Vec<_> = operands.map(|(_, id)| id).filter(is_global_variable).collect();
        named.sort_unstable();
        named.dedup();
        for id in named {
            let entry_points = users.entry(id).or_default();
            // Tidying only when the list is full keeps both the work and the repeats in proportion.
            if entry_points.len() + function.entry_points.len() > entry_points.capacity() {
                tidy(entry_points);
                entry_points.reserve(entry_points.len());
            }
            entry_points.extend(function.entry_points.iter().map(|&index| index as usize));
        }
    }
    users.values_mut().for_each(tidy);
    users
}

fn tidy(indices: &mut Vec<usize>) {
    indices.sort_unstable();
    indices.dedup();
}

fn block(program: &Program, types: &mut TypeTable, variable: Variable, entry_points: Vec<usize>) -> Block {
    let ty = variable.ty;
    let offsets = program.decorations.with_members(ty.id()).iter().filter(|it| it.kind == Decoration::Offset);
    let offset = offsets.map(|it| it.value).min().unwrap_or(0);
    Block {
        name: name_of(program, variable.id),
        type_index: types.index(ty.id()),
        offset,
        size: types.size(ty).map(|end| end.saturating_sub(offset.into())),
        entry_points,
    }
}

fn descriptor(
    program: &Program,
    defaults: &Defaults,
    types: &mut TypeTable,
    variable: Variable,
    entry_points: Vec<usize>,
) -> Option<Descriptor> {
    let decoration = |kind| program.decorations.value(variable.id, kind);
    let binding = decoration(Decoration::Binding)?;
    let ty = variable.ty.without_arrays();
    let descriptor_type = descriptor_type(program, variable, ty);
    let is_buffer = matches!(descriptor_type, DescriptorType::UniformBuffer | DescriptorType::StorageBuffer);
    Some(Descriptor {
        name: name_of(program, variable.id),
        set: decoration(Decoration::DescriptorSet).unwrap_or(0),
        binding,
        descriptor_type,
        count: count(defaults, variable.ty),
        type_index: types.index(ty.id()),
        size: types.size(ty).filter(|_| is_buffer),
        image: ty.image().map(|ty| image(types, ty)),
        input_attachment_index: decoration(Decoration::InputAttachmentIndex),
        access: access(program, variable.id, ty, descriptor_type),
        entry_points,
    })
}

fn count(defaults: &Defaults, ty: Type) -> Option<Count> {
    let arrays = std::iter::successors(Some(ty), |ty| Some(ty.element())).take_while(|ty| ty.is_array());
    let lengths = arrays.map(|array| (array.form() == Form::Array).then(|| defaults.count(array.length_id())));
    lengths.reduce(|outer, inner| Some(outer?.times(inner?))).unwrap_or(Some(Count::fixed(1u32)))
}

/// Follows the table "Shader Resource and Descriptor Type Correspondence" of the Vulkan specification.
fn descriptor_type(program: &Program, variable: Variable, ty: Type) -> DescriptorType {
    let has = |id, kind| program.decorations.has(id, kind);
    if let Some(image) = ty.image() {
        return match (image.dim, image.sampled) {
            (Dim::SubpassData, _) => DescriptorType::InputAttachment,
            (Dim::Buffer, 2) => DescriptorType::StorageTexelBuffer,
            (Dim::Buffer, _) => DescriptorType::UniformTexelBuffer,
            (_, 2) => DescriptorType::StorageImage,
            _ if ty.form() == Form::SampledImage => DescriptorType::CombinedImageSampler,
            _ if has(variable.id, Decoration::WeightTextureQCOM) => DescriptorType::SampleWeightImage,
            _ if has(variable.id, Decoration::BlockMatchTextureQCOM) => DescriptorType::BlockMatchImage,
            _ => DescriptorType::SampledImage,
        };
    }
    match (variable.class, ty.op()) {
        (StorageClass::StorageBuffer, _) => DescriptorType::StorageBuffer,
        (StorageClass::Uniform, _) if has(ty.id(), Decoration::BufferBlock) => DescriptorType::StorageBuffer,
        (StorageClass::Uniform, _) => DescriptorType::UniformBuffer,
        (_, Op::TypeSampler) => DescriptorType::Sampler,
        (_, Op::TypeAccelerationStructureKHR) => DescriptorType::AccelerationStructure,
        (_, Op::TypeTensorARM) => DescriptorType::Tensor,
        _ => DescriptorType::Other,
    }
}

fn image(types: &TypeTable, ty: ImageType) -> Image {
    Image {
        dimension: dimension(ty.dim),
        arrayed: ty.is_arrayed,
        multisampled: ty.is_multisampled,
        depth: (ty.depth < 2).then_some(ty.depth == 1),
        sampled_type: types.name(ty.sampled_type),
        format: (ty.format != ImageFormat::Unknown).then(|| ty.format.info().name()),
    }
}

fn dimension(dim: Dim) -> Dimension {
    match dim {
        Dim::Dim1D => Dimension::D1,
        Dim::Dim2D => Dimension::D2,
        Dim::Dim3D => Dimension::D3,
        Dim::Cube => Dimension::Cube,
        Dim::Rect => Dimension::Rect,
        Dim::Buffer => Dimension::Buffer,
        Dim::SubpassData => Dimension::Subpass,
        Dim::TileImageDataEXT => Dimension::Tile,
    }
}

/// A restriction holds if it is on the variable, or on every member of its block.
fn access(program: &Program, variable: Id, ty: Type, descriptor_type: DescriptorType) -> Access {
    use DescriptorType::{Other, StorageBuffer, StorageImage, StorageTexelBuffer, Tensor};
    if !matches!(descriptor_type, StorageBuffer | StorageImage | StorageTexelBuffer | Tensor | Other) {
        return Access::Read;
    }
    let members = if ty.form() == Form::Struct { ty.count() } else { 0 };
    let forbids = |kind, qualifier| {
        program.decorations.has(variable, kind)
            || (members > 0 && (0..members).all(|member| program.decorations.member_has(ty.id(), member, kind)))
            || ty.image().is_some_and(|image| image.access == Some(qualifier))
    };
    let reads = !forbids(Decoration::NonReadable, AccessQualifier::WriteOnly);
    let writes = !forbids(Decoration::NonWritable, AccessQualifier::ReadOnly);
    match (reads, writes) {
        (true, true) => Access::ReadWrite,
        (true, false) => Access::Read,
        (false, true) => Access::Write,
        (false, false) => Access::None,
    }
}
