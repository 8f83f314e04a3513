// Imports and requires every entry named, and signs with one key through both forms at once.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const [name, ...entries] = process.argv.slice(2);
const [differing, copied] = [[], []];
for (const entry of entries) {
  const [imported, required] = [await import(entry), require(entry)];
  const names = Object.keys(imported);
  if (names.some((key) => typeof imported[key] !== typeof required[key])) differing.push(entry);
  if (names.some((key) => imported[key] !== required[key])) copied.push(entry);
}
const forms = [await import('leafsign/node'), require('leafsign/node')];
const { keyPath } = await forms[0].generateKey(name, { scheme: 'mss-mjh256-h6-w2-k2' });
const indices = [];
await Promise.all(
  forms.map(async ({ openSigner }, form) => {
    const signer = await openSigner(keyPath);
    for (let i = 0; i < 8; i++)
      indices.push(Buffer.from(await signer.sign(Uint8Array.of(form, i))).readUInt32BE());
    await signer.close();
  }),
);
console.log(JSON.stringify({ differing, copied, distinct: new Set(indices).size }));
