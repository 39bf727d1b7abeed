import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import * as whole from 'spirea';
import { load } from 'spirea/wgsl';

import { failure, read } from './common.js';

const toolchain = await whole.load();
const [vertex, fragment] = /** @type {[Uint32Array, Uint32Array]} */ (
  ['lit.vert', 'lit.frag'].map((fileName) => toolchain.compile(read(fileName), { fileName }).words)
);

test('a load that fails can be tried again, from bytes', async () => {
  await assert.rejects(load(new URL('missing.wasm', import.meta.url)), { code: 'ENOENT' });
  await load(readFileSync(new URL(import.meta.resolve('spirea/translator.wasm'))));
});

test('the small build translates and links as the whole one does', async () => {
  const { toWgsl, linkWgsl } = await load();
  assert.deepEqual(toWgsl(vertex, { flipY: false }), toolchain.toWgsl(vertex, { flipY: false }));
  assert.deepEqual(linkWgsl([vertex, fragment]), toolchain.linkWgsl([vertex, fragment]));
});

test('it refuses an invalid module', async () => {
  const { toWgsl } = await load();
  const undefinedId = toolchain.assemble(read('lit.frag.spvasm').replace(/OpBranch %\w+/, 'OpBranch %nowhere'));
  for (const spirv of [fragment.subarray(0, -1), undefinedId, new Uint8Array(3)]) {
    const { error } = failure(() => toWgsl({ spirv, fileName: 'broken.spv' }));
    assert.equal(error.kind, 'invalid');
    assert.match(error.message, /broken\.spv/);
  }
});

test('it names an instruction whose rules only the whole build has', async () => {
  const { toWgsl } = await load();
  const module = toolchain.compile(
    '#version 450\nlayout(points) in; layout(points, max_vertices = 1) out; void main() { EmitVertex(); }',
    { stage: 'geom' },
  );
  const { error, first } = failure(() => toWgsl(module.words));
  assert.deepEqual([error.kind, first.code], ['unsupported', 'rules-left-out']);
  assert.match(first.message, /OpEmitVertex/);
});

test('it says where text is read', async () => {
  const { toWgsl } = await load();
  // @ts-expect-error Its types have no text either.
  assert.throws(() => toWgsl({ glsl: '' }), /import `spirea`/);
});

test('it decodes a buffer of prints', async () => {
  const { toWgsl, decodePrintf } = await load();
  const source = '#version 450\n#extension GL_EXT_debug_printf : require\nvoid main() { debugPrintfEXT("%03d", 7); }';
  const { words } = toolchain.compile(source, { fileName: 'a.comp' });
  const { printFormats } = toWgsl(words, { debugPrintf: true }).reflection;
  const buffer = Uint32Array.of(99, 2, printFormats[0]?.id ?? 0, 7).subarray(1);
  assert.deepEqual(decodePrintf(printFormats, buffer), { messages: ['007'], isTruncated: false });
});
