import { randomBytes } from 'node:crypto';
import { createSigner } from 'leafsign/hazmat';
import { verify } from 'leafsign/node';
import { hasPeer } from '../../scripts/tools/bench-peers.mjs';
import { opensslPeer, rustPeer } from '../peers/native.js';
import type { Signed } from '../peers/portable.js';
import type { Contender } from './run.js';

export type Operation = 'generate' | 'sign' | 'verify';
export const OPERATIONS: readonly Operation[] = ['generate', 'sign', 'verify'];

export interface Prepared {
  readonly signed: Signed;
  /** Signing is hedged, so each signature takes a new way through the open key's trees. */
  readonly ours: Record<Operation, Contender>;
  /** Those that are installed. They have the two 128s sets. */
  peers(operation: Operation): Promise<Record<string, Contender>>;
}

export async function prepare(scheme: string, threads: number): Promise<Prepared> {
  const [message, seed] = [randomBytes(32), randomBytes((3 * Number(/\d{3}/.exec(scheme))) / 8)];
  const signer = await createSigner(scheme, seed, { threads });
  const signed = { scheme, publicKey: signer.publicKey, message, signature: await signer.sign(message) };
  const inputs = {
    generate: [seed],
    sign: [(await signer.exportState()).subarray(1), message],
    verify: [signed.publicKey, message, signed.signature],
  };
  return {
    signed,
    ours: {
      generate: async () => (await createSigner(scheme, seed, { threads })).close(),
      sign: () => signer.sign(message),
      verify: () => verify(signed),
    },
    peers: async (operation) => ({
      ...(hasPeer('openssl') && { OpenSSL: await opensslPeer(scheme, operation, ...inputs[operation]) }),
      ...(hasPeer('rust') && {
        'slh-dsa crate': rustPeer(`${scheme.split('-')[2]}-${operation}`, ...inputs[operation]),
      }),
    }),
  };
}
