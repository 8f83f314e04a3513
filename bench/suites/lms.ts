import { execFileSync } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createSigner } from 'leafsign/hazmat';
import { verify } from 'leafsign/node';
import { ROOT } from '../../scripts/lib/process.mjs';
import { hasPeer } from '../../scripts/tools/bench-peers.mjs';
import { goalOverLimit, limit, onKernels, SHA_NI } from '../lib/limits.js';
import { type Contender, type Run, ratio, type Suite } from '../lib/run.js';
import { rustPeer } from '../peers/native.js';
import type { Signed } from '../peers/portable.js';
import { compareWasmVerifiers } from '../peers/runtimes.js';

type Width = 4 | 8;

const HEIGHT = 10;
const CHAINS = { 4: 67, 8: 34 };
const ONE_THREAD = { threads: 1 };
const message = randomBytes(32);

/** The SHA-256 blocks of a hash whose input is the 22-byte prefix and this many values. */
const blocksOf = (values: number): number => Math.ceil((22 + 32 * values + 9) / 64);

function keyBlocks(width: Width): number {
  const leaf = CHAINS[width] * 2 ** width + blocksOf(CHAINS[width]) + blocksOf(1);
  return 2 ** HEIGHT * leaf + (2 ** HEIGHT - 1) * blocksOf(2);
}

/** Counts the blocks of this very signature, since its digest decides the chains' lengths. */
function verifyBlocks(width: Width, { publicKey, signature }: Signed): number {
  const digest = createHash('sha256')
    .update(Buffer.concat([publicKey.subarray(12, 28), signature.subarray(4, 8), Buffer.of(0x81, 0x81)]))
    .update(signature.subarray(12, 44))
    .update(message)
    .digest('hex');
  const stepsLeft = (hex: string): number =>
    (hex.match(width === 4 ? /./g : /../g) ?? []).reduce(
      (sum, digit) => sum + 2 ** width - 1 - Number.parseInt(digit, 16),
      0,
    );
  const checksum = stepsLeft(digest);
  const steps = checksum + stepsLeft(checksum.toString(16).padStart(width === 4 ? 3 : 4, '0'));
  return steps + blocksOf(2) + blocksOf(CHAINS[width]) + blocksOf(1) + HEIGHT * blocksOf(2);
}

async function compareNatively(
  run: Run,
  title: string,
  work: { ours: Contender; peer: Contender; blocks: number; timesLimit: number; rounds: number },
): Promise<void> {
  const contenders: Record<string, Contender> = {
    leafsign: work.ours,
    ...(await limit('shani', work.blocks)),
  };
  if (hasPeer('rust')) contenders['hbs-lms crate'] = work.peer;
  const times = await run.compare(title, contenders, work.rounds);
  const { leafsign, 'hbs-lms crate': peer } = times;
  goalOverLimit(run, title, times, work.timesLimit);
  if (leafsign && peer) run.goal(`${title}, against hbs-lms`, ratio(peer, leafsign), 'at least', 1);
  else run.skip(`${title} against hbs-lms, which is not installed`);
}

async function compareWidth(run: Run, width: Width): Promise<void> {
  const scheme = `lms-sha256-n32-h${HEIGHT}-w${width}`;
  const seed = randomBytes(48);
  const signer = await createSigner(scheme, seed, ONE_THREAD);
  const signed = { scheme, publicKey: signer.publicKey, message, signature: await signer.sign(message) };
  if (!(await verify(signed))) throw new Error(`${scheme} does not verify`);
  await onKernels(run, SHA_NI, async () => {
    await compareNatively(run, `${scheme}: generate, one thread`, {
      ours: async () => (await createSigner(scheme, seed, ONE_THREAD)).close(),
      peer: rustPeer(`lms-w${width}-generate`, seed.subarray(0, 32)),
      blocks: keyBlocks(width),
      timesLimit: 1.4,
      rounds: 5,
    });
    await compareNatively(run, `${scheme}: verify`, {
      ours: () => verify(signed),
      peer: rustPeer('lms-verify', signed.publicKey, message, signed.signature),
      blocks: verifyBlocks(width, signed),
      timesLimit: 1.8,
      rounds: 9,
    });
  });
  const verifiers = new URL('../peers/lms-verifiers.ts', import.meta.url);
  if (width === 8) await compareWasmVerifiers(run, verifiers, signed, 2.2);
}

/** A whole process each time, with the key's state and its cache read from disk and stored again. */
async function compareFreshProcesses(run: Run): Promise<void> {
  const cwd = mkdtempSync(join(tmpdir(), 'leafsign-bench-'));
  const env = { ...process.env, LEAFSIGN_STATE_DIR: join(cwd, 'state') };
  const leafsign = (...args: string[]) =>
    execFileSync(process.execPath, [join(ROOT, 'dist/cli/main.js'), ...args], { cwd, env, stdio: 'pipe' });
  const signing = (height: number): Contender => {
    const name = `h${height}`;
    leafsign('keygen', name, '--scheme', `lms-sha256-n32-${name}-w8`);
    return {
      nanoseconds() {
        const start = performance.now();
        leafsign('sign', 'firmware.bin', '--key', `${name}.key`, '--out', '-');
        return (performance.now() - start) * 1e6;
      },
    };
  };
  try {
    writeFileSync(join(cwd, 'firmware.bin'), randomBytes(1 << 16));
    const title = 'A fresh `leafsign sign` with LMS, W = 8';
    const times = await run.compare(title, { 'H = 5': signing(5), 'H = 15': signing(15) }, 11);
    run.goal(`${title}: H = 15 over H = 5`, ratio(times['H = 15'], times['H = 5']), 'at most', 1.2);
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

const suite: Suite = async (run) => {
  for (const width of [4, 8] as const) await compareWidth(run, width);
  await compareFreshProcesses(run);
};

export default suite;
