//! What the passes work out that is WGSL's own, and so has no place in the IR.

use spirea_diagnostic::Diagnostic;
use spirea_ir::*;

use crate::link::Agreement;
use crate::{Approximation, Descriptor, DescriptorOptions, Options, Part, Slot, Source, StorageFormat};

pub(crate) struct Context<'o> {
    pub options: &'o Options,
    pub agreement: Agreement,
    pub warnings: Vec<Diagnostic>,
    /// Each global that the host binds, used or not.
    pub resources: Vec<Resource>,
    /// Each texture, or array of them, with the type that it has in SPIR-V, in order.
    declared_textures: Vec<((Source, GlobalId), Texture)>,
    /// One for each entry point.
    pub signatures: Vec<Signature>,
    /// How resources are used, which the interface pass works out and does not change.
    pub resource_usage: Option<analysis::Usage>,
    pub enables: Vec<Enable>,
    /// The uniformity rules to turn off. SPIR-V only leaves the result undefined where they are broken.
    pub silenced: Vec<&'static str>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Resource {
    pub global: GlobalId,
    pub source: Source,
    /// Set by the last pass. Immediates have none.
    pub slot: Option<Slot>,
    pub access: Access,
    /// Of a storage texture.
    pub format: Option<StorageFormat>,
    /// The fewest bytes that a buffer may have.
    pub min_size: u32,
    /// Of a sampler that is used.
    pub role: Option<SamplerRole>,
    /// Of a texture: whether a filtering sampler reads it.
    pub is_filtered: bool,
}

impl Resource {
    pub(crate) fn new(global: GlobalId, source: Source) -> Self {
        Self {
            global,
            source,
            slot: None,
            access: Access::Read,
            format: None,
            min_size: 0,
            role: None,
            is_filtered: false,
        }
    }

    pub(crate) fn descriptor(&self) -> Option<Descriptor> {
        if let Source::Descriptor { descriptor, .. } = self.source { Some(descriptor) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    Write,
    ReadWrite,
}

/// What a sampler is used for. WebGPU needs a binding for each role, and the least keeps the descriptor's own slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum SamplerRole {
    Filtering,
    /// It reads a texture that WebGPU cannot filter.
    NonFiltering,
    Comparison,
}

impl SamplerRole {
    pub(crate) const ALL: [Self; 3] = [Self::Filtering, Self::NonFiltering, Self::Comparison];
}

#[derive(Debug, Default)]
pub(crate) struct Signature {
    /// One for each parameter.
    pub inputs: Vec<Varying>,
    /// One for the result, or for each of its members if there are several.
    pub outputs: Vec<Varying>,
}

/// One input or output of an entry point: a built-in, or a scalar or vector at a location.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Varying {
    pub name: Name,
    pub ty: Type,
    pub built_in: Option<&'static str>,
    pub io: Io,
    /// Whether it is one of the two outputs of dual-source blending.
    pub is_blend_source: bool,
    /// That of its variable.
    pub origin: u32,
}

/// An extension of WGSL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Enable {
    ClipDistances,
    DualSourceBlending,
    F16,
    PrimitiveIndex,
    Subgroups,
}

impl Enable {
    pub(crate) fn name(self) -> &'static str {
        ["clip_distances", "dual_source_blending", "f16", "primitive_index", "subgroups"][self as usize]
    }

    /// The feature that a device needs for it.
    pub(crate) fn feature(self) -> &'static str {
        ["clip-distances", "dual-source-blending", "shader-f16", "primitive-index", "subgroups"][self as usize]
    }
}

impl<'o> Context<'o> {
    pub(crate) fn new(m: &Module, options: &'o Options) -> Self {
        let resource = |(id, global): (GlobalId, &Global)| match (global.space, global.binding) {
            (Space::PushConstant, _) => Some(Resource::new(id, Source::PushConstants)),
            (Space::Uniform | Space::Storage | Space::Handle, binding) => {
                let Binding { set, binding } = binding.unwrap_or_default();
                let descriptor = Descriptor { set, binding };
                Some(Resource::new(id, Source::Descriptor { descriptor, element: 0, part: Part::Main }))
            }
            _ => None,
        };
        let resources: Vec<_> = m.globals.iter().filter_map(resource).collect();
        let texture = |it: &Resource| match m.types.without_arrays(m.ty(m.globals[it.global].place)) {
            Type::Texture(texture) | Type::Combined(texture) => Some(((it.source, it.global), texture)),
            _ => None,
        };
        let mut declared_textures: Vec<_> = resources.iter().filter_map(texture).collect();
        declared_textures.sort_by_key(|it| it.0);
        Self {
            options,
            agreement: Agreement::default(),
            warnings: Vec::new(),
            declared_textures,
            resources,
            signatures: Vec::new(),
            resource_usage: None,
            enables: Vec::new(),
            silenced: Vec::new(),
        }
    }

    /// For each global, whether it is a resource that nothing writes.
    pub(crate) fn read_only(&self, m: &Module) -> Table<GlobalId, bool> {
        let mut is_read_only = m.globals.small_table();
        self.resources.iter().for_each(|resource| is_read_only[resource.global] = resource.access == Access::Read);
        is_read_only
    }

    /// The type that a texture, or the array that it was split from, has in SPIR-V.
    pub(crate) fn declared_texture(&self, resource: &Resource) -> Option<Texture> {
        let source = Source::Descriptor { descriptor: resource.descriptor()?, element: 0, part: Part::Main };
        let all = &self.declared_textures;
        let own = all.binary_search_by_key(&(source, resource.global), |it| it.0);
        let found = all.get(own.unwrap_or_else(|_| all.partition_point(|it| it.0.0 < source)));
        found.filter(|it| it.0.0 == source).map(|it| it.1)
    }

    pub(crate) fn options_of(&self, resource: &Resource) -> DescriptorOptions {
        resource.descriptor().and_then(|it| self.options.descriptors.get(&it)).cloned().unwrap_or_default()
    }

    pub(crate) fn enable(&mut self, enable: Enable) {
        add_once(&mut self.enables, enable);
    }

    /// Warns, once, that the current instruction needs `approximation`; or refuses it.
    pub(crate) fn approximate(&mut self, m: &Module, approximation: Approximation) -> Result {
        let (code, is_default, lack) = approximation.row();
        if !(self.options.allow.contains(&approximation) || is_default && !self.options.strict) {
            let help =
                format_args!("`--allow {approximation}` goes on without it; `spirea explain {approximation}` says how");
            return Err(m.refuse(code, lack).help(help));
        }
        if !self.warnings.iter().any(|warning| warning.code == code) {
            self.warnings.push(Diagnostic::warning(code, format_args!("{lack}, so results may differ")).at(m.here()));
        }
        Ok(())
    }
}

pub(crate) fn add_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
