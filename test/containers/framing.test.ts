// Tags and lengths outside the signed part: a file that is good here must be one that OpenSSL can read.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { hasPeer, PEERS } from '../../scripts/tools/bench-peers.mjs';
import { cmsSignature, verifyCms } from '../../src/entries/cms.js';
import { certificate, certificateRequest, verifyCertificate } from '../../src/entries/x509.js';
import { derOf, FIRMWARE, LMS, newSigner, refusal } from './support.js';

const files = {};
let trust;
const verifyX509 = (file) => verifyCertificate({ certificate: file, trust });
const verifySignature = (signature) => verifyCms({ signature, trust });

beforeAll(async () => {
  const key = await newSigner(LMS);
  const pem = await key.sign(certificate({ subject: 'O=Acme,CN=Releases' }));
  trust = key.trust;
  files.certificate = derOf(pem);
  files.request = derOf(await key.sign(certificateRequest({ subject: 'CN=Releases' })));
  files.signature = await key.sign(cmsSignature(FIRMWARE, { certificate: pem, attached: true }));
});

describe.skipIf(!hasPeer('openssl'))('a flipped bit in a tag or a length', () => {
  const openssl = (command, input) =>
    spawnSync(join(PEERS.openssl, 'bin/openssl'), `${command} -inform DER`.split(' '), { input });

  /** Where each tag is, and the last byte of each length. A part of a name is of type ANY, so its tag is free. */
  function placesIn(der) {
    const rows = String(openssl('asn1parse', der).stdout).matchAll(/^ *(\d+):d=\d+ +hl=(\d+)(.*)/gm);
    return [...rows].flatMap(([, at, headerBytes, rest]) => [
      ...(/(UTF8|PRINTABLE)STRING/.test(rest) ? [] : [Number(at)]),
      Number(at) + Number(headerBytes) - 1,
    ]);
  }

  it.each([
    ['certificate', verifyX509, 'x509 -noout'],
    ['request', verifyX509, 'req -noout'],
    ['signature', verifySignature, 'cms -cmsout -noout'],
  ])('gives no good %s that OpenSSL cannot read', async (name, verify, command) => {
    const der = files[name];
    await verify(der);
    expect(openssl(command, der).status).toBe(0);
    const places = placesIn(der);
    expect(places.length).toBeGreaterThan(30);
    const unreadable = [];
    for (const at of places)
      for (let bit = 0; bit < 8; bit++) {
        const changed = der.with(at, der[at] ^ (1 << bit));
        const isGood = await verify(changed).catch(() => false);
        if (isGood && openssl(command, changed).status !== 0) unreadable.push(`byte ${at}, bit ${bit}`);
      }
    expect(unreadable).toEqual([]);
  });
});

it('refuses a length that is too short for what it holds', async () => {
  const shortened = (der) => der.with(2, der[2] - 1);
  const malformed = refusal('MALFORMED_SIGNATURE');
  await expect(verifyX509(shortened(files.certificate))).rejects.toMatchObject(malformed);
  await expect(verifyX509(shortened(files.request))).rejects.toMatchObject(malformed);
  await expect(verifySignature(shortened(files.signature))).rejects.toMatchObject(malformed);
});

it('takes an indefinite length only with its end', async () => {
  const whole = Uint8Array.of(0x30, 0x80, ...files.signature.subarray(4), 0, 0);
  expect(await verifySignature(whole)).toEqual(await verifySignature(files.signature));
  for (const broken of [whole.slice(0, -1), whole.slice(0, -2), Uint8Array.of(...whole.slice(0, -1), 1, 7)])
    await expect(verifySignature(broken)).rejects.toMatchObject(refusal('MALFORMED_SIGNATURE'));
});
