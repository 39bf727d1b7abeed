//! What reflection tells about a module.
//!
//! Sizes, offsets and strides are in bytes. A `type_index` is an index into [`Reflection::types`], so a type is
//! described once however often it is used, and pointers may form cycles.

use std::fmt;

use crate::macros::{choices, records};

records! {
    /// The interface of a module. It displays as tables for a person.
    pub struct Reflection {
        /// Such as `1.3`.
        pub spirv_version: String,
        /// The capabilities that it declares, by their SPIR-V names.
        pub capabilities: Vec<&'static str>,
        /// The SPIR-V extensions that it declares.
        pub extensions: Vec<String>,
        /// In the module's order.
        pub entry_points: Vec<EntryPoint>,
        /// Every variable with a binding, used or not, in order of set and binding.
        pub descriptors: Vec<Descriptor>,
        /// An entry point uses at most one.
        pub push_constants: Vec<Block>,
        /// The shader record buffers of ray tracing stages.
        pub shader_records: Vec<Block>,
        /// In order of id.
        pub specialization_constants: Vec<SpecializationConstant>,
        /// The types that the rest refers to.
        pub types: Vec<Type>,
    }

    /// A function that a pipeline can start at.
    pub struct EntryPoint {
        /// The name that the pipeline gives.
        pub name: String,
        /// Its execution model.
        pub stage: Stage,
        /// In x, y and z, for a stage that runs in workgroups.
        pub workgroup_size: Option<[Count; 3]>,
        /// In order of location, then the built-ins.
        pub inputs: Vec<Variable>,
        /// In order of location, then the built-ins.
        pub outputs: Vec<Variable>,
    }

    /// A number that specialization may change.
    #[derive(Copy)]
    pub struct Count {
        /// The number when no constant is overridden. Only an expression whose result is undefined or unknown has none.
        pub value: Option<u64>,
        /// Whether it depends on specialization constants.
        pub specializable: bool,
        /// The id of the specialization constant that it is. An expression has none.
        pub spec_id: Option<u32>,
    }

    /// An input or an output of a stage.
    pub struct Variable {
        /// Its debug name.
        pub name: Option<String>,
        /// Its type. The members of a block may have slots of their own.
        pub type_index: usize,
        /// Where it is in the interface.
        pub slot: Option<Slot>,
    }

    /// The place of an input or an output, and how it is passed.
    #[cfg_attr(feature = "typescript", ts(rename = "InterfaceSlot"))]
    pub struct Slot {
        /// Its first location.
        pub location: Option<u32>,
        /// Its first component in that location.
        pub component: Option<u32>,
        /// Its index for dual-source blending.
        pub index: Option<u32>,
        /// The SPIR-V name of the built-in that it is.
        pub built_in: Option<&'static str>,
        /// The SPIR-V names of decorations such as `Flat`, `Centroid` and `Patch`.
        pub qualifiers: Vec<&'static str>,
    }

    /// A variable that the host binds.
    pub struct Descriptor {
        /// The variable's debug name. A block that has none may still have one in its type.
        pub name: Option<String>,
        /// Its descriptor set.
        pub set: u32,
        /// Its binding in that set.
        pub binding: u32,
        /// What to bind.
        pub descriptor_type: DescriptorType,
        /// How many descriptors it takes: 1 unless it is an array. An array sized at run time has no count.
        pub count: Option<Count>,
        /// The type of one descriptor, inside any array.
        pub type_index: usize,
        /// The fewest bytes that a buffer needs, with no element in any runtime array.
        pub size: Option<u64>,
        /// What an image must be.
        pub image: Option<Image>,
        /// The index of an input attachment.
        pub input_attachment_index: Option<u32>,
        /// What its declaration lets shaders do.
        pub access: Access,
        /// Those whose code names it, as indices into [`Reflection::entry_points`].
        pub entry_points: Vec<usize>,
    }

    /// The image of a [`Descriptor`].
    #[cfg_attr(feature = "typescript", ts(rename = "DescriptorImage"))]
    pub struct Image {
        /// Its shape.
        pub dimension: Dimension,
        /// Whether it has layers.
        pub arrayed: bool,
        /// Whether a texel has several samples.
        pub multisampled: bool,
        /// Whether it holds depths, if its type says.
        pub depth: Option<bool>,
        /// The scalar that a read gives, such as `f32`.
        pub sampled_type: String,
        /// The SPIR-V name of its format, such as `Rgba8`, if its type gives one.
        pub format: Option<&'static str>,
    }

    /// Bytes that reach a shader without a descriptor.
    pub struct Block {
        /// The variable's debug name.
        pub name: Option<String>,
        /// Its struct.
        pub type_index: usize,
        /// Where its first member starts.
        pub offset: u32,
        /// From `offset` to the end of its last member.
        pub size: Option<u64>,
        /// Those whose code names it, as indices into [`Reflection::entry_points`].
        pub entry_points: Vec<usize>,
    }

    /// A constant that the pipeline can override.
    pub struct SpecializationConstant {
        /// Its debug name.
        pub name: Option<String>,
        /// Its `SpecId`.
        pub id: u32,
        /// Its type.
        pub type_index: usize,
        /// Its value unless overridden. Arrays of data, and floats of eight bits or fewer, have none here.
        pub default: Option<Value>,
    }

    /// A type. Which fields it has depends on its kind.
    pub struct Type {
        /// What sort of type it is.
        pub kind: TypeKind,
        /// For a person: `f32`, `vec3<u32>`, `mat4x3<f32>`, `Light[8]`, or a struct's debug name.
        pub name: String,
        /// The width of an integer or a float.
        pub bits: Option<u32>,
        /// A vector's component, a matrix's column, an array's element or what a pointer points to.
        pub element_type_index: Option<usize>,
        /// A vector's components, a matrix's columns or an array's elements. A runtime array has no count.
        pub count: Option<Count>,
        /// From one element of an array to the next, under an explicit layout.
        pub stride: Option<u32>,
        /// Up to the end of its last part, under an explicit layout. A runtime array counts as empty. A matrix has a
        /// size only as a [`Member`].
        pub size: Option<u64>,
        /// A struct's members.
        pub members: Option<Vec<Member>>,
    }

    /// A member of a struct.
    pub struct Member {
        /// Its debug name.
        pub name: Option<String>,
        /// Its type.
        pub type_index: usize,
        /// From the start of the struct, under an explicit layout.
        pub offset: Option<u32>,
        /// As [`Type::size`].
        pub size: Option<u64>,
        /// From one column of a matrix to the next, or from one row if it is row-major. Arrays of matrices have it too.
        pub matrix_stride: Option<u32>,
        /// Whether those matrices are stored by rows.
        pub row_major: Option<bool>,
        /// Where it is in the interface, if the struct is a block of inputs or outputs.
        pub slot: Option<Slot>,
    }
}

choices! {
    /// An execution model.
    pub enum Stage {
        Vertex = "vertex",
        TessellationControl = "tessellation_control",
        TessellationEvaluation = "tessellation_evaluation",
        Geometry = "geometry",
        Fragment = "fragment",
        Compute = "compute",
        Task = "task",
        Mesh = "mesh",
        RayGeneration = "ray_generation",
        Intersection = "intersection",
        AnyHit = "any_hit",
        ClosestHit = "closest_hit",
        Miss = "miss",
        Callable = "callable",
        Kernel = "kernel",
    }

    /// A `VkDescriptorType`. Only the host knows whether a buffer is dynamic or inline.
    pub enum DescriptorType {
        Sampler = "sampler",
        CombinedImageSampler = "combined_image_sampler",
        SampledImage = "sampled_image",
        StorageImage = "storage_image",
        UniformTexelBuffer = "uniform_texel_buffer",
        StorageTexelBuffer = "storage_texel_buffer",
        UniformBuffer = "uniform_buffer",
        StorageBuffer = "storage_buffer",
        InputAttachment = "input_attachment",
        AccelerationStructure = "acceleration_structure",
        SampleWeightImage = "sample_weight_image",
        BlockMatchImage = "block_match_image",
        Tensor = "tensor",
        Other = "other",
    }

    /// What shaders may do with the contents of a resource.
    pub enum Access {
        None = "none",
        Read = "read",
        Write = "write",
        ReadWrite = "read_write",
    }

    /// The shape of an image.
    pub enum Dimension {
        D1 = "1d",
        D2 = "2d",
        D3 = "3d",
        Cube = "cube",
        Rect = "rect",
        Buffer = "buffer",
        Subpass = "subpass",
        Tile = "tile",
    }

    /// The sorts of [`Type`].
    pub enum TypeKind {
        Bool = "bool",
        Int = "int",
        Uint = "uint",
        Float = "float",
        Vector = "vector",
        Matrix = "matrix",
        Array = "array",
        RuntimeArray = "runtime_array",
        Struct = "struct",
        Pointer = "pointer",
        Opaque = "opaque",
    }
}

/// The value of a scalar.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "typescript",
    derive(ts_rs::TS),
    ts(rename = "ConstantValue", type = "boolean | number | 'inf' | '-inf' | 'NaN'")
)]
#[non_exhaustive]
pub enum Value {
    /// A Boolean.
    Bool(bool),
    /// A signed integer.
    Int(i64),
    /// An unsigned integer.
    Uint(u64),
    /// A float. A narrower one is given by the shortest decimal that reads back as the same `f32`.
    Float(f64),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Uint(value) => value.fmt(f),
            Self::Float(value) => write!(f, "{value:?}"),
        }
    }
}

/// JSON has no infinity or NaN, so those become strings.
#[cfg(feature = "serde")]
impl serde::Serialize for Value {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Bool(value) => serializer.serialize_bool(value),
            Self::Int(value) => serializer.serialize_i64(value),
            Self::Uint(value) => serializer.serialize_u64(value),
            Self::Float(value) if value.is_finite() => serializer.serialize_f64(value),
            Self::Float(_) => serializer.collect_str(self),
        }
    }
}
