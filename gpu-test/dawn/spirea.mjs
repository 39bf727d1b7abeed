// Runs `spirea wgsl`, or reads what it wrote.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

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

/**
 * A line for each NAME.wgsl in a folder, with the reflection in NAME.json.
 * @param {string} folder
 * @returns {Line[]}
 */
export function readTranslations(folder) {
  const names = readdirSync(folder).filter((name) => name.endsWith('.wgsl'));
  return names.map((name) => {
    const input = join(folder, name);
    const reflection = JSON.parse(readFileSync(input.replace(/wgsl$/, 'json'), 'utf8'));
    return { input, status: 'ok', text: readFileSync(input, 'utf8'), reflection };
  });
}
