//! The built-in constants whose values the shader itself gives.

use spirea_spirv::Version;
use spirea_spirv::grammar::ExecutionMode as Mode;

use super::Checker;
use crate::codes;
use crate::extensions::Extension::*;
use crate::ids::ExprId;
use crate::qualifiers::{Qualifiers, Slot, Storage};
use crate::source::{Report, Span};
use crate::tree::{Constness, Variable};
use crate::types::{Scalar, Type};

#[derive(Default)]
pub(super) struct Computed {
    /// The value of `gl_WorkGroupSize`, once something has needed it.
    pub workgroup_size: Option<ExprId>,
    /// The value that `gl_EnableOpacityMicromapEXT` was declared again with.
    pub micromaps: Option<ExprId>,
}

impl Checker<'_> {
    /// `gl_WorkGroupSize`.
    pub(super) fn workgroup_size(&mut self, span: Span) -> ExprId {
        if let Some(size) = self.computed.workgroup_size {
            return size;
        }
        let axes = [0, 1, 2].map(|axis| {
            let size = self.int_constant(self.settings.local_size()[axis].into(), Scalar::U32, span);
            let Some(constant_id) = self.settings.local_size_id(axis) else { return size };
            let mut qualifiers = Qualifiers::NONE;
            qualifiers.set(Slot::ConstantId, constant_id);
            let id = self.add_specialized(Variable::new("", Type::UINT, Storage::Specialized, qualifiers, span), size);
            self.variable_node(id, span)
        });
        let mut size = self.construct_node(Type::vector(Scalar::U32, 3), &axes, span);
        if self.shader[size].constness == Constness::Specialized {
            let variable =
                Variable::new("gl_WorkGroupSize", self.ty(size), Storage::Specialized, Qualifiers::NONE, span);
            let id = self.add_specialized(variable, size);
            size = self.variable_node(id, span);
        }
        *self.computed.workgroup_size.insert(size)
    }

    /// The workgroup's size is that of the file with `main`, which a library cannot know.
    pub(super) fn refuse_workgroup_size(&mut self) {
        if let Some(size) = self.computed.workgroup_size {
            let message = "a library with no `main` cannot read `gl_WorkGroupSize`";
            let report = Report::unsupported(codes::UNSUPPORTED, self.shader[size].span, message);
            self.context.report(report.help("pass the size as an argument"));
        }
    }

    /// `gl_EnableOpacityMicromapEXT`.
    pub(super) fn micromaps(&mut self, span: Span) -> ExprId {
        self.computed.micromaps.unwrap_or_else(|| self.int_constant(0, Scalar::Bool, span))
    }

    /// Hands the emitter those that the module's modes depend on.
    pub(super) fn finish_computed_built_ins(&mut self, span: Span) {
        if self.settings.has_specialized_workgroup_size() {
            self.shader.specialized_workgroup_size = Some(self.workgroup_size(span));
        }
        if self.source.extensions.at_end().contains(EXT_opacity_micromap_ray_query_mode) {
            self.context.require_spirv(Version::V1_4, span, "`GL_EXT_opacity_micromap_ray_query_mode`");
            let is_enabled = self.micromaps(span);
            self.shader.id_modes.push((Mode::OpacityMicromapIdKHR, vec![is_enabled]));
        }
    }
}
