//! What glslc and glslang share: the settings of a compilation, and how one source becomes one output.

use std::path::{Path, PathBuf};

use spirea::TargetEnv;
use spirea::glsl::{BindingShift, DebugSymbols, ResourceKind};
use spirea::opt::{self, Level};

use super::flags::{Problem, Values};
use crate::batch::{self, Batch, Brief, Failure, Glsl, GlslArgs, InputArgs, OutputArgs, Product, Reads, Source};
use crate::commands::form::{Compiled, Form};
use crate::status::{Fatal, Status};

pub(super) const NO_HLSL: &str = "spirea does not compile HLSL";
pub(super) const NO_OPENGL: &str = "spirea compiles only for Vulkan";
pub(super) const NO_HLSL_OFFSETS: &str = "blocks keep GLSL's layout; give members `layout(offset = N)` instead";
pub(super) const NO_COMBINING: &str = "textures and samplers stay as the source declares them";
pub(super) const NO_LIMITS: &str = "the device's limits are fixed at glslang's defaults";

#[derive(Default)]
pub(super) struct Compiler {
    pub(super) glsl: GlslArgs,
    pub(super) vulkan: Option<TargetEnv>,
    pub(super) spirv: Option<TargetEnv>,
    pub(super) level: Option<Level>,
    pub(super) preserves_bindings: bool,
    pub(super) strips_debug: bool,
    pub(super) brief: Brief,
    /// Whether the warnings that are shown are errors. The library would deny the others too.
    pub(super) denies_warnings: bool,
}

/// Reads the name of a target whose own name in spirea starts with `family`.
pub(super) fn target(name: &str, family: &str) -> Result<TargetEnv, Problem> {
    if name.starts_with("opengl") {
        return Err(NO_OPENGL.to_owned());
    }
    let env = name.replace("spirv", "spv").parse().ok().filter(|env: &TargetEnv| env.name().starts_with(family));
    env.ok_or_else(|| format!("there is no target `{name}`"))
}

/// Refuses what cannot be GLSL, whatever it holds.
pub(super) fn check_input(path: &Path) -> Result<(), Fatal> {
    let reason = match () {
        () if batch::has_extension(path, "hlsl") => NO_HLSL,
        () if path.is_dir() => "it is a folder",
        () => return Ok(()),
    };
    Err(Fatal(format!("cannot compile `{}`: {reason}", path.display())))
}

impl Compiler {
    /// Of `-D` and `-U` for one macro, the later counts.
    pub(super) fn define(&mut self, values: &mut Values) -> Result<(), Problem> {
        let (name, value) = values.with(batch::define)?;
        self.glsl.undefine.retain(|it| name.split('(').next() != Some(it));
        self.glsl.define.push((name, value));
        Ok(())
    }

    /// Reads `[stage] <number>`, and then the set that it is for and further pairs of number and set, if `has_sets`.
    pub(super) fn shift(&mut self, kind: ResourceKind, has_sets: bool, values: &mut Values) -> Result<(), Problem> {
        let stage = values.optional();
        let mut shift = BindingShift::new(kind, values.number()?);
        shift.stage = stage;
        shift.set = has_sets.then(|| values.optional()).flatten();
        self.glsl.shift_binding.push(shift);
        while let Some(by) = shift.set.and_then(|_| values.optional()) {
            shift.by = by;
            shift.set = Some(values.number()?);
            self.glsl.shift_binding.push(shift);
        }
        Ok(())
    }

    /// Of glslang's flags for debug information, the last counts.
    pub(super) fn debug(&mut self, has_lines: bool, symbols: Option<DebugSymbols>) {
        self.glsl.debug_info = has_lines;
        self.glsl.debug_symbols = symbols;
        self.strips_debug = false;
    }

    pub(super) fn env(&self) -> TargetEnv {
        self.spirv.or(self.vulkan).unwrap_or(TargetEnv::Vulkan1_0)
    }

    pub(super) fn compile(&self, source: &Glsl) -> Result<Compiled, Failure> {
        let mut optimizer = opt::Options::new(self.level.unwrap_or(Level::None));
        optimizer.preserve_bindings = self.preserves_bindings;
        optimizer.strip_debug = self.strips_debug;
        Compiled::new(source, (self.level.is_some() || self.strips_debug).then_some(&optimizer))
    }

    /// Does `work` on `input`, and writes its product in `form` to `output` or to standard output. With no `form`, it
    /// only reports.
    pub(super) fn run(
        &self,
        input: &Path,
        output: Option<PathBuf>,
        form: Option<Form>,
        work: impl Fn(&Source) -> Result<Product, Failure> + Sync,
    ) -> Result<Status, Fatal> {
        let input = InputArgs::brief(vec![input.to_owned()], self.brief);
        let output = OutputArgs::to(output);
        let reads = Reads::Glsl(batch::Compiler::new(&self.glsl, self.env()));
        Batch { args: &input, reads, writes: form.map(|form| form.writes(&output)) }.run_each(&|source| {
            let mut product = work(source)?;
            product.warnings.retain(Brief::shows);
            if self.denies_warnings && !product.warnings.is_empty() {
                return Err(spirea::tool::deny(product.warnings).into());
            }
            Ok(product)
        })
    }
}
