import { nativeVerifier } from '../../runtime/node/verifier.js';
import type { KeyHolder } from '../../signing/holder.js';
import { type Attach, attachOn, type Prepare, prepareOn } from '../../signing/requests.js';
import { type Signer, signerOn } from '../../signing/signer.js';
import { witnessFor } from '../../signing/witness.js';

export const signerFrom: (holder: KeyHolder) => Promise<Signer> = (holder, ...stray) =>
  signerOn(nativeVerifier, holder, stray, witnessFor);
export const prepare: Prepare = (content, key, ...stray) => prepareOn(nativeVerifier, content, key, stray);
export const attach: Attach = (input, ...stray) => attachOn(nativeVerifier, signerFrom, input, stray);
