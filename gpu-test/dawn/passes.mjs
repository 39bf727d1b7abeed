// The pipeline and the commands of a dispatch or a draw.

/** @import { Draw, EntryPoint } from './job.js' */
/** @import { Resources } from './resources.mjs' */
/** @typedef {(encoder: GPUCommandEncoder, block: Uint8Array<ArrayBuffer>) => void} Pass */

// As in src/job.rs.
const CLEAR_COLOR = [7, 7, 7, 7];
const CLEAR_DEPTH = 0.375;

/** @type {Record<string, GPUVertexFormat>} By the first letter of a type or of a narrower format. */
const VERTEX_FORMATS = { f: 'float32x4', u: 'uint32x4', i: 'sint32x4', s: 'sint32x4' };
/** @type {EntryPoint['pointQuads']} How the test's own vertex shaders draw points. */
const HELPER_QUADS = { topology: 'triangle-strip', vertexCount: 4, stepMode: 'instance' };

/** @type {GPUBlendState} */
const TWO_SOURCES = {
  color: { srcFactor: 'one', dstFactor: 'src1' },
  alpha: { srcFactor: 'one', dstFactor: 'src1-alpha' },
};

/**
 * @param {Resources} resources
 * @param {[number, number, number]} workgroups
 * @param {GPUProgrammableStage} subject
 * @returns {Pass}
 */
export function prepareDispatch(resources, workgroups, subject) {
  const pipeline = resources.device.createComputePipeline({ layout: resources.layout, compute: subject });
  return (encoder, block) => {
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    resources.bind(pass, block);
    pass.dispatchWorkgroups(...workgroups);
    pass.end();
  };
}

/**
 * @param {Resources} resources
 * @param {Draw} draw
 * @param {GPUProgrammableStage} subject
 * @param {EntryPoint} entry
 * @returns {Pass}
 */
export function prepareDraw(resources, draw, subject, entry) {
  const { device } = resources;
  const [vertex, fragment] = [draw.vertex_helper, draw.fragment_helper].map((helper) =>
    helper ? { module: device.createShaderModule({ code: helper.wgsl }) } : subject,
  );
  const hasSubject = vertex === subject || fragment === subject;
  const attributes = (
    vertex === subject
      ? entry.vertexAttributes
      : draw.attributes.map((it) => ({ shaderLocation: it.location, format: it.number }))
  ).map(({ shaderLocation, format }) => ({
    shaderLocation,
    format: VERTEX_FORMATS[format[0]],
    offset: 16 * draw.attributes.findIndex(({ location }) => location === shaderLocation),
  }));
  const quads = vertex === subject ? entry.pointQuads : draw.is_points ? HELPER_QUADS : null;
  const vertices = draw.vertices && resources.buffer(draw.vertices, GPUBufferUsage.VERTEX);

  const length = Math.max(0, ...draw.colors.map(({ location }) => location + 1));
  const colors = Array.from({ length }, (_, location) => draw.colors.find((it) => it.location === location) ?? null);
  const depth = draw.depth === null ? undefined : resources.texture(draw.depth);
  const { width, height, sampleCount } = depth ?? resources.texture(draw.colors[0].texture);
  const blend = draw.blends_two_sources ? TWO_SOURCES : undefined;
  const pipeline = device.createRenderPipeline({
    layout: hasSubject ? resources.layout : 'auto',
    vertex: {
      ...vertex,
      buffers: vertices ? [{ arrayStride: 16 * draw.attributes.length, stepMode: quads?.stepMode, attributes }] : [],
    },
    fragment: {
      ...fragment,
      targets: colors.map((it) => it && { format: resources.texture(it.texture).format, writeMask: it.mask, blend }),
    },
    primitive: { topology: quads?.topology, unclippedDepth: true },
    multisample: { count: sampleCount },
    depthStencil: depth && { format: depth.format, depthWriteEnabled: true, depthCompare: 'always' },
  });

  /** @param {number} index */
  const view = (index) => resources.texture(index).createView();
  /** @type {GPURenderPassDescriptor} */
  const descriptor = {
    colorAttachments: colors.map(
      (it) =>
        it && {
          view: view(it.texture),
          resolveTarget: it.resolve === null ? undefined : view(it.resolve),
          clearValue: CLEAR_COLOR,
          loadOp: 'clear',
          storeOp: 'store',
        },
    ),
    depthStencilAttachment: depth && {
      view: depth.createView(),
      depthClearValue: CLEAR_DEPTH,
      depthLoadOp: 'clear',
      depthStoreOp: 'store',
    },
  };
  return (encoder, block) => {
    const pass = encoder.beginRenderPass(descriptor);
    pass.setPipeline(pipeline);
    if (hasSubject) resources.bind(pass, block);
    if (vertices) pass.setVertexBuffer(0, vertices);
    for (let band = 0; band < draw.bands; band++) {
      pass.setViewport(0, (band * height) / draw.bands, width, height / draw.bands, 0, 1);
      if (quads) pass.draw(quads.vertexCount, draw.vertex_count, 0, draw.first_vertex);
      else pass.draw(draw.vertex_count, 1, draw.first_vertex, draw.first_instance);
    }
    pass.end();
  };
}
