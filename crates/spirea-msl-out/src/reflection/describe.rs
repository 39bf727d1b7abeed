//! Describes a module that has been written.

use spirea_back::descriptor::Source;
use spirea_back::print::writer::Identifiers;
use spirea_back::resource;
use spirea_back::signature::Varying;
use spirea_ir::{Dim, GlobalId, Length, Module, Op, Space, Stage, Type, Value};

use super::{
    Access, Attachment, Attribute, Binding, BindingKind, BufferSize, CompileOptions, Constant, DrawParameter,
    EntryPoint, FunctionType, Reflection, Texture, Threadgroup,
};
use crate::context::{self, Context, Home, descriptors_of};
use crate::passes::constants::threadgroup_size;
use crate::sizes::{Sizes, round_up};
use crate::write::number_type;

pub(crate) fn reflect(m: &Module, cx: &Context, identifiers: &Identifiers) -> Reflection {
    let describer = Describer { m, cx, identifiers };
    let sets = cx.argument_buffers.iter().map(|&(set, index)| argument_buffer(set, index));
    let settable = |&value: &Value| if let Op::Override(id) = m.op(value) { Some((id, value)) } else { None };
    let size = |it: &context::SizeEntry| BufferSize {
        source: it.buffer.source,
        offset: m.constant_index(it.index).unwrap_or(0).saturating_mul(4),
        stride: 4 * it.stride,
    };
    let mut draw_parameters: Vec<_> =
        cx.draw_parameters.iter().map(|it| DrawParameter { name: it.name(), offset: it.offset() }).collect();
    draw_parameters.sort_by_key(|it| it.offset);
    Reflection {
        compile_options: CompileOptions {
            language_version: cx.options.version,
            fast_math_enabled: !cx.needs_precise_math,
            preserve_invariance: cx.signatures.iter().flat_map(|it| &it.outputs).any(|it| it.io.is_invariant),
        },
        entry_points: (0..m.entry_points.len()).map(|index| describer.entry_point(index)).collect(),
        bindings: sets.chain(cx.bindings.iter().map(|it| describer.binding(it))).collect(),
        function_constants: constants(m, m.blocks[m.overrides].iter().filter_map(settable)),
        fixed_constants: constants(m, cx.fixed_constants.iter().map(|it| (it.id, it.value))),
        buffer_sizes: cx.buffer_sizes.iter().map(size).collect(),
        draw_parameters,
    }
}

fn constants(m: &Module, all: impl Iterator<Item = (u32, Value)>) -> Vec<Constant> {
    let describe = |(index, value): (u32, Value)| Constant {
        index,
        name: m.text(m[value].name).into_owned(),
        data_type: number_type(m.ty(value)),
        default: m.literal_numbers(m.arg(value, 0)).map_or(0.0, |numbers| numbers[0]),
    };
    let mut constants: Vec<_> = all.map(describe).collect();
    constants.sort_by_key(|it| it.index);
    constants
}

fn argument_buffer(set: u32, index: u32) -> Binding {
    Binding {
        name: format!("set{set}"),
        source: Source::ArgumentBuffer { set },
        kind: BindingKind::ArgumentBuffer,
        attribute: Attribute::Buffer,
        index,
        array_length: None,
        is_table: false,
        access: Access::ReadOnly,
        buffer_data_size: None,
        texture: None,
    }
}

fn texture(texture: spirea_ir::Texture) -> Texture {
    let texture_type = match (texture.dim, texture.is_multisampled, texture.is_arrayed) {
        (Dim::Buffer, ..) => "TextureBuffer",
        (Dim::Dim3D, ..) => "3D",
        (Dim::Cube, _, false) => "Cube",
        (Dim::Cube, _, true) => "CubeArray",
        (_, false, false) => "2D",
        (_, false, true) => "2DArray",
        (_, true, false) => "2DMultisample",
        (_, true, true) => "2DMultisampleArray",
    };
    Texture { texture_type, data_type: number_type(Type::Scalar(texture.texel)), is_depth: texture.is_depth }
}

struct Describer<'a> {
    m: &'a Module,
    cx: &'a Context,
    identifiers: &'a Identifiers,
}

impl Describer<'_> {
    fn binding(&self, binding: &context::Binding) -> Binding {
        let context::Binding { resource, home, index, is_table, is_used } = *binding;
        let place = self.m.globals[resource.global].place;
        let (ty, length) = descriptors_of(self.m, resource.global);
        let kind = match ty {
            Type::Texture(_) => BindingKind::Texture,
            Type::Sampler { .. } => BindingKind::Sampler,
            Type::AccelerationStructure => BindingKind::AccelerationStructure,
            Type::Vector(..) => BindingKind::ColorAttachment,
            _ if resource.descriptor().is_some_and(|it| self.cx.image_buffers.contains(&it)) => {
                BindingKind::ImageBuffer
            }
            _ => BindingKind::Buffer,
        };
        Binding {
            name: if is_used { self.identifiers.value(place).into() } else { self.m.text(self.m[place].name).into() },
            source: resource.source,
            kind,
            attribute: match home {
                Home::Buffers => Attribute::Buffer,
                Home::Textures => Attribute::Texture,
                Home::Samplers => Attribute::Sampler,
                Home::Colors => Attribute::Color,
                Home::Set(_) => Attribute::Id,
            },
            index,
            array_length: if let Some(Length::Fixed(count)) = length { Some(count) } else { None },
            is_table,
            access: match resource.access {
                resource::Access::Read => Access::ReadOnly,
                resource::Access::Write => Access::WriteOnly,
                resource::Access::ReadWrite => Access::ReadWrite,
            },
            buffer_data_size: matches!(kind, BindingKind::Buffer | BindingKind::ImageBuffer)
                .then_some(resource.min_size),
            texture: if let Type::Texture(it) = ty { Some(texture(it)) } else { None },
        }
    }

    fn entry_point(&self, index: usize) -> EntryPoint {
        let Self { m, cx, .. } = *self;
        let entry = &m.entry_points[index];
        let globals = cx.final_usage().globals_of(m, entry.function);
        let uses = |it: &context::Binding| globals.binary_search(&it.resource.global).is_ok();
        let uses_set = |&(set, _): &(u32, u32)| cx.bindings.iter().any(|it| it.home == Home::Set(set) && uses(it));
        let is_used = cx.argument_buffers.iter().map(uses_set).chain(cx.bindings.iter().map(uses));
        let attachments = |stage, varyings: &[Varying]| {
            let describe = |it: &Varying| {
                let name = m.text(it.name).into_owned();
                Some(Attachment { index: it.io.location?, name, data_type: number_type(it.ty) })
            };
            varyings.iter().filter(|_| entry.stage == stage).filter_map(describe).collect()
        };
        EntryPoint {
            name: self.identifiers.function(entry.function).to_owned(),
            spirv_name: m.text(entry.name).into_owned(),
            function_type: match entry.stage {
                Stage::Vertex => FunctionType::Vertex,
                Stage::Fragment => FunctionType::Fragment,
                _ => FunctionType::Kernel,
            },
            bindings: is_used.enumerate().filter(|it| it.1).map(|it| it.0).collect(),
            threadgroup: (entry.stage == Stage::Compute).then(|| self.threadgroup(entry, &globals)),
            vertex_attributes: attachments(Stage::Vertex, &cx.stage_ins[index].members),
            color_attachments: attachments(Stage::Fragment, &cx.signatures[index].outputs),
        }
    }

    fn threadgroup(&self, entry: &spirea_ir::EntryPoint, globals: &[GlobalId]) -> Threadgroup {
        let m = self.m;
        let mut sizes = Sizes::new(m);
        let variables = globals.iter().map(|&id| &m.globals[id]).filter(|it| it.space == Space::Workgroup);
        let extents = variables.map(|it| sizes.of(m, m.ty(it.place)));
        let (size, function_constants) = threadgroup_size(m, entry);
        Threadgroup {
            size,
            function_constants,
            memory_length: extents.fold(0, |end, it| round_up(end, it.alignment).saturating_add(it.size)),
        }
    }
}
