// Runs the signing module's long operations in a pool of Workers, each on a copy of its memory.
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';

/** The cells that the two threads share. */
export const FINISHED = 0;
export const EXPECTED = 1;
export const SHOULD_CANCEL = 2;

// Given as text, so that no bundler has to find a file. It must run as a script or as a module.
const SOURCE = `import('node:worker_threads').then(({ parentPort }) => parentPort.on('message', (job) => {
  const { module, image, operation, args, cells } = job;
  const report = (finished, expected) => {
    Atomics.store(cells, ${FINISHED}, finished);
    Atomics.store(cells, ${EXPECTED}, expected);
    return Atomics.load(cells, ${SHOULD_CANCEL});
  };
  const { exports } = new WebAssembly.Instance(module, { host: { report } });
  exports.memory.grow((image.length - exports.memory.buffer.byteLength) / 65536);
  const memory = new Uint8Array(exports.memory.buffer);
  memory.set(image);
  const result = exports[operation](...args);
  image.set(memory);
  memory.fill(0);
  parentPort.postMessage({ result, image }, [image.buffer]);
}));`;

export interface Job {
  readonly module: WebAssembly.Module;
  /** A copy of the module's whole memory, which the job takes over. */
  readonly image: Uint8Array<ArrayBuffer>;
  readonly operation: string;
  readonly args: readonly number[];
  readonly cells: Uint32Array;
}

/** More than the cores, so that a few long jobs do not hold up the short. */
const MOST_WORKERS = Math.max(4, availableParallelism());

const idle: Worker[] = [];
const waiting: (() => void)[] = [];
let running = 0;

/** Gives the operation's result, and the memory as it left it. */
export async function runJob(job: Job): Promise<{ result: number; image: Uint8Array }> {
  if (running < MOST_WORKERS) running++;
  else await new Promise<void>((takeOver) => waiting.push(takeOver));
  try {
    const worker = idle.pop() ?? new Worker(SOURCE, { eval: true, execArgv: [] });
    worker.ref();
    worker.postMessage(job, [job.image.buffer]);
    // A Worker that throws has ended, and so does not go back.
    const [answer] = await once(worker, 'message');
    worker.unref();
    idle.push(worker);
    return answer;
  } finally {
    const next = waiting.shift();
    if (next) next();
    else running--;
  }
}
