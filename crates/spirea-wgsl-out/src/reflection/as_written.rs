//! The reflection of WGSL that needs no translation. Its layout is the one that `layout: "auto"` would give.

use spirea_back::descriptor::{Descriptor, Part, Source};
use spirea_back::refusal::UNSUPPORTED_RESOURCE;
use spirea_diagnostic::Diagnostic;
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
/// It is an error if those that are chosen have no one layout.
pub fn reflect_as_written(source: &Interface, options: &Options) -> Option<Result<Reflection, Diagnostic>> {
    let is_chosen = |it: &&interface::EntryPoint| {
        options.entry_points.is_empty() || options.entry_points.iter().any(|name| name == it.name)
    };
    let chosen: Vec<_> = source.entry_points.iter().filter(is_chosen).collect();
    let is_possible = !chosen.is_empty() && source.resources.iter().all(|it| it.group < MAX_GROUPS);
    is_possible.then(|| Ok(reflection(source, &chosen, bind_groups(source, &chosen, options)?)))
}

fn reflection(source: &Interface, chosen: &[&interface::EntryPoint], bind_groups: Vec<BindGroup>) -> Reflection {
    let immediate_size = chosen.iter().map(|it| it.immediate_bytes.next_multiple_of(4)).max().unwrap_or(0);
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
    Reflection {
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
    }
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

fn bind_groups(
    source: &Interface,
    chosen: &[&interface::EntryPoint],
    options: &Options,
) -> Result<Vec<BindGroup>, Diagnostic> {
    // Each has its visibility, or nothing if it is left out. What no entry point uses is still the source's.
    let mut visibilities = vec![(!options.drop_unused).then_some(0); source.resources.len()];
    source.entry_points.iter().flat_map(|it| &it.resources).for_each(|&index| visibilities[index] = None);
    for entry in chosen {
        entry.resources.iter().for_each(|&index| *visibilities[index].get_or_insert(0) |= stage(entry).flag());
    }
    let mut all: Vec<_> =
        source.resources.iter().zip(visibilities).filter_map(|(it, stages)| Some((it, stages?))).collect();
    // Of the variables in one slot, one that is used says what the slot takes.
    all.sort_by_key(|&(it, visibility)| (it.group, it.binding, visibility == 0));
    let mut groups = Vec::new();
    for sharers in all.chunk_by(|(a, _), (b, _)| (a.group, a.binding) == (b.group, b.binding)) {
        let &Resource { name, group, binding, mut kind } = sharers[0].0;
        for (other, _) in sharers[1..].iter().filter(|it| it.1 != 0) {
            kind = serving_both(kind, other.kind).ok_or_else(|| conflict(name, other))?;
        }
        let descriptor = Descriptor { set: group, binding };
        let has_dynamic_offset = options.descriptors.get(&descriptor).is_some_and(|it| it.has_dynamic_offset);
        groups.resize_with(group as usize + 1, BindGroup::default);
        groups[group as usize].entries.push(Binding {
            binding,
            visibility: sharers.iter().fold(0, |all, it| all | it.1),
            layout: layout(kind, has_dynamic_offset),
            name: Some(name.to_owned()),
            source: Source::Descriptor { descriptor, element: 0, part: Part::Main },
            changes: Vec::new(),
            texel_format: None,
        });
    }
    Ok(groups)
}

fn conflict(first: &str, Resource { name, group, binding, .. }: &Resource) -> Diagnostic {
    let message = format!("no one layout has both `{first}` and `{name}` at `@group({group}) @binding({binding})`");
    Diagnostic::unsupported(UNSUPPORTED_RESOURCE, message)
        .help("choose the entry points of one pipeline with `--only NAME`")
}

/// What a slot must take for two variables of different entry points, if anything serves both.
fn serving_both(mut one: ResourceKind, mut other: ResourceKind) -> Option<ResourceKind> {
    use ResourceKind::{Buffer, Sampler, Texture};
    match (&mut one, &mut other) {
        // A pipeline refuses a size below its own, and a bind group one above its buffer's. With 0, each draw is checked.
        (Buffer { min_bytes: a, .. }, Buffer { min_bytes: b, .. }) if a != b => (*a, *b) = (0, 0),
        (Sampler { may_filter: a, .. }, Sampler { may_filter: b, .. }) if a != b => (*a, *b) = (false, false),
        (Texture { is_sampled: a, .. }, Texture { is_sampled: b, .. }) if a != b => (*a, *b) = (true, true),
        _ => {}
    }
    (one == other).then_some(one)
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
