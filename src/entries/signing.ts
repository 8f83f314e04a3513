import { everyScheme } from '../runtime/wasm/every-scheme.js';
import type { KeyHolder } from '../signing/holder.js';
import { type Attach, attachOn, type Prepare, prepareOn } from '../signing/requests.js';
import { type Signer, signerOn } from '../signing/signer.js';

export type { NamedFile, NamedFiles } from '../containers/manifest/files.js';
export type { KeyHolder, KeySignOptions, SigningOptions } from '../signing/holder.js';
export type { Signer, SignFirmwareOptions } from '../signing/signer.js';
export * from './shared/containers.js';
export * from './shared/errors.js';

export const signerFrom: (holder: KeyHolder) => Promise<Signer> = (holder, ...stray) =>
  signerOn(everyScheme, holder, stray);
export const prepare: Prepare = (content, key, ...stray) => prepareOn(everyScheme, content, key, stray);
export const attach: Attach = (input, ...stray) => attachOn(everyScheme, signerFrom, input, stray);
