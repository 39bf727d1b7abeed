// The types of the options are written by hand. These tests hold them to what the module takes.

import assert from 'node:assert/strict';
import { test } from 'node:test';

import { load } from 'spirea';

import { read } from './common.js';

const { assemble, compile, disassemble, reflect, toWgsl, validate } = await load();
const glsl = read('lit.frag');
const { words } = compile(glsl, { stage: 'frag' });

/**
 * `call` must take `options`, and must know no others. It lists those that it knows when it meets one that it does not.
 * @template {object} T
 * @param {(options: T) => unknown} call
 * @param {Required<NoInfer<T>>} options
 * @param {{ onlyHere?: string[], onlyInRust?: string[] }} differences
 */
function takesExactly(call, options, { onlyHere = [], onlyInRust = [] } = {}) {
  call(/** @type {T} */ (options));
  assert.throws(
    () => call(/** @type {T} */ ({ unknown: 1 })),
    (/** @type {Error} */ { message }) => {
      const known = Array.from(message.slice(message.indexOf('expected')).matchAll(/`(\w+)`/g), ([, name]) => name);
      assert.deepEqual([...known, ...onlyHere].sort(), [...Object.keys(options), ...onlyInRust].sort());
      return true;
    },
  );
}

test('compile', () =>
  takesExactly(
    (/** @type {import('spirea').CompileOptions} */ options) => compile(glsl, options),
    {
      fileName: 'a',
      stage: 'frag',
      targetEnv: 'spv1.3',
      defines: { A: '1' },
      entryPoint: 'start',
      debugInfo: true,
      autoMapBindings: true,
      autoMapLocations: true,
      include: () => '',
    },
    { onlyHere: ['include'] },
  ));

test('assemble', () =>
  takesExactly(
    (/** @type {import('spirea').AssembleOptions} */ options) => assemble('OpNop', options),
    { fileName: 'a', targetEnv: 'opencl2.0embedded', preserveNumericIds: true },
    { onlyHere: ['fileName'] },
  ));

test('disassemble', () =>
  takesExactly((/** @type {import('spirea').DisassembleOptions} */ options) => disassemble(words, options), {
    color: true,
    indent: true,
    header: true,
    rawId: true,
    nestedIndent: true,
    reorderBlocks: true,
    offsets: true,
    comment: true,
    handleUnknownOpcodes: true,
    style: 'glslang',
  }));

test('validate', () => {
  const layout = { size: 16, alignment: 16 };
  takesExactly((/** @type {import('spirea').ValidateOptions} */ options) => validate(words, options), {
    targetEnv: 'vulkan1.1spv1.4',
    limits: {},
    relaxLogicalPointer: true,
    relaxBlockLayout: true,
    uniformBufferStandardLayout: true,
    scalarBlockLayout: true,
    workgroupScalarBlockLayout: true,
    skipBlockLayout: true,
    relaxStructStore: true,
    allowLocalSizeId: true,
    allowOffsetTextureOperand: true,
    allowVulkan32BitBitwise: true,
    beforeHlslLegalization: true,
    bufferDescriptorLayout: layout,
    imageDescriptorLayout: layout,
    samplerDescriptorLayout: layout,
    tensorDescriptorLayout: layout,
  });
  takesExactly((/** @type {import('spirea').ValidateLimits} */ limits) => validate(words, { limits }), {
    structMembers: 99,
    structDepth: 99,
    localVariables: 99,
    globalVariables: 99,
    switchBranches: 99,
    functionArgs: 99,
    controlFlowNestingDepth: 99,
    accessChainIndexes: 99,
    idBound: 999,
  });
});

test('reflect', () =>
  takesExactly((/** @type {import('spirea').ReflectOptions} */ options) => reflect(words, options), {
    validation: {},
  }));

test('toWgsl', () => {
  takesExactly(
    (/** @type {import('spirea').WgslOptions} */ options) => toWgsl(words, options),
    {
      validation: {},
      entryPoints: ['main'],
      flipY: true,
      immediates: true,
      strict: true,
      allow: ['abort'],
      specConstants: { 0: 0.5 },
      groups: { 0: 1 },
      slots: { '0:1:sampler': { group: 2, binding: 0 } },
      descriptors: { '0:0': { hasDynamicOffset: true } },
      storageFormat: 'rgba8unorm',
    },
    { onlyInRust: ['reflect'] },
  );
  takesExactly(
    (/** @type {import('spirea').DescriptorOptions} */ it) => toWgsl(words, { descriptors: { '0:1': it } }),
    {
      isDepth: false,
      isUnfilterable: true,
      hasDynamicOffset: false,
      storageFormat: 'r32float',
      arrayLength: 1,
    },
  );
});
