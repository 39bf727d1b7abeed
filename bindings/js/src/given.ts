// Checks the options of a call, and copies them as `rust/given.rs` reads them.

const KINDS = ['Null', 'Boolean', 'Number', 'String', 'Array', 'Object'];
/** No option is nearly this deep, but one that holds itself is. */
const GREATEST_DEPTH = 16;

/** The options, or a part of them. It is a copy, so reading it runs none of the caller's code. */
export class Given {
  /** Its index in `KINDS`. */
  readonly kind: number;
  readonly key: string;
  readonly path: string;
  readonly number: number;
  readonly text: string;
  readonly #parts: Given[];

  constructor(value: unknown, keys: string[] = []) {
    this.kind = KINDS.indexOf(kindOf(value ?? null));
    this.key = keys.at(-1) ?? '';
    this.path = keys.join('.');
    if (this.kind < 0) this.#refuse(`no option is a ${kindOf(value)}`);
    if (keys.length > GREATEST_DEPTH) this.#refuse('it holds itself');
    this.number = typeof value === 'number' || typeof value === 'boolean' ? Number(value) : 0;
    if (!Number.isFinite(this.number)) this.#refuse(`no option is ${String(value)}`);
    this.text = typeof value === 'string' ? value : '';
    const parts = Object.entries(typeof value === 'object' ? (value ?? {}) : {});
    this.#parts = parts.filter(([, part]) => part !== undefined).map(([key, part]) => new Given(part, [...keys, key]));
  }

  static options(options: object): Given {
    if (kindOf(options) !== 'Object') throw new TypeError('options must be an object');
    return new Given(options);
  }

  part(index: number): Given | undefined {
    return this.#parts[index];
  }

  #refuse(reason: string): never {
    throw new TypeError(`bad option at \`${this.path}\`: ${reason}`);
  }
}

/** `instanceof` would not know a value from another realm, such as a frame or a test runner. */
export function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice('[object '.length, -1);
}
