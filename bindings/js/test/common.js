import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';

import { SpireaError } from 'spirea';

/** @param {string} fileName One of the repository's examples. */
export const read = (fileName) => readFileSync(new URL(`../../../examples/${fileName}`, import.meta.url), 'utf8');

/** @param {string} fileName */
export const example = (fileName) => ({ glsl: read(fileName), fileName });

/** @param {string} code What follows the `#version` line. */
export const fragment = (code) => ({ glsl: `#version 450\n${code}`, fileName: 'a.frag' });

/**
 * The error that `call` must throw, and its first diagnostic.
 * @param {() => unknown} call
 */
export function failure(call) {
  try {
    call();
  } catch (error) {
    if (!(error instanceof SpireaError)) throw error;
    assert(error.diagnostics[0]);
    return { error, first: error.diagnostics[0] };
  }
  assert.fail('the call did not throw');
}
