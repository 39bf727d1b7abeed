// A module's interface in Vulkan's terms. Sizes, offsets and strides are in bytes, and a `name` is a debug name.
// Fields that do not apply are left out. Later versions may add fields, and members of the unions.

export interface Reflection {
  /** Such as `1.3`. */
  spirvVersion: string;
  capabilities: string[];
  extensions: string[];
  entryPoints: EntryPoint[];
  /** Every variable with a binding, used or not, in order of set and binding. */
  descriptors: Descriptor[];
  /** An entry point uses at most one. */
  pushConstants: Block[];
  /** The shader record buffers of ray tracing stages. */
  shaderRecords: Block[];
  specializationConstants: SpecializationConstant[];
  /** What every `typeIndex` refers to. Pointers may form cycles. */
  types: Type[];
}

export interface EntryPoint {
  name: string;
  stage:
    | 'vertex'
    | 'tessellation_control'
    | 'tessellation_evaluation'
    | 'geometry'
    | 'fragment'
    | 'compute'
    | 'task'
    | 'mesh'
    | 'ray_generation'
    | 'intersection'
    | 'any_hit'
    | 'closest_hit'
    | 'miss'
    | 'callable'
    | 'kernel';
  workgroupSize?: [Count, Count, Count];
  /** In order of location, then the built-ins. */
  inputs: Variable[];
  outputs: Variable[];
}

/** A number that specialization may change. */
export interface Count {
  /** The number when no constant is overridden, unless that takes more than integer arithmetic. */
  value?: number;
  specializable: boolean;
  /** The id of the specialization constant that it is. An expression has none. */
  specId?: number;
}

/** An input or an output of a stage. */
export interface Variable {
  name?: string;
  typeIndex: number;
  /** The members of a block may have slots of their own instead. */
  slot?: InterfaceSlot;
}

export interface InterfaceSlot {
  location?: number;
  component?: number;
  /** For dual-source blending. */
  index?: number;
  /** The SPIR-V name of the built-in that it is. */
  builtIn?: string;
  /** The SPIR-V names of decorations such as `Flat`, `Centroid` and `Patch`. */
  qualifiers: string[];
}

export interface Descriptor {
  name?: string;
  set: number;
  binding: number;
  descriptorType:
    | 'sampler'
    | 'combined_image_sampler'
    | 'sampled_image'
    | 'storage_image'
    | 'uniform_texel_buffer'
    | 'storage_texel_buffer'
    | 'uniform_buffer'
    | 'storage_buffer'
    | 'input_attachment'
    | 'acceleration_structure'
    | 'sample_weight_image'
    | 'block_match_image'
    | 'tensor'
    | 'other';
  /** It is 1 unless this is an array. An array sized at run time has no count. */
  count?: Count;
  /** The type of one descriptor, inside any array. */
  typeIndex: number;
  /** The fewest bytes that a buffer needs, with no element in any runtime array. */
  size?: number;
  image?: DescriptorImage;
  inputAttachmentIndex?: number;
  /** What its declaration lets shaders do. */
  access: 'none' | 'read' | 'write' | 'read_write';
  /** The indices of those whose code names it. */
  entryPoints: number[];
}

export interface DescriptorImage {
  dimension: '1d' | '2d' | '3d' | 'cube' | 'rect' | 'buffer' | 'subpass' | 'tile';
  arrayed: boolean;
  multisampled: boolean;
  /** Whether it holds depths, if its type says. */
  depth?: boolean;
  /** The scalar that a read gives, such as `f32`. */
  sampledType: string;
  /** The SPIR-V name of its format, such as `Rgba8`. */
  format?: string;
}

/** Bytes that reach a shader without a descriptor. */
export interface Block {
  name?: string;
  typeIndex: number;
  /** Where its first member starts. */
  offset: number;
  /** From `offset` to the end of its last member. */
  size?: number;
  /** The indices of those whose code names it. */
  entryPoints: number[];
}

export interface SpecializationConstant {
  name?: string;
  id: number;
  typeIndex: number;
  /** An integer beyond 2^53 is rounded. */
  default?: boolean | number | 'inf' | '-inf' | 'NaN';
}

export interface Type {
  kind:
    | 'bool'
    | 'int'
    | 'uint'
    | 'float'
    | 'vector'
    | 'matrix'
    | 'array'
    | 'runtime_array'
    | 'struct'
    | 'pointer'
    | 'opaque';
  /** For a person: `f32`, `vec3<u32>`, `Light[8]`, or a struct's debug name. */
  name: string;
  /** The width of an integer or a float. */
  bits?: number;
  /** A vector's component, a matrix's column, an array's element or what a pointer points to. */
  elementTypeIndex?: number;
  /** A vector's components, a matrix's columns or an array's elements. */
  count?: Count;
  /** From one element of an array to the next. */
  stride?: number;
  /** Up to the end of its last part. A runtime array counts as empty, and a matrix has a size only as a member. */
  size?: number;
  members?: Member[];
}

export interface Member {
  name?: string;
  typeIndex: number;
  offset?: number;
  size?: number;
  /** From one column of a matrix to the next, or from one row if it is row-major. */
  matrixStride?: number;
  rowMajor?: boolean;
  /** Where it is in the interface, if the struct is a block of inputs or outputs. */
  slot?: InterfaceSlot;
}
