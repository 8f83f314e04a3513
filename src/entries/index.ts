import { type Inspect, inspectOn } from '../containers/inspect.js';
import { type VerifyManifest, verifyManifestOn } from '../containers/manifest/verify-manifest.js';
import { type VerifyEmbedded, verifyEmbeddedOn } from '../containers/statement/embedded.js';
import { type VerifyFirmware, verifyFirmwareOn } from '../containers/statement/verify-firmware.js';
import { type Verify, verifyOn } from '../runtime/verify.js';
import { everyScheme } from '../runtime/wasm/every-scheme.js';
import { type ReadPublicKey, readPublicKeyOn } from '../trust/forms/convert.js';
import { type VerifyMessage, verifyMessageOn } from '../trust/verify-message.js';

export {
  type LeakageBound,
  leafComputations,
  leakageBound,
  type TraversalShape,
} from '../schemes/mss/leakage.js';
export * from './shared/every-scheme.js';
export * from './shared/verifying.js';

export const verify: Verify = (input, ...stray) => verifyOn(everyScheme, input, stray);
export const verifyFirmware: VerifyFirmware = (input, ...stray) =>
  verifyFirmwareOn(everyScheme, input, stray);
export const verifyMessage: VerifyMessage = (input, ...stray) => verifyMessageOn(everyScheme, input, stray);
export const inspect: Inspect = (file, options, ...stray) => inspectOn(everyScheme, file, options, stray);
export const readPublicKey: ReadPublicKey = (file, options, ...stray) =>
  readPublicKeyOn(everyScheme, file, options, stray);
export const verifyEmbedded: VerifyEmbedded = (input, ...stray) =>
  verifyEmbeddedOn(everyScheme, input, stray);
export const verifyManifest: VerifyManifest = (input, ...stray) =>
  verifyManifestOn(everyScheme, input, stray);
