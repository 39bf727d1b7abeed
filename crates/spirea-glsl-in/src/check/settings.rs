//! What directives and lone layout qualifiers say about the whole shader.

use spirea_spirv::Version;
use spirea_spirv::grammar::{BuiltIn, Capability, ExecutionMode as Mode};

use super::Checker;
use super::layouts::{
    DERIVATIVE_GROUPS, EXCLUSIVE_MODES, INPUT_PRIMITIVES, OUTPUT_PRIMITIVES, SPACINGS, Setting, WINDINGS,
};
use super::qualifiers::{Declared, DeclaredSetting};
use crate::availability::{ALWAYS, Availability, Stages, since, with};
use crate::codes;
use crate::extensions::Extension::*;
use crate::ids::{ExprId, VariableId};
use crate::options::Stage;
use crate::parse::keyword_needs;
use crate::preprocess::{Pragma, TokenKind};
use crate::qualifiers::{Flags, Precision, Qualifiers, Slot, Storage};
use crate::source::{Report, Span};
use crate::tree::{Constness, Variable};
use crate::types::{Layout, Packing, Scalar, Type};
use crate::version::Profile;

#[derive(Default)]
pub(super) struct Settings {
    /// What `layout(...) uniform;`, `layout(...) buffer;` and `layout(...) shared;` said.
    uniform_layout: Option<Layout>,
    buffer_layout: Option<Layout>,
    shared_layout: Option<Layout>,
    local_size: [Option<u32>; 3],
    local_size_ids: [Option<u32>; 3],
    /// The value of `gl_WorkGroupSize`, once something has needed it.
    workgroup_size: Option<ExprId>,
    /// Where the derivative group was given.
    derivatives: Option<Span>,
    pub micromaps: Option<ExprId>,
    /// What the last redeclaration of `gl_FragDepth` said.
    pub depth_layout: Option<Option<Mode>>,
}

impl Settings {
    pub(super) fn default_layout(&self, storage: Storage) -> Layout {
        match storage {
            Storage::Uniform => self.uniform_layout.unwrap_or(Layout::new(Packing::Std140)),
            Storage::Buffer | Storage::Physical | Storage::ShaderRecord => {
                self.buffer_layout.unwrap_or(Layout::new(Packing::Std430))
            }
            Storage::PushConstant => Layout { packing: Packing::Std430, ..self.uniform_layout.unwrap_or_default() },
            Storage::Shared => self.shared_layout.unwrap_or(Layout::new(Packing::Std430)),
            _ => Layout::NONE,
        }
    }
}

fn stage_availability(stage: Stage) -> Availability {
    match stage {
        Stage::Vertex | Stage::Fragment => ALWAYS,
        Stage::Geometry => since(150, 320).or(&[EXT_geometry_shader, OES_geometry_shader]),
        Stage::TessellationControl | Stage::TessellationEvaluation => {
            since(400, 320).or(&[EXT_tessellation_shader, OES_tessellation_shader, ARB_tessellation_shader])
        }
        Stage::Compute => since(420, 310),
        Stage::Task | Stage::Mesh => with(&[EXT_mesh_shader]),
        _ => since(460, crate::availability::NEVER),
    }
}

impl Checker<'_> {
    /// Reads the directives, and says whether the rest is worth checking.
    pub(super) fn begin(&mut self) -> bool {
        let source = self.source;
        for &(extension, span) in source.extensions.requests().iter().filter(|(it, _)| !it.is_supported()) {
            self.report(Report::unsupported(codes::UNSUPPORTED, span, format!("`{extension}` is not supported")));
        }
        let can_go_on = self.reports.is_empty();
        if self.version.profile == Profile::Compatibility {
            let message = "Vulkan has no compatibility profile, so this is compiled as `core`";
            self.report(Report::warning(codes::NOT_VULKAN, self.version.span, message));
        }
        let needs = stage_availability(self.stage);
        if can_go_on && !needs.is_in_language(self.version, source.extensions.at_end()) {
            self.report(needs.report(self.version, self.version.span, &format_args!("the {} stage", self.stage)));
        }
        if source.extensions.has_warned() {
            self.note_keywords();
        }
        for (pragma, _) in &source.pragmas {
            match pragma {
                Pragma::UseStorageBuffer => self.shader.prefers_storage_buffer_class = true,
                Pragma::UseVulkanMemoryModel => self.shader.has_vulkan_memory_model = true,
                Pragma::UseVariablePointers => self.shader.needs.capabilities.push(Capability::VariablePointers),
                Pragma::Shader64BitIndexing => self.add_mode(Mode::Shader64BitIndexingEXT, &[]),
                Pragma::PromoteUint32Indices => self.shader.promotes_unsigned_indices = true,
                Pragma::InvariantAll | Pragma::UseReplicatedComposites => {}
            }
        }
        can_go_on
    }

    #[cold]
    fn note_keywords(&mut self) {
        for token in &self.source.tokens {
            if let TokenKind::Identifier(symbol) = token.kind
                && let name = self.text(symbol)
                && let Some(needs) = keyword_needs(name)
            {
                self.note_use(needs, token.span, &format_args!("`{name}`"));
            }
        }
    }

    pub(super) fn add_mode(&mut self, mode: Mode, operands: &[u32]) {
        if !self.shader.modes.iter().any(|(known, same)| *known == mode && same[..] == *operands) {
            self.shader.modes.push((mode, operands.into()));
        }
    }

    /// The operand of a mode that has one.
    pub(super) fn count(&self, mode: Mode) -> Option<u32> {
        self.shader.modes.iter().find(|(known, _)| *known == mode).and_then(|(_, operands)| operands.first().copied())
    }

    /// A declaration that has only qualifiers.
    pub(super) fn settings(&mut self, declared: &Declared) {
        let (qualifiers, span) = (&declared.qualifiers, declared.span);
        if !self.scopes.is_global() {
            return self.error(codes::DECLARATION, span, "a declaration with no name must be global");
        }
        declared.settings.iter().for_each(|setting| self.setting(setting, declared.storage));
        self.forbid_flags(declared, !Flags::MAJORNESS, "a declaration with no name");
        if qualifiers.precision != Precision::None {
            self.error(codes::QUALIFIER, span, "a default precision is set by a `precision` statement");
        }
        if matches!(declared.storage, None | Some(Storage::Input | Storage::Output)) {
            self.forbid_memory_layout(declared);
        }
        match declared.storage {
            Some(Storage::Output) => {
                self.allow_slots(declared, &[Slot::Stream, Slot::XfbBuffer, Slot::XfbStride], "all outputs");
                self.feedback_defaults(qualifiers, span);
            }
            Some(storage @ (Storage::Uniform | Storage::Buffer | Storage::Shared)) => {
                self.set_default_layout(declared, storage);
            }
            None | Some(Storage::Input) => {
                self.allow_slots(declared, &[], "a declaration with no name");
            }
            Some(storage) => {
                self.error(codes::DECLARATION, span, format!("`{}` needs a block or a variable", storage.keyword()));
            }
        }
    }

    /// `layout(std430, row_major) buffer;`
    fn set_default_layout(&mut self, declared: &Declared, storage: Storage) {
        self.allow_slots(declared, &[], "all blocks");
        let mut layout = self.settings.default_layout(storage);
        layout.packing = declared.packing.unwrap_or(layout.packing);
        if declared.qualifiers.flags.intersects(Flags::MAJORNESS) {
            layout.is_row_major = declared.qualifiers.flags.contains(Flags::ROW_MAJOR);
        }
        if storage == Storage::Shared {
            self.require(&with(&[EXT_shared_memory_block]), declared.span, "a layout for `shared` blocks");
        }
        match storage {
            Storage::Uniform => self.settings.uniform_layout = Some(layout),
            Storage::Buffer => self.settings.buffer_layout = Some(layout),
            _ => self.settings.shared_layout = Some(layout),
        }
        if storage == Storage::Uniform && declared.packing == Some(Packing::Std430) {
            self.require(&with(&[EXT_scalar_block_layout]), declared.span, "`std430` on uniform blocks");
        }
    }

    fn setting(
        &mut self,
        &DeclaredSetting { name, storage, setting, value, span }: &DeclaredSetting,
        written: Option<Storage>,
    ) {
        if storage == Storage::Private {
            if written.is_some() {
                self.error(codes::LAYOUT, span, format!("`{name}` takes no storage qualifier"));
            }
            return self.shader.needs.capabilities.push(Capability::RayTraversalPrimitiveCullingKHR);
        }
        if written != Some(storage) {
            return self.error(codes::LAYOUT, span, format!("`{name}` applies only to `{}`", storage.keyword()));
        }
        let may_be_zero = name == "max_vertices" && self.stage == Stage::Geometry;
        self.check_setting_maximum(name, setting, value, span);
        let known_modes = self.shader.modes.len();
        let contradicts = match setting {
            Setting::Nothing => false,
            Setting::Count(_) | Setting::LocalSize(_) if value == 0 && !may_be_zero || value > i32::MAX as u32 => {
                return self.error(codes::LAYOUT, span, format!("`{name}` cannot be {value}"));
            }
            Setting::Mode(mode) => !self.set_mode(mode, span),
            Setting::Count(mode) => {
                let earlier = self.count(mode);
                self.add_mode(mode, &[earlier.unwrap_or(value)]);
                earlier.is_some_and(|earlier| earlier != value)
            }
            Setting::LocalSize(axis) => *self.settings.local_size[axis].get_or_insert(value) != value,
            Setting::LocalSizeId(axis) => *self.settings.local_size_ids[axis].get_or_insert(value) != value,
        };
        if contradicts {
            return self.error(codes::LAYOUT, span, format!("`{name}` contradicts an earlier layout qualifier"));
        }
        match setting {
            Setting::LocalSize(_) | Setting::LocalSizeId(_) => self.settings.workgroup_size = None,
            _ if self.shader.modes.len() == known_modes => {}
            _ => (0..self.shader.variables.len()).for_each(|index| self.fit_arrayed(VariableId::new(index), span)),
        }
    }

    /// Adds a mode, unless it contradicts another.
    pub(super) fn set_mode(&mut self, mode: Mode, span: Span) -> bool {
        let rivals = EXCLUSIVE_MODES.iter().find(|group| group.contains(&mode)).copied().unwrap_or_default();
        if rivals.iter().any(|&rival| rival != mode && self.shader.has_mode(rival)) {
            return false;
        }
        self.add_mode(mode, &[]);
        if mode == Mode::PostDepthCoverage {
            self.add_mode(Mode::EarlyFragmentTests, &[]);
        } else if rivals == DERIVATIVE_GROUPS {
            self.settings.derivatives = Some(span);
        }
        true
    }

    pub(super) fn has_workgroup_size(&self) -> bool {
        self.settings.local_size.iter().chain(&self.settings.local_size_ids).any(Option::is_some)
    }

    /// `gl_WorkGroupSize`.
    pub(super) fn workgroup_size(&mut self, span: Span) -> ExprId {
        if let Some(size) = self.settings.workgroup_size {
            return size;
        }
        let axes = [0, 1, 2].map(|axis| {
            let size = self.int_constant(self.settings.local_size[axis].unwrap_or(1).into(), Scalar::U32, span);
            let Some(constant_id) = self.settings.local_size_ids[axis] else { return size };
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
        *self.settings.workgroup_size.insert(size)
    }

    /// Checks that the stage has the layout that it needs, and fills in the defaults.
    pub(super) fn finish_settings(&mut self) {
        let Some(span) = self.shader.entry_point.map(|main| self.shader[main].span) else { return };
        let vertices: &[Mode] = &[Mode::OutputVertices];
        let needed: &[(&[Mode], &str)] = match self.stage {
            Stage::Geometry => &[
                (INPUT_PRIMITIVES, "(triangles) in"),
                (OUTPUT_PRIMITIVES, "(triangle_strip) out"),
                (vertices, "(max_vertices = 3) out"),
            ],
            Stage::TessellationControl => &[(vertices, "(vertices = 3) out")],
            Stage::TessellationEvaluation => &[(INPUT_PRIMITIVES, "(triangles) in")],
            Stage::Mesh => &[
                (OUTPUT_PRIMITIVES, "(triangles) out"),
                (vertices, "(max_vertices = 3) out"),
                (&[Mode::OutputPrimitivesEXT], "(max_primitives = 1) out"),
            ],
            _ => &[],
        };
        for &(modes, example) in needed {
            if !self.shader.has_any_mode(modes) {
                self.error(
                    codes::LAYOUT,
                    span,
                    format!("the {} stage needs a declaration such as `layout{example};`", self.stage),
                );
            }
        }
        match self.stage {
            Stage::Geometry => self.add_mode(Mode::Invocations, &[self.count(Mode::Invocations).unwrap_or(1)]),
            Stage::TessellationEvaluation => {
                [SPACINGS[0], WINDINGS[0]].into_iter().for_each(|default| _ = self.set_mode(default, span));
            }
            Stage::Fragment => {
                self.add_mode(Mode::OriginUpperLeft, &[]);
                if self
                    .shader
                    .variables
                    .iter()
                    .any(|it| it.qualifiers.built_in == Some(BuiltIn::FragDepth) && it.first_use.is_some())
                {
                    self.add_mode(Mode::DepthReplacing, &[]);
                }
            }
            Stage::Compute | Stage::Task | Stage::Mesh => self.finish_workgroup(span),
            _ => {}
        }
        self.finish_micromaps(span);
        let demands = [
            (self.shader.has_vulkan_memory_model, Version::V1_3, "Vulkan's memory model, which this shader uses,"),
            (!self.shader.id_modes.is_empty(), Version::V1_2, "an execution mode that takes constants"),
            (Stages::RAY_TRACING.has(self.stage), Version::V1_4, "a ray tracing stage"),
        ];
        for (_, version, what) in demands.into_iter().filter(|row| row.0) {
            self.require_spirv(version, span, what);
        }
        if self.source.pragmas.iter().any(|(pragma, _)| *pragma == Pragma::InvariantAll) {
            self.make_outputs_invariant();
        }
    }

    fn finish_workgroup(&mut self, span: Span) {
        let size @ [x, y, z] = self.settings.local_size.map(|size| size.unwrap_or(1));
        self.add_mode(Mode::LocalSize, &size);
        let is_specialized = self.settings.local_size_ids.iter().any(Option::is_some);
        if is_specialized {
            self.shader.specialized_workgroup_size = Some(self.workgroup_size(span));
        }
        let requests = self.source.extensions.requests();
        match self.settings.derivatives {
            Some(span)
                if self.shader.has_mode(Mode::DerivativeGroupQuadsKHR) && (x | y) % 2 != 0 && !is_specialized =>
            {
                self.error(codes::LAYOUT, span, "derivatives in quads need a workgroup of even width and height");
            }
            Some(span) if x.wrapping_mul(y).wrapping_mul(z) % 4 != 0 && !is_specialized => {
                self.error(codes::LAYOUT, span, "derivatives need a workgroup whose size is a multiple of 4");
            }
            None if let Some(&(extension, span)) =
                requests.iter().find(|it| it.0 == KHR_compute_shader_derivatives) =>
            {
                self.error(
                    codes::LAYOUT,
                    span,
                    format!("`{extension}` needs `derivative_group_quadsKHR` or `derivative_group_linearKHR`"),
                );
            }
            _ => {}
        }
    }

    fn finish_micromaps(&mut self, span: Span) {
        if self.source.extensions.at_end().contains(EXT_opacity_micromap_ray_query_mode) {
            self.require_spirv(Version::V1_4, span, "`GL_EXT_opacity_micromap_ray_query_mode`");
            let is_enabled = self.micromaps(span);
            self.shader.id_modes.push((Mode::OpacityMicromapIdKHR, vec![is_enabled]));
        }
    }

    /// `gl_EnableOpacityMicromapEXT`.
    pub(super) fn micromaps(&mut self, span: Span) -> ExprId {
        self.settings.micromaps.unwrap_or_else(|| self.int_constant(0, Scalar::Bool, span))
    }

    fn make_outputs_invariant(&mut self) {
        let shader = &mut self.shader;
        for variable in shader.variables.iter_mut().filter(|it| it.storage == Storage::Output) {
            match shader.types.block(variable.ty) {
                Some((id, _)) => shader
                    .types
                    .edit_struct(id, |it| it.members.iter_mut().for_each(|it| it.qualifiers.flags |= Flags::INVARIANT)),
                None => variable.qualifiers.flags |= Flags::INVARIANT,
            }
        }
    }
}
