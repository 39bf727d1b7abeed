//! The parts of the back end.

use spirea_back::admission::check_entry_point;
use spirea_back::approximation::Approximation;
use spirea_back::link::Fault;
use spirea_back::pipeline::{BackEnd, Linked};
use spirea_back::print::writer::Written;
use spirea_back::report::Report;
use spirea_back::resource::Resource;
use spirea_back::runner::{Lowered, Pass};
use spirea_diagnostic::Diagnostic;
use spirea_ir::{Admission, ExecutionMode, Extras, Module, Result};

use crate::context::{Agreement, Context, HLSL};
use crate::options::Options;
use crate::reflection::Reflection;
use crate::{agreement, describe, passes, registers, write};

const OWN_MODES: [ExecutionMode; 3] = [
    ExecutionMode::StencilRefReplacingEXT,
    ExecutionMode::DerivativeGroupQuadsKHR,
    ExecutionMode::DerivativeGroupLinearKHR,
];

impl BackEnd for Context {
    type Options = Options;
    type Agreement = Agreement;
    type Reflection = Reflection;

    const PASSES: &'static [(&'static str, Pass<Self>)] = passes::ALL;

    fn admission(_: &Options) -> Admission {
        Admission {
            check_entry_point: |m, entry| check_entry_point(m, entry, &OWN_MODES),
            has_override_width: |_| true,
            keeps_prints: false,
            extras: Extras::RAY_QUERIES,
        }
    }

    fn new(m: &Module, options: &Options, agreement: &Agreement, allowed: Vec<Approximation>) -> Self {
        Self {
            options: options.clone(),
            agreement: agreement.clone(),
            report: Report::new(HLSL, allowed, options.strict),
            resources: Resource::all(m),
            used: Default::default(),
            declared: Default::default(),
            written_values: Default::default(),
            read_values: Default::default(),
            constants: Vec::new(),
            draw_parameters: Default::default(),
            features: Default::default(),
            has_varying_indices: false,
            has_padding: false,
            resource_usage: None,
        }
    }

    fn agree(alone: &[Lowered<Self>], warnings: &mut Vec<Fault>) -> Linked<Agreement> {
        agreement::agree(alone, warnings)
    }

    fn assign_slots(modules: &mut [Lowered<Self>]) -> Linked<()> {
        registers::assign(modules).map_err(|fault| vec![fault])
    }

    fn write(&self, m: &Module) -> Result<Written> {
        write::write(m, self)
    }

    fn reflect(&self, m: &Module, written: &Written) -> Reflection {
        describe::describe(m, self, &written.identifiers)
    }

    fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.report.warnings)
    }
}
