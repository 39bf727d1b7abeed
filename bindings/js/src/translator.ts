// The calls that both entry points have.

import type { Diagnostic } from './error.js';
import { diagnostic, type Instance, type Reported } from './instance.js';
import { json, optionsJson } from './options.js';
import type { Source } from './source.js';
import type { Printed, PrintFormat, TargetEnv, WgslOptions, WgslReflection } from './types/generated.js';
import type { BinaryInput } from './types/written.js';

/** A module as WGSL. `createShaderModule` takes it as it is. */
export interface Translation {
  code: string;
  /** What the host must make and bind to run it. */
  reflection: WgslReflection;
  /** The JSON of a source map from `code` to its source, with the option `sourceMap`. */
  sourceMap?: string;
  /** Each way in which the WGSL may not do what the module does. */
  warnings: Diagnostic[];
}

/** Translates inputs to WGSL. Each function works by itself, and throws a `SpireaError` for an input that fails. */
export interface Translator<Input = BinaryInput> {
  /** Validates a module, and translates it to WGSL. */
  toWgsl: (input: Input, options?: WgslOptions) => Translation;
  /**
   * Validates the stages of one pipeline, and translates them so that WebGPU takes them together. The translations
   * are in the order of the inputs, and each reflection has the layout of the whole pipeline.
   */
  linkWgsl: <const Inputs extends readonly Input[]>(
    inputs: Inputs,
    options?: WgslOptions,
  ) => { -readonly [Index in keyof Inputs]: Translation };
  /** The messages in a buffer that shaders translated with `debugPrintf` have written, given their `printFormats`. */
  decodePrintf: (formats: readonly PrintFormat[], buffer: ArrayBuffer | ArrayBufferView) => Printed;
}

interface Exports {
  toWgsl(source: Source, options: string): string;
  linkWgsl(sources: Source[], options: string): string;
  decodePrintf(formats: string, buffer: Uint8Array): string;
}

type Translated = Omit<Translation, 'warnings'> & { warnings: Reported[] };

export function translator<Input>(
  instance: Instance,
  exports: Exports,
  sourceOf: (input: Input, env?: TargetEnv) => Source,
): Translator<Input> {
  const translation = (it: Translated): Translation => ({ ...it, warnings: it.warnings.map(diagnostic) });
  return {
    toWgsl(input, options = {}) {
      const [given, source] = [optionsJson(options), sourceOf(input, options.validation?.targetEnv)];
      return translation(instance.call(() => exports.toWgsl(source, given)));
    },
    linkWgsl(inputs, options = {}) {
      if (!Array.isArray(inputs)) throw new TypeError('the inputs must be an array');
      const given = optionsJson(options);
      const sources = Array.from(inputs, (input: Input) => sourceOf(input, options.validation?.targetEnv));
      return instance.call<Translated[]>(() => exports.linkWgsl(sources, given)).map(translation) as never;
    },
    decodePrintf(formats, buffer) {
      const given = json(formats, ['formats']);
      const bytes = ArrayBuffer.isView(buffer)
        ? new Uint8Array(buffer.buffer, buffer.byteOffset, buffer.byteLength)
        : new Uint8Array(buffer);
      return instance.call<Printed>(() => exports.decodePrintf(given, bytes));
    },
  };
}
