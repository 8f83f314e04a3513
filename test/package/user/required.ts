// Compiled to CommonJS, with `await using`.
import { readFileSync } from 'node:fs';
import { LeafsignError, type VerifiedRelease, verifyFirmware } from 'leafsign';
import { generateKey, openSigner, type Signer } from 'leafsign/node';

async function main(): Promise<void> {
  const key = await generateKey(process.argv[2] as string, { scheme: 'lms-sha256-n32-h5-w4' });
  const firmware = readFileSync('image');
  let kept: Signer;
  let signature: string;
  {
    await using signer = await openSigner(key.keyPath);
    kept = signer;
    signature = await signer.signFirmware(firmware, { counter: 7 });
  }
  const trust = readFileSync(key.publicKeyPath, 'utf8');
  const release: VerifiedRelease = await verifyFirmware({ firmware, signature, trust });
  const after = await kept.sign(firmware).catch((error) => error instanceof LeafsignError && error.code);
  console.log(JSON.stringify({ counter: Number(release.counter), after }));
}

void main();
