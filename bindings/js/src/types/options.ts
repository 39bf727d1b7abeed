// The inputs and the options of every call. A call throws a `TypeError` for an option that it does not know.

import type { StorageFormat } from './webgpu.js';

/** A SPIR-V module, in either byte order. */
export type Binary = Uint8Array | Uint32Array | ArrayBuffer;

/** A binary module, alone or with the name that diagnostics give it. */
export type BinaryInput = Binary | { spirv: Binary; fileName?: string };

/**
 * Assembly, whose lines the diagnostics will point at. It gets the SPIR-V version of `targetEnv`, else of the
 * environment that the call validates for, else of its `; Version:` comment, else the lowest under which it is valid.
 */
export interface AssemblyInput {
  assembly: string;
  fileName?: string;
  targetEnv?: TargetEnv;
}

/**
 * GLSL, whose lines the diagnostics will point at. It is compiled for `targetEnv`, else for the environment that the
 * call validates for, else for Vulkan 1.2.
 */
export interface GlslInput extends CompileOptions {
  glsl: string;
}

/** A module in any of its forms. */
export type Input = BinaryInput | AssemblyInput | GlslInput;

export type TargetEnv =
  | `spv1.${0 | 1 | 2 | 3 | 4 | 5 | 6}`
  | `vulkan1.${0 | 1 | 2 | 3 | 4}`
  | 'vulkan1.1spv1.4'
  | `opencl${'1.2' | '2.0' | '2.1' | '2.2'}${'' | 'embedded'}`
  | `opengl4.${0 | 1 | 2 | 3 | 5}`;

/** A stage, by the extension of its GLSL files. */
export type GlslStage =
  | 'vert'
  | 'tesc'
  | 'tese'
  | 'geom'
  | 'frag'
  | 'comp'
  | 'task'
  | 'mesh'
  | 'rgen'
  | 'rint'
  | 'rahit'
  | 'rchit'
  | 'rmiss'
  | 'rcall';

export interface CompileOptions {
  /** The name of the source, for diagnostics, includes and debug information. Its extension may give the stage. */
  fileName?: string;
  /** Without one, the stage comes from `#pragma shader_stage`, or else from `fileName`. */
  stage?: GlslStage;
  /** The module gets the newest SPIR-V version that this reads. For `compile`, the default is `vulkan1.0`. */
  targetEnv?: TargetEnv;
  /** Macros to define first. A name may have parameters: `{ 'SQUARE(x)': '((x) * (x))' }`. */
  defines?: Record<string, string>;
  /** The name that `main` gets in the module. */
  entryPoint?: string;
  /** Records the source and each instruction's line in the module. */
  debugInfo?: boolean;
  /** Gives a free binding to each resource that has none. */
  autoMapBindings?: boolean;
  /** Gives a free location to each input and output that has none. */
  autoMapLocations?: boolean;
  /**
   * Finds the file that an `#include` names. A string is the text of a file whose name is `path`. Returning nothing
   * makes the `#include` an error, and so does throwing, with the exception's message. It must not call spirea,
   * and may be asked more than once for one `#include`.
   */
  include?: (request: IncludeRequest) => Include | string | null | undefined;
}

export interface IncludeRequest {
  /** What stands between the quotes or the angle brackets. */
  path: string;
  /** The name of the including file. */
  from: string;
  /** Whether it was in quotes, which ask to look beside the including file first. */
  isQuoted: boolean;
}

export interface Include {
  /** One file must always get the same name, or `#pragma once` cannot tell. */
  name: string;
  text: string;
}

export interface AssembleOptions {
  /** The name that diagnostics give the text. */
  fileName?: string;
  /** The module gets the newest SPIR-V version that this reads. The default is `spv1.6`. */
  targetEnv?: TargetEnv;
  /** Gives `%7` the id 7. Other names take the numbers that are left. */
  preserveNumericIds?: boolean;
}

/** The defaults are those of spirv-dis: only `indent` and `header` are on. */
export interface DisassembleOptions {
  /** Colours the text with ANSI escapes. */
  color?: boolean;
  /** Lines the opcodes up. */
  indent?: boolean;
  /** Starts with the header, as comments. */
  header?: boolean;
  /** Shows ids by number, not by name. */
  rawId?: boolean;
  /** Indents each block by the depth of its structured control flow. */
  nestedIndent?: boolean;
  /** Puts blocks in the order of their structured control flow. */
  reorderBlocks?: boolean;
  /** Ends each line with the instruction's offset in bytes. */
  offsets?: boolean;
  /** Adds headings, and each id's decorations beside its definition. */
  comment?: boolean;
  /** Shows an instruction that the grammar lacks as `OpUnknown` instead of failing. */
  handleUnknownOpcodes?: boolean;
  /** Assembly, or the listing that glslang prints. */
  style?: 'standard' | 'glslang';
}

/** The rules that a module must follow. Each option is the spirv-val flag of that name. */
export interface ValidateOptions {
  /** For `validate`, the default is `spv1.6`. */
  targetEnv?: TargetEnv;
  limits?: ValidateLimits;
  relaxLogicalPointer?: boolean;
  relaxBlockLayout?: boolean;
  uniformBufferStandardLayout?: boolean;
  scalarBlockLayout?: boolean;
  workgroupScalarBlockLayout?: boolean;
  skipBlockLayout?: boolean;
  relaxStructStore?: boolean;
  allowLocalSizeId?: boolean;
  allowOffsetTextureOperand?: boolean;
  allowVulkan32BitBitwise?: boolean;
  beforeHlslLegalization?: boolean;
  bufferDescriptorLayout?: DescriptorLayout;
  imageDescriptorLayout?: DescriptorLayout;
  samplerDescriptorLayout?: DescriptorLayout;
  tensorDescriptorLayout?: DescriptorLayout;
}

/** The largest allowed counts. The defaults are the universal limits of the specification. */
export interface ValidateLimits {
  structMembers?: number;
  structDepth?: number;
  localVariables?: number;
  globalVariables?: number;
  switchBranches?: number;
  functionArgs?: number;
  controlFlowNestingDepth?: number;
  accessChainIndexes?: number;
  idBound?: number;
}

/** The bytes that one kind of descriptor takes in a descriptor heap. */
export interface DescriptorLayout {
  size: number;
  alignment: number;
}

export interface ReflectOptions {
  /** Changes to the default rules, which accept whatever some Vulkan device can run. */
  validation?: ValidateOptions;
}

/** The default keeps every set and binding number, and gives WGSL that any WebGPU takes. */
export interface WgslOptions {
  /** Changes to the default rules, which accept whatever some Vulkan device can run. */
  validation?: ValidateOptions;
  /** The names of the entry points to translate. With none, all are translated. */
  entryPoints?: readonly string[];
  /**
   * Negates the Y of the position that a vertex shader writes, to draw as a Vulkan viewport of positive height does.
   * It is `true` by default.
   */
  flipY?: boolean;
  /** Makes push constants WGSL immediates, where their type allows, and not a uniform buffer. */
  immediates?: boolean;
  /** Refuses even the approximations that are on by default, unless they are in `allow`. */
  strict?: boolean;
  /** The approximations to make, with a warning, and not refuse. */
  allow?: readonly Approximation[];
  /** New defaults for specialization constants, by id. A Boolean is 0 or 1. */
  specConstants?: Record<number, number>;
  /** The group for each descriptor set that does not keep its number. */
  groups?: Record<number, number>;
  /** The slot for each binding that is not to go where the rule puts it. These win over `groups`. */
  slots?: Partial<Record<BindingKey, { group: number; binding: number }>>;
  /** What the module cannot say about its descriptors. */
  descriptors?: Record<DescriptorKey, DescriptorOptions>;
  /** The format of each storage image that is written and has none of its own. */
  storageFormat?: StorageFormat;
}

/** A lowering that can change a result, by the code of its warning. */
export type Approximation =
  | 'point-size'
  | 'no-contraction'
  | 'debug-printf'
  | 'device-barrier'
  | 'abort'
  | 'relaxed-atomics'
  | 'shadow-level'
  | 'min-level'
  | 'early-fragment-tests'
  | 'sample-position';

/** `SET:BINDING`. */
export type DescriptorKey = `${number}:${number}`;

/** `SET:BINDING[:ELEMENT][:sampler|:comparison]`, or one of the two buffers that a translation adds. */
export type BindingKey =
  `${DescriptorKey}${'' | `:${number}`}${'' | ':sampler' | ':comparison'}` | 'push-constants' | 'draw-parameters';

export interface DescriptorOptions {
  /** The texture has a depth format, though the shader never compares with it. */
  isDepth?: boolean;
  /** The texture has a format that cannot be filtered. */
  isUnfilterable?: boolean;
  /** The buffer is bound with a dynamic offset. */
  hasDynamicOffset?: boolean;
  /** The format of a storage image that has none in the module. */
  storageFormat?: StorageFormat;
  /** The length of an array of descriptors that has none in the module. */
  arrayLength?: number;
}
