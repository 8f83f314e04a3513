import { randomBytes } from 'node:crypto';
import { availableParallelism } from 'node:os';
import { createSigner } from 'leafsign/hazmat';
import { verify } from 'leafsign/node';
import { hasPeer } from '../../scripts/tools/bench-peers.mjs';
import { type Contender, type Run, ratio, type Suite } from '../lib/run.js';
import { sha256Limit } from '../lib/sha256-limit.js';
import { opensslPeer, rustPeer } from '../peers/native.js';
import { compareWasmVerifiers } from '../peers/runtimes.js';

type Operation = 'generate' | 'sign' | 'verify';

const OPERATIONS: readonly Operation[] = ['generate', 'sign', 'verify'];
const ROUNDS = { sha2: { generate: 41, sign: 21, verify: 41 }, shake: { generate: 11, sign: 5, verify: 15 } };
const message = randomBytes(32);

/** How many times as fast as OpenSSL. */
const GOALS: Record<string, Partial<Record<Operation, number>>> = {
  sha2: { generate: 3.5, sign: 3.5, verify: 3.5 },
  shake: { sign: 2 },
};

/** The SHA-256 blocks of SHA2-128s; verification takes half of each chain on average. */
const LEAF_BLOCKS = 35 * 16 + 10;
const TREE_BLOCKS = 512 * LEAF_BLOCKS + 511;
const BLOCKS = {
  generate: TREE_BLOCKS,
  sign: 7 * TREE_BLOCKS + 14 * (3 * 4096 - 1) + 7 * 35 * 8.5,
  verify: 7 * (35 * 7.5 + 10 + 9) + 14 * 13,
};

/** Our three operations. Signing keeps nothing from one signature to the next. */
async function prepare(scheme: string, threads: number) {
  const seed = randomBytes((3 * Number(/\d{3}/.exec(scheme))) / 8);
  const signer = await createSigner(scheme, seed, { threads });
  const signed = { scheme, publicKey: signer.publicKey, message, signature: await signer.sign(message) };
  const operations: Record<Operation, Contender> = {
    generate: async () => (await createSigner(scheme, seed, { threads })).close(),
    sign: () => signer.sign(message),
    verify: () => verify(signed),
  };
  return { seed, privateKey: (await signer.exportState()).subarray(1), signed, operations };
}

async function compareWithPeers(run: Run, hash: 'sha2' | 'shake'): Promise<void> {
  const scheme = `slh-dsa-${hash}-128s`;
  const { seed, privateKey, signed, operations } = await prepare(scheme, 1);
  const inputs = {
    generate: [seed],
    sign: [privateKey, message],
    verify: [signed.publicKey, message, signed.signature],
  };
  for (const operation of OPERATIONS) {
    const title = `${scheme}: ${operation}, one thread`;
    const contenders: Record<string, Contender> = { leafsign: operations[operation] };
    if (hasPeer('openssl')) contenders.OpenSSL = await opensslPeer(scheme, operation, ...inputs[operation]);
    if (hasPeer('rust')) contenders['slh-dsa crate'] = rustPeer(`${hash}-${operation}`, ...inputs[operation]);
    if (hash === 'sha2') Object.assign(contenders, await sha256Limit(BLOCKS[operation]));
    const { leafsign, OpenSSL } = await run.compare(title, contenders, ROUNDS[hash][operation]);
    const goal = GOALS[hash]?.[operation];
    if (goal && OpenSSL && leafsign)
      run.goal(`${title}, against OpenSSL`, ratio(OpenSSL, leafsign), 'at least', goal);
    else if (goal) run.skip(`${title}, against OpenSSL, which is not installed`);
  }
  const verifiers = new URL('../peers/slh-dsa-verifiers.ts', import.meta.url);
  await compareWasmVerifiers(run, verifiers, signed, hash === 'sha2' ? 2.5 : undefined);
}

async function compareThreads(run: Run): Promise<void> {
  const scheme = 'slh-dsa-sha2-128s';
  if (availableParallelism() < 2) return run.skip(`${scheme} on two cores, as there is one`);
  const [one, two] = [await prepare(scheme, 1), await prepare(scheme, 2)];
  for (const operation of ['generate', 'sign'] as const) {
    const title = `${scheme}: ${operation} on two cores`;
    const times = await run.compare(title, {
      one: one.operations[operation],
      two: two.operations[operation],
    });
    run.goal(`${title}, against one`, ratio(times.one, times.two), 'at least', 1.8);
  }
}

async function timeEverySet(run: Run): Promise<void> {
  for (const hash of ['sha2', 'shake']) {
    for (const set of ['128f', '192s', '192f', '256s', '256f']) {
      const scheme = `slh-dsa-${hash}-${set}`;
      await run.compare(`${scheme}, one thread`, (await prepare(scheme, 1)).operations, 3);
    }
  }
}

const suite: Suite = async (run) => {
  await compareWithPeers(run, 'sha2');
  await compareWithPeers(run, 'shake');
  await compareThreads(run);
  await timeEverySet(run);
};

export default suite;
