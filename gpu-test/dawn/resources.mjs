// A job's buffers, textures and bind groups. Only the reflection says where each goes and how it is viewed.

/** @import { Binding, Element, Job, Reflection, Span } from './job.js' */

/** What a copy from a texture aligns each row to. */
const ROW_ALIGNMENT = 256;
/** Where the data starts in a buffer that is bound with a dynamic offset. */
const DYNAMIC_OFFSET = 256;
/** The address modes in the state of a sampler, by their numbers. */
const ADDRESS_MODES = ['repeat', 'mirror-repeat', 'clamp-to-edge'];
/** WebGPU's default, which the samplers of both APIs have. */
const MAX_LOD = 32;

/**
 * @param {Uint8Array<ArrayBuffer>} block
 * @param {Span} span
 */
const bytesAt = (block, { offset, size }) => block.subarray(offset, offset + size);

export class Resources {
  /** @type {{ buffer: GPUBuffer, start: number, span: Span, isWritable: boolean }[]} */
  #buffers = [];
  /** @type {Map<number, GPUTexture>} */
  #textures = new Map();
  #job;
  #immediateSize;
  #drawParameters;
  #groups;

  /**
   * @param {GPUDevice} device
   * @param {Job} job
   * @param {Reflection} reflection
   */
  constructor(device, job, { bindGroups, immediateSize, drawParameters }) {
    this.device = device;
    this.#job = job;
    this.#immediateSize = immediateSize;
    this.#drawParameters = drawParameters;
    this.#groups = bindGroups.map(({ entries }) => this.#createGroup(entries));
    const bindGroupLayouts = this.#groups.map(({ layout }) => layout);
    this.layout = device.createPipelineLayout({ bindGroupLayouts, immediateSize });
  }

  /** @param {Binding[]} declared */
  #createGroup(declared) {
    // The job has only what its entry point uses.
    const bound = declared.flatMap((entry) => {
      const resource = entry.visibility === 0 ? undefined : this.#resourceFor(entry);
      return resource ? [{ entry, resource }] : [];
    });
    const layout = this.device.createBindGroupLayout({ entries: bound.map(({ entry }) => entry) });
    const entries = bound.map(({ entry, resource }) => ({ binding: entry.binding, resource }));
    const offsets = bound.filter(({ entry }) => entry.buffer?.hasDynamicOffset).map(() => DYNAMIC_OFFSET);
    return { layout, offsets, group: this.device.createBindGroup({ layout, entries }) };
  }

  /**
   * @param {Binding} entry
   * @returns {GPUBindingResource | undefined}
   */
  #resourceFor(entry) {
    const { source } = entry;
    if (source.kind === 'draw-parameters') return this.#describeDraw();
    if (source.kind === 'debug-printf') {
      return this.#job.prints ? { buffer: this.buffer(this.#job.prints, GPUBufferUsage.STORAGE) } : undefined;
    }
    /** @type {Partial<Element> | undefined} */
    const element =
      source.kind === 'push-constants'
        ? { buffer: this.#job.push_constants }
        : this.#job.descriptors.find((it) => it.set === source.set && it.binding === source.binding)?.elements[
            source.element
          ];
    if (entry.changes.includes('sampler-as-buffer') && element?.sampler) {
      const words = new Uint32Array(8).fill(ADDRESS_MODES.indexOf(element.sampler.address_mode), 0, 3);
      new Float32Array(words.buffer).set([0, MAX_LOD], 3);
      return this.#uniformBuffer(words);
    }
    if (entry.changes.includes('image-as-buffer') && typeof element?.texture === 'number') {
      return this.#imageBuffer(element.texture);
    }
    if (entry.buffer && element?.buffer) {
      const usage = entry.buffer.type === 'uniform' ? GPUBufferUsage.UNIFORM : GPUBufferUsage.STORAGE;
      const start = entry.buffer.hasDynamicOffset ? DYNAMIC_OFFSET : 0;
      return { buffer: this.buffer(element.buffer, usage, start), size: element.buffer.size };
    }
    if (entry.sampler && element?.sampler) {
      const { is_linear, compares, address_mode: mode } = element.sampler;
      const filter = is_linear && entry.sampler.type !== 'non-filtering' ? 'linear' : 'nearest';
      return this.device.createSampler({
        magFilter: filter,
        minFilter: filter,
        mipmapFilter: filter,
        addressModeU: mode,
        addressModeV: mode,
        addressModeW: mode,
        compare: compares ? 'less' : undefined,
      });
    }
    const dimension = (entry.texture ?? entry.storageTexture)?.viewDimension;
    if (dimension && typeof element?.texture === 'number') {
      const textureDimension = dimension === '1d' || dimension === '3d' ? dimension : '2d';
      return this.texture(element.texture, textureDimension).createView({ dimension });
    }
    return undefined;
  }

  /** @param {Uint32Array<ArrayBuffer>} words */
  #uniformBuffer(words) {
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
    const buffer = this.device.createBuffer({ size: words.byteLength, usage });
    this.device.queue.writeBuffer(buffer, 0, words);
    return { buffer };
  }

  /** Gives only the parameters that the reflection asks for. */
  #describeDraw() {
    const words = new Uint32Array(8);
    const draw = this.#job.draws.at(-1);
    if (!draw) return this.#uniformBuffer(words);
    const { samples, levels } = this.#job.textures[draw.depth ?? draw.colors[0].texture];
    const [width, height] = levels[0].size;
    /** @type {Partial<Record<string, ArrayLike<number>>>} */
    const values = {
      base_vertex: [draw.first_vertex],
      base_instance: [draw.first_instance],
      instance_index: [draw.first_instance],
      viewport_size: new Uint32Array(Float32Array.of(width, height / draw.bands).buffer),
      sample_count: [samples],
    };
    for (const { name, offset } of this.#drawParameters) words.set(values[name] ?? [0], offset / 4);
    return this.#uniformBuffer(words);
  }

  /** @param {number} index */
  #imageBuffer(index) {
    const { size, texels } = this.#level(index, 0);
    const [width, height, depth] = size;
    const isRows = this.#job.textures[index].dimension === '1d';
    const header = isRows ? Uint32Array.of(width, depth, 1, width) : Uint32Array.of(width, height, depth, width);
    const buffer = this.buffer(texels, GPUBufferUsage.STORAGE, header.byteLength);
    this.device.queue.writeBuffer(buffer, 0, header);
    return { buffer };
  }

  /**
   * A buffer that holds `span` from byte `start`.
   * @param {Span} span
   * @param {number} usage
   */
  buffer(span, usage, start = 0) {
    const { COPY_SRC, COPY_DST, STORAGE } = GPUBufferUsage;
    const buffer = this.device.createBuffer({ size: start + span.size, usage: usage | COPY_SRC | COPY_DST });
    this.#buffers.push({ buffer, start, span, isWritable: usage === STORAGE });
    return buffer;
  }

  /**
   * @param {number} index
   * @param {GPUTextureDimension} dimension
   */
  texture(index, dimension = '2d') {
    let texture = this.#textures.get(index);
    if (!texture) {
      const { format, samples, role, levels } = this.#job.textures[index];
      const { COPY_SRC, COPY_DST, TEXTURE_BINDING, STORAGE_BINDING, RENDER_ATTACHMENT } = GPUTextureUsage;
      const usage = { sampled: 0, storage: STORAGE_BINDING, target: RENDER_ATTACHMENT }[role];
      texture = this.device.createTexture({
        dimension,
        format,
        size: this.#level(index, 0).size,
        mipLevelCount: levels.length,
        sampleCount: samples,
        usage: usage | TEXTURE_BINDING | COPY_SRC | COPY_DST,
      });
      this.#textures.set(index, texture);
    }
    return texture;
  }

  /**
   * @param {number} index
   * @param {number} mipLevel
   */
  #level(index, mipLevel) {
    const { layers, levels } = this.#job.textures[index];
    const { size, texels } = levels[mipLevel];
    const [width, height, depth] = size;
    const rows = height * depth * layers;
    return {
      size: [width, height, depth * layers],
      texels,
      rows,
      bytesPerRow: texels.size / rows,
      rowsPerImage: height,
    };
  }

  /**
   * @param {GPURenderPassEncoder | GPUComputePassEncoder} pass
   * @param {Uint8Array<ArrayBuffer>} block
   */
  bind(pass, block) {
    this.#groups.forEach(({ group, offsets }, index) => pass.setBindGroup(index, group, offsets));
    if (this.#immediateSize > 0 && this.#job.push_constants) {
      pass.setImmediates(0, bytesAt(block, { offset: this.#job.push_constants.offset, size: this.#immediateSize }));
    }
  }

  /** @param {Uint8Array<ArrayBuffer>} block */
  load(block) {
    const { queue } = this.device;
    for (const { buffer, start, span } of this.#buffers) queue.writeBuffer(buffer, start, bytesAt(block, span));
    for (const [index, texture] of this.#textures) {
      if (this.#job.textures[index].role === 'target') continue;
      for (let mipLevel = 0; mipLevel < texture.mipLevelCount; mipLevel++) {
        const { size, texels, bytesPerRow, rowsPerImage } = this.#level(index, mipLevel);
        queue.writeTexture({ texture, mipLevel }, bytesAt(block, texels), { bytesPerRow, rowsPerImage }, size);
      }
    }
  }

  /**
   * Puts back whatever a shader may have written.
   * @param {Uint8Array<ArrayBuffer>} block
   */
  async store(block) {
    const encoder = this.device.createCommandEncoder();
    const usage = GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ;
    const copies = [];
    for (const { buffer, start, span } of this.#buffers.filter(({ isWritable }) => isWritable)) {
      const copy = this.device.createBuffer({ size: span.size, usage });
      encoder.copyBufferToBuffer(buffer, start, copy, 0, span.size);
      copies.push({ copy, offset: span.offset, rows: 1, bytesPerRow: span.size });
    }
    for (const [index, texture] of this.#textures) {
      if (this.#job.textures[index].role === 'sampled' || texture.sampleCount > 1) continue;
      const { size, texels, rows, bytesPerRow, rowsPerImage } = this.#level(index, 0);
      const pitch = Math.ceil(bytesPerRow / ROW_ALIGNMENT) * ROW_ALIGNMENT;
      const copy = this.device.createBuffer({ size: pitch * rows, usage });
      encoder.copyTextureToBuffer({ texture }, { buffer: copy, bytesPerRow: pitch, rowsPerImage }, size);
      copies.push({ copy, offset: texels.offset, rows, bytesPerRow });
    }
    this.device.queue.submit([encoder.finish()]);
    await Promise.all(copies.map(({ copy }) => copy.mapAsync(GPUMapMode.READ)));
    for (const { copy, offset, rows, bytesPerRow } of copies) {
      const mapped = copy.getMappedRange();
      for (let row = 0; row < rows; row++) {
        block.set(new Uint8Array(mapped, (row * copy.size) / rows, bytesPerRow), offset + row * bytesPerRow);
      }
      copy.destroy();
    }
  }

  destroy() {
    for (const { buffer } of this.#buffers) buffer.destroy();
    for (const texture of this.#textures.values()) texture.destroy();
  }
}
