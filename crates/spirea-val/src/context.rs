//! What every rule can see: the analysed module and the options.

use std::ops::Deref;

use spirea_spirv::grammar::{AddressingModel, Capability, Extension};
use spirea_spirv::{Api, Id, Program, TargetEnv};

use crate::options::Options;
use crate::origin::{Origin, Origins};

pub(crate) struct Context<'v> {
    pub program: &'v Program<'v>,
    pub options: &'v Options,
    origins: Origins,
    api: Api,
}

impl<'v> Context<'v> {
    pub(crate) fn new(program: &'v Program<'v>, options: &'v Options) -> Self {
        Self { program, options, origins: Origins::default(), api: options.target_env.api() }
    }

    pub(crate) fn env(&self) -> TargetEnv {
        self.options.target_env
    }

    pub(crate) fn is_vulkan(&self) -> bool {
        self.api == Api::Vulkan
    }

    pub(crate) fn is_opencl(&self) -> bool {
        matches!(self.api, Api::OpenCl | Api::OpenClEmbedded)
    }

    /// Whether pointers have no addresses, but for those into `PhysicalStorageBuffer`.
    pub(crate) fn has_logical_pointers(&self) -> bool {
        use AddressingModel::{Logical, PhysicalStorageBuffer64};
        matches!(self.features.addressing_model, Some(Logical | PhysicalStorageBuffer64))
    }

    /// Whether the options lift the limits on what may be done with a logical pointer.
    pub(crate) fn relaxes_pointers(&self) -> bool {
        self.options.relax_logical_pointer || self.options.before_hlsl_legalization
    }

    /// Whether the module declares `capability`, or one that implies it.
    #[inline]
    pub(crate) fn has(&self, capability: Capability) -> bool {
        self.features.has(capability)
    }

    #[inline]
    pub(crate) fn has_extension(&self, extension: Extension) -> bool {
        self.features.has_extension(extension)
    }

    /// What `pointer` starts from, if it is an access chain or a copy.
    pub(crate) fn origin(&self, pointer: Id) -> Origin {
        self.origins.of(self.module(), pointer)
    }
}

impl<'v> Deref for Context<'v> {
    type Target = Program<'v>;

    #[inline]
    fn deref(&self) -> &Program<'v> {
        self.program
    }
}
