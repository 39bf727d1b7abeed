//! What the passes work out that has no place in the IR.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use smallvec::SmallVec;
use spirea_back::descriptor::Source;
use spirea_back::link::Passing;
use spirea_back::lower::interface::draw_parameters::DrawParameter;
use spirea_back::lower::numbers::NumberRules;
use spirea_back::lower::widths::TypeRules;
use spirea_back::refusal::UNSUPPORTED_OPERATION;
use spirea_back::report::{Report, Target};
use spirea_back::resource::Resource;
use spirea_back::signature::Signature;
use spirea_ir::analysis::Usage;
use spirea_ir::{Module, Result, Value};

use crate::model::ShaderModel;
use crate::options::Options;
use crate::reflection::Constant;

pub(crate) const HLSL: Target = Target { language: "HLSL", api: "Direct3D" };

/// The location that stands for the varying which carries `PointCoord`. No module has one so high.
pub(crate) const POINT_COORD: u32 = u32::MAX;

/// The back end, as `spirea_back::pipeline` takes it.
pub struct Context {
    pub(crate) options: Options,
    pub(crate) agreement: Agreement,
    pub(crate) report: Report,
    pub(crate) resources: Vec<Resource>,
    /// For each entry point, the locations that it uses.
    pub(crate) used: SmallVec<[Signature; 1]>,
    /// For each entry point, all that its signature declares.
    pub(crate) declared: SmallVec<[Signature; 1]>,
    /// Those of its entry points' system values that pass between stages.
    pub(crate) written_values: PassedWidths,
    pub(crate) read_values: PassedWidths,
    pub(crate) constants: Vec<Constant>,
    /// Those that the module reads.
    pub(crate) draw_parameters: BTreeSet<DrawParameter>,
    /// The optional features that its operations need, by Direct3D's names.
    pub(crate) features: BTreeSet<&'static str>,
    /// Whether some index into an array of descriptors may differ between invocations.
    pub(crate) has_varying_indices: bool,
    /// Whether some struct in a constant buffer needs members that only take room.
    pub(crate) has_padding: bool,
    /// How resources are used, which the interface pass works out and does not change.
    pub(crate) resource_usage: Option<Usage>,
}

/// How many components each of the system values that follow the locations has, in their order.
pub(crate) type PassedWidths = [u32; 6];

/// What a module must do for the sake of the others. The default asks nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Agreement {
    /// What fragment shaders read, by location, if vertex shaders are linked with them.
    pub(crate) varyings: Option<BTreeMap<u32, Passing>>,
    pub(crate) passed_values: PassedWidths,
    /// The storage buffers that are read-only in one stage, and not in another.
    pub(crate) writable: BTreeSet<Source>,
}

impl Context {
    pub(crate) fn model(&self) -> ShaderModel {
        self.options.shader_model
    }

    pub(crate) fn type_rules(&self) -> TypeRules {
        TypeRules { target: HLSL, has_scalar: self.model().has_scalar(), has_addresses: false, max_elements: 65_536 }
    }

    pub(crate) fn number_rules(&self) -> NumberRules {
        NumberRules { target: HLSL, has_scalar: self.model().has_scalar(), packed_bytes: None }
    }

    /// Refuses the current instruction if the model is before the `first` that has `what`.
    pub(crate) fn require(&self, m: &Module, first: ShaderModel, what: impl Display) -> Result {
        if self.model() >= first {
            return Ok(());
        }
        let error = m.refuse(UNSUPPORTED_OPERATION, format_args!("shader model {} has no {what}", self.model()));
        Err(error.help(format_args!("use `--shader-model {first}`")))
    }

    pub(crate) fn draw_parameter(&mut self, m: &mut Module, parameter: DrawParameter) -> Value {
        self.draw_parameters.insert(parameter);
        parameter.read(m, &mut self.resources)
    }
}
