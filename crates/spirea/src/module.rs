//! A module that is validated once and used many times.

use crate::input::Form;
use crate::loaded::{Loaded, Origin};
use crate::{Diagnostic, Error, Input, ValidateOptions};

/// A valid module that owns its words. Every call takes a reference to one as its input.
///
/// Several outputs then cost one compilation and one validation. Diagnostics still point into the source or the assembly
/// that it came from. Clones share the module, and any thread may use it.
///
/// A call still enforces its own validation options: it checks the module again unless the options that the module has
/// passed are at least as strict. Those of [`to_wgsl`](crate::to_wgsl) and [`reflect`](crate::reflect) default to
/// [`ValidateOptions::permissive_vulkan`].
///
/// # Examples
///
/// ```
/// use spirea::{Input, Module, ReflectOptions, TargetEnv, ValidateOptions, glsl, wgsl};
///
/// let source = "#version 450
///     #pragma shader_stage(compute)
///     #extension GL_EXT_scalar_block_layout : require
///     layout(binding = 0, scalar) buffer Points { vec3 from, to; };
///     void main() { to = from; }";
/// let module = Module::new(Input::glsl(source, &glsl::Options::default()), &ValidateOptions::permissive_vulkan())?;
///
/// assert_eq!(module.words()[0], 0x0723_0203);
/// assert_eq!(spirea::reflect(&module, &ReflectOptions::default())?.descriptors.len(), 1);
/// assert!(spirea::to_wgsl(&module, &wgsl::Options::default())?.text.contains("@compute"));
///
/// // Plain Vulkan has no scalar layout.
/// assert!(spirea::validate(&module, &ValidateOptions::new(TargetEnv::Vulkan1_0)).is_err());
/// # Ok::<(), spirea::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Module(Loaded<'static>);

impl Module {
    /// Reads, assembles or compiles `input`, and validates it. An includer is not called after this returns.
    ///
    /// # Errors
    ///
    /// Those of [`validate`](crate::validate).
    pub fn new<'a>(input: impl Into<Input<'a>>, options: &ValidateOptions) -> Result<Self, Error> {
        let module = Self::with_lasting_includes(input.into(), options)?;
        #[cfg(feature = "_source")]
        if let Origin::Source(source) = &module.0.origin {
            source.finish_including();
        }
        Ok(module)
    }

    #[cfg(feature = "optimize")]
    pub(crate) fn from_loaded(loaded: Loaded<'static>) -> Self {
        Self(loaded)
    }

    /// Like [`Self::new`], but the includer is asked again if a diagnostic needs lines.
    pub(crate) fn with_lasting_includes(input: Input<'_>, options: &ValidateOptions) -> Result<Self, Error> {
        input.load_keeping(options, spirea_spirv::Module::into_owned).map(Self)
    }

    /// The module, in this machine's byte order.
    pub fn words(&self) -> &[u32] {
        self.0.valid.words()
    }

    /// What the compiler found doubtful in its source. A translation's warnings start with these.
    pub fn warnings(&self) -> &[Diagnostic] {
        match &self.0.origin {
            #[cfg(feature = "_source")]
            Origin::Source(source) => &source.warnings,
            _ => &[],
        }
    }

    /// The name of each file that its GLSL included, once.
    pub fn included(&self) -> &[String] {
        match &self.0.origin {
            #[cfg(feature = "_source")]
            Origin::Source(source) => &source.included,
            _ => &[],
        }
    }
}

impl<'a> From<&'a Module> for Input<'a> {
    fn from(module: &'a Module) -> Self {
        Self(Form::Loaded(&module.0))
    }
}
