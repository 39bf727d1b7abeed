// `spirea/wgsl`: the smaller build, which only translates binary SPIR-V.

import * as glue from '../wasm/translator.js';
import { Instance, type Wasm } from './instance.js';
import { Source } from './source.js';
import { type Translator, translator } from './translator.js';
import type { BinaryInput } from './types/written.js';

export { type Diagnostic, SpireaError } from './error.js';
export type { Translation, Translator } from './translator.js';
export type * from './types/generated.js';
export type * from './types/written.js';

const instance = new Instance(glue);

/**
 * Loads the translator. Later calls reuse it.
 *
 * @param wasm The URL or the bytes of `spirea/translator.wasm`, if that is not where the package has it.
 */
export async function load(wasm?: Wasm): Promise<Translator> {
  await instance.load(wasm ?? new URL('../wasm/translator_bg.wasm', import.meta.url));
  return translator(instance, glue, binarySource);
}

function binarySource(input: BinaryInput): Source {
  const source = Source.of(input);
  if (source.form !== 'spirv') throw new TypeError('`spirea/wgsl` reads only binary SPIR-V; import `spirea` for text');
  return source;
}
