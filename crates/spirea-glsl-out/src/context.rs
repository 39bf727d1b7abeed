//! What the passes work out that has no place in the IR.

use std::collections::BTreeMap;

use smallvec::SmallVec;
use spirea_back::approximation::Approximation;
use spirea_back::link::Passing;
use spirea_back::lower::interface::draw_parameters::DrawParameter;
use spirea_back::report::Report;
use spirea_back::resource::Resource;
use spirea_back::signature::Signature;
use spirea_ir::analysis::Usage;
use spirea_ir::{GlobalId, Kind, Module, Name, Scalar};

use crate::bindings::{Binding, Reference};
use crate::features::Features;
use crate::options::OutputOptions;
use crate::version::Version;

/// What the two stages of a program must say of their varyings, by location.
#[derive(Clone, Default, PartialEq)]
pub struct Agreement {
    /// What the vertex shader must give where it would give something else.
    pub(crate) outputs: BTreeMap<u32, Passing>,
    /// Where the fragment shader must repeat `invariant`.
    pub(crate) invariants: Vec<u32>,
}

/// The back end, with what it knows of one module.
pub struct Context {
    pub(crate) options: OutputOptions,
    pub(crate) agreement: Agreement,
    pub(crate) report: Report,
    pub(crate) features: Features,
    pub(crate) resources: Vec<Resource>,
    /// How globals are used, from when the interface has been lowered until the resources have.
    pub(crate) usage: Option<Usage>,
    pub(crate) bindings: Vec<Binding>,
    pub(crate) references: Vec<Reference>,
    /// The inputs and outputs to declare, with the built-ins that are used.
    pub(crate) interface: SmallVec<[GlobalId; 16]>,
    /// Those at locations, for linking. Vulkan needs none.
    pub(crate) signature: Signature,
    /// The plain uniforms.
    pub(crate) draw_parameters: Vec<(DrawParameter, GlobalId)>,
    pub(crate) is_per_sample: bool,
    /// The private and the shared variables to declare.
    pub(crate) variables: Vec<GlobalId>,
    /// Whether a `Let` that is marked precise is declared so.
    pub(crate) keeps_precise: bool,
    /// The specialization constants, before any is held in another type.
    pub(crate) constants: Vec<(u32, Name, f64)>,
}

impl Context {
    pub(crate) fn of(m: &Module, options: &OutputOptions, agreement: &Agreement, allowed: Vec<Approximation>) -> Self {
        Self {
            options: options.clone(),
            agreement: agreement.clone(),
            report: Report::new(options.version.target(), allowed, options.strict),
            features: Features::new(options.version, options.subgroups || options.version.is_vulkan()),
            resources: Resource::all(m),
            usage: None,
            bindings: Vec::new(),
            references: Vec::new(),
            interface: SmallVec::new(),
            signature: Signature::default(),
            draw_parameters: Vec::new(),
            is_per_sample: false,
            variables: Vec::new(),
            keeps_precise: false,
            constants: Vec::new(),
        }
    }

    pub(crate) fn version(&self) -> Version {
        self.options.version
    }

    pub(crate) fn is_vulkan(&self) -> bool {
        self.version().is_vulkan()
    }

    /// Tells the numbers that are not emulated. Nothing can emulate a double.
    pub(crate) fn has_scalar(&self) -> fn(Scalar) -> bool {
        match self.version() {
            Version::Vulkan => |_| true,
            version if version.is_es() => |it| matches!(it.bits, 1 | 32),
            _ => |it| matches!(it.bits, 1 | 32) || it == Scalar { kind: Kind::Float, bits: 64 },
        }
    }
}
