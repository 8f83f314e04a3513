import { generateKeyPairSync, randomBytes, sign, verify as verifyClassical } from 'node:crypto';
import { createSigner, type MemorySigner } from 'leafsign/hazmat';
import { verify } from 'leafsign/node';
import { verify as verifyInWasm } from 'leafsign/sphincs-256';
import { binding } from '../../src/backend/addon.js';
import { type Cell, type Contender, Run, ratio, type Suite } from '../lib/run.js';

const scheme = 'sphincs-256';

/** Tables 1 and 2 of the Lamport+ report, in ms for SPHINCS, RSA and ECDSA, from 10 to 100 KB. */
const REPORT = {
  sign: [
    [112.646, 0.178, 0.391],
    [113.152, 0.141, 0.488],
    [112.445, 0.123, 0.67],
    [112.406, 0.151, 0.792],
    [112.596, 0.156, 1.237],
    [112.875, 0.148, 1.321],
    [112.607, 0.154, 1.296],
    [112.938, 0.163, 1.389],
    [113.241, 0.159, 2.459],
    [112.761, 0.19, 1.665],
  ],
  verify: [
    [1.857, 0.089, 0.907],
    [1.958, 0.141, 1.48],
    [1.935, 0.121, 1.399],
    [1.936, 0.11, 1.397],
    [2.078, 0.138, 1.484],
    [2.053, 0.098, 1.659],
    [2.081, 0.092, 1.801],
    [2.256, 0.119, 1.933],
    [2.323, 0.114, 2.054],
    [2.367, 0.116, 2.112],
  ],
};

/** The features that make the dispatch choose each narrower kernel. */
const NARROWER = { 'portable C': [], SSE: ['aesni'], AVX2: ['avx2'] };

async function compareKernels(run: Run, signer: MemorySigner, seed: Uint8Array): Promise<void> {
  const available = binding().kernels();
  const message = randomBytes(32);
  const signWith =
    (features: readonly string[]): Contender =>
    async () => {
      binding().allowKernels(...features);
      await signer.sign(message).finally(() => binding().allowKernels(...available));
    };
  const narrower = Object.entries<string[]>(NARROWER)
    .filter(([, features]) => features.every((feature) => available.includes(feature)))
    .map(([name, features]) => [name, signWith(features)]);
  const threaded = await createSigner(scheme, seed);
  const times = await run.compare<'best kernel' | 'portable C'>(`${scheme}: sign`, {
    'best kernel': signWith(available),
    ...Object.fromEntries(narrower),
    'best kernel, every core': () => threaded.sign(message),
  });
  await threaded.close();
  run.goal(
    `${scheme}: signing, faster than our portable C by`,
    ratio(times['portable C'], times['best kernel']),
    'at least',
    4,
  );

  const input = { scheme, publicKey: signer.publicKey, message, signature: await signer.sign(message) };
  if (!(await verify(input)) || !(await verifyInWasm(input))) throw new Error(`${scheme} does not verify`);
  await run.compare(`${scheme}: key and verify`, {
    verify: () => verify(input),
    'verify, WebAssembly': () => verifyInWasm(input),
    key: async () => (await createSigner(scheme, seed, { threads: 1 })).close(),
  });
}

async function compareWithClassical(run: Run, signer: MemorySigner): Promise<void> {
  const rsa = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const ecdsa = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const rows = { sign: [] as Cell[][], verify: [] as Cell[][] };
  // These timings go into the two tables only.
  const quiet = new Run();
  for (let step = 0; step < REPORT.sign.length; step++) {
    const kilobytes = 10 * (step + 1);
    const message = randomBytes(1000 * kilobytes);
    const input = { scheme, publicKey: signer.publicKey, message, signature: await signer.sign(message) };
    const signing =
      ({ privateKey }: typeof rsa) =>
      () =>
        sign('sha256', message, privateKey);
    const verifying = (pair: typeof rsa) => {
      const signature = signing(pair)();
      return () => verifyClassical('sha256', message, pair.publicKey, signature);
    };
    const work = {
      sign: { sphincs: () => signer.sign(message), rsa: signing(rsa), ecdsa: signing(ecdsa) },
      verify: { sphincs: () => verify(input), rsa: verifying(rsa), ecdsa: verifying(ecdsa) },
    };
    for (const operation of ['sign', 'verify'] as const) {
      const times = await quiet.compare(operation, work[operation], 5);
      const ours = Object.values(times).map(({ median }) => Number((median / 1e6).toPrecision(3)));
      rows[operation].push([`${kilobytes} KB`, ...ours, ...(REPORT[operation][step] as number[])]);
    }
  }
  for (const [operation, table] of Object.entries(rows)) {
    run.table(
      `SPHINCS-256, RSA and ECDSA: ${operation}, in ms. Ours are leafsign and node:crypto; the report's are an Erlang binding and MIRACL on a Core i7-4710HQ, with no key sizes given`,
      [
        'Message',
        'SPHINCS-256',
        'RSA-2048',
        'ECDSA P-256',
        'Report: SPHINCS',
        'Report: RSA',
        'Report: ECDSA',
      ],
      table,
    );
  }
}

const suite: Suite = async (run) => {
  const seed = randomBytes(1088);
  const signer = await createSigner(scheme, seed, { threads: 1 });
  await compareKernels(run, signer, seed);
  await compareWithClassical(run, signer);
  await signer.close();
};

export default suite;
