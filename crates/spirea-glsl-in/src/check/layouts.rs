//! The table of layout qualifiers.

use spirea_spirv::grammar::{ExecutionMode as Mode, ImageFormat};

use crate::availability::{ALWAYS, Availability, NEVER, Stages, since, with};
use crate::extensions::Extension::*;
use crate::options::Stage;
use crate::qualifiers::{Flags, Slot, Storage};
use crate::types::{Packing, Scalar};

#[derive(Clone, Copy, Debug)]
pub(super) enum Layout {
    Slot(Slot),
    Packing(Packing),
    Flag(Flags),
    Format(ImageFormat),
    /// Turns a `uniform` or a `buffer` block, the first storage, into one of the second.
    Storage(Storage, Storage),
    /// Stands alone with `in` or with `out`, and says something about the whole shader.
    Setting(Storage, Setting),
    /// Goes on a redeclaration of the named built-in variable.
    Of(&'static str, Option<Mode>),
    /// Likewise, and gives the variable a flag.
    FlagOf(&'static str, Flags),
    /// Has a value, which in Vulkan the host gives instead.
    Hint,
    OpenGlOnly,
    /// Only the relaxed rules take it, and they ignore it.
    OpenGlPacking,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Setting {
    Mode(Mode),
    /// A mode whose operand is the qualifier's value.
    Count(Mode),
    LocalSize(usize),
    LocalSizeId(usize),
    ShadingRate(usize),
    /// Accepted, and of no effect in SPIR-V.
    Nothing,
}

impl Layout {
    pub(super) fn has_value(self) -> bool {
        matches!(
            self,
            Self::Slot(_)
                | Self::Hint
                | Self::Setting(
                    _,
                    Setting::Count(_) | Setting::LocalSize(_) | Setting::LocalSizeId(_) | Setting::ShadingRate(_)
                )
        )
    }
}

impl Setting {
    /// Whether this says again what `earlier` says.
    pub(super) fn overrides(self, earlier: Self) -> bool {
        match (self, earlier) {
            (Self::Mode(a), Self::Mode(b)) => [INPUT_PRIMITIVES, OUTPUT_PRIMITIVES, SPACINGS, WINDINGS]
                .iter()
                .any(|it| it.contains(&a) && it.contains(&b)),
            _ => self == earlier,
        }
    }
}

pub(super) type Row = (&'static str, Layout, Availability);

const fn input(name: &'static str, mode: Mode, availability: Availability) -> Row {
    (name, Layout::Setting(Storage::Input, Setting::Mode(mode)), availability)
}

const fn output(name: &'static str, mode: Mode, availability: Availability) -> Row {
    (name, Layout::Setting(Storage::Output, Setting::Mode(mode)), availability)
}

const fn size(name: &'static str, setting: Setting) -> Row {
    (
        name,
        Layout::Setting(Storage::Input, setting),
        since(430, 310).or(&[ARB_compute_shader]).only_in(Stages::WORKGROUP),
    )
}

const fn blend(name: &'static str) -> Row {
    (
        name,
        Layout::Setting(Storage::Output, Setting::Nothing),
        since(NEVER, 320).or(&[KHR_blend_equation_advanced]).only_in(Stages::FRAGMENT),
    )
}

const ENHANCED: Availability = since(440, NEVER).or(&[ARB_enhanced_layouts]);
pub(super) const COMPUTED_VALUES: Availability = since(440, NEVER).or(&[ARB_enhanced_layouts]);
const FEEDBACK: Availability = ENHANCED.only_in(Stages::VERTEX.union(Stages::TESSELLATION).union(Stages::GEOMETRY));
const GEOMETRY: Availability = ALWAYS.only_in(Stages::GEOMETRY);
const MESH: Availability = ALWAYS.only_in(Stages::MESH);
const EVALUATION: Availability = ALWAYS.only_in(Stages::TESSELLATION_EVALUATION);
const FRAGMENT: Availability = ALWAYS.only_in(Stages::FRAGMENT);
const INTERLOCK: Availability = with(&[ARB_fragment_shader_interlock]).only_in(Stages::FRAGMENT);
const TILE: Availability = with(&[EXT_shader_tile_image]).only_in(Stages::FRAGMENT);
const QUADS: Availability = with(&[EXT_shader_quad_control]);
const DERIVATIVES: Availability = with(&[KHR_compute_shader_derivatives]).only_in(Stages::WORKGROUP);
const COMPUTE_DERIVATIVES: Availability = with(&[NV_compute_shader_derivatives]).only_in(Stages::COMPUTE);
const DEPTH: Availability =
    since(420, NEVER).or(&[ARB_conservative_depth, EXT_conservative_depth]).only_in(Stages::FRAGMENT);

const REORDERING: Availability = with(&[EXT_shader_invocation_reorder]).only_in(Stages::TRACERS);
const HEAPS: Availability = with(&[EXT_structured_descriptor_heap]);
const BANKS: Availability = with(&[NV_push_constant_bank]);
const EARLY_AND_LATE: Availability = with(&[AMD_shader_early_and_late_fragment_tests]).only_in(Stages::FRAGMENT);
const TILE_SHADING: Availability = with(&[QCOM_tile_shading]).only_in(Stages::FRAGMENT.union(Stages::COMPUTE));

const fn stencil(name: &'static str, mode: Mode) -> Row {
    (name, Layout::Of("gl_FragStencilRefARB", Some(mode)), EARLY_AND_LATE)
}

const fn rate(name: &'static str, axis: usize) -> Row {
    (name, Layout::Setting(Storage::Input, Setting::ShadingRate(axis)), TILE_SHADING.only_in(Stages::COMPUTE))
}

/// The most used come first. A name has a row for each meaning.
#[rustfmt::skip]
static LAYOUTS: &[Row] = &[
    ("location", Layout::Slot(Slot::Location), ALWAYS),
    ("binding", Layout::Slot(Slot::Binding), since(420, 310).or(&[ARB_shading_language_420pack])),
    ("set", Layout::Slot(Slot::Set), ALWAYS),
    ("push_constant", Layout::Storage(Storage::Uniform, Storage::PushConstant), ALWAYS),
    ("constant_id", Layout::Slot(Slot::ConstantId), ALWAYS),
    ("std140", Layout::Packing(Packing::Std140), ALWAYS),
    ("std430", Layout::Packing(Packing::Std430), ALWAYS),
    ("scalar", Layout::Packing(Packing::Scalar), with(&[EXT_scalar_block_layout])),
    ("offset", Layout::Slot(Slot::Offset), ALWAYS),
    ("align", Layout::Slot(Slot::Align), ALWAYS),
    ("row_major", Layout::Flag(Flags::ROW_MAJOR), ALWAYS),
    ("column_major", Layout::Flag(Flags::COLUMN_MAJOR), ALWAYS),
    size("local_size_x", Setting::LocalSize(0)),
    size("local_size_y", Setting::LocalSize(1)),
    size("local_size_z", Setting::LocalSize(2)),
    size("local_size_x_id", Setting::LocalSizeId(0)),
    size("local_size_y_id", Setting::LocalSizeId(1)),
    size("local_size_z_id", Setting::LocalSizeId(2)),
    ("input_attachment_index", Layout::Slot(Slot::InputAttachment), ALWAYS),
    ("component", Layout::Slot(Slot::Component), ENHANCED),
    ("index", Layout::Slot(Slot::Index), since(330, 310).only_in(Stages::FRAGMENT)),
    ("stream", Layout::Slot(Slot::Stream), since(0, NEVER).only_in(Stages::GEOMETRY)),
    ("xfb_buffer", Layout::Slot(Slot::XfbBuffer), FEEDBACK),
    ("xfb_offset", Layout::Slot(Slot::XfbOffset), FEEDBACK),
    ("xfb_stride", Layout::Slot(Slot::XfbStride), FEEDBACK),
    ("buffer_reference", Layout::Storage(Storage::Buffer, Storage::Physical), with(&[EXT_buffer_reference])),
    ("buffer_reference_align", Layout::Slot(Slot::ReferenceAlign), with(&[EXT_buffer_reference])),
    ("shaderRecordEXT", Layout::Storage(Storage::Buffer, Storage::ShaderRecord), with(&[EXT_ray_tracing]).only_in(Stages::RAY_TRACING)),
    ("descriptor_heap", Layout::Flag(Flags::DESCRIPTOR_HEAP), with(&[EXT_descriptor_heap])),
    ("descriptor_stride", Layout::Slot(Slot::DescriptorStride), with(&[EXT_descriptor_heap])),
    ("buffer_type", Layout::Flag(Flags::BUFFER_TYPE), HEAPS),
    ("heap_offset", Layout::Slot(Slot::HeapOffset), HEAPS),
    ("descriptor_size", Layout::Slot(Slot::DescriptorSize), HEAPS),
    ("num_views", Layout::Hint, with(&[OVR_multiview, OVR_multiview2]).only_in(Stages::VERTEX)),
    ("shared", Layout::OpenGlPacking, ALWAYS),
    ("packed", Layout::OpenGlPacking, ALWAYS),

    input("points", Mode::InputPoints, GEOMETRY),
    input("lines", Mode::InputLines, GEOMETRY),
    input("lines_adjacency", Mode::InputLinesAdjacency, GEOMETRY),
    input("triangles", Mode::Triangles, ALWAYS.only_in(Stages::GEOMETRY.union(Stages::TESSELLATION_EVALUATION))),
    input("triangles_adjacency", Mode::InputTrianglesAdjacency, GEOMETRY),
    output("points", Mode::OutputPoints, ALWAYS.only_in(Stages::GEOMETRY.union(Stages::MESH))),
    output("line_strip", Mode::OutputLineStrip, GEOMETRY),
    output("triangle_strip", Mode::OutputTriangleStrip, GEOMETRY),
    output("lines", Mode::OutputLinesEXT, MESH),
    output("triangles", Mode::OutputTrianglesEXT, MESH),
    ("invocations", Layout::Setting(Storage::Input, Setting::Count(Mode::Invocations)), since(400, 310).or(&[ARB_gpu_shader5]).only_in(Stages::GEOMETRY)),
    ("max_vertices", Layout::Setting(Storage::Output, Setting::Count(Mode::OutputVertices)), ALWAYS.only_in(Stages::GEOMETRY.union(Stages::MESH))),
    ("max_primitives", Layout::Setting(Storage::Output, Setting::Count(Mode::OutputPrimitivesEXT)), MESH),
    ("vertices", Layout::Setting(Storage::Output, Setting::Count(Mode::OutputVertices)), ALWAYS.only_in(Stages::TESSELLATION_CONTROL)),
    input("quads", Mode::Quads, EVALUATION),
    input("isolines", Mode::Isolines, EVALUATION),
    input("equal_spacing", Mode::SpacingEqual, EVALUATION),
    input("fractional_even_spacing", Mode::SpacingFractionalEven, EVALUATION),
    input("fractional_odd_spacing", Mode::SpacingFractionalOdd, EVALUATION),
    input("cw", Mode::VertexOrderCw, EVALUATION),
    input("ccw", Mode::VertexOrderCcw, EVALUATION),
    input("point_mode", Mode::PointMode, EVALUATION),

    input("early_fragment_tests", Mode::EarlyFragmentTests, since(420, 310).or(&[ARB_shader_image_load_store]).only_in(Stages::FRAGMENT)),
    input("post_depth_coverage", Mode::PostDepthCoverage, with(&[ARB_post_depth_coverage, EXT_post_depth_coverage]).only_in(Stages::FRAGMENT)),
    input("pixel_interlock_ordered", Mode::PixelInterlockOrderedEXT, INTERLOCK),
    input("pixel_interlock_unordered", Mode::PixelInterlockUnorderedEXT, INTERLOCK),
    input("sample_interlock_ordered", Mode::SampleInterlockOrderedEXT, INTERLOCK),
    input("sample_interlock_unordered", Mode::SampleInterlockUnorderedEXT, INTERLOCK),
    input("non_coherent_color_attachment_readEXT", Mode::NonCoherentColorAttachmentReadEXT, TILE),
    input("non_coherent_depth_attachment_readEXT", Mode::NonCoherentDepthAttachmentReadEXT, TILE),
    input("non_coherent_stencil_attachment_readEXT", Mode::NonCoherentStencilAttachmentReadEXT, TILE),
    input("full_quads", Mode::RequireFullQuadsKHR, QUADS.only_in(Stages::FRAGMENT)),
    input("quad_derivatives", Mode::QuadDerivativesKHR, QUADS),
    input("derivative_group_quadsKHR", Mode::DerivativeGroupQuadsKHR, DERIVATIVES),
    input("derivative_group_quadsNV", Mode::DerivativeGroupQuadsKHR, COMPUTE_DERIVATIVES),
    input("derivative_group_linearKHR", Mode::DerivativeGroupLinearKHR, DERIVATIVES),
    input("derivative_group_linearNV", Mode::DerivativeGroupLinearKHR, COMPUTE_DERIVATIVES),
    ("primitive_culling", Layout::Setting(Storage::Private, Setting::Nothing), with(&[EXT_ray_flags_primitive_culling])),
    ("origin_upper_left", Layout::Of("gl_FragCoord", None), FRAGMENT),
    ("pixel_center_integer", Layout::OpenGlOnly, FRAGMENT),
    ("depth_any", Layout::Of("gl_FragDepth", None), DEPTH),
    ("depth_greater", Layout::Of("gl_FragDepth", Some(Mode::DepthGreater)), DEPTH),
    ("depth_less", Layout::Of("gl_FragDepth", Some(Mode::DepthLess)), DEPTH),
    ("depth_unchanged", Layout::Of("gl_FragDepth", Some(Mode::DepthUnchanged)), DEPTH),

    blend("blend_support_multiply"), blend("blend_support_screen"), blend("blend_support_overlay"),
    blend("blend_support_darken"), blend("blend_support_lighten"), blend("blend_support_colordodge"),
    blend("blend_support_colorburn"), blend("blend_support_hardlight"), blend("blend_support_softlight"),
    blend("blend_support_difference"), blend("blend_support_exclusion"), blend("blend_support_hsl_hue"),
    blend("blend_support_hsl_saturation"), blend("blend_support_hsl_color"), blend("blend_support_hsl_luminosity"),
    blend("blend_support_all_equations"),
    ("shaderRecordNV", Layout::Storage(Storage::Buffer, Storage::ShaderRecord), with(&[NV_ray_tracing]).only_in(Stages::RAY_TRACING)),
    ("hitobjectshaderrecordext", Layout::Flag(Flags::HIT_RECORD), REORDERING),
    ("hitobjectshaderrecordnv", Layout::Flag(Flags::NV_HIT_RECORD), REORDERING.or(&[NV_shader_invocation_reorder])),
    ("passthrough", Layout::Flag(Flags::PASSTHROUGH), with(&[NV_geometry_shader_passthrough]).only_in(Stages::GEOMETRY)),
    ("viewport_relative", Layout::FlagOf("gl_Layer", Flags::VIEWPORT_RELATIVE), with(&[NV_viewport_array2]).only_in(FEEDBACK.stages)),
    ("secondary_view_offset", Layout::Slot(Slot::SecondaryViewOffset), with(&[NV_stereo_view_rendering]).only_in(FEEDBACK.stages)),
    ("override_coverage", Layout::FlagOf("gl_SampleMask", Flags::OVERRIDE_COVERAGE), with(&[NV_sample_mask_override_coverage]).only_in(Stages::FRAGMENT)),
    ("bank", Layout::Slot(Slot::Bank), BANKS),
    ("member_offset", Layout::Slot(Slot::MemberOffset), BANKS),
    input("early_and_late_fragment_tests_amd", Mode::EarlyAndLateFragmentTestsAMD, EARLY_AND_LATE),
    stencil("stencil_ref_unchanged_front_amd", Mode::StencilRefUnchangedFrontAMD),
    stencil("stencil_ref_greater_front_amd", Mode::StencilRefGreaterFrontAMD),
    stencil("stencil_ref_less_front_amd", Mode::StencilRefLessFrontAMD),
    stencil("stencil_ref_unchanged_back_amd", Mode::StencilRefUnchangedBackAMD),
    stencil("stencil_ref_greater_back_amd", Mode::StencilRefGreaterBackAMD),
    stencil("stencil_ref_less_back_amd", Mode::StencilRefLessBackAMD),
    ("tile_attachmentQCOM", Layout::Flag(Flags::TILE_ATTACHMENT), TILE_SHADING),
    input("non_coherent_attachment_readQCOM", Mode::NonCoherentTileAttachmentReadQCOM, TILE_SHADING.only_in(Stages::FRAGMENT)),
    rate("shading_rate_xQCOM", 0), rate("shading_rate_yQCOM", 1), rate("shading_rate_zQCOM", 2),
];

/// Modes of which a shader can have only one.
pub(super) const EXCLUSIVE_MODES: &[&[Mode]] = &[
    INPUT_PRIMITIVES,
    OUTPUT_PRIMITIVES,
    SPACINGS,
    WINDINGS,
    DERIVATIVE_GROUPS,
    &[Mode::DepthGreater, Mode::DepthLess, Mode::DepthUnchanged],
    &[Mode::StencilRefUnchangedFrontAMD, Mode::StencilRefGreaterFrontAMD, Mode::StencilRefLessFrontAMD],
    &[Mode::StencilRefUnchangedBackAMD, Mode::StencilRefGreaterBackAMD, Mode::StencilRefLessBackAMD],
    &[
        Mode::PixelInterlockOrderedEXT,
        Mode::PixelInterlockUnorderedEXT,
        Mode::SampleInterlockOrderedEXT,
        Mode::SampleInterlockUnorderedEXT,
    ],
];
pub(super) const INPUT_PRIMITIVES: &[Mode] = &[
    Mode::InputPoints,
    Mode::InputLines,
    Mode::InputLinesAdjacency,
    Mode::Triangles,
    Mode::InputTrianglesAdjacency,
    Mode::Quads,
    Mode::Isolines,
];
pub(super) const OUTPUT_PRIMITIVES: &[Mode] = &[
    Mode::OutputPoints,
    Mode::OutputLineStrip,
    Mode::OutputTriangleStrip,
    Mode::OutputLinesEXT,
    Mode::OutputTrianglesEXT,
];
pub(super) const SPACINGS: &[Mode] = &[Mode::SpacingEqual, Mode::SpacingFractionalEven, Mode::SpacingFractionalOdd];
pub(super) const WINDINGS: &[Mode] = &[Mode::VertexOrderCcw, Mode::VertexOrderCw];
pub(super) const DERIVATIVE_GROUPS: &[Mode] = &[Mode::DerivativeGroupQuadsKHR, Mode::DerivativeGroupLinearKHR];

/// The row for a name: of those it has, the one that suits the stage and the storage best.
pub(super) fn find(name: &str, stage: Stage, storage: Option<Storage>) -> Option<Row> {
    let fit =
        |row: &Row| (row.2.stages.has(stage), !matches!(row.1, Layout::Setting(wanted, _) if Some(wanted) != storage));
    let named = || LAYOUTS.iter().filter(|row| row.0 == name || row.0.eq_ignore_ascii_case(name));
    let row = named().find(|row| fit(row) == (true, true)).or_else(|| named().max_by_key(|row| fit(row)));
    row.copied().or_else(|| Some(("format", Layout::Format(format(name)?), ALWAYS)))
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    LAYOUTS.iter().map(|row| row.0)
}

/// GLSL's names of formats are SPIR-V's, with underscores before `snorm` and between channels of unequal width.
fn format(name: &str) -> Option<ImageFormat> {
    let name = name.to_ascii_lowercase();
    let joined = match name.as_str() {
        "r11f_g11f_b10f" | "rgb10_a2" | "rgb10_a2ui" => name.replace('_', ""),
        _ => name.replace("_snorm", "snorm"),
    };
    ImageFormat::ALL[1..].iter().copied().find(|format| format.info().name().eq_ignore_ascii_case(&joined))
}

/// The type of the components that a format is read as.
pub(super) fn texel_of(format: ImageFormat) -> Scalar {
    let name = format.info().name();
    let bits = if name.starts_with("R64") { 64 } else { 32 };
    if name.ends_with('i') { Scalar::integer(bits, !name.ends_with("ui")) } else { Scalar::F32 }
}

pub(super) fn slot_names() -> impl Iterator<Item = (Slot, &'static str)> {
    LAYOUTS.iter().filter_map(|row| if let Layout::Slot(slot) = row.1 { Some((slot, row.0)) } else { None })
}
