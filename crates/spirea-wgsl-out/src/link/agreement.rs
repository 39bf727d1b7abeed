//! What each stage must make of a resource so that one layout serves them all.

use std::collections::BTreeMap;

use spirea_back::descriptor::Source;
use spirea_back::link::Passing;
use spirea_back::resource::{Access, Resource};
use spirea_back::runner::Lowered;
use spirea_ir::analysis::Usage;
use spirea_ir::{Dim, Space, Stage, Type};

use crate::context::{Agreement, Context};
use crate::formats::StorageFormat;
use crate::options::Options;

/// One variable that a module uses.
struct View<'a> {
    resource: &'a Resource,
    format: Option<StorageFormat>,
    /// The format of an image or a texel buffer that has become a storage buffer.
    texel_format: Option<StorageFormat>,
    ty: Type,
    space: Space,
    is_in_vertex_shader: bool,
}

fn views<'a>(modules: &'a [Lowered<Context>]) -> Vec<View<'a>> {
    let mut views = Vec::new();
    for Lowered { m, cx } in modules {
        let usage = Usage::of(m);
        let mut is_in_vertex_shader = m.globals.side_table();
        for entry in m.entry_points.iter().filter(|entry| entry.stage == Stage::Vertex) {
            usage.globals_of(m, entry.function).into_iter().for_each(|global| is_in_vertex_shader[global] = true);
        }
        views.extend(cx.resources.iter().filter(|it| usage.is_used(it.global)).map(|resource| {
            let global = &m.globals[resource.global];
            let is_in_vertex_shader = is_in_vertex_shader[resource.global];
            View {
                resource,
                format: cx.format_of(resource),
                texel_format: cx.texel_formats.get(&resource.global).copied(),
                ty: m.ty(global.place),
                space: global.space,
                is_in_vertex_shader,
            }
        }));
    }
    views.sort_by_key(|it| it.resource.source);
    views
}

/// Gives each resource the type that the most demanding of its users needs.
pub(super) fn resources(
    modules: &[Lowered<Context>],
    options: &Options,
    varyings: BTreeMap<u32, Passing>,
) -> (Agreement, Options) {
    let mut agreement = Agreement { varyings, ..Agreement::default() };
    let mut options = options.clone();
    for views in views(modules).chunk_by(|a, b| a.resource.source == b.resource.source) {
        let source = views[0].resource.source;
        let Source::Descriptor { descriptor, .. } = source else {
            // The host should not have to give the push constants in two ways.
            options.immediates &= !differ(views.iter().map(|it| it.space));
            continue;
        };
        let textures =
            views.iter().filter_map(|it| if let Type::Texture(texture) = it.ty { Some(texture) } else { None });
        if differ(textures.clone().map(|it| it.is_depth)) {
            options.descriptors.entry(descriptor).or_default().is_depth = true;
        }
        if differ(textures.clone().map(|it| it.dim == Dim::Dim1D)) {
            agreement.widened.insert(descriptor);
        }
        let texel_format = views.iter().find_map(|it| it.texel_format);
        if texel_format.is_some() && textures.clone().next().is_some() {
            let options = options.descriptors.entry(descriptor).or_default();
            options.is_image_buffer = true;
            options.storage_format = texel_format;
        }
        let format = views.iter().find_map(|it| it.format).filter(|_| texel_format.is_none());
        if differ(textures.map(|it| it.storage.is_some())) && format.is_some() {
            options.descriptors.entry(descriptor).or_default().storage_format = format;
        }
        if differ(views.iter().map(|it| it.resource.access))
            && format.is_none_or(|it| it.allows(Access::ReadWrite))
            && views.iter().all(|it| !it.is_in_vertex_shader)
        {
            agreement.read_write.insert(source);
        }
    }
    (agreement, options)
}

fn differ<T: PartialEq>(mut items: impl Iterator<Item = T>) -> bool {
    items.next().is_some_and(|first| items.any(|item| item != first))
}
