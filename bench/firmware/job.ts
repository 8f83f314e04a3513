// The timing of a whole verification. It runs as it is in Node and in a page.
import { Run, type Timing } from '../lib/run.js';
import * as leafsign from './leafsign.js';
import * as noble from './noble.js';

export type Image = Uint8Array<ArrayBuffer> | Blob | ReadableStream<Uint8Array>;

/** One image's signatures: ours, and a raw one on its digest. */
export interface Signed {
  readonly url: string;
  readonly signature: string;
  readonly trust: string;
  readonly raw: readonly number[];
  readonly publicKey: readonly number[];
}

/** Throws unless the image is good. */
export type Check = (image: Image, signed: Signed) => Promise<unknown>;

export interface Measured {
  readonly input: string;
  readonly times: Record<'leafsign' | 'peer' | 'digest', Timing>;
  /** The longest time for which leafsign kept its thread, in the median run. */
  readonly blockedMs: number;
}

const ROUNDS = 7;

async function longestBlock(work: () => Promise<unknown>): Promise<number> {
  let [last, longest] = [performance.now(), 0];
  const tick = (): void => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  };
  const timer = setInterval(tick, 1);
  await work().finally(() => clearInterval(timer));
  tick();
  return longest;
}

export async function measure(signed: Signed): Promise<Measured[]> {
  const bytes = new Uint8Array(await (await fetch(signed.url)).arrayBuffer());
  const blob = new Blob([bytes]);
  const inputs: Record<string, () => Promise<Image>> = {
    bytes: async () => bytes,
    Blob: async () => blob,
    fetch: async () => (await fetch(signed.url)).body as Image,
  };
  const results: Measured[] = [];
  for (const [input, image] of Object.entries(inputs)) {
    const ours = async () => leafsign.check(await image(), signed);
    const times = await new Run().time(
      {
        leafsign: ours,
        peer: async () => noble.check(await image(), signed),
        digest: async () => noble.digest(await image()),
      },
      ROUNDS,
    );
    const blocks = [await longestBlock(ours), await longestBlock(ours), await longestBlock(ours)];
    results.push({ input, times, blockedMs: blocks.sort((a, b) => a - b)[1] as number });
  }
  return results;
}
