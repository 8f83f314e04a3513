// node sign.mjs KEY_VERSION FIRMWARE RELEASE COUNTER: writes FIRMWARE.sig.
import { readFileSync, writeFileSync } from 'node:fs';
import { client } from './client.mjs';
import { kmsSigner } from './kms-signer.mjs';

const [name, file, release, counter] = process.argv.slice(2);
if (!name || !file || !counter) throw new Error('usage: node sign.mjs KEY_VERSION FIRMWARE RELEASE COUNTER');
try {
  const signer = await kmsSigner(client, name);
  const signature = await signer.signFirmware(readFileSync(file), { release, counter: Number(counter) });
  writeFileSync(`${file}.sig`, signature);
  console.log(`Signed ${file} with key ${signer.keyId}`);
} finally {
  await client.close();
}
