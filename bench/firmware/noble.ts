// What a team would write instead: WebCrypto's SHA-256, and noble's verification of a signature on it.
import { slh_dsa_sha2_128s } from '@noble/post-quantum/slh-dsa.js';
import type { Check, Image } from './job.js';

export async function digest(image: Image): Promise<Uint8Array> {
  const whole =
    image instanceof Uint8Array
      ? image
      : await (image instanceof Blob ? image : new Response(image)).arrayBuffer();
  return new Uint8Array(await crypto.subtle.digest('SHA-256', whole));
}

export const check: Check = async (image, { raw, publicKey }) => {
  if (!slh_dsa_sha2_128s.verify(Uint8Array.from(raw), await digest(image), Uint8Array.from(publicKey)))
    throw new Error('noble refused the image');
};
