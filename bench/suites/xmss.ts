import { createHash, randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { createSigner } from 'leafsign/hazmat';
import { verify } from 'leafsign/node';
import { verify as verifyInWasm } from 'leafsign/xmss';
import { COMPILER, compileAll, make } from '../../scripts/lib/compile.mjs';
import { ROOT } from '../../scripts/lib/process.mjs';
import { goalOverLimit, limit, onKernels, SHA_NI } from '../lib/limits.js';
import { selfTimed } from '../lib/native.js';
import { type Contender, type Run, ratio, type Suite } from '../lib/run.js';
import type { Signed } from '../peers/portable.js';

const SCHEME = 'xmss-sha2-10-256';
const BOTAN_HEADERS = '/usr/include/botan-2';
/** What Botan 2 puts before a key of this size. */
const BOTAN_KEY_PREFIX = '3056300b060904007f000f01010d000347000444';
const HEIGHT = 10;
const CHAINS = 67;
/** The fewest SHA-256 blocks of each hash, with every seed's own block computed once and for all. */
const BLOCKS = { secret: 2, step: 4, join: 6, message: 3 };
const KEY_BLOCKS =
  2 ** HEIGHT * (CHAINS * (BLOCKS.secret + 15 * BLOCKS.step) + CHAINS * BLOCKS.join) - BLOCKS.join;

/** Counts the blocks of this very signature, since its digest decides the chains' lengths. */
function verifyBlocks({ publicKey, message, signature }: Signed): number {
  const digest = createHash('sha256')
    .update(Buffer.concat([Buffer.alloc(31), Buffer.of(2), signature.subarray(4, 36)]))
    .update(Buffer.concat([publicKey.subarray(4, 36), Buffer.alloc(28), signature.subarray(0, 4), message]))
    .digest('hex');
  const stepsLeft = (digits: string): number =>
    [...digits].reduce((sum, digit) => sum + 15 - Number.parseInt(digit, 16), 0);
  const checksum = stepsLeft(digest);
  const steps = checksum + stepsLeft(checksum.toString(16).padStart(3, '0'));
  return BLOCKS.message + steps * BLOCKS.step + (CHAINS - 1 + HEIGHT) * BLOCKS.join;
}

async function buildBotan(): Promise<string | undefined> {
  if (!existsSync(BOTAN_HEADERS)) return undefined;
  const program = 'build/bench/botan';
  const flags = ['-O2', '-Wall', '-Wextra', '-Werror', '-isystem', BOTAN_HEADERS];
  const objects = await compileAll('build/bench', ['bench/peers/botan.c'], () => flags);
  await make(program, () => objects, [COMPILER, ...objects, '-lbotan-2', '-o', program]);
  return join(ROOT, program);
}

async function compare(run: Run): Promise<void> {
  const [seed, message] = [randomBytes(96), randomBytes(32)];
  const signer = await createSigner(SCHEME, seed);
  const signed = {
    scheme: SCHEME,
    publicKey: signer.publicKey,
    message,
    signature: await signer.sign(message),
  };
  if (!(await verify(signed))) throw new Error(`${SCHEME} does not verify`);
  const [key, ...rest] = [signed.publicKey, message, signed.signature].map((bytes) =>
    Buffer.from(bytes).toString('hex'),
  );
  const botan = await buildBotan();
  if (!botan) run.skip('XMSS against Botan, which is not installed');

  const operations = [
    {
      title: `${SCHEME}: generate, one thread`,
      ours: { leafsign: async () => (await createSigner(SCHEME, seed, { threads: 1 })).close() },
      botanArguments: [],
      blocks: KEY_BLOCKS,
      timesLimit: 1.5,
      rounds: 5,
    },
    {
      title: `${SCHEME}: verify`,
      ours: { leafsign: () => verify(signed), 'leafsign in WebAssembly': () => verifyInWasm(signed) },
      botanArguments: [BOTAN_KEY_PREFIX + key, ...rest],
      blocks: verifyBlocks(signed),
      timesLimit: 2,
      rounds: 15,
    },
  ];
  for (const { title, ours, botanArguments, blocks, timesLimit, rounds } of operations) {
    const contenders = Object.fromEntries<Contender>(Object.entries(ours));
    Object.assign(contenders, await limit('shani', blocks));
    if (botan) contenders.Botan = selfTimed(botan, botanArguments);
    const times = await run.compare(title, contenders, rounds);
    const { leafsign, Botan } = times;
    goalOverLimit(run, title, times, timesLimit);
    if (leafsign && Botan) run.goal(`${title}, against Botan`, ratio(Botan, leafsign), 'at least', 3);
  }
}

const suite: Suite = (run) => onKernels(run, SHA_NI, () => compare(run));

export default suite;
