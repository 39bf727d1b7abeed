// Runs spirea off the main thread, so that a large module never holds up typing.

import {
  type AssemblyInput,
  type Diagnostic,
  type GlslInput,
  load,
  type Reflection,
  SpireaError,
  type Toolchain,
  type Translation,
  type WgslOptions,
} from 'spirea';

export interface Request {
  input: GlslInput | AssemblyInput | { spirv: ArrayBuffer; fileName: string };
  options: WgslOptions;
}

/** As much as could be made of an input. A valid one that WGSL cannot express still has a reflection. */
export interface Analysis {
  diagnostics: Diagnostic[];
  translation?: Translation | undefined;
  disassembly?: string | undefined;
  reflection?: Reflection | undefined;
}

export type Response = Analysis | { failure: string };

function analyse({ toWgsl, disassemble, reflect }: Toolchain, { input, options }: Request): Analysis {
  let errors: Diagnostic[] | undefined;
  const attempt = <T>(call: () => T) => {
    try {
      return call();
    } catch (error) {
      if (!(error instanceof SpireaError)) throw error;
      errors ??= error.diagnostics;
      return undefined;
    }
  };
  if ('spirv' in input) {
    const disassembly = attempt(() => disassemble(input));
    return { disassembly, diagnostics: errors ?? [] };
  }
  if ('glsl' in input) input.include = refuseInclude;
  const translation = attempt(() => toWgsl(input, options));
  const reflection = attempt(() => reflect(input));
  const disassembly = reflection && attempt(() => disassemble(input));
  return { translation, reflection, disassembly, diagnostics: errors ?? translation?.warnings ?? [] };
}

function refuseInclude(): never {
  throw new Error('the playground has only this one file; paste the other in its place');
}

onmessage = async ({ data }: MessageEvent<Request>) => {
  try {
    postMessage(analyse(await load(), data) satisfies Response);
  } catch (error) {
    postMessage({ failure: String(error) } satisfies Response);
  }
};
