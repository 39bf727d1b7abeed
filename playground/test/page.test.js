// Drives the built page in Chromium, which is $CHROMIUM or else `chromium` on the PATH.
// With SCREENSHOT=FILE it also takes the picture for the README.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname } from 'node:path';
import { after, afterEach, beforeEach, test } from 'node:test';

import { chromium } from 'playwright-core';
import { load } from 'spirea';

const FOLDERS = { page: '../dist/', package: '../../bindings/js/' };
const TYPES = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.wasm': 'application/wasm',
  '.svg': 'image/svg+xml',
};

const server = createServer(async (request, response) => {
  const [, folder, ...path] = new URL(request.url ?? '', 'http://localhost').pathname.split('/');
  try {
    const file = new URL(FOLDERS[/** @type {keyof FOLDERS} */ (folder)] + path.join('/'), import.meta.url);
    const contents = await readFile(file);
    response
      .writeHead(200, { 'content-type': TYPES[/** @type {keyof TYPES} */ (extname(file.pathname))] })
      .end(contents);
  } catch {
    response.writeHead(404).end();
  }
});
await new Promise((resolve) => server.listen(0, '127.0.0.1', () => resolve(undefined)));
const origin = `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`;

const executablePath = process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
const context = await browser.newContext({
  viewport: { width: 1280, height: 720 },
  permissions: ['clipboard-read', 'clipboard-write'],
});
const page = await context.newPage();
page.setDefaultTimeout(60_000);
const { assemble, compile } = await load();

/** @type {unknown[]} */
const faults = [];
page.on('pageerror', (error) => faults.push(error));
page.on('request', (request) => request.url().startsWith(origin) || faults.push(request.url()));

beforeEach(async () => {
  await page.goto(`${origin}/page/index.html`);
  await shows('#status', 'No problems');
});
afterEach(() => assert.deepEqual(faults.splice(0), []));
after(async () => {
  await browser.close();
  server.close();
});

/** @param {string} selector @param {string | RegExp} hasText */
const shows = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
/** @param {string} name */
const openTab = (name) => page.getByRole('tab', { name }).click();
/** @param {string} label */
const openExample = (label) => page.getByLabel('Example').selectOption({ label });

/** @param {string} name @param {Uint32Array} words */
async function drop(name, words) {
  const file = { name, words: Array.from(words) };
  const dataTransfer = await page.evaluateHandle(({ name, words }) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([Uint32Array.from(words)], name));
    return transfer;
  }, file);
  await page.dispatchEvent('#source .cm-content', 'drop', { dataTransfer });
}

/** @param {string} text */
async function pasteOverAll(text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.getByRole('textbox', { name: 'Source' }).click();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.press('ControlOrMeta+v');
}

test('it opens on an example, with its WGSL, disassembly and bindings', async () => {
  await shows('#wgsl .tok-keyword', 'struct');
  if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
  await page.getByRole('button', { name: 'Copy' }).click();
  await shows('#copy', 'Copied');
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /@fragment/);

  await page.getByRole('tab', { name: 'WGSL' }).press('ArrowRight');
  await shows('#spirv', 'OpEntryPoint Fragment');
  await page.keyboard.press('End');
  await page.getByRole('row', { name: '0 101 albedo_sampler filtering sampler set 0, binding 1' }).waitFor();
  await page.getByRole('row', { name: '16 12 lights[0].color vec3<f32>' }).waitFor();
  await page.getByLabel('Immediates').check();
  await shows('#interface', 'immediate_address_space');
});

test('the other examples translate', async () => {
  const expected = {
    'Its vertex shader': 'vertex',
    'Soft shadows': 'texture_depth_2d',
    Particles: 'Particle',
    Assembly: 'vertex_index',
  };
  await page.setViewportSize({ width: 1280, height: 2000 });
  for (const [label, text] of Object.entries(expected)) {
    await openExample(label);
    await shows('#wgsl', text);
    await shows('#status', 'No problems');
  }
  await page.setViewportSize({ width: 1280, height: 720 });
});

test('errors are marked in the source, and go as they are mended', async () => {
  await openExample('Some mistakes');
  await shows('#status', '2 errors');
  await shows('#source .cm-lintRange-error', /^densty$/);
  await page.locator('#problems button').first().click();
  await page.keyboard.type('density');
  await shows('#status', /^1 error$/);
});

test('while the source has errors, the last output stays', async () => {
  await page.getByRole('textbox', { name: 'Source' }).press('ControlOrMeta+End');
  await page.keyboard.type('oops');
  await shows('#notice', 'last version');
  await shows('#wgsl', 'struct Light');
});

test('pasted GLSL gets its stage', async () => {
  await pasteOverAll('#version 450\nlayout(local_size_x = 7) in;\nvoid main() {}');
  await shows('#wgsl', '@workgroup_size(7');
});

test('a valid shader that WGSL cannot express still has a disassembly', async () => {
  await pasteOverAll(
    '#version 450\n#pragma shader_stage(geometry)\nlayout(points) in;\nlayout(points, max_vertices = 1) out;\nvoid main() {}',
  );
  await shows('#notice', 'could not be translated');
  await openTab('SPIR-V');
  await shows('#spirv', 'OpEntryPoint Geometry');
});

test('a dropped module opens as assembly, and its names are only text', async () => {
  const markup = '<img src=x onerror=alert(1)>';
  const assembly = await readFile(new URL('../../examples/lit.frag.spvasm', import.meta.url), 'utf8');
  await drop(
    `${markup}.spv`,
    assemble(assembly.replaceAll(/(OpName \S+|OpMemberName \S+ \d+) ".*"/g, `$1 "${markup}"`), {
      targetEnv: 'vulkan1.0',
    }),
  );
  await shows('#source', 'OpCapability Shader');
  await openTab('Bindings');
  await shows('#interface td', markup);
  await shows('#file-name', markup);
  assert.equal(await page.locator('main img[src=x]').count(), 0);
});

test('an error in a module with debug information is marked in its assembly', async () => {
  const glsl = '#version 450\n// "OpNop" OpNop\nshared double x;\nvoid main() { x += x; }';
  await page.setViewportSize({ width: 1280, height: 2000 });
  await drop('a.spv', compile(glsl, { fileName: 'a.comp', debugInfo: true }).words);
  await shows('#problems', 'a.comp:');
  const opcode = await page.locator('#source .cm-lintRange-error').textContent();
  await shows('#problems', `${opcode} %double`);
  await page.setViewportSize({ width: 1280, height: 720 });
});

test('a file that is cut short gets an error, and the source stays', async () => {
  const { words } = compile('#version 450\nvoid main() {}', { stage: 'frag' });
  await page
    .locator('#file')
    .setInputFiles({ name: 'short.spv', mimeType: '', buffer: Buffer.from(words.buffer, 0, 24) });
  await shows('#problems', 'short.spv');
  await shows('#file-name', 'lit.frag');
});

test('a file from Windows opens as a clean one does', async () => {
  const lines = ['#version 450', 'void main() { gl_FragDepth = 1.0; }', '// No gl_Position', ''];
  const buffer = Buffer.from(`\ufeff${lines.join('\r\n')}`, 'utf16le');
  await page.locator('#file').setInputFiles({ name: 'DEPTH.FRAG', mimeType: '', buffer });
  await shows('#wgsl', 'frag_depth');
  assert.deepEqual(await page.locator('#source .cm-line').allTextContents(), lines);
});

test('an include is refused in terms of the page', async () => {
  await pasteOverAll('#version 450\n#include "common.glsl"\nvoid main() {}');
  await shows('#problems', 'only this one file');
});

test('the theme follows the system until its button is pressed', async () => {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: 'dark' });
  assert.notEqual(await background(), light);
  await page.getByRole('button', { name: 'Dark theme', pressed: true }).click();
  assert.equal(await background(), light);
  await page.emulateMedia({ colorScheme: 'light' });
});

test('the package works as plain modules, with no bundler', async () => {
  const code = await page.evaluate(async (folder) => {
    const [whole, small] = await Promise.all(
      ['index', 'wgsl'].map(async (name) => (await import(`${folder}/${name}.js`)).load()),
    );
    return small.toWgsl(whole.compile('#version 450\nvoid main() {}', { stage: 'frag' }).words).code;
  }, `${origin}/package/dist`);
  assert.match(code, /@fragment/);
});
