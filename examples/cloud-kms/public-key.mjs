// node public-key.mjs KEY_VERSION > release.pub
import { writePublicKey } from 'leafsign/node';
import { client } from './client.mjs';
import { kmsSigner } from './kms-signer.mjs';

const [name] = process.argv.slice(2);
if (!name) throw new Error('usage: node public-key.mjs KEY_VERSION');
try {
  const { scheme, publicKey, keyId } = await kmsSigner(client, name);
  process.stdout.write(await writePublicKey({ scheme, bytes: publicKey, id: keyId }, 'leafsign'));
} finally {
  await client.close();
}
