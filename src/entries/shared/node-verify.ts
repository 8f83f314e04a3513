import { type Inspect, inspectOn } from '../../containers/inspect.js';
import { type VerifyManifest, verifyManifestOn } from '../../containers/manifest/verify-manifest.js';
import { type VerifyEmbedded, verifyEmbeddedOn } from '../../containers/statement/embedded.js';
import { type VerifyFirmware, verifyFirmwareOn } from '../../containers/statement/verify-firmware.js';
import { nativeVerifier } from '../../runtime/node/verifier.js';
import { type Verify, verifyOn } from '../../runtime/verify.js';
import {
  type ReadPublicKey,
  readPublicKeyOn,
  type WritePublicKey,
  writePublicKeyOn,
} from '../../trust/forms/convert.js';
import { type VerifyMessage, verifyMessageOn } from '../../trust/verify-message.js';

export const verify: Verify = (input, ...stray) => verifyOn(nativeVerifier, input, stray);
export const verifyFirmware: VerifyFirmware = (input, ...stray) =>
  verifyFirmwareOn(nativeVerifier, input, stray);
export const verifyMessage: VerifyMessage = (input, ...stray) =>
  verifyMessageOn(nativeVerifier, input, stray);
export const inspect: Inspect = (file, options, ...stray) => inspectOn(nativeVerifier, file, options, stray);
export const readPublicKey: ReadPublicKey = (file, options, ...stray) =>
  readPublicKeyOn(nativeVerifier, file, options, stray);
export const writePublicKey: WritePublicKey = (key, format, name, ...stray) =>
  writePublicKeyOn(nativeVerifier, key, format, name, stray);
export const verifyEmbedded: VerifyEmbedded = (input, ...stray) =>
  verifyEmbeddedOn(nativeVerifier, input, stray);
export const verifyManifest: VerifyManifest = (input, ...stray) =>
  verifyManifestOn(nativeVerifier, input, stray);
