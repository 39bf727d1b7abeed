// Runs `spirea wgsl`.
import { spawnSync } from 'node:child_process';

/** @import { Line } from './job.js' */

/**
 * The JSON line of each input, with its reflection.
 * @param {string} program
 * @param {string[]} args
 * @returns {Line[]}
 */
export function runSpirea(program, args) {
  const all = ['wgsl', '--reflect', '--format', 'json', ...args];
  const run = spawnSync(program, all, { encoding: 'utf8', maxBuffer: Infinity });
  if (!run.stdout) {
    console.error(run.error?.message ?? run.stderr);
    process.exit(2);
  }
  return run.stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}
