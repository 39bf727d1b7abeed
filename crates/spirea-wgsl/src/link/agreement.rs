//! What each stage must do so that the others fit it.

use std::collections::{BTreeMap, BTreeSet};

use spirea_diagnostic::Diagnostic;
use spirea_ir::analysis::Usage;
use spirea_ir::{Dim, Interpolation, Sampling, Space, Stage, Type};

use super::{Fault, Lowered, place};
use crate::context::{Access, Resource, Varying};
use crate::refusal::{LINK_CONFLICT, UNWRITTEN_INPUT};
use crate::write::numeric_type;
use crate::{Descriptor, Options, Source};

/// What a module must do for the sake of the others, beyond what [`Options`] can ask. The default asks nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Agreement {
    /// By location, what a vertex shader must give where it would give something else.
    pub varyings: BTreeMap<u32, Passing>,
    /// The 1D textures that must be 2D.
    pub widened: BTreeSet<Descriptor>,
    /// The buffers and storage textures that must be `read_write`.
    pub read_write: BTreeSet<Source>,
}

/// All that both stages must say alike about a varying.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Passing {
    pub ty: Type,
    pub interpolation: Interpolation,
    pub sampling: Sampling,
}

impl Passing {
    fn of(varying: &Varying) -> Self {
        Self { ty: varying.ty, interpolation: varying.io.interpolation, sampling: varying.io.sampling }
    }
}

/// The varyings of each entry point of `stage`, with the index of its module.
fn varyings_of<'a>(modules: &'a [Lowered<'_>], stage: Stage) -> Vec<(usize, &'a [Varying])> {
    let mut found = Vec::new();
    for (index, Lowered { m, cx }) in modules.iter().enumerate() {
        let signatures = m.entry_points.iter().zip(&cx.signatures).filter(|it| it.0.stage == stage);
        found
            .extend(signatures.map(|(_, it)| (index, if stage == Stage::Vertex { &*it.outputs } else { &*it.inputs })));
    }
    found
}

/// Each input of a fragment shader at a location, with the index of its module.
fn inputs<'a>(modules: &'a [Lowered<'_>]) -> impl Iterator<Item = (u32, usize, &'a Varying)> {
    let located =
        |(module, all): (usize, &'a [Varying])| all.iter().filter_map(move |it| Some((it.io.location?, module, it)));
    varyings_of(modules, Stage::Fragment).into_iter().flat_map(located)
}

fn at(varyings: &[Varying], location: u32) -> Option<&Varying> {
    varyings.iter().find(|it| it.io.location == Some(location))
}

/// Makes each output of a vertex shader what the fragment shader takes, as Vulkan does.
pub(super) fn varyings(modules: &[Lowered<'_>]) -> Result<BTreeMap<u32, Passing>, Vec<Fault>> {
    let vertex_shaders = varyings_of(modules, Stage::Vertex);
    let (mut first_readers, mut changed) = (BTreeMap::new(), BTreeMap::new());
    for (location, module, input) in inputs(modules).filter(|_| !vertex_shaders.is_empty()) {
        let first = *first_readers.entry(location).or_insert((module, input));
        if Passing::of(first.1) != Passing::of(input) {
            let help = "link each fragment shader by itself; `--only NAME` picks one of a module";
            return Err(conflict(location, [("read", first), ("read", (module, input))], help));
        }
        for &(writer, outputs) in &vertex_shaders {
            let output = at(outputs, location);
            let numbers = |it: &Varying| it.ty.scalar().map(|scalar| (scalar.is_integer(), scalar.bits));
            if let Some(output) = output.filter(|output| numbers(output) != numbers(input)) {
                let help = "Vulkan does not convert between these either; give both the same type";
                return Err(conflict(location, [("written", (writer, output)), ("read", (module, input))], help));
            }
            if output.map(Passing::of) != Some(Passing::of(input)) {
                changed.insert(location, Passing::of(input));
            }
        }
    }
    Ok(changed)
}

fn conflict(location: u32, sides: [(&str, (usize, &Varying)); 2], help: &str) -> Vec<Fault> {
    let describe = |(verb, (_, varying)): (&str, (usize, &Varying))| {
        let kind = ["", "linear ", "flat "][varying.io.interpolation as usize];
        let sampling = ["", " at the centroid", " at each sample"][varying.io.sampling as usize];
        format!("{verb} as {kind}`{}`{sampling}", numeric_type(varying.ty))
    };
    let fault = |(own, other): (usize, usize)| {
        let (here, there, (module, varying)) = (describe(sides[own]), describe(sides[other]), sides[own].1);
        let message = format_args!("location {location} is {here} here, and {there} in another shader");
        (module, Diagnostic::unsupported(LINK_CONFLICT, message).at(place(varying.origin)).help(help))
    };
    [(0, 1), (1, 0)].map(fault).into()
}

/// A warning for each input of a fragment shader that gets zeros.
pub(super) fn unwritten_inputs(modules: &[Lowered<'_>]) -> Vec<Fault> {
    let vertex_shaders = varyings_of(modules, Stage::Vertex);
    let warning = |(location, module, input): (u32, usize, &Varying)| {
        let widths = vertex_shaders.iter().map(|it| at(it.1, location).map_or(0, |output| output.ty.components()));
        let message = match widths.min().filter(|&written| written < input.ty.components())? {
            0 => format!("the vertex shader has no output at location {location}, so this input is 0"),
            written => {
                format!("the vertex shader gives {written} of the components at location {location}, so the rest are 0")
            }
        };
        Some((module, Diagnostic::warning(UNWRITTEN_INPUT, message).at(place(input.origin))))
    };
    inputs(modules).filter_map(warning).collect()
}

/// One variable that a module uses.
struct View<'a> {
    resource: &'a Resource,
    ty: Type,
    space: Space,
    is_in_vertex_shader: bool,
}

fn views<'a>(modules: &'a [Lowered<'_>]) -> Vec<View<'a>> {
    let mut views = Vec::new();
    for Lowered { m, cx } in modules {
        let (usage, mut is_in_vertex_shader) = (Usage::of(m), m.globals.side_table());
        for entry in m.entry_points.iter().filter(|entry| entry.stage == Stage::Vertex) {
            usage.globals_of(m, entry.function).into_iter().for_each(|global| is_in_vertex_shader[global] = true);
        }
        views.extend(cx.resources.iter().filter(|it| usage.is_used(it.global)).map(|resource| {
            let global = &m.globals[resource.global];
            let is_in_vertex_shader = is_in_vertex_shader[resource.global];
            View { resource, ty: m.ty(global.place), space: global.space, is_in_vertex_shader }
        }));
    }
    views.sort_by_key(|it| it.resource.source);
    views
}

/// Gives each resource the type that the most demanding of its users needs.
pub(super) fn resources(
    modules: &[Lowered<'_>],
    options: &Options,
    varyings: BTreeMap<u32, Passing>,
) -> (Agreement, Options) {
    let (mut agreement, mut options) = (Agreement { varyings, ..Agreement::default() }, options.clone());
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
        let format = views.iter().find_map(|it| it.resource.format);
        if differ(textures.map(|it| it.storage.is_some())) {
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
