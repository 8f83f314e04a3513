import { randomBytes } from 'node:crypto';
import { createSigner, restoreSigner } from 'leafsign/hazmat';
import { verify } from 'leafsign/node';
import { verify as verifyInWasm } from 'leafsign/prune-horst';
import { aesLimit } from '../lib/native.js';
import { type Cell, type Contender, type Run, ratio, type Suite } from '../lib/run.js';

/** AES rounds from Table 4.1, and microseconds from section 4.3. */
const PAPER = {
  s: { keyRounds: 13104128, verifyRounds: 30234, key: 4125, sign: 5747, cached: 3063, verify: 21.4 },
  m: { keyRounds: 26208256, verifyRounds: 34706, key: 8277, sign: 11813, cached: 6170, verify: 24.6 },
  l: { keyRounds: 52422656, verifyRounds: 38896, key: 17235, sign: 23750, cached: 12474, verify: 27.6 },
};

const ONE_THREAD = { threads: 1 };

/** Times the opening of a signer and the work on it, but not its closing. */
function untilDone(open: () => Promise<{ close(): Promise<void> }>): Contender {
  return {
    async nanoseconds() {
      const start = performance.now();
      const signer = await open();
      const elapsed = performance.now() - start;
      await signer.close();
      return elapsed * 1e6;
    },
  };
}

async function measure(run: Run, scheme: string, paper: (typeof PAPER)['s']) {
  const seed = randomBytes(64);
  const message = randomBytes(32);
  const signer = await createSigner(scheme, seed, ONE_THREAD);
  const saved = { publicKey: signer.publicKey, state: await signer.exportState() };
  const input = { scheme, publicKey: signer.publicKey, message, signature: await signer.sign(message) };
  if (!(await verify(input)) || !(await verifyInWasm(input))) throw new Error(`${scheme} does not verify`);
  // A new message each time, so that the look-ups range over the whole tree.
  const changing = Buffer.from(message);
  let signed = 0;
  const times = await run.compare(scheme, {
    'AES limit, key': await aesLimit(paper.keyRounds),
    key: untilDone(() => createSigner(scheme, seed, ONE_THREAD)),
    'sign, no tree': untilDone(async () => {
      const fresh = await restoreSigner(scheme, saved, ONE_THREAD);
      await fresh.sign(message);
      return fresh;
    }),
    'sign, tree kept': () => {
      changing.writeUInt32LE(signed++);
      return signer.sign(changing);
    },
    verify: () => verify(input),
    'verify, WebAssembly': () => verifyInWasm(input),
  });
  await signer.close();
  return times;
}

const suite: Suite = async (run) => {
  const rows: Cell[][] = [];
  const micro = (nanoseconds: number): number => Number((nanoseconds / 1000).toPrecision(3));
  for (const [size, paper] of Object.entries(PAPER)) {
    for (const isOctopus of [false, true]) {
      const scheme = `prune-horst-${size}${isOctopus ? '-octopus' : ''}`;
      const times = await measure(run, scheme, paper);
      const ours = [times.key, times['sign, no tree'], times['sign, tree kept'], times.verify];
      rows.push([scheme, ...ours.map(({ median }) => micro(median))]);
      run.goal(
        `${scheme}: signing with the tree kept, faster by`,
        ratio(times['sign, no tree'], times['sign, tree kept']),
        'at least',
        100,
      );
      // Table 4.1 counts the plain form only.
      if (isOctopus) continue;
      run.goal(
        `${scheme}: key generation over the AES limit`,
        ratio(times.key, times['AES limit, key']),
        'at most',
        1.5,
      );
      run.goal(
        `${scheme}: verification over the AES limit`,
        ratio(times.verify, times['AES limit, key']) * (paper.keyRounds / paper.verifyRounds),
        'at most',
        2,
      );
      rows.push([`${scheme}, the paper`, paper.key, paper.sign, paper.cached, paper.verify]);
    }
  }
  run.table(
    'PRUNE-HORST in µs, beside the paper (Core i7-6700 at 3.4 GHz; its cache holds only the subkeys)',
    ['Scheme', 'Key', 'Sign', 'Sign, cached', 'Verify'],
    rows,
  );
};

export default suite;
