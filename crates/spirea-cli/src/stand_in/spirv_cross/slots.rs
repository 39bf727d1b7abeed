//! Puts resources where a host that was written for SPIRV-Cross binds them.

use std::collections::BTreeMap;

use spirea::msl::{Descriptor, Part, Source};
use spirea::reflection::{self, DescriptorType, Reflection};
use spirea::tool::Declarations;

/// Where SPIRV-Cross wants the sizes of buffers in Metal.
const BUFFER_SIZES: u32 = 25;

/// Each has indices of its own in Metal.
#[derive(Clone, Copy)]
enum Table {
    Buffers,
    Textures,
    Samplers,
}

fn source(descriptor: &reflection::Descriptor, part: Part) -> Source {
    Source::Descriptor { descriptor: Descriptor { set: descriptor.set, binding: descriptor.binding }, element: 0, part }
}

fn parts(module: &Reflection, descriptor: &reflection::Descriptor) -> &'static [(Part, Table)] {
    let is_its_texture = |it: &reflection::Descriptor| {
        (it.set, it.binding) == (descriptor.set, descriptor.binding) && it.image.is_some()
    };
    match descriptor.descriptor_type {
        DescriptorType::CombinedImageSampler => &[(Part::Main, Table::Textures), (Part::Sampler, Table::Samplers)],
        // HLSL spells a combined image sampler as a texture and a sampler with one binding.
        DescriptorType::Sampler if module.descriptors.iter().any(is_its_texture) => &[(Part::Sampler, Table::Samplers)],
        DescriptorType::Sampler => &[(Part::Main, Table::Samplers)],
        _ if descriptor.image.is_some() => &[(Part::Main, Table::Textures)],
        _ => &[(Part::Main, Table::Buffers)],
    }
}

/// Each descriptor has its binding, whatever its set.
pub(super) fn by_binding(module: &Reflection) -> BTreeMap<Source, u32> {
    let each_part = |it| parts(module, it).iter().map(move |&(part, _)| (source(it, part), it.binding));
    module.descriptors.iter().flat_map(each_part).collect()
}

/// The resources that are used take the next free indices, in the order of their ids.
pub(super) fn in_metal(
    module: &Reflection,
    declarations: &Declarations,
    keeps_bindings: bool,
) -> BTreeMap<Source, u32> {
    let mut slots = if keeps_bindings { by_binding(module) } else { BTreeMap::new() };
    let mut next = [0u32; 3];
    let mut place = |source, table: Table, count: u32| {
        slots.entry(source).or_insert_with(|| {
            let index = next[table as usize];
            next[table as usize] = index.saturating_add(count);
            index
        });
    };
    for &resource in &declarations.resources {
        if resource.is_none() && module.push_constants.iter().any(|it| !it.entry_points.is_empty()) {
            place(Source::PushConstants, Table::Buffers, 1);
        }
        let is_it =
            |it: &&reflection::Descriptor| Some((it.set, it.binding)) == resource && !it.entry_points.is_empty();
        for descriptor in module.descriptors.iter().filter(is_it) {
            let count = descriptor.count.and_then(|it| it.value).and_then(|it| it.try_into().ok()).unwrap_or(1);
            parts(module, descriptor).iter().for_each(|&(part, table)| place(source(descriptor, part), table, count));
        }
    }
    slots.insert(Source::BufferSizes, BUFFER_SIZES);
    slots
}
