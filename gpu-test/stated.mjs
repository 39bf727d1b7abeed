// Takes shaders from their source to WGSL with spirea alone, runs them in Dawn, and checks the values that their first
// lines state.
//
//   node gpu-test/stated.mjs SPIREA
import { fileURLToPath } from 'node:url';
import { create, globals } from 'webgpu';
import { runSpirea } from './dawn/spirea.mjs';

/** @import { Binding } from './dawn/job.js' */

/**
 * Buffers are given by their first words, and go by their bindings. A plain number is an unsigned integer.
 * @typedef {{ float: number }} Float
 * @typedef {Record<number | string, (number | Float)[]>} Buffers
 * @typedef {{ shader: string, folder?: string, constants?: Record<string, number>, before?: Buffers, after: Buffers }} Case
 */

const BUFFER_WORDS = 64;
/** @type {(...numbers: number[]) => Float[]} */
const floats = (...numbers) => numbers.map((float) => ({ float }));
const counting = floats(...Array(BUFFER_WORDS).keys());
const probes = floats(NaN, Infinity, 2.5);

/** @type {Case[]} */
const CASES = [
  { shader: 'atomic-struct-member.comp', after: { 0: [4, 0, 4, 7] } },
  { shader: 'barrier-under-workgroup-id.comp', after: { 0: [1, 0] } },
  { shader: 'include-pragma-once.comp', folder: 'beyond-glslang', after: { 0: [42] } },
  {
    shader: 'isnan-isinf-and-infinite-constant.comp',
    before: { 0: probes },
    after: { 0: [...probes, 1, 2, 0, ...floats(2.5)] },
  },
  { shader: 'loop-exit-from-switch-case.spvasm', after: { 0: [3, 1] } },
  { shader: 'matrix-stride-and-row-major.comp', before: { 0: counting }, after: { 1: floats(4, 12, 9, 14) } },
  {
    shader: 'modf-frexp-inverse.comp',
    before: { 0: floats(6.25) },
    after: { 0: floats(6.25, 0.25, 6, 0.78125, 3, 0.16) },
  },
  { shader: 'phi-swap-on-conditional-back-edge.spvasm', after: { 0: [10, 3] } },
  {
    shader: 'push-constant-std430-array.comp',
    before: { 'push-constants': [3, ...floats(1, 2, 4)] },
    after: { 0: floats(7) },
  },
  { shader: 'spec-constant-expressions.comp', after: { 0: [6, 1] } },
  { shader: 'spec-constant-expressions.comp', constants: { 1: 5 }, after: { 0: [22, 0] } },
  { shader: 'spec-constant-short-circuit.comp', folder: 'beyond-glslang', after: { 0: [2] } },
  { shader: 'std140-scalar-array.comp', before: { 0: counting }, after: { 1: floats(8, 17, 20) } },
  { shader: 'switch-fallthrough-and-continue.comp', after: { 0: [1011, 1010, 0, 1100, 1100] } },
];

Object.assign(globalThis, globals);
const gpu = create(['backend=vulkan']);
const adapter = await gpu.requestAdapter();
if (!adapter) throw new Error('there is no Vulkan device');
const device = await adapter.requestDevice();

/** @param {Binding} entry */
const keyOf = ({ source }) => (source.kind === 'descriptor' ? source.binding : source.kind);

/** @param {(number | Float)[]} words */
function upload(words = []) {
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_SRC;
  const buffer = device.createBuffer({ size: 4 * BUFFER_WORDS, usage, mappedAtCreation: true });
  const view = new DataView(buffer.getMappedRange());
  for (const [index, word] of words.entries()) {
    if (typeof word === 'number') view.setUint32(4 * index, word, true);
    else view.setFloat32(4 * index, word.float, true);
  }
  buffer.unmap();
  return buffer;
}

/** @param {GPUBuffer} buffer */
async function download(buffer) {
  const copy = device.createBuffer({ size: buffer.size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, copy);
  device.queue.submit([encoder.finish()]);
  await copy.mapAsync(GPUMapMode.READ);
  return new DataView(copy.getMappedRange().slice(0));
}

/**
 * Runs one workgroup, and describes each word that is not as stated.
 * @param {Case} stated
 */
async function faults({ shader, folder = 'shaders/reported', constants, before = {}, after }) {
  const path = fileURLToPath(new URL(`${folder}/${shader}`, import.meta.url));
  const [{ status, text, reflection }] = runSpirea(process.argv[2], [path]);
  if (status !== 'ok') return [`it is ${status}`];
  const [group] = reflection.bindGroups;
  const layout = device.createBindGroupLayout(group);
  const pipeline = await device.createComputePipelineAsync({
    layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
    compute: { module: device.createShaderModule({ code: text }), constants },
  });
  const buffers = group.entries.map((entry) => ({ ...entry, buffer: upload(before[keyOf(entry)]) }));
  const entries = buffers.map(({ binding, buffer }) => ({ binding, resource: { buffer } }));
  const encoder = device.createCommandEncoder();
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, device.createBindGroup({ layout, entries }));
  pass.dispatchWorkgroups(1);
  pass.end();
  device.queue.submit([encoder.finish()]);

  const found = [];
  for (const [key, words] of Object.entries(after)) {
    const view = await download(buffers[group.entries.findIndex((entry) => String(keyOf(entry)) === key)].buffer);
    for (const [index, word] of words.entries()) {
      const [wanted, got] =
        typeof word === 'number'
          ? [word, view.getUint32(4 * index, true)]
          : [word.float, view.getFloat32(4 * index, true)];
      const agrees = Object.is(got, wanted) || Math.abs(got - wanted) < 1e-6;
      if (!agrees) found.push(`word ${index} of binding ${key} is ${got}, not ${wanted}`);
    }
  }
  return found;
}

let right = 0;
for (const stated of CASES) {
  const found = await faults(stated);
  found.forEach((fault) => console.log(`${stated.shader}: ${fault}`));
  right += Number(found.length === 0);
}
console.log(`${right} of ${CASES.length} runs give their stated values`);
// Dawn keeps the process alive.
process.exit(right === CASES.length ? 0 : 1);
