// How cost grows with height, message size and threads.
import { createHash, randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import * as wasm from 'leafsign';
import { createSigner } from 'leafsign/hazmat';
import * as native from 'leafsign/node';
import { formatTime } from '../lib/report.js';
import type { Contender, Run } from '../lib/run.js';
import { withScratch } from '../lib/scratch.js';

const SEED = randomBytes(48);
const PIECE = randomBytes(1 << 20);

/** Times the contenders that each point gives, and gives a row for each of their names. */
async function curve(
  run: Run,
  title: string,
  axis: string,
  points: readonly string[],
  contendersAt: (point: number) => Promise<Record<string, Contender>>,
  rounds: number,
): Promise<void> {
  const lines: Record<string, string[]> = {};
  for (const point of points.keys()) {
    for (const [name, { median }] of Object.entries(await run.time(await contendersAt(point), rounds))) {
      lines[name] = [...(lines[name] ?? []), formatTime(median)];
    }
  }
  run.table(
    title,
    [axis, ...points],
    Object.entries(lines).map(([name, times]) => [name, ...times]),
  );
}

async function atHeight(height: number): Promise<Record<string, Contender>> {
  const scheme = `mss-mjh256-h${height}-w2-k2`;
  const makeKey = () => createSigner(scheme, SEED.subarray(0, 16), { threads: 1 });
  const { publicKey, signature, message } = await makeKey().then(async (signer) => ({
    publicKey: signer.publicKey,
    message: SEED,
    signature: await signer.sign(SEED),
  }));
  return {
    key: makeKey,
    sign: {
      async nanoseconds() {
        const signer = await makeKey();
        const count = Math.min(2 ** height, 8192);
        // The upper instances start late, so the first leaves of a tall key are cheaper than its mean.
        await signer.seek(2 ** height > count ? 2 ** (height - 1) - count / 2 : 0);
        const began = performance.now();
        for (let i = 0; i < count; i++) await signer.sign(message);
        return ((performance.now() - began) * 1e6) / count;
      },
    },
    verify: () => native.verify({ scheme, publicKey, message, signature }),
  };
}

async function* stream(bytes: number): AsyncIterable<Uint8Array> {
  for (let left = bytes; left > 0; left -= PIECE.length) yield PIECE.subarray(0, left);
}

async function bySize(run: Run, directory: string): Promise<void> {
  const key = await native.generateKey(join(directory, 'k'), { scheme: 'mss-mjh256-h16-w2-k2' });
  const trust = readFileSync(key.publicKeyPath, 'utf8');
  const signer = await native.openSigner(key.keyPath);
  const atSize = async (point: number): Promise<Record<string, Contender>> => {
    const bytes = 1024 * 32 ** point;
    const signature = await signer.signFirmware(stream(bytes));
    return {
      'sign, durably': () => signer.signFirmware(stream(bytes)),
      'verify in Node': () => native.verifyFirmware({ firmware: stream(bytes), signature, trust }),
      'verify in WebAssembly': () => wasm.verifyFirmware({ firmware: stream(bytes), signature, trust }),
      'SHA-256 alone': async () => {
        const hash = createHash('sha256');
        for await (const piece of stream(bytes)) hash.update(piece);
        hash.digest();
      },
    };
  };
  await curve(
    run,
    'Release signatures by image size',
    'Image',
    ['1 KiB', '32 KiB', '1 MiB', '32 MiB', '1 GiB'],
    atSize,
    3,
  );
  await signer.close();
}

async function onThreads(threads: number): Promise<Record<string, Contender>> {
  const signer = await createSigner('slh-dsa-sha2-128s', SEED, { threads });
  return {
    'MSS H16 key': () => createSigner('mss-mjh256-h16-w2-k2', SEED.subarray(0, 16), { threads }),
    'LMS H15 W4 key': () => createSigner('lms-sha256-n32-h15-w4', SEED, { threads }),
    'SLH-DSA-SHA2-128s sign': () => signer.sign(SEED),
  };
}

export default async function suite(run: Run): Promise<void> {
  const heights = [10, 12, 14, 16, 18, 20];
  await curve(
    run,
    'MJH-256 by height',
    'H',
    heights.map(String),
    (point) => atHeight(heights[point] as number),
    3,
  );
  await withScratch((directory) => bySize(run, directory));
  const threads = Array.from({ length: availableParallelism() }, (_, i) => String(i + 1));
  await curve(run, 'Work by threads', 'Threads', threads, (point) => onThreads(point + 1), 7);
}
