// Prints the backend, and for each scheme named a digest of a key and its signature, once that has verified.
import { createHash } from 'node:crypto';
import { describeScheme, verify } from 'leafsign';
import { createSigner } from 'leafsign/hazmat';
import { backend } from 'leafsign/node';

const message = new Uint8Array(300).map((_, i) => i);
const answers = {};
for (const scheme of process.argv.slice(2)) {
  const signer = await createSigner(scheme, new Uint8Array(describeScheme(scheme).seedBytes).fill(7));
  const { publicKey } = signer;
  const signature = await signer.sign(message, { deterministic: true });
  await signer.close();
  if (!(await verify({ scheme, publicKey, message, signature }))) throw new Error(`${scheme} did not verify`);
  answers[scheme] = createHash('sha256').update(publicKey).update(signature).digest('hex');
}
console.log(JSON.stringify({ ...backend(), answers }));
