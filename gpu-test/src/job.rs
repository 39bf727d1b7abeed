//! What the runners are asked to do, in Vulkan's terms. `dawn/job.d.ts` declares the same for JavaScript.
//!
//! Every buffer and texel has its place in one block of memory. A runner loads its resources from such a block, runs
//! the passes, and puts the results back in it.

use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::format::{Format, Number};

/// One line of a runner's standard input.
#[derive(Serialize, Deserialize)]
pub struct Request {
    pub job: Job,
    /// SPIR-V for Vulkan. Otherwise it is a translation, with its reflection beside it.
    pub module: PathBuf,
    /// A block of memory for each seed, end to end.
    pub input: PathBuf,
    pub output: PathBuf,
}

/// One line of a runner's standard output.
#[derive(Serialize, Deserialize)]
#[serde(tag = "status", content = "message", rename_all = "snake_case")]
pub enum Reply {
    Done,
    /// The device lacks a feature or a limit that the module says it needs.
    Lacks(String),
    /// WebGPU takes the module, and refuses its pipeline.
    NoPipeline(String),
    Failed(String),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Job {
    pub entry_point: String,
    pub entry_point_index: usize,
    pub memory_size: usize,
    pub descriptors: Vec<Descriptor>,
    pub textures: Vec<Texture>,
    pub push_constants: Option<Span>,
    /// For the records of debug printf, which only WebGPU writes.
    pub prints: Option<Span>,
    pub constants: Vec<Constant>,
    /// The workgroups of a compute shader.
    pub dispatch: Option<[u32; 3]>,
    /// Those that fill multisampled textures, then that of a vertex or fragment shader.
    pub draws: Vec<Draw>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Span {
    pub offset: usize,
    pub size: usize,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.offset..self.offset + self.size
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Descriptor {
    pub set: u32,
    pub binding: u32,
    pub kind: DescriptorKind,
    pub input_attachment_index: Option<u32>,
    pub elements: Vec<Element>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DescriptorKind {
    Sampler,
    CombinedImageSampler,
    SampledImage,
    StorageImage,
    UniformBuffer,
    StorageBuffer,
    InputAttachment,
    UniformTexelBuffer,
    StorageTexelBuffer,
    #[serde(other)]
    Other,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Element {
    pub buffer: Option<Span>,
    /// Of a texel buffer.
    pub texel_format: Option<Format>,
    /// An index into [`Job::textures`].
    pub texture: Option<usize>,
    pub sampler: Option<Sampler>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Sampler {
    pub is_linear: bool,
    pub compares: bool,
    pub address_mode: AddressMode,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AddressMode {
    Repeat,
    MirrorRepeat,
    ClampToEdge,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Texture {
    pub dimension: Dimension,
    pub is_arrayed: bool,
    pub format: Format,
    pub layers: u32,
    pub samples: u32,
    pub role: Role,
    pub levels: Vec<Level>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Dimension {
    #[serde(rename = "1d")]
    D1,
    #[serde(rename = "2d")]
    D2,
    #[serde(rename = "3d")]
    D3,
    #[serde(rename = "cube")]
    Cube,
    #[serde(other)]
    Other,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Loaded from memory.
    Sampled,
    /// Loaded from memory, and put back.
    Storage,
    /// Drawn to, and put back unless it is multisampled.
    Target,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Level {
    pub size: [u32; 3],
    /// The texels of all its layers, tightly packed.
    pub texels: Span,
}

/// The value of a specialization constant.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Constant {
    pub id: u32,
    pub number: Number,
    pub value: f64,
}

/// A list of triangles, or of points.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Draw {
    /// The stage that has no helper is the module's.
    pub vertex_helper: Option<Helper>,
    pub fragment_helper: Option<Helper>,
    /// Each attribute takes 16 bytes of a vertex, in this order.
    pub attributes: Vec<Attribute>,
    pub vertices: Option<Span>,
    pub first_vertex: u32,
    pub vertex_count: u32,
    pub first_instance: u32,
    /// WebGPU draws a quad for each point.
    pub is_points: bool,
    /// The triangles are drawn once into each of this many bands of the targets.
    pub bands: u32,
    /// Whether Y points up, as in WebGPU, so that Vulkan needs a viewport of negative height.
    pub is_y_up: bool,
    pub colors: Vec<Color>,
    pub depth: Option<usize>,
    pub blends_two_sources: bool,
}

/// A shader of the test's own, in each language.
#[derive(Clone, Serialize, Deserialize)]
pub struct Helper {
    pub spirv: PathBuf,
    /// It lacks its version, and the macro `AT` that gives a varying its location.
    pub glsl: String,
    pub wgsl: String,
}

impl Helper {
    pub fn whole(&self) -> String {
        whole_glsl(&self.glsl)
    }
}

pub fn whole_glsl(helper: &str) -> String {
    format!("#version 450\n#define AT(n) layout(location = n)\n{helper}")
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Attribute {
    pub location: u32,
    pub number: Number,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Color {
    pub location: u32,
    pub texture: usize,
    pub resolve: Option<usize>,
    /// A bit for each channel that is written.
    pub mask: u32,
}

/// What targets hold before a draw. Shaders seldom write these, so a discarded fragment shows.
pub const CLEAR_COLOR: u32 = 7;
pub const CLEAR_DEPTH: f32 = 0.375;
