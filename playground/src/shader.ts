// What a text is: assembly, or GLSL of some stage.

import type { GlslStage } from 'spirea';

export const STAGES: Record<GlslStage, string> = {
  vert: 'Vertex',
  frag: 'Fragment',
  comp: 'Compute',
  geom: 'Geometry',
  tesc: 'Tessellation control',
  tese: 'Tessellation evaluation',
  task: 'Task',
  mesh: 'Mesh',
  rgen: 'Ray generation',
  rint: 'Intersection',
  rahit: 'Any hit',
  rchit: 'Closest hit',
  rmiss: 'Miss',
  rcall: 'Callable',
};

/** Assembly starts with its own kind of comment, a result or an opcode. No GLSL does. */
export function isAssembly(text: string): boolean {
  return /^\s*(?:;|%|Op[A-Z])/.test(text);
}

/** Where the opcode of the instruction at `index` is. Strings and comments may hold what looks like one. */
export function opcodeOf(assembly: string, index: number): { from: number; to: number } | undefined {
  for (const { 1: opcode, index: from } of assembly.matchAll(/"(?:[^"\\]|\\[^])*"|;.*|(?<!\S)(Op[A-Z]\w*)/g)) {
    if (opcode && index-- === 0) return { from, to: from + opcode.length };
  }
  return undefined;
}

export function statesItsStage(glsl: string): boolean {
  return /^[ \t]*#[ \t]*pragma[ \t]+shader_stage\b/m.test(glsl);
}

/** From the file's name, or else from what only one of WebGPU's stages can have. */
export function guessStage(glsl: string, fileName = ''): GlslStage {
  const extension =
    fileName
      .toLowerCase()
      .replace(/\.glsl$/, '')
      .split('.')
      .at(-1) ?? '';
  if (Object.hasOwn(STAGES, extension)) return extension as GlslStage;
  if (/\blocal_size_x/.test(glsl)) return 'comp';
  return /\bgl_Position\b/.test(glsl) ? 'vert' : 'frag';
}
