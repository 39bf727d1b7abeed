//! What no pipeline layout can hold.

use spirea_back::descriptor::{Descriptor, Source};
use spirea_back::link::Fault;
use spirea_back::refusal::LINK_CONFLICT;
use spirea_back::resource::{Access, Resource};
use spirea_diagnostic::Diagnostic;
use spirea_ir::Module;
use spirea_ir::analysis::Usage;

use crate::context::Context;
use crate::reflection::data::{BindingLayout, BufferType, Stage};
use crate::reflection::{Finished, layout};
use crate::refusal::{LAYOUT_CONFLICT, UNBINDABLE_FORMAT};

/// Two uses of one slot that need different entries in the layout.
pub(super) struct Conflict {
    subject: String,
    sides: [Side; 2],
    is_written_beside_vertex_shader: bool,
}

struct Side {
    module: usize,
    origin: u32,
    kind: String,
}

pub(super) fn find(modules: &[Finished<'_>]) -> Option<Conflict> {
    if let [only] = modules
        && only.m.entry_points.len() == 1
    {
        return None;
    }
    let mut used = Vec::new();
    for (index, module) in modules.iter().enumerate() {
        used.extend(module.cx.resources.iter().filter(|it| module.visibility[it.global] != 0).map(|it| (index, it)));
    }
    used.retain(|it| it.1.slot.is_some());
    used.sort_by_key(|it| it.1.slot);
    let kind =
        |(module, resource): (usize, &Resource)| describe(layout(modules[module].m, modules[module].cx, resource));
    let pair = used.windows(2).find(|pair| pair[0].1.slot == pair[1].1.slot && kind(pair[0]) != kind(pair[1]))?;
    let side = |(module, resource): (usize, &Resource)| Side {
        module,
        origin: first_use(modules[module].m, resource),
        kind: kind((module, resource)),
    };
    let subject = match pair[0].1.source {
        Source::Descriptor { descriptor: Descriptor { set, binding }, .. } => format!("set {set}, binding {binding}"),
        _ => "a binding".to_owned(),
    };
    let is_in_vertex_shader =
        |it: &(usize, &Resource)| modules[it.0].visibility[it.1.global] & Stage::Vertex.flag() != 0;
    Some(Conflict {
        subject,
        sides: [side(pair[0]), side(pair[1])],
        is_written_beside_vertex_shader: pair.iter().any(is_in_vertex_shader)
            && pair.iter().any(|it| it.1.access != Access::Read),
    })
}

fn first_use(m: &Module, resource: &Resource) -> u32 {
    let usage = Usage::of(m);
    let used = &usage.globals[resource.global];
    used.first_write.or(used.first_use).unwrap_or(m[m.globals[resource.global].place].origin)
}

/// Says all that two variables must have in common to share an entry.
fn describe(layout: BindingLayout) -> String {
    match layout {
        BindingLayout::Buffer { ty: BufferType::Uniform, .. } => "a uniform buffer".to_owned(),
        BindingLayout::Buffer { ty: BufferType::Storage, .. } => "a writable storage buffer".to_owned(),
        BindingLayout::Buffer { .. } => "a read-only storage buffer".to_owned(),
        BindingLayout::Sampler { ty } => format!("a {} sampler", ty.name()),
        BindingLayout::Texture { sample_type, view_dimension, multisampled } => format!(
            "a {}{} texture of {}",
            if multisampled { "multisampled " } else { "" },
            view_dimension.name(),
            sample_type.name().trim_start_matches("unfilterable-"),
        ),
        BindingLayout::StorageTexture { access, format, view_dimension } => {
            format!("a {} {} storage texture of {format}", access.name(), view_dimension.name())
        }
        BindingLayout::ExternalTexture {} => "an external texture".to_owned(),
    }
}

impl Conflict {
    /// An error at each side.
    pub(super) fn errors(&self) -> Vec<Fault> {
        let help = if self.is_written_beside_vertex_shader {
            "a vertex shader cannot share a binding with a shader that writes it; write to another resource, or in another pass"
        } else {
            "give each use a binding of its own"
        };
        let error = |[own, other]: [&Side; 2]| {
            let message = format_args!("{} is {} here, and {} in another shader", self.subject, own.kind, other.kind);
            (own.module, Diagnostic::unsupported(LINK_CONFLICT, message).at(own.origin).help(help))
        };
        let [first, second] = &self.sides;
        vec![error([first, second]), error([second, first])]
    }

    /// For one module, whose entry points need not be meant for one pipeline.
    pub(super) fn warning(&self) -> Diagnostic {
        let Self { subject, sides: [first, second], .. } = self;
        let message = format_args!("{subject} is {} here, but the reflection's layout has {}", second.kind, first.kind);
        Diagnostic::warning(LAYOUT_CONFLICT, message)
            .at(second.origin)
            .related(first.origin, "another entry point uses it here")
            .help("`--only NAME` translates only the entry points of one pipeline")
    }
}

/// A warning of the first storage texture that WGSL can declare and WebGPU cannot bind.
pub(super) fn unbindable_format(m: &Module, cx: &Context) -> Option<Diagnostic> {
    let resource = cx.resources.iter().find(|it| cx.format_of(it).is_some_and(|format| !format.allows(it.access)))?;
    let message = format_args!("WebGPU cannot bind {}", describe(layout(m, cx, resource)));
    let warning = Diagnostic::warning(UNBINDABLE_FORMAT, message).at(first_use(m, resource));
    Some(warning.help("read one texture and write another, or use a format such as r32float or rgba16float"))
}
