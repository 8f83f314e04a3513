// The public keys and keyrings that commands read.

import type { PublicKey } from '../entries/node.js';
import { MAX_KEYRING_BYTES, readPublicKey } from '../entries/node.js';
import { inspect } from '../entries/shared/node-verify.js';
import { naming, readInput } from './io.js';
import { notice } from './output.js';

export const readPublicFile = (path: string): Promise<Uint8Array> => readInput(path, MAX_KEYRING_BYTES);

/** One key, in any form. */
export async function readPublicKeyFile(path: string, scheme: string | undefined): Promise<PublicKey> {
  const bytes = await readPublicFile(path);
  return naming(path, () => readPublicKey(bytes, { scheme, onWarning: notice }));
}

/** Runs `work` on these files' contents. If it cannot read one of them, the error names that file. */
export async function withKeyFiles<Result>(
  paths: readonly string[],
  scheme: string | undefined,
  work: (files: Uint8Array[]) => Promise<Result>,
): Promise<Result> {
  const files = await Promise.all(paths.map(readPublicFile));
  try {
    return await work(files);
  } catch (error) {
    for (const [i, path] of paths.entries()) {
      const own = await inspect(files[i] as Uint8Array, { scheme }).catch((reason: Error) => reason);
      if (own instanceof Error && own.message === (error as Error).message)
        await naming(path, () => Promise.reject(error));
    }
    throw error;
  }
}
