// What holds alike for every container of another project.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { cmsSignature, verifyCms } from '../../src/entries/cms.js';
import { mcubootImage, verifyMcuboot } from '../../src/entries/mcuboot.js';
import { auditSignatures, revokeKey } from '../../src/entries/node.js';
import { verifyWolfBoot, wolfBootImage } from '../../src/entries/wolfboot.js';
import { certificate, certificateRequest, verifyCertificate } from '../../src/entries/x509.js';
import { scratchDirectory } from '../support/scratch.js';
import { FIRMWARE, LMS, MCUBOOT, newSigner } from './support.js';

const dir = scratchDirectory();
let key;
let pem;
let predecessor;
let rotation;
let revoking;

const CONTAINERS = {
  wolfboot: [
    () => wolfBootImage(FIRMWARE, { counter: 3 }),
    (image, more) => verifyWolfBoot({ image, ...more }),
  ],
  mcuboot: [
    () => mcubootImage(FIRMWARE, { release: '1.0.0', counter: 3 }),
    (image, more) => verifyMcuboot({ image, ...more }),
  ],
  cms: [
    () => cmsSignature(FIRMWARE, { certificate: pem }),
    (signature, more) => verifyCms({ signature, content: FIRMWARE, ...more }),
  ],
  certificate: [
    () => certificate({ subject: 'CN=b' }),
    (file, more) => verifyCertificate({ certificate: file, ...more }),
  ],
  request: [
    () => certificateRequest({ subject: 'CN=b' }),
    (file, more) => verifyCertificate({ certificate: file, ...more }),
  ],
};

beforeAll(async () => {
  [key, predecessor] = [await newSigner(MCUBOOT), await newSigner(LMS)];
  pem = await key.sign(certificate({ subject: 'CN=a' }));
  rotation = await predecessor.signer.signRotation(key.trust);
  const keyring = join(dir, 'keyring');
  writeFileSync(keyring, key.trust);
  await revokeKey(key.trust, { keyring });
  revoking = readFileSync(keyring, 'utf8');
});

describe.each(Object.entries(CONTAINERS))('%s', (name, [make, verify]) => {
  it('follows rotations and revocations, and skips no policy', async () => {
    const file = await key.sign(make());
    const { trust } = key;
    expect(await verify(file, { trust: predecessor.trust, rotations: rotation })).toMatchObject({
      keyId: key.signer.keyId,
      rotatedFrom: [predecessor.signer.keyId],
    });
    for (const [more, code] of [
      [{ trust: predecessor.trust }, 'UNKNOWN_KEY'],
      [{ trust: predecessor.trust, rotations: trust }, 'UNKNOWN_KEY'],
      [{ trust: revoking }, 'KEY_REVOKED'],
      [{ trust, rotations: revoking }, 'KEY_REVOKED'],
      [{ trust, board: 'a' }, 'WRONG_BOARD'],
      [{ trust, role: 'app' }, 'WRONG_ROLE'],
      [{ trust, threshold: 2 }, 'TOO_FEW_SIGNERS'],
      [{ trust, release: '2.0.0' }, 'WRONG_RELEASE'],
      [{ trust, minCounter: 4 }, 'COUNTER_TOO_LOW'],
      [{ trust, mincounter: 4 }, 'INVALID_ARGUMENT'],
    ])
      await expect(verify(file, more), code).rejects.toMatchObject({ code });
  });

  it('shows an audit the index that it shares with a release', async () => {
    const [folder, first, copy] = [
      join(dir, name),
      await newSigner(MCUBOOT, key.seed),
      await newSigner(MCUBOOT, key.seed),
    ];
    mkdirSync(folder);
    // Index 0 made the certificate, which CMS carries along.
    for (const each of [first, copy]) await each.signer.sign(FIRMWARE);
    writeFileSync(join(folder, 'container.sig'), await first.sign(make()));
    expect(await auditSignatures(folder, key.trust)).toMatchObject({
      checked: name === 'cms' ? 2 : 1,
      reuses: [],
      unchecked: [],
    });
    expect((await auditSignatures(folder, predecessor.trust)).unchecked).toMatchObject([
      { reason: expect.stringContaining('another key') },
    ]);
    writeFileSync(join(folder, 'release.sig'), await copy.signer.signFirmware(FIRMWARE));
    expect((await auditSignatures(folder, key.trust)).reuses).toMatchObject([
      { index: 1n, files: [join(folder, 'container.sig'), join(folder, 'release.sig')] },
    ]);
  });
});
