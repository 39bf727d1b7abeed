//! The reflection of WGSL that needs no translation. Its layout is the one that `layout: "auto"` would give.

use spirea_back::descriptor::{Descriptor, Part, Source};
use spirea_wgsl_spec::interface::{self, Access, Dimension, Interface, Resource, ResourceKind};
use spirea_wgsl_spec::{Channel, Stages};

use super::data::{
    BindGroup, Binding, BindingLayout, BufferType, ColorOutput, EntryPoint, Override, Reflection, SampleType,
    SamplerType, ScalarType, Stage, StorageAccess, Varying, VertexAttribute, ViewDimension,
};
use super::entry_points::vertex_format;
use super::requirements::{self, Room};
use crate::link::MAX_GROUPS;
use crate::options::{DescriptorOptions, Options};

impl Options {
    /// Whether they leave WGSL as it is, if its Y is flipped on the way in as `flips_y` says.
    #[doc(hidden)]
    pub fn keep_wgsl(&self, flips_y: bool) -> bool {
        let only_offset = |it: &DescriptorOptions| {
            *it == DescriptorOptions { has_dynamic_offset: it.has_dynamic_offset, ..Default::default() }
        };
        let harmless = Self {
            validation: self.validation.clone(),
            reflect: self.reflect,
            entry_points: self.entry_points.clone(),
            flip_y: flips_y,
            drop_unused: self.drop_unused,
            strict: self.strict,
            allow: self.allow.clone(),
            immediates: self.immediates,
            descriptors: self.descriptors.clone(),
            ..Self::default()
        };
        *self == harmless && self.descriptors.values().all(only_offset)
    }
}

/// `None` if the source cannot be described, or the options choose none of its entry points. A translation says why.
pub fn reflect_as_written(source: &Interface, options: &Options) -> Option<Reflection> {
    let is_chosen = |it: &&interface::EntryPoint| {
        options.entry_points.is_empty() || options.entry_points.iter().any(|name| name == it.name)
    };
    let chosen: Vec<_> = source.entry_points.iter().filter(is_chosen).collect();
    let immediate_size = chosen.iter().map(|it| it.immediate_bytes.next_multiple_of(4)).max()?;
    let bind_groups = bind_groups(source, &chosen, options)?;
    let entry_points: Vec<_> = chosen.iter().map(|it| entry_point(it)).collect();
    let room = |entry: &&interface::EntryPoint| Room {
        clip_distances: entry
            .outputs
            .iter()
            .find(|it| it.built_in == Some("clip_distances"))
            .map_or(0, |it| it.components),
        workgroup_bytes: entry.workgroup_bytes,
    };
    let stages = entry_points.iter().zip(chosen.iter().map(room));
    let describe = |it: &interface::Override| Override {
        key: if it.has_id { it.spec_id.to_string() } else { it.name.to_owned() },
        id: it.spec_id,
        name: it.name.to_owned(),
        ty: scalar_type(it.scalar),
        default: it.default,
        default_stands_for: None,
        range: None,
    };
    let mut overrides: Vec<_> = source.overrides.iter().map(describe).collect();
    overrides.sort_by_key(|it| it.id);
    Some(Reflection {
        required_features: requirements::features(source.enables.iter().copied(), &bind_groups),
        required_limits: requirements::limits(stages, &bind_groups, immediate_size),
        language_features: requirements::language_features(
            source.language_extensions.clone(),
            &bind_groups,
            immediate_size,
        ),
        entry_points,
        bind_groups,
        immediate_size,
        overrides,
        fixed_constants: Vec::new(),
        draw_parameters: Vec::new(),
        print_formats: Vec::new(),
    })
}

fn stage(entry: &interface::EntryPoint) -> Stage {
    match entry.stage {
        Stages::VERTEX => Stage::Vertex,
        Stages::FRAGMENT => Stage::Fragment,
        _ => Stage::Compute,
    }
}

fn scalar_type(scalar: interface::ScalarType) -> ScalarType {
    [ScalarType::Bool, ScalarType::I32, ScalarType::U32, ScalarType::F32, ScalarType::F16][scalar as usize]
}

fn entry_point(entry: &interface::EntryPoint) -> EntryPoint {
    let [attributes, varyings, colors] = match stage(entry) {
        Stage::Vertex => [&entry.inputs[..], &entry.outputs, &[]],
        _ => [&[], &entry.inputs[..], &entry.outputs],
    };
    EntryPoint {
        name: entry.name.to_owned(),
        source_name: entry.name.to_owned(),
        stage: stage(entry),
        workgroup_size: entry.workgroup_size,
        point_quads: None,
        vertex_attributes: by_location(attributes, |it, shader_location, ty, name| VertexAttribute {
            shader_location,
            format: vertex_format(ty, it.components),
            name,
        }),
        varyings: by_location(varyings, |it, location, ty, name| {
            let interface::Varying { components, interpolation, sampling, .. } = *it;
            Varying { location, ty, components, interpolation, sampling, carries: None, name }
        }),
        color_outputs: by_location(colors, |it, location, ty, name| ColorOutput {
            location,
            blend_source: it.blend_source,
            ty,
            components: it.components,
            name,
        }),
        built_in_inputs: entry.inputs.iter().filter_map(|it| it.built_in).collect(),
        built_in_outputs: entry.outputs.iter().filter_map(|it| it.built_in).collect(),
    }
}

/// Describes each of `all` that is not a built-in, given its location, its type and its name.
fn by_location<T>(
    all: &[interface::Varying],
    describe: impl Fn(&interface::Varying, u32, ScalarType, String) -> T,
) -> Vec<T> {
    let mut located: Vec<_> = all.iter().filter_map(|it| Some((it.location?, it))).collect();
    located.sort_by_key(|&(location, it)| (location, it.blend_source));
    located
        .into_iter()
        .map(|(location, it)| describe(it, location, scalar_type(it.scalar), it.name.to_owned()))
        .collect()
}

fn bind_groups(source: &Interface, chosen: &[&interface::EntryPoint], options: &Options) -> Option<Vec<BindGroup>> {
    let mut all: Vec<_> = source.resources.iter().map(|it| (it, 0)).collect();
    for entry in chosen {
        entry.resources.iter().for_each(|&index| all[index].1 |= stage(entry).flag());
    }
    all.retain(|&(_, visibility)| visibility != 0 || !options.drop_unused);
    // Of the variables in one slot, one that is used says what the slot takes.
    all.sort_by_key(|&(it, visibility)| (it.group, it.binding, visibility == 0));
    let mut groups = Vec::new();
    for sharers in all.chunk_by(|(a, _), (b, _)| (a.group, a.binding) == (b.group, b.binding)) {
        let &Resource { name, group, binding, kind } = Some(sharers[0].0).filter(|it| it.group < MAX_GROUPS)?;
        let descriptor = Descriptor { set: group, binding };
        let has_dynamic_offset = options.descriptors.get(&descriptor).is_some_and(|it| it.has_dynamic_offset);
        let used = sharers.iter().filter(|it| it.1 != 0);
        groups.resize_with(group as usize + 1, BindGroup::default);
        groups[group as usize].entries.push(Binding {
            binding,
            visibility: used.clone().fold(0, |all, it| all | it.1),
            layout: layout(used.fold(kind, |kind, it| serving_both(kind, it.0.kind)), has_dynamic_offset),
            name: Some(name.to_owned()),
            source: Source::Descriptor { descriptor, element: 0, part: Part::Main },
            changes: Vec::new(),
            texel_format: None,
        });
    }
    Some(groups)
}

/// What a slot must take for two variables of different entry points.
fn serving_both(mut kind: ResourceKind, other: ResourceKind) -> ResourceKind {
    match (&mut kind, other) {
        (ResourceKind::Buffer { min_bytes, .. }, ResourceKind::Buffer { min_bytes: more, .. }) => {
            *min_bytes = more.max(*min_bytes);
        }
        (ResourceKind::Sampler { may_filter, .. }, ResourceKind::Sampler { may_filter: too, .. }) => *may_filter &= too,
        (ResourceKind::Texture { is_sampled, .. }, ResourceKind::Texture { is_sampled: too, .. }) => *is_sampled |= too,
        _ => {}
    }
    kind
}

fn layout(kind: ResourceKind, has_dynamic_offset: bool) -> BindingLayout {
    match kind {
        ResourceKind::Buffer { access, min_bytes } => {
            let ty = match access {
                None => BufferType::Uniform,
                Some(Access::Read) => BufferType::ReadOnlyStorage,
                Some(_) => BufferType::Storage,
            };
            BindingLayout::Buffer { ty, has_dynamic_offset, min_binding_size: min_bytes }
        }
        ResourceKind::Sampler { compares: true, .. } => BindingLayout::Sampler { ty: SamplerType::Comparison },
        ResourceKind::Sampler { may_filter: true, .. } => BindingLayout::Sampler { ty: SamplerType::Filtering },
        ResourceKind::Sampler { .. } => BindingLayout::Sampler { ty: SamplerType::NonFiltering },
        ResourceKind::Texture { dimension, channel, is_sampled } => BindingLayout::Texture {
            sample_type: match channel {
                None => SampleType::Depth,
                Some(Channel::Signed) => SampleType::Sint,
                Some(Channel::Unsigned) => SampleType::Uint,
                Some(Channel::Float) if is_sampled => SampleType::Float,
                Some(Channel::Float) => SampleType::UnfilterableFloat,
            },
            view_dimension: view_dimension(dimension),
            multisampled: dimension == Dimension::Multisampled,
        },
        ResourceKind::StorageTexture { dimension, format, access } => BindingLayout::StorageTexture {
            access: [StorageAccess::ReadOnly, StorageAccess::WriteOnly, StorageAccess::ReadWrite][access as usize],
            format: format.into(),
            view_dimension: view_dimension(dimension),
        },
        ResourceKind::ExternalTexture => BindingLayout::ExternalTexture {},
    }
}

fn view_dimension(dimension: Dimension) -> ViewDimension {
    match dimension {
        Dimension::D1 => ViewDimension::D1,
        Dimension::D2 | Dimension::Multisampled => ViewDimension::D2,
        Dimension::D2Array => ViewDimension::D2Array,
        Dimension::D3 => ViewDimension::D3,
        Dimension::Cube => ViewDimension::Cube,
        Dimension::CubeArray => ViewDimension::CubeArray,
    }
}
