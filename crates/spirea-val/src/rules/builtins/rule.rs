//! The words that the table of built-ins is written in.

use std::fmt::{self, Display};

use spirea_spirv::analysis::Stages;
use spirea_spirv::grammar::{BuiltIn, Capability, ExecutionMode, StorageClass};

use crate::rules::prelude::*;

/// One of Vulkan's rules about a built-in, whose name makes up the rest of the identifier.
#[derive(Clone, Copy)]
pub(super) struct Vuid {
    number: u16,
    /// The second part of the identifier, where that is not the built-in's name again.
    subject: Option<&'static str>,
}

pub(super) const fn vuid(number: u16) -> Vuid {
    Vuid { number, subject: None }
}

impl Vuid {
    pub(super) const fn about(self, subject: &'static str) -> Self {
        Self { subject: Some(subject), ..self }
    }

    pub(super) fn of(self, name: BuiltIn) -> impl Display {
        fmt::from_fn(move |f| write!(f, "{name}-{}-{:05}", self.subject.unwrap_or(name.info().name()), self.number))
    }
}

/// A demand, with the rule that makes it.
type Demand<T> = Option<(T, Vuid)>;

#[derive(Clone, Copy)]
pub(super) struct BuiltInRule {
    pub name: BuiltIn,
    pub ty: Demand<Pattern>,
    /// A variable may be an array of `ty`, in the stages that have several vertices or primitives.
    pub may_be_arrayed: bool,
    pub stages: Demand<Stages>,
    pub classes: Demand<&'static [StorageClass]>,
    pub only_input: Demand<Stages>,
    pub only_output: Demand<Stages>,
    /// These stages need one of these capabilities.
    pub capabilities: Demand<(Stages, &'static [Capability])>,
    pub mode: Demand<ExecutionMode>,
    pub constant: Option<Vuid>,
    /// It is an array as long as the mesh has primitives.
    pub length: Option<Vuid>,
    pub per_primitive: Option<PerPrimitive>,
    pub is_per_patch: bool,
    pub may_be_member: bool,
    /// Vulkan lacks the built-in, and has this one instead.
    pub replacement: Option<BuiltIn>,
}

/// The rules for a built-in of which a `MeshEXT` shader writes one for each primitive.
#[derive(Clone, Copy)]
pub(super) struct PerPrimitive {
    pub decoration: Vuid,
    pub ty: Vuid,
    pub length: Vuid,
    pub block_length: Vuid,
}

pub(super) const fn rule(name: BuiltIn) -> BuiltInRule {
    BuiltInRule {
        name,
        ty: None,
        may_be_arrayed: false,
        stages: None,
        classes: None,
        only_input: None,
        only_output: None,
        capabilities: None,
        mode: None,
        constant: None,
        length: None,
        per_primitive: None,
        is_per_patch: false,
        may_be_member: true,
        replacement: None,
    }
}

impl BuiltInRule {
    /// Whether its type depends on the stage, and so can only be judged where it is used.
    pub(super) fn type_depends_on_stage(&self) -> bool {
        self.may_be_arrayed || self.per_primitive.is_some()
    }

    pub(super) const fn ty(self, pattern: Pattern, vuid: Vuid) -> Self {
        Self { ty: Some((pattern, vuid)), ..self }
    }

    pub(super) const fn per_vertex_ty(self, pattern: Pattern, vuid: Vuid) -> Self {
        Self { may_be_arrayed: true, ..self.ty(pattern, vuid) }
    }

    pub(super) const fn stored_in(self, classes: &'static [StorageClass], vuid: Vuid) -> Self {
        Self { classes: Some((classes, vuid)), ..self }
    }

    pub(super) const fn input_in(self, stages: Stages, stage: Vuid, class: Vuid) -> Self {
        Self { stages: Some((stages, stage)), ..self.stored_in(&[StorageClass::Input], class) }
    }

    pub(super) const fn output_in(self, stages: Stages, stage: Vuid, class: Vuid) -> Self {
        Self { stages: Some((stages, stage)), ..self.stored_in(&[StorageClass::Output], class) }
    }

    pub(super) const fn input_or_output_in(self, stages: Stages, stage: Vuid, class: Vuid) -> Self {
        Self { stages: Some((stages, stage)), ..self.stored_in(&[StorageClass::Input, StorageClass::Output], class) }
    }

    pub(super) const fn constant_in(self, stages: Stages, stage: Vuid, constant: Vuid) -> Self {
        Self { stages: Some((stages, stage)), constant: Some(constant), ..self }
    }

    pub(super) const fn only_input_in(self, stages: Stages, vuid: Vuid) -> Self {
        Self { only_input: Some((stages, vuid)), ..self }
    }

    pub(super) const fn only_output_in(self, stages: Stages, vuid: Vuid) -> Self {
        Self { only_output: Some((stages, vuid)), ..self }
    }

    pub(super) const fn needs_capability_in(self, stages: Stages, one_of: &'static [Capability], vuid: Vuid) -> Self {
        Self { capabilities: Some(((stages, one_of), vuid)), ..self }
    }

    pub(super) const fn used_only_with(self, mode: ExecutionMode, vuid: Vuid) -> Self {
        Self { mode: Some((mode, vuid)), ..self }
    }

    pub(super) const fn one_for_each_primitive(self, vuid: Vuid) -> Self {
        Self { length: Some(vuid), ..self }
    }

    pub(super) const fn per_primitive(self, rules: PerPrimitive) -> Self {
        Self { per_primitive: Some(rules), ..self }
    }

    pub(super) const fn per_patch(self) -> Self {
        Self { is_per_patch: true, ..self }
    }

    pub(super) const fn never_a_member(self) -> Self {
        Self { may_be_member: false, ..self }
    }

    pub(super) const fn replaced_by(self, other: BuiltIn) -> Self {
        Self { replacement: Some(other), ..self }
    }
}
