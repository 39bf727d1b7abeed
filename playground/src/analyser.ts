import type { Request, Response } from './worker.js';

type Job = [request: Request, onResponse: (response: Response) => void];

/** Gives the worker one request at a time. A newer request supersedes all before it, whose responses are dropped. */
export class Analyser {
  readonly #worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  #running: Job | undefined;
  #waiting: Job | undefined;

  constructor(onBroken: () => void) {
    this.#worker.onerror = onBroken;
    this.#worker.onmessage = ({ data }: MessageEvent<Response>) => {
      const [finished, next] = [this.#running, this.#waiting];
      this.#running = this.#waiting = undefined;
      if (next) this.request(...next);
      else finished?.[1](data);
    };
  }

  request(...job: Job): void {
    if (this.#running) {
      this.#waiting = job;
    } else {
      this.#running = job;
      this.#worker.postMessage(job[0]);
    }
  }
}
