// What the runner is asked to do. src/job.rs describes each field.

export interface Request {
  job: Job;
  module: string;
  input: string;
  output: string;
}

export type Reply = { status: 'done' } | { status: 'lacks' | 'no_pipeline' | 'failed'; message: string };

export interface Job {
  entry_point_index: number;
  memory_size: number;
  descriptors: { set: number; binding: number; elements: Element[] }[];
  textures: Texture[];
  push_constants: Span | null;
  prints: Span | null;
  constants: { id: number; value: number }[];
  dispatch: [number, number, number] | null;
  draws: Draw[];
}

export interface Span {
  offset: number;
  size: number;
}

export interface Element {
  buffer: Span | null;
  texture: number | null;
  sampler: { is_linear: boolean; compares: boolean; address_mode: GPUAddressMode } | null;
}

export interface Texture {
  dimension: string;
  format: GPUTextureFormat;
  layers: number;
  samples: number;
  role: 'sampled' | 'storage' | 'target';
  levels: { size: [number, number, number]; texels: Span }[];
}

export interface Draw {
  vertex_helper: { wgsl: string } | null;
  fragment_helper: { wgsl: string } | null;
  attributes: { location: number; number: 'f32' | 'u32' | 'i32' }[];
  vertices: Span | null;
  first_vertex: number;
  vertex_count: number;
  first_instance: number;
  is_points: boolean;
  bands: number;
  colors: { location: number; texture: number; resolve: number | null; mask: number }[];
  depth: number | null;
  blends_two_sources: boolean;
}

// The fields of `spirea wgsl --reflect` that the runner needs.

/** What `spirea wgsl --reflect --format json` prints for one input. Only a translated one has a text and a reflection. */
export interface Line {
  input: string;
  status: string;
  diagnostics?: { severity: string; code: string; message: string }[];
  text: string;
  reflection: Reflection;
}

export interface EntryPoint {
  name: string;
  sourceName: string;
  stage: 'vertex' | 'fragment' | 'compute';
  pointQuads: { topology: GPUPrimitiveTopology; vertexCount: number; stepMode: GPUVertexStepMode } | null;
  vertexAttributes: { shaderLocation: number; format: GPUVertexFormat }[];
  varyings: { location: number; type: string; components: number; interpolation: string; sampling: string }[];
  colorOutputs: { location: number; type: string; blendSource?: number }[];
}

export interface Reflection {
  entryPoints: EntryPoint[];
  bindGroups: { entries: Binding[] }[];
  immediateSize: number;
  drawParameters: { name: string; offset: number }[];
  overrides: { id: number; key: string; default: number }[];
  requiredFeatures: GPUFeatureName[];
  requiredLimits: Record<string, number>;
  languageFeatures: string[];
}

export interface Binding extends GPUBindGroupLayoutEntry {
  source:
    | { kind: 'descriptor'; set: number; binding: number; element: number }
    | { kind: 'push-constants' }
    | { kind: 'draw-parameters' }
    | { kind: 'debug-printf' };
  changes: string[];
}
