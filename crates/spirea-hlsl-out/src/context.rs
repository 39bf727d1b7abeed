//! The parts of the back end.

use spirea_back::approximation::Approximation;
use spirea_back::link::Fault;
use spirea_back::pipeline::{BackEnd, Linked};
use spirea_back::print::writer::Written;
use spirea_back::runner::{Lowered, Pass};
use spirea_diagnostic::Diagnostic;
use spirea_ir::refusal::UNSUPPORTED_ENTRY_POINT;
use spirea_ir::{Admission, Module, Result};

use crate::options::Options;
use crate::reflection::Reflection;

pub struct Context;

impl BackEnd for Context {
    type Options = Options;
    type Agreement = ();
    type Reflection = Reflection;

    const PASSES: &'static [(&'static str, Pass<Self>)] = &[];

    fn admission(_: &Options) -> Admission {
        Admission::EVERYTHING
    }

    fn new(_: &Module, _: &Options, (): &(), _: Vec<Approximation>) -> Self {
        Self
    }

    fn agree(_: &[Lowered<Self>], _: &mut Vec<Fault>) -> Linked<()> {
        Ok(())
    }

    fn assign_slots(_: &mut [Lowered<Self>]) -> Linked<()> {
        Ok(())
    }

    fn write(&self, m: &Module) -> Result<Written> {
        Err(m.refuse(UNSUPPORTED_ENTRY_POINT, "no stage has a translation to HLSL"))
    }

    fn reflect(&self, _: &Module, _: &Written) -> Reflection {
        Reflection {}
    }

    fn take_warnings(&mut self) -> Vec<Diagnostic> {
        Vec::new()
    }
}
