//! The parts of the back end, as the pipeline takes them.

use spirea_back::admission::check_entry_point;
use spirea_back::approximation::Approximation;
use spirea_back::link::{Fault, Interfaces, agree_on_varyings, unwritten_inputs};
use spirea_back::pipeline::{BackEnd, Linked};
use spirea_back::print::writer::Written;
use spirea_back::runner::{Lowered, Pass};
use spirea_back::signature::Signature;
use spirea_diagnostic::Diagnostic;
use spirea_ir::{Admission, ExecutionMode, Extras, Module, Result};

use crate::context::{Agreement, Context};
use crate::options::Options;
use crate::reflection::Reflection;
use crate::{passes, reflection, slots, write};

const MODES: [ExecutionMode; 3] =
    [ExecutionMode::PostDepthCoverage, ExecutionMode::StencilRefReplacingEXT, ExecutionMode::SignedZeroInfNanPreserve];

impl BackEnd for Context {
    type Options = Options;
    type Agreement = Agreement;
    type Reflection = Reflection;

    const PASSES: &'static [(&'static str, Pass<Self>)] = passes::ALL;

    fn admission(_: &Options) -> Admission {
        Admission {
            check_entry_point: |m, entry| check_entry_point(m, entry, &MODES),
            has_override_width: |_| true,
            keeps_prints: false,
            extras: Extras::RAY_QUERIES,
        }
    }

    fn new(m: &Module, options: &Options, agreement: &Agreement, allowed: Vec<Approximation>) -> Self {
        Self::of(m, options, agreement, allowed)
    }

    fn agree(alone: &[Lowered<Self>], warnings: &mut Vec<Fault>) -> Linked<Agreement> {
        let signatures: Vec<_> = alone.iter().map(|it| located_signatures(&it.cx)).collect();
        let interfaces = alone.iter().zip(&signatures);
        let interfaces: Vec<_> =
            interfaces.map(|(it, signatures)| Interfaces { entry_points: &it.m.entry_points, signatures }).collect();
        warnings.extend(unwritten_inputs(&interfaces));
        let image_buffers = alone.iter().flat_map(|it| &it.cx.image_buffers).copied().collect();
        Ok(Agreement { varyings: agree_on_varyings(&interfaces)?, image_buffers })
    }

    fn assign_slots(modules: &mut [Lowered<Self>]) -> Linked<()> {
        slots::assign_slots(modules).map_err(|fault| vec![fault])
    }

    fn write(&self, m: &Module) -> Result<Written> {
        write::write(m, self)
    }

    fn reflect(&self, m: &Module, written: &Written) -> Reflection {
        reflection::describe::reflect(m, self, &written.identifiers)
    }

    fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.report.warnings)
    }
}

/// What each entry point takes from the stage before, and what it gives.
fn located_signatures(cx: &Context) -> Vec<Signature> {
    let both = cx.stage_ins.iter().zip(&cx.signatures);
    both.map(|(stage_in, own)| Signature { inputs: stage_in.members.clone(), outputs: own.outputs.clone() }).collect()
}
