import { randomBytes } from 'node:crypto';
import { createSigner } from 'leafsign/hazmat';
import { verify } from 'leafsign/node';
import { verify as verifyInWasm } from 'leafsign/xmss-plus';
import { type Cell, type Run, ratio, type Suite, type Timing } from '../lib/run.js';

/** Tables 1 and 2 of the paper: key generation, worst signature and verification, in milliseconds. */
const PAPER: Record<string, readonly number[]> = {
  'xmss-plus-h16-w4-k2': [5600, 106, 25],
  'xmss-plus-h16-w8-k2': [5800, 105, 21],
  'xmss-plus-h16-w16-k2': [6700, 118, 22],
  'xmss-plus-h16-w32-k2': [10_500, 173, 28],
  'xmss-plus-h20-w4-k4': [22_200, 106, 25],
  'xmss-plus-h20-w8-k4': [22_800, 105, 21],
  'xmss-plus-h20-w16-k4': [28_300, 124, 22],
  'xmss-plus-h20-w32-k4': [41_500, 176, 28],
  'xmss-aes-h10-w4-k4': [14_600, 86, 22],
  'xmss-aes-h10-w16-k4': [18_800, 100, 17],
  'xmss-aes-h16-w4-k4': [925_400, 134, 23],
  'xmss-aes-h16-w16-k4': [1_199_100, 159, 18],
  'xmss-plus-h16-w16-k0': [6700, 133],
  'xmss-plus-h16-w16-k4': [6700, 97],
  'xmss-plus-h16-w16-k6': [7000, 95],
  'xmss-plus-h16-w16-k8': [8000, 94],
};

/** At least one whole lower tree, with its change. */
const SIGNATURES = 1024;
const seed = randomBytes(16);
const message = randomBytes(32);
const generate = (scheme: string) => createSigner(scheme, seed, { threads: 1 });
const rounded = (value: number): number => Number(value.toPrecision(3));

async function nanosecondsOf(work: () => Promise<unknown>, times: number): Promise<number> {
  const start = performance.now();
  for (let i = 0; i < times; i++) await work();
  return ((performance.now() - start) * 1e6) / times;
}

async function measureRow(scheme: string, paper: readonly number[]): Promise<Cell[]> {
  const samples: number[][] = [];
  for (let round = 0; round < 3; round++) {
    const start = performance.now();
    const signer = await generate(scheme);
    const key = performance.now() - start;
    const signed = { scheme, publicKey: signer.publicKey, message, signature: await signer.sign(message) };
    if (!(await verify(signed))) throw new Error(`${scheme} does not verify`);
    const sign = await nanosecondsOf(() => signer.sign(message), SIGNATURES - 1);
    const native = await nanosecondsOf(() => verify(signed), 500);
    const wasm = await nanosecondsOf(() => verifyInWasm(signed), 100);
    samples.push([key, sign / 1e3, native / 1e3, wasm / 1e3]);
  }
  const median = (column: number): number =>
    samples.map((sample) => sample[column] as number).sort((a, b) => a - b)[1] as number;
  return [scheme, ...[0, 1, 2, 3].map((column) => rounded(median(column))), paper.join(' / ')];
}

/** The slope of log(time) over log(capacity) is one half for a square root. */
async function showGrowth(run: Run): Promise<void> {
  const schemes = [12, 16, 20, 24].map((height) => `xmss-plus-h${height}-w16-k4`);
  const contenders = schemes.map((scheme) => [scheme, async () => (await generate(scheme)).close()] as const);
  const times = await run.compare('XMSS+: generate, one thread', Object.fromEntries(contenders), 9);
  const [, middle, , tallest] = Object.values(times) as [Timing, Timing, Timing, Timing];
  run.goal(
    'XMSS+ key generation, as a power of the capacity (h = 16 to 24)',
    Math.log2(ratio(tallest, middle)) / 8,
    'at most',
    0.55,
    '',
  );
}

const suite: Suite = async (run) => {
  const rows: Cell[][] = [];
  for (const [scheme, paper] of Object.entries(PAPER)) rows.push(await measureRow(scheme, paper));
  run.table(
    "XMSS+ on one thread, beside the paper's 33 MHz smart card",
    [
      'Scheme',
      'Key, ms',
      'Mean sign, µs',
      'Verify, µs',
      'In WebAssembly, µs',
      'Paper: key / worst sign / verify, ms',
    ],
    rows,
  );
  await showGrowth(run);
};

export default suite;
