// Has headless Chromium link WebGL 2 programs: each vertex shader with the fragment shader of its name.
//
//   node gpu-test/webgl.mjs SPIREA FOLDER...
//
// A folder is searched for `NAME.vert` and `NAME.frag`, as modules if it has any, and otherwise as GLSL.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

/** @typedef {{ name: string }[]} Named */
/** @typedef {{ uniformBlocks: Named, samplers: Named, uniforms: Named, inputs: Named, outputs: Named }} Reflection */
/** @typedef {{ input: string, status: string, text: string, reflection: Reflection }} Stage */

/**
 * What is wrong with a program, or nothing. This runs in the page.
 * @param {any} gl
 * @param {Stage[]} stages
 */
function faultOf(gl, [vertex, fragment]) {
  const program = gl.createProgram();
  for (const [type, text] of [
    [gl.VERTEX_SHADER, vertex.text],
    [gl.FRAGMENT_SHADER, fragment.text],
  ]) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, text);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) return gl.getShaderInfoLog(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS)) return gl.getProgramInfoLog(program);
  const reflected = [vertex, fragment].flatMap((it) => it.reflection.uniformBlocks.map((block) => block.name));
  const count = gl.getProgramParameter(program, gl.ACTIVE_UNIFORM_BLOCKS);
  const blocks = Array.from({ length: count }, (_, index) => gl.getActiveUniformBlockName(program, index));
  const missing = blocks.find((name) => !reflected.includes(name));
  return missing ? `the reflection lacks the block ${missing}` : '';
}

/** @param {string} folder */
function pairsIn(folder) {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name));
  const end = files.some((file) => file.endsWith('.spv')) ? '.spv' : '';
  const stems = files.filter((file) => file.endsWith(`.vert${end}`)).map((file) => file.slice(0, -5 - end.length));
  return stems.map((stem) => [`${stem}.vert${end}`, `${stem}.frag${end}`]).filter((it) => files.includes(it[1]));
}

/**
 * @param {string} program
 * @param {string[]} args
 * @returns {Stage[]}
 */
function translate(program, args) {
  const all = ['glsl', '--glsl-version', '300es', '--reflect', '--format', 'json', ...args];
  const lines = spawnSync(program, all, { encoding: 'utf8', maxBuffer: Infinity }).stdout.trimEnd().split('\n');
  return lines.map((line) => JSON.parse(line));
}

/**
 * @param {Stage[][]} programs
 * @returns {string[]}
 */
function faultsInChromium(programs) {
  const folder = mkdtempSync(join(tmpdir(), 'spirea-webgl-'));
  const script = `const gl = document.createElement('canvas').getContext('webgl2');
    gl.getSupportedExtensions().forEach((name) => gl.getExtension(name));
    const faults = ${JSON.stringify(programs)}.map((stages) => (${faultOf})(gl, stages));
    document.body.textContent = encodeURIComponent(JSON.stringify(faults));`;
  writeFileSync(join(folder, 'link.js'), script);
  writeFileSync(join(folder, 'page.html'), '<body><script src="link.js"></script></body>');
  const flags = ['--headless', '--no-sandbox', '--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--dump-dom'];
  const page = pathToFileURL(join(folder, 'page.html')).href;
  const args = [...flags, '--disable-background-networking', `--user-data-dir=${folder}`, page];
  const dom = execFileSync(process.env.CHROMIUM ?? 'chromium', args, { encoding: 'utf8', stdio: 'pipe' });
  rmSync(folder, { recursive: true, maxRetries: 5 });
  const answer = /<body>(%5B\S*?%5D)\s*<\/body>/.exec(dom);
  if (!answer) throw new Error('Chromium has no WebGL 2');
  return JSON.parse(decodeURIComponent(answer[1]));
}

const [spirea, ...folders] = process.argv.slice(2);
const translated = folders.flatMap(pairsIn).map((pair) => {
  // Only `--link` mends a fragment shader that reads other than what its vertex shader writes.
  const apart = translate(spirea, pair);
  const written = JSON.stringify(apart[0].reflection?.outputs);
  const fits = apart[1].reflection?.inputs.every((input) => written?.includes(JSON.stringify(input)));
  return { isApart: fits, stages: fits ? apart : translate(spirea, ['--link', ...pair]) };
});
const programs = translated.map((it) => it.stages).filter((stages) => stages.every((it) => it.status === 'ok'));
const faults = faultsInChromium(programs);
faults.forEach((fault, index) => fault && console.log(`${programs[index][0].input}: ${fault.trim()}`));
const linked = faults.filter((fault) => !fault).length;
const apart = translated.filter((it) => it.isApart).length;
console.log(`WebGL 2 links ${linked} of ${programs.length} programs, of which ${apart} were translated apart`);
console.log(`${translated.length - programs.length} more are refused by spirea`);
process.exitCode = linked > 0 && linked === programs.length ? 0 : 1;
