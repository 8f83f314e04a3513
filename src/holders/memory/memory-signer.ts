import { refuseStray, requireIndex, takeOptions } from '../../base/arguments.js';
import { concat, requireBytes } from '../../base/bytes.js';
import { ASYNC_DISPOSE } from '../../base/dispose.js';
import { invalid, LeafsignError } from '../../base/errors.js';
import {
  CoreKey,
  type CoreKeyOptions,
  type SignOptions,
  type WorkOptions,
} from '../../runtime/node/core-key.js';
import { frameMessage } from '../../runtime/node/verifier.js';
import { findScheme } from '../../schemes/catalogue.js';

export interface MemorySignOptions extends SignOptions {
  /** For known answers: the randomness of a scheme that hedges. */
  readonly random?: Uint8Array | undefined;
}

const SIGN_OPTIONS = { context: true, preHash: true, deterministic: true, random: true } as const;
/** The commonest call has nothing to check, and takes only microseconds. */
const NO_OPTIONS: MemorySignOptions = {};
const CORE_OPTIONS = { threads: true, traversal: true } as const;

/** A key in memory. Nothing here stores state: using an index twice is the caller's to prevent. */
export class MemorySigner {
  readonly scheme: string;
  readonly honours = ['context', 'preHash', 'deterministic'] as const;
  #key: CoreKey | undefined;
  /** The end of the queue, while any call is unfinished. */
  #pending: Promise<unknown> | undefined;

  /** @internal Use `createSigner` or `restoreSigner`. */
  constructor(
    key: CoreKey,
    readonly publicKey: Uint8Array,
  ) {
    this.#key = key;
    this.scheme = key.scheme.name;
  }

  /**
   * Gives a raw signature. Calls take their indices in the order in which they were made. MSS and XMSS+
   * answer first, and prepare their next path when the event loop is idle.
   */
  sign(message: Uint8Array, options?: MemorySignOptions): Promise<Uint8Array>;
  async sign(message: Uint8Array, given?: MemorySignOptions, ...stray: unknown[]): Promise<Uint8Array> {
    const options =
      given === undefined && !stray.length ? NO_OPTIONS : takeOptions('sign', given, SIGN_OPTIONS, stray);
    const key = this.#open();
    const random = options.random ? concat(requireBytes(options.random, 'random')) : key.randomness(options);
    if (options.random && random.length !== key.description.randomBytes)
      invalid(`${this.scheme} takes ${key.description.randomBytes ?? 0} random bytes`);
    const framed = frameMessage(key.scheme, requireBytes(message, 'message'), options);
    // The caller may refill its buffer before this call's turn comes.
    const held = this.#pending ? concat(framed) : framed;
    return this.#inTurn((open) => open.signOnline(held, random));
  }

  nextIndex(): Promise<bigint> {
    return this.#inTurn((key) => key.nextIndex());
  }

  /** Moves forward to an index without signing. */
  seek(index: bigint | number): Promise<void>;
  async seek(index: bigint | number, ...stray: unknown[]): Promise<void> {
    refuseStray('seek', stray);
    return this.#inTurn((key) => key.seek(requireIndex(index, 'index')));
  }

  /** The secret state. Store it durably before releasing a signature, and then wipe the copy. */
  exportState(): Promise<Uint8Array> {
    return this.#inTurn((key) => key.state());
  }

  /** How often BDS traversal has recomputed each leaf since this was first called. */
  leafComputations(): Promise<Uint8Array> {
    return this.#inTurn((key) => key.leafCounts().subarray(0, Number(key.description.capacity)));
  }

  /** Wipes the key once the calls before it are done. */
  async close(): Promise<void> {
    while (this.#pending) await this.#pending;
    this.#key?.close();
    this.#key = undefined;
  }

  /** Closes it at the end of an `await using` block. */
  [ASYNC_DISPOSE](): Promise<void> {
    return this.close();
  }

  #inTurn<Result>(work: (key: CoreKey) => Result | Promise<Result>): Promise<Result> {
    try {
      const result = this.#pending ? this.#pending.then(() => work(this.#open())) : work(this.#open());
      if (!(result instanceof Promise)) return Promise.resolve(result);
      const leave = (): void => {
        if (this.#pending === pending) this.#pending = undefined;
      };
      const pending: Promise<void> = result.then(leave, leave);
      this.#pending = pending;
      return result;
    } catch (error) {
      return Promise.reject(error);
    }
  }

  #open(): CoreKey {
    if (!this.#key) throw new LeafsignError('CLOSED', 'the signer is closed');
    return this.#key;
  }
}

async function filled(key: CoreKey, fill: () => Promise<Uint8Array>): Promise<MemorySigner> {
  try {
    return new MemorySigner(key, await fill());
  } catch (error) {
    key.close();
    throw error;
  }
}

/** Derives a key from a seed, and starts at index 0. The same seed always gives the same key. */
export function createSigner(
  scheme: string,
  seed: Uint8Array,
  options?: CoreKeyOptions & WorkOptions,
): Promise<MemorySigner>;
export async function createSigner(
  scheme: string,
  seed: Uint8Array,
  given?: CoreKeyOptions & WorkOptions,
  ...stray: unknown[]
): Promise<MemorySigner> {
  const options = takeOptions(
    'createSigner',
    given,
    { ...CORE_OPTIONS, onProgress: true, signal: true },
    stray,
  );
  const key = new CoreKey(findScheme(scheme), options);
  return filled(key, () => key.generate(seed, options));
}

export interface SavedKey {
  readonly publicKey: Uint8Array;
  readonly state: Uint8Array;
}

/** Carries on from what `exportState` gave, under the same `traversal`. */
export function restoreSigner(
  scheme: string,
  saved: SavedKey,
  options?: CoreKeyOptions,
): Promise<MemorySigner>;
export async function restoreSigner(
  scheme: string,
  saved: SavedKey,
  given?: CoreKeyOptions,
  ...stray: unknown[]
): Promise<MemorySigner> {
  const key = new CoreKey(findScheme(scheme), takeOptions('restoreSigner', given, CORE_OPTIONS, stray));
  return filled(key, async () => {
    key.loadState(requireBytes(saved?.state, 'state'));
    return concat(requireBytes(saved.publicKey, 'publicKey'));
  });
}
