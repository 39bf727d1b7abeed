//! The inputs and outputs of a stage.

use spirea_spirv::grammar::{BuiltIn, ExecutionMode as Mode};

use super::Checker;
use crate::availability::{NEVER, since};
use crate::codes;
use crate::extensions::Extension;
use crate::ids::VariableId;
use crate::options::Stage;
use crate::qualifiers::{Flags, Storage};
use crate::source::{Report, Span};
use crate::tree::Variable;
use crate::types::{Contents, Member, Size, Type};

/// `gl_MaxPatchVertices`.
const PATCH_VERTICES: u32 = 32;

const PRIMITIVE_VERTICES: [(Mode, u32); 5] = [
    (Mode::InputPoints, 1),
    (Mode::InputLines, 2),
    (Mode::Triangles, 3),
    (Mode::InputLinesAdjacency, 4),
    (Mode::InputTrianglesAdjacency, 6),
];

impl Checker<'_> {
    /// Checks the place of a new global variable among the others.
    pub(super) fn join_interface(&mut self, id: VariableId) {
        self.fit_arrayed(id, self.shader[id].span);
        self.slots.place(&mut self.shader, &mut self.context, id);
        if self.shader[id].storage == Storage::Output {
            self.feedback.capture(&mut self.shader, &mut self.context, id);
        }
        self.slots.locate(&self.shader, &mut self.context, id);
    }

    /// The rules for an input or an output, or for a member of a block of them.
    pub(super) fn check_varying(&mut self, flags: Flags, storage: Storage, ty: Type, is_member: bool, span: Span) {
        let is_input = storage == Storage::Input;
        let is_attribute = self.stage == Stage::Vertex && is_input;
        let is_color = self.stage == Stage::Fragment && !is_input;
        let is_interpolated =
            self.stage == Stage::Fragment && is_input && !flags.intersects(Flags::FLAT | Flags::PER_VERTEX);
        let has_patches =
            self.stage == if is_input { Stage::TessellationEvaluation } else { Stage::TessellationControl };
        let holds = |contents| self.holds(ty, contents);
        let problem = match () {
            () if holds(Contents::BOOL) => "cannot be or hold a `bool`",
            () if holds(Contents::BFLOAT16 | Contents::FLOAT8 | Contents::SUB_BYTE | Contents::COOPERATIVE) => {
                "cannot have this type"
            }
            () if holds(Contents::REFERENCE) => "cannot be or hold a reference: pass its address as a `uvec2`",
            () if (is_attribute || is_color) && holds(Contents::STRUCT) => "of this stage cannot be a struct",
            () if (is_attribute || is_color) && flags.intersects(Flags::INTERPOLATION | Flags::AUXILIARY) => {
                "of this stage is not interpolated"
            }
            () if is_color && holds(Contents::MATRIX | Contents::WIDE) => {
                "of this stage cannot be a matrix or have 64 bits"
            }
            () if is_attribute && self.version.is_es() && ty.is_array() => {
                "of this stage cannot be an array in GLSL ES"
            }
            () if is_interpolated && holds(Contents::INTEGER | Contents::WIDE) => "of this type must be `flat`",
            () if flags.contains(Flags::PATCH) && !has_patches => "of this stage cannot be `patch`",
            () if flags.contains(Flags::PATCH) && flags.intersects(Flags::INTERPOLATION) && !is_member => {
                "that is `patch` is not interpolated"
            }
            () if flags.contains(Flags::PER_VERTEX) && self.stage != Stage::Fragment => {
                "of this stage cannot be `pervertexEXT`"
            }
            () if flags.contains(Flags::PER_PRIMITIVE)
                && self.stage != if is_input { Stage::Fragment } else { Stage::Mesh } =>
            {
                "of this stage cannot be `perprimitiveEXT`"
            }
            () if flags.contains(Flags::INVARIANT) && is_input && self.version.is_at_least(420, 300) => {
                "cannot be `invariant`"
            }
            () => {
                if is_attribute && holds(Contents::WIDE) && !holds(Contents::INTEGER) {
                    self.require(
                        &since(410, NEVER).or(&[Extension::ARB_vertex_attrib_64bit]),
                        span,
                        "a vertex input of type `double`",
                    );
                }
                if !is_member {
                    self.check_nesting_of_varying(flags, storage, ty, span);
                }
                return;
            }
        };
        self.error(codes::DECLARATION, span, format!("an {} {problem}", if is_input { "input" } else { "output" }));
    }

    /// Makes `flat` a member of a fragment shader's input block that cannot be interpolated.
    pub(super) fn flatten_integers(&mut self, storage: Storage, member: &mut Member) {
        let flags = &mut member.qualifiers.flags;
        if self.stage == Stage::Fragment
            && storage == Storage::Input
            && !flags.intersects(Flags::INTERPOLATION)
            && self.holds(member.ty, Contents::INTEGER | Contents::WIDE)
        {
            *flags |= Flags::FLAT;
            let report = Report::warning(codes::DECLARATION, member.span, "an input of this type must be `flat`");
            self.report(report.note("it is compiled as if it were"));
        }
    }

    /// How many elements an arrayed variable has, if the layout so far says.
    fn arrayed_size(&self, variable: &Variable) -> Option<u32> {
        use BuiltIn::*;
        let qualifiers = &variable.qualifiers;
        let is_indices = matches!(
            qualifiers.built_in,
            Some(PrimitivePointIndicesEXT | PrimitiveLineIndicesEXT | PrimitiveTriangleIndicesEXT)
        );
        match (self.stage, variable.storage) {
            (Stage::Mesh, _) if qualifiers.built_in == Some(PrimitiveIndicesNV) => {
                let shapes = [Mode::OutputPoints, Mode::OutputLinesEXT, Mode::OutputTrianglesEXT];
                let (corners, _) = (1..).zip(shapes).find(|it| self.shader.has_mode(it.1))?;
                Some(self.shader.mode_operand(Mode::OutputPrimitivesEXT)?.saturating_mul(corners).min(i32::MAX as u32))
            }
            (Stage::Mesh, _) if is_indices || qualifiers.flags.contains(Flags::PER_PRIMITIVE) => {
                self.shader.mode_operand(Mode::OutputPrimitivesEXT)
            }
            (_, Storage::Output) => self.shader.mode_operand(Mode::OutputVertices),
            (Stage::Geometry, _) => PRIMITIVE_VERTICES.iter().find(|row| self.shader.has_mode(row.0)).map(|row| row.1),
            (Stage::Fragment, _) => Some(3),
            _ => Some(PATCH_VERTICES),
        }
    }

    /// Sizes an arrayed variable, or checks the size that it has.
    pub(super) fn fit_arrayed(&mut self, id: VariableId, span: Span) {
        let variable = &self.shader[id];
        if !variable.ty.is_error() && self.shader.is_arrayed(self.stage, variable) {
            self.fit_to_layout(id, span);
        }
    }

    #[inline(never)]
    fn fit_to_layout(&mut self, id: VariableId, span: Span) {
        let variable = &self.shader[id];
        let Some(array) = self.shader.types.array(variable.ty) else {
            let report =
                Report::invalid(codes::DECLARATION, span, format!("in the {} stage this must be an array", self.stage));
            self.shader[id].ty = Type::Error;
            return self.report(report.note("it has an element for each vertex or primitive"));
        };
        match (self.arrayed_size(variable), array.size.fixed()) {
            (Some(wanted), _) if array.size == Size::UNSIZED => self.resize(id, Size::new(wanted.max(1)), span),
            (Some(wanted), Some(size)) if size > wanted || size < wanted && self.stage != Stage::Fragment => {
                let message =
                    format!("`{}` has {size} elements, but the stage's layout gives it {wanted}", variable.name);
                self.error(codes::ARRAY_SIZE, span, message);
            }
            _ => {}
        }
    }
}
