// Has Dawn create the pipelines of a folder's shaders from spirea's reflection alone.
//
//   node gpu-test/pipelines.mjs [--bin SPIREA] [--at-least PERCENT] [--single] INPUT... [-- WGSL_OPTION...]
//   node gpu-test/pipelines.mjs --translated FOLDER...
//
// NAME.vert and NAME.frag are linked into one render pipeline, and each compute entry point is a pipeline of its own.
// With --single nothing is linked, and each vertex or fragment entry point is tried without its partner.
// So it is with --translated, which takes each NAME.wgsl and its NAME.json as they are.
// What does not translate is counted and left out. Nothing is drawn, so Dawn's null backend will do; with
// `--backend vulkan` the driver compiles each pipeline too.
import { parseArgs } from 'node:util';
import { create } from 'webgpu';
import { readTranslations, runSpirea } from './dawn/spirea.mjs';

/** @import { EntryPoint, Line, Reflection } from './dawn/job.js' */
/** @typedef {Line & { entry: EntryPoint }} Stage */
/** @typedef {Partial<Record<EntryPoint['stage'], Stage>>} Stages */

/** How much memory an adapter has says nothing about a translation. */
const MEMORY_LIMITS = /** @type {const} */ (['maxStorageBufferBindingSize', 'maxComputeWorkgroupStorageSize']);

const separator = process.argv.includes('--') ? process.argv.indexOf('--') : process.argv.length;
const wgslOptions = process.argv.slice(separator + 1);
const { values: options, positionals: inputs } = parseArgs({
  args: process.argv.slice(2, separator),
  allowPositionals: true,
  options: {
    bin: { type: 'string', default: 'spirea' },
    'at-least': { type: 'string', default: '100' },
    single: { type: 'boolean', default: false },
    translated: { type: 'boolean', default: false },
    backend: { type: 'string', default: 'null' },
  },
});

/** @param {string[]} args */
const translate = (...args) => runSpirea(options.bin, [...wgslOptions, ...args]);

const gpu = create([`backend=${options.backend}`]);
/** @type {Map<string, GPUDevice | undefined>} */
const devices = new Map();
/** @param {Reflection} reflection */
const requirements = (reflection) => JSON.stringify([reflection.requiredFeatures, reflection.requiredLimits]);

/**
 * A device with what `reflection` asks for and no more.
 * @param {Reflection} reflection
 */
async function deviceFor(reflection) {
  const key = requirements(reflection);
  if (!devices.has(key)) devices.set(key, await (await gpu.requestAdapter())?.requestDevice(reflection));
  return devices.get(key);
}

/**
 * @param {GPUDevice} device
 * @param {Stage} stage
 */
function programmableStage(device, { text, reflection, entry }) {
  return {
    module: device.createShaderModule({ code: text }),
    entryPoint: entry.name,
    constants: Object.fromEntries(reflection.overrides.map((override) => [override.key, override.default])),
  };
}

/**
 * A vertex shader that gives what a fragment shader reads.
 * @param {GPUDevice} device
 * @param {EntryPoint['varyings']} varyings
 */
function standInVertex(device, varyings) {
  const members = varyings.map(({ location, type, components, interpolation, sampling }) => {
    const whole = components > 1 ? `vec${components}<${type}>` : type;
    return `@location(${location}) @interpolate(${interpolation}, ${sampling}) at${location}: ${whole},`;
  });
  const code = `${varyings.some((varying) => varying.type === 'f16') ? 'enable f16;' : ''}
    struct Output { @builtin(position) position: vec4f, ${members.join(' ')} }
    @vertex fn main() -> Output { return Output(); }`;
  return { module: device.createShaderModule({ code }) };
}

/**
 * A target of four channels asks the most of an output. Any device has room for three of them and five of one channel.
 * @param {EntryPoint['colorOutputs']} outputs
 */
function colorTargets(outputs) {
  /** @type {GPUColorTargetState[]} */
  const targets = [];
  for (const { location, type, blendSource } of outputs) {
    const number = type === 'i32' ? 'sint' : type === 'u32' ? 'uint' : 'unorm';
    targets[location] = { format: `${location < 3 ? 'rgba' : 'r'}8${number}` };
    if (blendSource && number === 'unorm') {
      targets[location].blend = { color: { dstFactor: 'src1-alpha' }, alpha: {} };
    }
  }
  return Array.from(targets, (target) => target ?? null);
}

/**
 * @param {GPUDevice} device
 * @param {Reflection} reflection
 * @param {Stages} stages
 */
function createPipeline(device, reflection, { vertex, fragment, compute }) {
  const layout = device.createPipelineLayout({
    bindGroupLayouts: reflection.bindGroups.map((group) => device.createBindGroupLayout(group)),
    immediateSize: reflection.immediateSize,
  });
  if (compute) return device.createComputePipeline({ layout, compute: programmableStage(device, compute) });
  const attributes = vertex?.entry.vertexAttributes.map((attribute) => ({ ...attribute, offset: 0 })) ?? [];
  const quads = vertex?.entry.pointQuads;
  return device.createRenderPipeline({
    layout,
    primitive: { topology: quads?.topology },
    vertex: vertex
      ? { ...programmableStage(device, vertex), buffers: [{ arrayStride: 16, stepMode: quads?.stepMode, attributes }] }
      : standInVertex(device, fragment?.entry.varyings ?? []),
    fragment: fragment && {
      ...programmableStage(device, fragment),
      targets: colorTargets(fragment.entry.colorOutputs),
    },
    depthStencil: { format: 'depth32float', depthWriteEnabled: true, depthCompare: 'less' },
  });
}

/**
 * Why Dawn does not create the pipeline of these stages, if it does not.
 * @param {Stages} stages
 */
async function objection(stages) {
  const { reflection } = Object.values(stages)[0];
  const missing = reflection.languageFeatures.find((feature) => !gpu.wgslLanguageFeatures.has(feature));
  if (missing) return `Dawn lacks the language feature ${missing}`;
  const device = await deviceFor(reflection).catch(() => null);
  if (!device) return `the adapter lacks one of ${requirements(reflection)}`;
  device.pushErrorScope('validation');
  try {
    createPipeline(device, reflection, stages);
  } catch (error) {
    await device.popErrorScope();
    return String(error);
  }
  return (await device.popErrorScope())?.message.split('\n')[0];
}

/** @type {(line: Line) => [EntryPoint['stage'], Stage][]} */
const stagesOf = (line) => line.reflection.entryPoints.map((entry) => [entry.stage, { ...line, entry }]);
/** @type {Map<string, { made: number, tried: number }>} */
const counts = new Map();

/**
 * @param {string} kind
 * @param {string} name
 * @param {string | undefined} failure
 */
function record(kind, name, failure) {
  const { made, tried } = counts.get(kind) ?? { made: 0, tried: 0 };
  counts.set(kind, { made: made + (failure ? 0 : 1), tried: tried + 1 });
  if (failure) console.log(`${name}: ${failure}`);
}

/**
 * @param {string} vertex
 * @param {string} fragment
 */
async function tryPair(vertex, fragment) {
  const lines = translate('--link', vertex, fragment);
  const errors = lines.flatMap((line) => line.diagnostics ?? []).filter(({ severity }) => severity === 'error');
  const refusal = errors.find(({ code }) => code !== 'skipped')?.message;
  record('linked', vertex, refusal ?? (await objection(Object.fromEntries(lines.flatMap(stagesOf)))));
}

const isSingle = options.single || options.translated;
const lines = options.translated ? inputs.flatMap(readTranslations) : translate(...inputs);
const translated = new Map(lines.filter((line) => line.status === 'ok').map((line) => [line.input, line]));
const adapter = await gpu.requestAdapter();
if (!adapter) throw new Error('there is no WebGPU adapter');
for (const [input, line] of translated) {
  const exceeded = MEMORY_LIMITS.find((limit) => line.reflection.requiredLimits[limit] > adapter.limits[limit]);
  if (exceeded) {
    console.log(`${input}: left out, as it is beyond the adapter's ${exceeded}`);
    continue;
  }
  for (const [stage, module] of stagesOf(line)) {
    if (stage !== 'compute' && !isSingle) continue;
    // Entry points that disagree about a descriptor have no layout in common.
    const needsOwnLayout = line.diagnostics?.some(({ code }) => code === 'layout-conflict');
    const own = needsOwnLayout ? translate('--only', module.entry.sourceName, input).flatMap(stagesOf) : [];
    record(stage, input, await objection({ [stage]: own.find(([other]) => other === stage)?.[1] ?? module }));
  }
  const partner = input.replace(/\.vert(?=(\.spv|\.spvasm)?$)/, '.frag');
  if (!isSingle && partner !== input && translated.has(partner)) await tryPair(input, partner);
}

let [made, tried] = [0, 0];
for (const [kind, count] of counts) {
  console.log(`${kind}: ${count.made} of ${count.tried} pipelines`);
  [made, tried] = [made + count.made, tried + count.tried];
}
console.log(`${lines.length - translated.size} of ${lines.length} modules do not translate`);
// Dawn keeps the process alive.
process.exit(tried > 0 && made * 100 >= tried * Number(options['at-least']) ? 0 : 1);
