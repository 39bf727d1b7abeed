// Has naga, the WGSL compiler of wgpu and Firefox, validate a folder of translations.
//
//   node gpu-test/naga.mjs NAGA_PEER FOLDER
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

/** What WGSL has and naga lacks, each with the text that shows that a translation needs it. */
const LACKED = {
  subgroups: /^enable subgroups;/m,
};

const [program, folder] = process.argv.slice(2);
const output = execFileSync(program, ['check', folder], { encoding: 'utf8', maxBuffer: Infinity });
/** @type {import('./dawn/job.js').Line[]} */
const lines = output
  .trimEnd()
  .split('\n')
  .map((line) => JSON.parse(line));

const rejected = lines.filter(({ status }) => status !== 'ok');
const faults = rejected.filter(({ input }) => {
  const text = readFileSync(input, 'utf8');
  return !Object.values(LACKED).some((sign) => sign.test(text));
});
for (const { input, diagnostics } of faults) console.log(`${input}: ${diagnostics?.[0].message}`);
const lacking = `${rejected.length - faults.length} need what it lacks (${Object.keys(LACKED).join(', ')})`;
console.log(`naga accepts ${lines.length - rejected.length} of ${lines.length} translations; ${lacking}`);
process.exitCode = faults.length === 0 ? 0 : 1;
