//! What the passes work out that has no place in the IR.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use spirea_back::approximation::Approximation;
use spirea_back::descriptor::{Descriptor, Part, Source};
use spirea_back::link::Passing;
use spirea_back::lower::interface::carried::Carriers;
use spirea_back::lower::interface::draw_parameters::DrawParameter;
use spirea_back::printf::PrintFormat;
use spirea_back::report::{Report, Target};
use spirea_back::resource::Resource;
use spirea_back::signature::Signature;
use spirea_ir::analysis::Usage;
use spirea_ir::{GlobalId, Module, Texture, Type, Value};
use spirea_wgsl_spec::Enable;

use crate::formats::StorageFormat;
use crate::options::{DescriptorOptions, Options};

pub(crate) const WGSL: Target = Target { language: "WGSL", api: "WebGPU" };

pub(crate) struct Context {
    pub options: Options,
    pub agreement: Agreement,
    pub report: Report,
    pub resources: Vec<Resource>,
    /// Of each storage texture.
    pub formats: FxHashMap<GlobalId, StorageFormat>,
    /// Of each texel buffer or storage image that has become a storage buffer.
    pub texel_formats: FxHashMap<GlobalId, StorageFormat>,
    /// Each texture, or array of them, with the type that it has in SPIR-V, in order.
    declared_textures: Vec<((Source, GlobalId), Texture)>,
    /// One for each entry point.
    pub signatures: SmallVec<[Signature; 1]>,
    pub carriers: Carriers,
    pub reads_clip_distances: bool,
    /// Those that the module reads.
    pub draw_parameters: Vec<DrawParameter>,
    pub print_formats: Vec<PrintFormat>,
    /// For each override whose default is not finite, that default. A finite one stands for it.
    pub lost_infinities: FxHashMap<Value, f64>,
    /// How resources are used, which the interface pass works out and does not change.
    pub resource_usage: Option<Usage>,
    /// The barriers that only order memory, and whose work can wait until the workgroup next does.
    pub deferrable_barriers: FxHashSet<Value>,
    pub enables: Vec<Enable>,
    /// The uniformity rules to turn off. SPIR-V only leaves the result undefined where they are broken.
    pub silenced: Vec<&'static str>,
}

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

pub(crate) static NO_AGREEMENT: Agreement =
    Agreement { varyings: BTreeMap::new(), widened: BTreeSet::new(), read_write: BTreeSet::new() };

impl Context {
    pub(crate) fn new(m: &Module, options: &Options, agreement: &Agreement, allowed: Vec<Approximation>) -> Self {
        let resources = Resource::all(m);
        let texture = |it: &Resource| match m.types.without_arrays(m.ty(m.globals[it.global].place)) {
            Type::Texture(texture) | Type::Combined(texture) => Some(((it.source, it.global), texture)),
            _ => None,
        };
        let mut declared_textures: Vec<_> = resources.iter().filter_map(texture).collect();
        declared_textures.sort_by_key(|it| it.0);
        Self {
            options: options.clone(),
            agreement: agreement.clone(),
            report: Report::new(WGSL, allowed, options.strict),
            resources,
            formats: FxHashMap::default(),
            texel_formats: FxHashMap::default(),
            declared_textures,
            signatures: SmallVec::new(),
            carriers: Carriers { first_location: options.built_in_location, added: Vec::new() },
            reads_clip_distances: false,
            draw_parameters: Vec::new(),
            print_formats: Vec::new(),
            lost_infinities: FxHashMap::default(),
            resource_usage: None,
            deferrable_barriers: FxHashSet::default(),
            enables: Vec::new(),
            silenced: Vec::new(),
        }
    }

    pub(crate) fn format_of(&self, resource: &Resource) -> Option<StorageFormat> {
        self.formats.get(&resource.global).copied()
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
}

pub(crate) fn add_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
