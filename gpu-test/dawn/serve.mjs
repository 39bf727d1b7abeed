// The runner for WebGPU. It answers each request on standard input with one line.
import { readFileSync, writeFileSync, writeSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { create, globals } from 'webgpu';
import { prepareDispatch, prepareDraw } from './passes.mjs';
import { Resources } from './resources.mjs';

/** @import { Job, Reflection, Reply, Request } from './job.js' */

Object.assign(globalThis, globals);
const gpu = create(['backend=vulkan']);

/** What the test's own textures, targets and helpers need. The module's needs come from its reflection. */
const TEST_FEATURES = /** @type {const} */ (['float32-filterable', 'float32-blendable', 'depth-clip-control']);
const TEST_LIMITS = {
  maxColorAttachmentBytesPerSample: 128,
  maxVertexAttributes: 30,
  maxInterStageShaderVariables: 30,
};

/** @type {Map<string, GPUDevice | string>} */
const devices = new Map();

/**
 * A device with no more than the reflection asks for, or the name of what the adapter lacks.
 * @param {Reflection} reflection
 * @param {Job} job
 */
async function deviceFor({ requiredFeatures, requiredLimits, languageFeatures }, { draws }) {
  const features = [...TEST_FEATURES, ...requiredFeatures];
  if (draws.some((draw) => draw.vertex_helper?.wgsl.includes('enable clip_distances'))) features.push('clip-distances');
  const key = JSON.stringify([features, requiredLimits, languageFeatures]);
  let device = devices.get(key);
  if (!device) {
    const adapter = await gpu.requestAdapter();
    if (!adapter) throw new Error('there is no WebGPU adapter');
    const limits = { ...TEST_LIMITS, ...requiredLimits };
    device =
      features.find((name) => !adapter.features.has(name)) ??
      languageFeatures.find((name) => !gpu.wgslLanguageFeatures.has(name)) ??
      Object.entries(limits).find(([name, value]) => value > Reflect.get(adapter.limits, name))?.[0] ??
      (await adapter.requestDevice({ requiredFeatures: features, requiredLimits: limits }));
    devices.set(key, device);
  }
  return device;
}

/** What ends a request early. */
class Failure extends Error {
  /**
   * @param {'no_pipeline' | 'failed'} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message.split('\n')[0]);
    this.status = status;
  }
}

/**
 * Gives the result of `action`, or throws a failure with this status if the device objects.
 * @template T
 * @param {GPUDevice} device
 * @param {Failure['status']} status
 * @param {() => T | Promise<T>} action
 */
async function step(device, status, action) {
  device.pushErrorScope('internal');
  device.pushErrorScope('validation');
  const [outcome] = await Promise.allSettled([Promise.resolve().then(action)]);
  const error = [await device.popErrorScope(), await device.popErrorScope()].find(Boolean);
  if (error) throw new Failure(status, error.message);
  if (outcome.status === 'rejected') throw new Failure('failed', outcome.reason.message);
  return outcome.value;
}

/**
 * @param {GPUDevice} device
 * @param {Reflection} reflection
 * @param {Request} request
 */
async function execute(device, reflection, { job, module, input, output }) {
  const resources = await step(device, 'failed', () => new Resources(device, job, reflection));
  // The layout of WGSL that goes the other way is for one entry point.
  const entry = reflection.entryPoints[job.entry_point_index] ?? reflection.entryPoints[0];
  const constants = reflection.overrides.flatMap(({ id, key }) =>
    job.constants.filter((constant) => constant.id === id).map(({ value }) => [key, value]),
  );
  const subject = {
    module: await step(device, 'failed', () => device.createShaderModule({ code: readFileSync(module, 'utf8') })),
    entryPoint: entry.name,
    constants: Object.fromEntries(constants),
  };
  const passes = await step(device, 'no_pipeline', () => [
    ...job.draws.map((draw) => prepareDraw(resources, draw, subject, entry)),
    ...(job.dispatch ? [prepareDispatch(resources, job.dispatch, subject)] : []),
  ]);

  const blocks = readFileSync(input);
  await step(device, 'failed', async () => {
    for (let start = 0; start < blocks.length; start += job.memory_size) {
      const block = blocks.subarray(start, start + job.memory_size);
      resources.load(block);
      const encoder = device.createCommandEncoder();
      for (const pass of passes) pass(encoder, block);
      device.queue.submit([encoder.finish()]);
      await resources.store(block);
    }
  });
  resources.destroy();
  writeFileSync(output, blocks);
}

/**
 * @param {Request} request
 * @returns {Promise<Reply>}
 */
async function answer(request) {
  /** @type {Reflection} */
  const reflection = JSON.parse(readFileSync(request.module.replace(/wgsl$/, 'json'), 'utf8'));
  if (reflection.bindGroups.some(({ entries }) => entries.some((entry) => entry.externalTexture))) {
    return { status: 'lacks', message: 'a video for an external texture' };
  }
  const device = await deviceFor(reflection, request.job);
  if (typeof device === 'string') return { status: 'lacks', message: device };
  try {
    await execute(device, reflection, request);
    return { status: 'done' };
  } catch (error) {
    if (error instanceof Failure) return { status: error.status, message: error.message };
    throw error;
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  writeSync(1, `${JSON.stringify(await answer(JSON.parse(line)))}\n`);
}
// Dawn would keep the process alive.
process.exit(0);
