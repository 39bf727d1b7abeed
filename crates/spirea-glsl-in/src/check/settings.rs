//! What lone layout qualifiers say about the whole shader.

use spirea_spirv::grammar::{BuiltIn, Capability, ExecutionMode as Mode};

use super::context::Context;
use super::layouts::{
    DERIVATIVE_GROUPS, EXCLUSIVE_MODES, INPUT_PRIMITIVES, OUTPUT_PRIMITIVES, SPACINGS, Setting, WINDINGS,
};
use super::maxima::check_setting_maximum;
use super::qualifiers::{Declared, DeclaredSetting};
use crate::availability::with;
use crate::codes;
use crate::extensions::Extension::*;
use crate::options::Stage;
use crate::qualifiers::{Flags, Storage};
use crate::source::Span;
use crate::tree::{Shader, Variable};
use crate::types::{Layout, Packing};

#[derive(Default)]
pub(super) struct Settings {
    /// What `layout(...) uniform;`, `layout(...) buffer;` and `layout(...) shared;` said.
    uniform_layout: Option<Layout>,
    buffer_layout: Option<Layout>,
    shared_layout: Option<Layout>,
    local_size: [Option<u32>; 3],
    local_size_ids: [Option<u32>; 3],
    shading_rate: [Option<u32>; 3],
    /// Where the derivative group was given.
    derivatives: Option<Span>,
    /// What the last redeclaration of `gl_FragDepth` said.
    depth_layout: Option<Option<Mode>>,
}

/// What a setting has changed, of the things that declarations before it depend on.
pub(super) enum Change {
    None,
    WorkgroupSize,
    Modes,
}

impl Settings {
    pub(super) fn default_layout(&self, storage: Storage) -> Layout {
        match storage {
            Storage::Uniform => self.uniform_layout.unwrap_or(Layout::new(Packing::Std140)),
            Storage::Buffer | Storage::Physical | Storage::ShaderRecord => {
                self.buffer_layout.unwrap_or(Layout::new(Packing::Std430))
            }
            Storage::PushConstant => Layout { packing: Packing::Std430, ..self.uniform_layout.unwrap_or_default() },
            Storage::ResourceHeap | Storage::SamplerHeap => Layout::new(Packing::Scalar),
            Storage::TaskInput | Storage::TaskOutput => Layout::new(Packing::Std430),
            Storage::Shared => self.shared_layout.unwrap_or(Layout::new(Packing::Std430)),
            _ => Layout::NONE,
        }
    }

    /// `layout(std430, row_major) buffer;`
    pub(super) fn set_default_layout(&mut self, cx: &mut Context, declared: &Declared, storage: Storage) {
        let mut layout = self.default_layout(storage);
        layout.packing = declared.packing.unwrap_or(layout.packing);
        if declared.qualifiers.flags.intersects(Flags::MAJORNESS) {
            layout.is_row_major = declared.qualifiers.flags.contains(Flags::ROW_MAJOR);
        }
        if storage == Storage::Shared {
            cx.require(&with(&[EXT_shared_memory_block]), declared.span, "a layout for `shared` blocks");
        }
        match storage {
            Storage::Uniform => self.uniform_layout = Some(layout),
            Storage::Buffer => self.buffer_layout = Some(layout),
            _ => self.shared_layout = Some(layout),
        }
        if storage == Storage::Uniform && declared.packing == Some(Packing::Std430) {
            cx.require(&with(&[EXT_scalar_block_layout]), declared.span, "`std430` on uniform blocks");
        }
    }

    pub(super) fn apply(
        &mut self,
        shader: &mut Shader,
        cx: &mut Context,
        &DeclaredSetting { name, storage, setting, value, span }: &DeclaredSetting,
        written: Option<Storage>,
    ) -> Change {
        if storage == Storage::Private {
            if written.is_some() {
                cx.error(codes::LAYOUT, span, format!("`{name}` takes no storage qualifier"));
            }
            shader.needs.capabilities.push(Capability::RayTraversalPrimitiveCullingKHR);
            return Change::None;
        }
        if written != Some(storage) {
            cx.error(codes::LAYOUT, span, format!("`{name}` applies only to `{}`", storage.keyword()));
            return Change::None;
        }
        let may_be_zero = name == "max_vertices" && cx.stage == Stage::Geometry;
        check_setting_maximum(cx, name, setting, value, span);
        let known_modes = shader.modes.len();
        let contradicts = match setting {
            Setting::Nothing => false,
            Setting::Count(_) | Setting::LocalSize(_) if value == 0 && !may_be_zero || value > i32::MAX as u32 => {
                cx.error(codes::LAYOUT, span, format!("`{name}` cannot be {value}"));
                return Change::None;
            }
            Setting::ShadingRate(axis) if value == 0 || axis < 2 && !value.is_power_of_two() => {
                cx.error(codes::LAYOUT, span, format!("`{name}` cannot be {value}"));
                return Change::None;
            }
            Setting::ShadingRate(axis) => *self.shading_rate[axis].get_or_insert(value) != value,
            Setting::Mode(mode) => !self.set_mode(shader, mode, span),
            Setting::Count(mode) => {
                let earlier = shader.mode_operand(mode);
                shader.add_mode(mode, &[earlier.unwrap_or(value)]);
                earlier.is_some_and(|earlier| earlier != value)
            }
            Setting::LocalSize(axis) => *self.local_size[axis].get_or_insert(value) != value,
            Setting::LocalSizeId(axis) => *self.local_size_ids[axis].get_or_insert(value) != value,
        };
        if contradicts {
            cx.error(codes::LAYOUT, span, format!("`{name}` contradicts an earlier layout qualifier"));
            return Change::None;
        }
        match setting {
            Setting::LocalSize(_) | Setting::LocalSizeId(_) => Change::WorkgroupSize,
            _ if shader.modes.len() == known_modes => Change::None,
            _ => Change::Modes,
        }
    }

    /// Adds a mode, unless it contradicts another.
    pub(super) fn set_mode(&mut self, shader: &mut Shader, mode: Mode, span: Span) -> bool {
        let rivals = EXCLUSIVE_MODES.iter().find(|group| group.contains(&mode)).copied().unwrap_or_default();
        if rivals.iter().any(|&rival| rival != mode && shader.has_mode(rival)) {
            return false;
        }
        shader.add_mode(mode, &[]);
        if mode == Mode::PostDepthCoverage {
            shader.add_mode(Mode::EarlyFragmentTests, &[]);
        } else if rivals == DERIVATIVE_GROUPS {
            self.derivatives = Some(span);
        }
        true
    }

    /// What a redeclaration of `gl_FragDepth` says, which may be nothing.
    pub(super) fn set_depth_layout(&mut self, shader: &mut Shader, cx: &mut Context, mode: Option<Mode>, span: Span) {
        if self.depth_layout.replace(mode).is_some_and(|earlier| earlier != mode) {
            cx.error(codes::LAYOUT, span, "each declaration of `gl_FragDepth` must have the same layout");
        } else if let Some(mode) = mode {
            self.set_mode(shader, mode, span);
        }
    }

    pub(super) fn local_size(&self) -> [u32; 3] {
        self.local_size.map(|size| size.unwrap_or(1))
    }

    pub(super) fn local_size_id(&self, axis: usize) -> Option<u32> {
        self.local_size_ids[axis]
    }

    pub(super) fn has_specialized_workgroup_size(&self) -> bool {
        self.local_size_ids.iter().any(Option::is_some)
    }

    pub(super) fn has_workgroup_size(&self) -> bool {
        self.local_size.iter().chain(&self.local_size_ids).any(Option::is_some)
    }

    /// Checks that the stage has the layout that it needs, and fills in the defaults.
    pub(super) fn finish(&mut self, shader: &mut Shader, cx: &mut Context, span: Span) {
        let vertices: &[Mode] = &[Mode::OutputVertices];
        let needed: &[(&[Mode], &str)] = match cx.stage {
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
            if !shader.has_any_mode(modes) {
                let message = format!("the {} stage needs a declaration such as `layout{example};`", cx.stage);
                cx.error(codes::LAYOUT, span, message);
            }
        }
        match cx.stage {
            Stage::Geometry => {
                let invocations = shader.mode_operand(Mode::Invocations).unwrap_or(1);
                shader.add_mode(Mode::Invocations, &[invocations]);
            }
            Stage::TessellationEvaluation => {
                [SPACINGS[0], WINDINGS[0]].into_iter().for_each(|default| _ = self.set_mode(shader, default, span));
            }
            Stage::Fragment => {
                shader.add_mode(Mode::OriginUpperLeft, &[]);
                let is_used_depth =
                    |it: &Variable| it.qualifiers.built_in == Some(BuiltIn::FragDepth) && it.first_use.is_some();
                if shader.variables.iter().any(is_used_depth) {
                    shader.add_mode(Mode::DepthReplacing, &[]);
                }
            }
            // The device then chooses the size of a workgroup, whatever the source says.
            Stage::Compute if self.shading_rate.iter().any(Option::is_some) => {
                shader.add_mode(Mode::TileShadingRateQCOM, &self.shading_rate.map(|rate| rate.unwrap_or(1)));
            }
            Stage::Compute | Stage::Task | Stage::Mesh => self.finish_workgroup(shader, cx),
            _ => {}
        }
    }

    fn finish_workgroup(&mut self, shader: &mut Shader, cx: &mut Context) {
        let size @ [x, y, z] = self.local_size();
        shader.add_mode(Mode::LocalSize, &size);
        let is_specialized = self.has_specialized_workgroup_size();
        let requests = cx.source.extensions.requests();
        match self.derivatives {
            Some(span) if shader.has_mode(Mode::DerivativeGroupQuadsKHR) && (x | y) % 2 != 0 && !is_specialized => {
                cx.error(codes::LAYOUT, span, "derivatives in quads need a workgroup of even width and height");
            }
            Some(span) if x.wrapping_mul(y).wrapping_mul(z) % 4 != 0 && !is_specialized => {
                cx.error(codes::LAYOUT, span, "derivatives need a workgroup whose size is a multiple of 4");
            }
            None if let Some(&(extension, span)) =
                requests.iter().find(|it| it.0 == KHR_compute_shader_derivatives) =>
            {
                let message =
                    format!("`{extension}` needs `derivative_group_quadsKHR` or `derivative_group_linearKHR`");
                cx.error(codes::LAYOUT, span, message);
            }
            _ => {}
        }
    }
}
