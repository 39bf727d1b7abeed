// `spirea`: the whole toolchain.

import * as glue from '../wasm/toolchain.js';
import type { Diagnostic } from './error.js';
import { diagnostic, Instance, type Reported, type Wasm } from './instance.js';
import { optionsJson } from './options.js';
import { Source } from './source.js';
import { type Translator, translator } from './translator.js';
import type { DisassembleOptions, Reflection, ReflectOptions, ValidateOptions } from './types/generated.js';
import type { AssembleOptions, CompileOptions, Input } from './types/written.js';

export { type Diagnostic, SpireaError } from './error.js';
export type { Translation, Translator } from './translator.js';
export type * from './types/generated.js';
export type * from './types/written.js';

/** GLSL as a module. */
export interface Compilation {
  words: Uint32Array;
  /** What was doubtful, but did not stop the work. */
  warnings: Diagnostic[];
  /** The name of each file that was included, once. */
  included: string[];
}

/** The whole toolchain. Each function works by itself, and throws a `SpireaError` for an input that fails. */
export interface Toolchain extends Translator<Input> {
  /** Compiles Vulkan GLSL to a module, as `glslang -V` does, and validates it. */
  compile: (glsl: string, options?: CompileOptions) => Compilation;
  /** Throws unless a module follows the rules of SPIR-V and of the target environment. */
  validate: (input: Input, options?: ValidateOptions) => void;
  /** Turns assembly into a module, as spirv-as does. It does not validate. */
  assemble: (assembly: string, options?: AssembleOptions) => Uint32Array;
  /** Turns a module into assembly, as spirv-dis does. The module need not be valid. */
  disassemble: (input: Input, options?: DisassembleOptions) => string;
  /** Validates a module, and describes it in Vulkan's terms. */
  reflect: (input: Input, options?: ReflectOptions) => Reflection;
}

const instance = new Instance(glue);

/**
 * Loads the toolchain. Later calls reuse it.
 *
 * @param wasm The URL or the bytes of `spirea/toolchain.wasm`, if that is not where the package has it.
 */
export async function load(wasm?: Wasm): Promise<Toolchain> {
  await instance.load(wasm ?? new URL('../wasm/toolchain_bg.wasm', import.meta.url));
  return {
    ...translator(instance, glue, (input: Input, env) => Source.of(input, env)),
    compile(glsl, options = {}) {
      const source = Source.glsl(glsl, options);
      const compiled = instance.call<{ words: number[]; warnings: Reported[]; included: string[] }>(() =>
        glue.compile(source),
      );
      return { ...compiled, words: Uint32Array.from(compiled.words), warnings: compiled.warnings.map(diagnostic) };
    },
    validate(input, options = {}) {
      const [given, source] = [optionsJson(options), Source.of(input, options.targetEnv)];
      instance.call(() => glue.validate(source, given));
    },
    assemble(assembly, { fileName, ...options } = {}) {
      const [given, source] = [optionsJson(options), Source.assembly(assembly, fileName)];
      return Uint32Array.from(instance.call<number[]>(() => glue.assemble(source, given)));
    },
    disassemble(input, options = {}) {
      const [given, source] = [optionsJson(options), Source.of(input)];
      return instance.call(() => glue.disassemble(source, given));
    },
    reflect(input, options = {}) {
      const [given, source] = [optionsJson(options), Source.of(input, options.validation?.targetEnv)];
      return inCamelCase(instance.call(() => glue.reflect(source, given))) as Reflection;
    },
  };
}

/** No key of a reflection comes from the module, so all can be renamed. */
function inCamelCase(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(inCamelCase);
  if (typeof value !== 'object' || value === null) return value;
  const renamed = (key: string) => key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [renamed(key), inCamelCase(field)]));
}
