//! Gives the parts of this back end to the pipeline.

use spirea_back::admission::check_entry_point;
use spirea_back::approximation::Approximation;
use spirea_back::link::{Fault, Interfaces, agree_on_varyings, unwritten_inputs};
use spirea_back::pipeline::{BackEnd, Linked};
use spirea_back::print::writer::Written;
use spirea_back::runner::{Lowered, Pass};
use spirea_diagnostic::Diagnostic;
use spirea_ir::{Admission, Extras, Module, Result, Space, Stage};

use crate::context::{Agreement, Context};
use crate::features::Feature;
use crate::options::OutputOptions;
use crate::passes::{self, MODES};
use crate::reflection::{self, Reflection};
use crate::{slots, write};

impl BackEnd for Context {
    type Options = OutputOptions;
    type Agreement = Agreement;
    type Reflection = Reflection;

    const PASSES: &'static [(&'static str, Pass<Self>)] = passes::ALL;

    fn admission(options: &OutputOptions) -> Admission {
        let is_vulkan = options.version.is_vulkan();
        Admission {
            // Only the entry point of the chosen stage counts, and a pass checks that one.
            check_entry_point: match options.stage {
                Some(_) => |_, _| Ok(()),
                None => |m, entry| check_entry_point(m, entry, MODES),
            },
            has_override_width: |_| true,
            keeps_prints: is_vulkan,
            extras: if is_vulkan { Extras::RAY_QUERIES | Extras::HEAPS } else { Extras::empty() },
        }
    }

    fn new(m: &Module, options: &OutputOptions, agreement: &Agreement, allowed: Vec<Approximation>) -> Self {
        Self::of(m, options, agreement, allowed)
    }

    fn agree(alone: &[Lowered<Self>], warnings: &mut Vec<Fault>) -> Linked<Agreement> {
        let interfaces: Vec<_> = (alone.iter())
            .map(|it| Interfaces {
                entry_points: &it.m.entry_points,
                signatures: std::slice::from_ref(&it.cx.signature),
            })
            .collect();
        warnings.extend(unwritten_inputs(&interfaces));
        let invariants = alone.iter().flat_map(invariants_to_repeat).collect();
        Ok(Agreement { outputs: agree_on_varyings(&interfaces)?, invariants })
    }

    fn assign_slots(modules: &mut [Lowered<Self>]) -> Linked<()> {
        slots::assign(modules)
    }

    fn write(&self, m: &Module) -> Result<Written> {
        write::write(m, self)
    }

    fn reflect(&self, m: &Module, written: &Written) -> Reflection {
        reflection::reflect(m, self, &written.identifiers)
    }

    fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.report.warnings)
    }
}

/// The locations of a vertex shader's invariant outputs, in a version whose inputs must match them.
fn invariants_to_repeat(Lowered { m, cx }: &Lowered<Context>) -> impl Iterator<Item = u32> {
    let must_match = m.entry_points[0].stage == Stage::Vertex && !cx.features.has(Feature::LoneInvariance);
    let outputs = cx.interface.iter().map(|&id| &m.globals[id]).filter(|it| it.space == Space::Output);
    outputs.filter(move |it| must_match && it.io.is_invariant).filter_map(|it| it.io.location)
}
