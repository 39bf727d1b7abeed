//! The types of the reflection.

use spirea_back::descriptor::Source;

use crate::options::ShaderStage;

spirea_back::records! {
    /// How to compile one shader, what to bind for it, and what state to set.
    ///
    /// OpenGL's enumerants are named without `GL_`, as WebGL names them. A driver may optimise away what a shader does not
    /// use, so looking up a name may fail. GLSL for Vulkan keeps the module's interface, and lists no part of it.
    #[cfg_attr(feature = "typescript", ts(rename = "GlslReflection"))]
    pub struct Reflection {
        /// As `--glsl-version` takes it.
        pub version: &'static str,
        /// The name, in the module, of the entry point that has become `main`.
        pub entry_point: String,
        /// Its stage.
        pub stage: ShaderStage,
        /// Those that the text requires, such as `GL_ARB_compute_shader`.
        pub extensions: Vec<&'static str>,
        /// For `300es`, the same as WebGL's `getExtension` names them. Ask for each before compiling.
        pub webgl_extensions: Vec<&'static str>,
        /// The uniform blocks, with that of the push constants.
        pub uniform_blocks: Vec<Block>,
        /// The shader storage blocks.
        pub storage_blocks: Vec<Block>,
        /// The sampler uniforms: one for each pair of a texture and a sampler that is used.
        pub samplers: Vec<Sampler>,
        /// The image uniforms.
        pub images: Vec<Image>,
        /// The plain uniforms, which tell the shader of its draw.
        pub uniforms: Vec<Uniform>,
        /// The attributes of a vertex shader, or the varyings that a fragment shader reads.
        pub inputs: Vec<Variable>,
        /// The varyings of a vertex shader, or the colours of a fragment shader.
        pub outputs: Vec<Variable>,
        /// That of a compute shader.
        pub workgroup_size: Option<[u32; 3]>,
        /// The specialization constants, with the values that the text gives them.
        pub constants: Vec<Constant>,
        /// The state in which OpenGL draws what Vulkan does.
        pub state: State,
    }

    /// A uniform block or a shader storage block.
    #[cfg_attr(feature = "typescript", ts(rename = "GlslBlock"))]
    pub struct Block {
        /// For `glGetUniformBlockIndex` or `glGetProgramResourceIndex`.
        pub name: String,
        /// Its binding point.
        pub binding: u32,
        /// Whether the text states `binding`. If not, call `glUniformBlockBinding` or `glShaderStorageBlockBinding`.
        pub is_stated: bool,
        /// `UNIFORM_BUFFER` or `SHADER_STORAGE_BUFFER`.
        pub target: &'static str,
        /// What Vulkan would bind there.
        pub source: Source,
        /// The fewest bytes to bind. An array of unknown length counts one element.
        pub size: u32,
        /// `READ_ONLY` or `READ_WRITE`.
        pub access: &'static str,
    }

    /// A sampler uniform.
    #[cfg_attr(feature = "typescript", ts(rename = "GlslSampler"))]
    pub struct Sampler {
        /// For `glGetUniformLocation`.
        pub name: String,
        /// Its texture unit.
        pub unit: u32,
        /// Whether the text states `unit`. If not, set it with `glUniform1i`.
        pub is_stated: bool,
        /// Such as `TEXTURE_2D`. In OpenGL ES, a 1D texture is a 2D one that is one texel high.
        pub target: &'static str,
        /// Such as `SAMPLER_2D_SHADOW`.
        #[cfg_attr(feature = "serde", serde(rename = "type"))]
        pub ty: String,
        /// The descriptor of its texture.
        pub texture: Source,
        /// That of its sampler, which for a combined image sampler is the same. With none, the texture is only fetched
        /// or measured, and needs filters with which it is complete, such as `NEAREST_MIPMAP_NEAREST`.
        pub sampler: Option<Source>,
        /// Whether `TEXTURE_COMPARE_MODE` must be `COMPARE_REF_TO_TEXTURE`, and not `NONE`.
        pub compares: bool,
        /// Of a subpass input: the index of the attachment whose texture to bind.
        pub input_attachment: Option<u32>,
    }

    /// An image uniform, for `glBindImageTexture`.
    #[cfg_attr(feature = "typescript", ts(rename = "GlslImage"))]
    pub struct Image {
        /// For `glGetUniformLocation`.
        pub name: String,
        /// Its image unit.
        pub unit: u32,
        /// Whether the text states `unit`. If not, set it with `glUniform1i`.
        pub is_stated: bool,
        /// Such as `TEXTURE_2D`. Bind all the layers of one that has several.
        pub target: &'static str,
        /// Such as `UNSIGNED_INT_IMAGE_2D`.
        #[cfg_attr(feature = "serde", serde(rename = "type"))]
        pub ty: String,
        /// Such as `RGBA8`. With none, bind the texture with its own.
        pub format: Option<String>,
        /// `READ_ONLY`, `WRITE_ONLY` or `READ_WRITE`: that of the unit, which two uniforms may share.
        pub access: &'static str,
        /// What Vulkan would bind there.
        pub source: Source,
    }

    /// A plain uniform. It starts as 0, which is right for the simplest draw.
    #[cfg_attr(feature = "typescript", ts(rename = "GlslUniform"))]
    pub struct Uniform {
        /// For `glGetUniformLocation`.
        pub name: String,
        /// `INT`
        #[cfg_attr(feature = "serde", serde(rename = "type"))]
        pub ty: String,
        /// What to set it to: `base_vertex`, `base_instance`, `draw_index` or `view_index`.
        pub value: &'static str,
    }

    /// An input or an output at one location.
    #[cfg_attr(feature = "typescript", ts(rename = "GlslVariable"))]
    pub struct Variable {
        /// Its name in the text.
        pub name: String,
        /// Its location, which is that of the module.
        pub location: u32,
        /// 1 for the second colour of dual-source blending, and otherwise 0.
        pub index: u32,
        /// Such as `FLOAT_VEC3`.
        #[cfg_attr(feature = "serde", serde(rename = "type"))]
        pub ty: String,
    }

    /// A specialization constant.
    #[cfg_attr(feature = "typescript", ts(rename = "GlslConstant"))]
    pub struct Constant {
        /// Its `SpecId`.
        pub id: u32,
        /// Its name in the module.
        pub name: String,
        /// Its value, or in Vulkan its default. A Boolean is 0 or 1.
        pub value: f64,
    }

    /// What the host must set, besides what it binds.
    #[cfg_attr(feature = "typescript", ts(rename = "GlslState"))]
    pub struct State {
        /// For `glEnable`, such as `PROGRAM_POINT_SIZE`. `SAMPLE_SHADING` goes with `glMinSampleShading(1)`.
        pub enable: Vec<String>,
        /// Whether `glFrontFace` takes the opposite of the Vulkan pipeline's winding. It does in each stage that draws.
        pub reverses_front_face: bool,
        /// For `glProvokingVertex`, if a varying is flat: `FIRST_VERTEX_CONVENTION`.
        pub provoking_vertex: Option<&'static str>,
        /// For `glClipControl`, of a vertex shader: `NEGATIVE_ONE_TO_ONE`, which is the default, or `ZERO_TO_ONE`.
        pub clip_depth: Option<&'static str>,
    }
}
