/** One error or warning. Fields that do not apply are left out. */
export interface Diagnostic {
  severity: 'error' | 'warning';
  /** The name of the rule, such as `access-chain-index`. It never changes. */
  code: string;
  /** What is wrong, for a person. The wording may change in any release. */
  message: string;
  /** What would mend it. */
  help?: string;
  notes?: string[];
  /** Vulkan's name for the rule, such as `VUID-StandaloneSpirv-None-04633`. */
  vuid?: string;
  /** The index of the instruction at fault, counted from 0. */
  instruction?: number;
  /** The included file, or the file of the debug information, that `line` is in. With none, it is in the input. */
  file?: string;
  /** Counted from 1. */
  line?: number;
  /** In Unicode code points, counted from 1. */
  column?: number;
  /** Where `linkWgsl` fails, the index of the input at fault. */
  inputIndex?: number;
  /** All of it, with an excerpt of the input, as the `spirea` command prints it. */
  rendered: string;
}

/** The input breaks a rule; it is valid, but WGSL cannot express it; or spirea itself is at fault. */
export type ErrorKind = 'invalid' | 'unsupported' | 'internal';

/** What a call throws when it fails on its input. Its message is every diagnostic, rendered. */
export class SpireaError extends Error {
  override readonly name = 'SpireaError';
  readonly kind: ErrorKind;
  /** There is at least one error among them. */
  readonly diagnostics: Diagnostic[];

  constructor(kind: ErrorKind, diagnostics: Diagnostic[], options?: { cause?: unknown }) {
    super(diagnostics.map((diagnostic) => diagnostic.rendered).join('\n\n'), options);
    this.kind = kind;
    this.diagnostics = diagnostics;
  }
}
