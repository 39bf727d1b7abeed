//! What the passes work out that has no place in the IR.

use std::collections::BTreeMap;

use spirea_back::approximation::Approximation;
use spirea_back::descriptor::Descriptor;
use spirea_back::link::Passing;
use spirea_back::lower::interface::draw_parameters::DrawParameter;
use spirea_back::report::{Report, Target};
use spirea_back::resource::Resource;
use spirea_back::signature::{Signature, Varying};
use spirea_diagnostic::Code;
use spirea_ir::analysis::Usage;
use spirea_ir::{FixedConstant, GlobalId, Length, Module, Result, Type, Value};

use crate::options::{Options, Version};

pub(crate) const MSL: Target = Target { language: "MSL", api: "Metal" };

/// The MSL back end, with what it knows of one module.
pub struct Context {
    pub(crate) options: Options,
    pub(crate) agreement: Agreement,
    pub(crate) report: Report,
    pub(crate) resources: Vec<Resource>,
    /// For each entry point, its built-in inputs and all its outputs.
    pub(crate) signatures: Vec<Signature>,
    /// For each entry point, its other inputs.
    pub(crate) stage_ins: Vec<StageIn>,
    /// Those that the module reads.
    pub(crate) draw_parameters: Vec<DrawParameter>,
    pub(crate) buffer_sizes: Vec<SizeEntry>,
    /// The storage images that have become buffers.
    pub(crate) image_buffers: Vec<Descriptor>,
    /// The overrides that the host can no longer set, with their defaults.
    pub(crate) fixed_constants: Vec<FixedConstant>,
    /// Whether the module restricts arithmetic on floats.
    pub(crate) needs_precise_math: bool,
    pub(crate) has_volatile_addresses: bool,
    /// How globals are used, as the last pass that has asked found it.
    pub(crate) usage: Option<Usage>,
    /// Where the resources are, in the order of that.
    pub(crate) bindings: Vec<Binding>,
    /// The set and the buffer index of each.
    pub(crate) argument_buffers: Vec<(u32, u32)>,
}

/// What a module must do for the sake of the others. The default asks nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Agreement {
    /// By location, what a vertex shader must give where it would give something else.
    pub(crate) varyings: BTreeMap<u32, Passing>,
    /// The storage images that some stage keeps in buffers.
    pub(crate) image_buffers: Vec<Descriptor>,
}

/// The struct of an entry point's inputs that are at locations.
#[derive(Default)]
pub(crate) struct StageIn {
    /// There is none without members.
    pub global: Option<GlobalId>,
    pub members: Vec<Varying>,
    /// The indices of those that the shader interpolates itself.
    pub interpolants: Vec<usize>,
}

/// Where the host puts the size of a buffer, in words. That of element `i` of an array is `stride * i` further on.
#[derive(Clone, Copy)]
pub(crate) struct SizeEntry {
    pub buffer: Resource,
    /// A literal of its own, which gets its value once the buffer has its index.
    pub index: Value,
    pub stride: u32,
}

/// A range of indices of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Home {
    Buffers,
    Textures,
    Samplers,
    Colors,
    /// The ids in the argument buffer of this set.
    Set(u32),
}

/// A resource with its index, or with the first of its array.
#[derive(Clone, Copy)]
pub(crate) struct Binding {
    pub resource: Resource,
    pub home: Home,
    pub index: u32,
    /// Whether it is an array in an argument buffer of its own, which has the index.
    pub is_table: bool,
    pub is_used: bool,
}

impl Context {
    pub(crate) fn of(m: &Module, options: &Options, agreement: &Agreement, allowed: Vec<Approximation>) -> Self {
        Self {
            options: options.clone(),
            agreement: agreement.clone(),
            report: Report::new(MSL, allowed, options.strict),
            resources: Resource::all(m),
            signatures: Vec::new(),
            stage_ins: Vec::new(),
            draw_parameters: Vec::new(),
            buffer_sizes: Vec::new(),
            image_buffers: Vec::new(),
            fixed_constants: Vec::new(),
            needs_precise_math: false,
            has_volatile_addresses: false,
            usage: None,
            bindings: Vec::new(),
            argument_buffers: Vec::new(),
        }
    }

    /// How the code that is written uses globals.
    pub(crate) fn final_usage(&self) -> &Usage {
        self.usage.as_ref().expect("the last pass leaves it")
    }

    /// Refuses the current instruction, which is one of these `features`, in a version before `first`.
    pub(crate) fn require(&self, m: &Module, first: Version, code: &'static Code, features: &str) -> Result {
        let version = self.options.version;
        if version >= first {
            return Ok(());
        }
        let error = m.refuse(code, format_args!("MSL {version} has no {features}"));
        Err(error.help(format_args!("`--msl-version {first}` has them")))
    }
}

/// The type of each descriptor of a resource, and the length of their array if it is one.
pub(crate) fn descriptors_of(m: &Module, global: GlobalId) -> (Type, Option<Length>) {
    let ty = m.ty(m.globals[global].place);
    match m.types.as_array(ty) {
        // An array of numbers is one buffer of words.
        Some(array) if !array.element.is_scalar_or_vector() => (array.element, Some(array.length)),
        _ => (ty, None),
    }
}
