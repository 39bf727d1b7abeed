// What a host needs to run a translation, in WebGPU's own terms. These types fit WebGPU's without depending on them.
// Later versions may add fields, and members of the unions.

/**
 * How to make the device, the layout and the pipelines for one WGSL module. It is a `GPUDeviceDescriptor`.
 * Modules that were linked have one layout, and the same features and limits.
 */
export interface WgslReflection {
  entryPoints: WgslEntryPoint[];
  /** By `@group`. A group that has no binding is here too, if a later one has. */
  bindGroups: BindGroup[];
  /** For `createPipelineLayout`. It is 0 unless push constants became immediates. */
  immediateSize: number;
  /** The specialization constants that a pipeline can set. */
  overrides: Override[];
  /** The specialization constants that it cannot, because an array's length depends on them. */
  fixedConstants: FixedConstant[];
  requiredFeatures: Feature[];
  /** Only those above WebGPU's defaults, with every override at its default. */
  requiredLimits: Record<string, number>;
  /** What `navigator.gpu.wgslLanguageFeatures` must have. */
  languageFeatures: string[];
}

/** A `GPUBindGroupLayoutDescriptor`. */
export interface BindGroup {
  entries: Binding[];
}

/** A `GPUBindGroupLayoutEntry`, with what to bind there. It has one of its four optional fields. */
export interface Binding {
  binding: number;
  /** The `GPUShaderStage` flag of each stage that uses it. It is 0 for one that is only declared. */
  visibility: number;
  buffer?: { type: 'uniform' | 'storage' | 'read-only-storage'; hasDynamicOffset: boolean; minBindingSize: number };
  sampler?: { type: 'filtering' | 'non-filtering' | 'comparison' };
  texture?: {
    sampleType: 'float' | 'unfilterable-float' | 'depth' | 'sint' | 'uint';
    viewDimension: ViewDimension;
    multisampled: boolean;
  };
  storageTexture?: {
    access: 'read-only' | 'write-only' | 'read-write';
    format: StorageFormat;
    viewDimension: ViewDimension;
  };
  /** Its variable in the WGSL. It has none if only another of the linked modules declares it. */
  name: string | null;
  /** What Vulkan would have bound. */
  source: BindingSource;
  /** How the resource must differ from Vulkan's. */
  changes: ('input-attachment-as-texture' | 'storage-image-as-texture' | '1d-as-2d' | 'cube-as-2d-array')[];
}

export type BindingSource =
  | {
      kind: 'descriptor';
      set: number;
      binding: number;
      element: number;
      part: 'main' | 'sampler' | 'comparison-sampler';
    }
  | { kind: 'push-constants' }
  | { kind: 'draw-parameters' };

export interface WgslEntryPoint {
  /** Its name in the WGSL, for `entryPoint`. */
  name: string;
  /** Its name in the SPIR-V, which WGSL may not allow. */
  sourceName: string;
  stage: 'vertex' | 'fragment' | 'compute';
  /** Of a compute shader, with every override at its default. */
  workgroupSize: [number, number, number] | null;
  vertexAttributes: VertexAttribute[];
  /** The outputs of a vertex shader, or the inputs of a fragment shader. */
  varyings: Varying[];
  colorOutputs: ColorOutput[];
  /** By their WGSL names. */
  builtInInputs: string[];
  builtInOutputs: string[];
}

/** A `GPUVertexAttribute`, but for its offset. */
export interface VertexAttribute {
  shaderLocation: number;
  /** The format that is most like its type. Any format of that kind of number will do. */
  format: `${'float32' | 'uint32' | 'sint32'}${'' | 'x2' | 'x3' | 'x4'}` | `float16${'' | 'x2' | 'x4'}`;
  name: string;
}

export interface Varying {
  location: number;
  type: ScalarType;
  components: number;
  interpolation: 'perspective' | 'linear' | 'flat';
  sampling: 'center' | 'centroid' | 'sample' | 'first';
  name: string;
}

export interface ColorOutput {
  location: number;
  /** Its `@blend_src`, under dual-source blending. */
  blendSource: number | null;
  type: ScalarType;
  /** The target's format can have no more channels than this. */
  components: number;
  name: string;
}

export interface Override {
  /** Its key in a stage's `constants`. */
  key: string;
  /** Its `SpecId`. */
  id: number;
  name: string;
  type: ScalarType;
  /** A Boolean is 0 or 1. */
  default: number;
}

export interface FixedConstant {
  /** Its `SpecId`. */
  id: number;
  name: string;
  /** A Boolean is 0 or 1. */
  value: number;
}

export type ScalarType = 'bool' | 'i32' | 'u32' | 'f32' | 'f16';

export type ViewDimension = '1d' | '2d' | '2d-array' | 'cube' | 'cube-array' | '3d';

export type Feature =
  | 'bgra8unorm-storage'
  | 'clip-distances'
  | 'dual-source-blending'
  | 'primitive-index'
  | 'shader-f16'
  | 'subgroups'
  | 'texture-formats-tier1'
  | 'texture-formats-tier2';

export type StorageFormat =
  | `${'r' | 'rg' | 'rgba'}8${'unorm' | 'snorm' | 'uint' | 'sint'}`
  | `${'r' | 'rg' | 'rgba'}16${'unorm' | 'snorm' | 'uint' | 'sint' | 'float'}`
  | `${'r' | 'rg' | 'rgba'}32${'uint' | 'sint' | 'float'}`
  | 'rgb10a2unorm'
  | 'rgb10a2uint'
  | 'rg11b10ufloat'
  | 'bgra8unorm';
