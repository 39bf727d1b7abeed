//! What a host needs to run a translation, in Metal's own terms.

pub(crate) mod describe;

use spirea_back::descriptor::Source;
use spirea_back::{records, words};

use crate::options::Version;

records! {
    /// How to compile one MSL source, and what to bind for each of its functions.
    #[cfg_attr(feature = "typescript", ts(rename = "MslReflection"))]
    pub struct Reflection {
        /// What to set in `MTLCompileOptions`.
        pub compile_options: CompileOptions,
        /// In the module's order.
        pub entry_points: Vec<EntryPoint>,
        /// Argument buffers, other buffers, textures, samplers, colour attachments, and then what the argument buffers hold.
        pub bindings: Vec<Binding>,
        /// What `MTLFunctionConstantValues` can set, by index.
        pub function_constants: Vec<Constant>,
        /// The specialization constants that it cannot, by id.
        pub fixed_constants: Vec<Constant>,
        /// What the host must write to the buffer of sizes.
        pub buffer_sizes: Vec<BufferSize>,
        /// What the host must write to the buffer of draw parameters, in order of offset.
        pub draw_parameters: Vec<DrawParameter>,
    }

    /// The properties of `MTLCompileOptions` that the code depends on.
    #[cfg_attr(feature = "typescript", ts(rename = "MslCompileOptions"))]
    pub struct CompileOptions {
        /// The version of MSL.
        pub language_version: Version,
        /// It is false where the module restricts arithmetic on floats, as `precise` does.
        pub fast_math_enabled: bool,
        /// It is true where a position is invariant.
        pub preserve_invariance: bool,
    }

    /// A function that a pipeline can use.
    #[cfg_attr(feature = "typescript", ts(rename = "MslEntryPoint"))]
    pub struct EntryPoint {
        /// Its name in the library. That of `main` is `main0`.
        pub name: String,
        /// Its name in the SPIR-V.
        pub spirv_name: String,
        /// Its `MTLFunctionType`.
        pub function_type: FunctionType,
        /// The positions, in [`Reflection::bindings`], of those that it uses.
        pub bindings: Vec<usize>,
        /// Of a kernel.
        #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
        #[cfg_attr(feature = "typescript", ts(optional))]
        pub threadgroup: Option<Threadgroup>,
        /// What a vertex function takes from its `MTLVertexDescriptor`.
        pub vertex_attributes: Vec<Attachment>,
        /// What a fragment function writes. Both sources of dual-source blending have index 0.
        pub color_attachments: Vec<Attachment>,
    }

    /// How to dispatch a kernel. MSL states at most the number of its threads.
    #[cfg_attr(feature = "typescript", ts(rename = "MslThreadgroup"))]
    pub struct Threadgroup {
        /// `threadsPerThreadgroup`, with every function constant at its default.
        pub size: [u32; 3],
        /// For each dimension, the function constant that it must equal if the host sets that.
        pub function_constants: [Option<u32>; 3],
        /// The bytes of threadgroup memory that it declares.
        #[cfg_attr(feature = "typescript", ts(type = "number"))]
        pub memory_length: u64,
    }

    /// A vertex attribute or a colour attachment.
    #[cfg_attr(feature = "typescript", ts(rename = "MslAttachment"))]
    pub struct Attachment {
        /// Its location.
        pub index: u32,
        /// That of its variable in the source.
        pub name: String,
        /// Its type in MSL, such as `float3`.
        pub data_type: String,
    }

    /// Something that the host binds.
    #[cfg_attr(feature = "typescript", ts(rename = "MslBinding"))]
    pub struct Binding {
        /// Its name in the code, or in the source if nothing uses it.
        pub name: String,
        /// What Vulkan would have bound there. Variables of several types may have one source, and an index each.
        pub source: Source,
        /// What each of its descriptors is.
        pub kind: BindingKind,
        /// Which kind of index it has.
        pub attribute: Attribute,
        /// Its index, or that of its first element.
        pub index: u32,
        /// Of an array that has a length. Its elements have the indices from `index` on, unless it is a table.
        #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
        #[cfg_attr(feature = "typescript", ts(optional))]
        pub array_length: Option<u32>,
        /// Whether it is an array in an argument buffer of its own, which has eight bytes for each element.
        pub is_table: bool,
        /// What the code does to it, for `useResource` and for a texture's usage.
        pub access: Access,
        /// Of a buffer: the fewest bytes that it may have.
        #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
        #[cfg_attr(feature = "typescript", ts(optional))]
        pub buffer_data_size: Option<u32>,
        /// Of a texture.
        #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
        #[cfg_attr(feature = "typescript", ts(optional))]
        pub texture: Option<Texture>,
    }

    /// The type of a texture.
    #[cfg_attr(feature = "typescript", ts(rename = "MslTexture"))]
    pub struct Texture {
        /// Its `MTLTextureType`, such as `2DArray` or `TextureBuffer`. A 1D image is 2D, and one texel high.
        pub texture_type: &'static str,
        /// The type of a channel in MSL, such as `float`.
        pub data_type: String,
        /// Whether it must have a depth format.
        pub is_depth: bool,
    }

    /// A specialization constant.
    #[cfg_attr(feature = "typescript", ts(rename = "MslConstant"))]
    pub struct Constant {
        /// Its `SpecId`, which is the index of its function constant.
        pub index: u32,
        /// Its name in the source.
        pub name: String,
        /// Its type in MSL, such as `uint`.
        pub data_type: String,
        /// The value that it has unless the host sets another. A Boolean is 0 or 1.
        pub default: f64,
    }

    /// One `uint` in the buffer of sizes: the bytes from where a buffer is bound to the end of its range.
    #[cfg_attr(feature = "typescript", ts(rename = "MslBufferSize"))]
    pub struct BufferSize {
        /// Which buffer.
        pub source: Source,
        /// In bytes.
        pub offset: u32,
        /// For an array of buffers, the bytes from the size of one to that of the next. Otherwise 0.
        pub stride: u32,
    }

    /// One `int` in the buffer of draw parameters.
    #[cfg_attr(feature = "typescript", ts(rename = "MslDrawParameter"))]
    pub struct DrawParameter {
        /// `draw_index` or `view_index`.
        pub name: &'static str,
        /// In bytes.
        pub offset: u32,
    }
}

words! {
    /// An `MTLFunctionType`.
    #[cfg_attr(feature = "typescript", ts(rename = "MslFunctionType"))]
    pub enum FunctionType {
        Vertex = "vertex",
        Fragment = "fragment",
        Kernel = "kernel",
    }

    /// What a descriptor is.
    #[cfg_attr(feature = "typescript", ts(rename = "MslBindingKind"))]
    pub enum BindingKind {
        Buffer = "buffer",
        Texture = "texture",
        Sampler = "sampler",
        AccelerationStructure = "acceleration-structure",
        /// A storage image in a buffer: its width, height, depth and row length as four `uint`s, and then its texels.
        ImageBuffer = "image-buffer",
        /// A subpass input that the fragment function fetches. The host binds nothing.
        ColorAttachment = "color-attachment",
        /// The descriptors of a set, each at eight times its id.
        ArgumentBuffer = "argument-buffer",
    }

    /// The attribute that has a binding's index.
    #[cfg_attr(feature = "typescript", ts(rename = "MslAttribute"))]
    pub enum Attribute {
        Buffer = "buffer",
        Texture = "texture",
        Sampler = "sampler",
        Color = "color",
        /// In the argument buffer of its set.
        Id = "id",
    }

    /// An `MTLBindingAccess`.
    #[cfg_attr(feature = "typescript", ts(rename = "MslAccess"))]
    pub enum Access {
        ReadOnly = "read-only",
        WriteOnly = "write-only",
        ReadWrite = "read-write",
    }
}
