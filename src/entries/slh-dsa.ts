import { type VerifyManifest, verifyManifestOn } from '../containers/manifest/verify-manifest.js';
import { type VerifyEmbedded, verifyEmbeddedOn } from '../containers/statement/embedded.js';
import { type VerifyFirmware, verifyFirmwareOn } from '../containers/statement/verify-firmware.js';
import sha2 from '../generated/wasm/slh-dsa-sha2.js';
import shake from '../generated/wasm/slh-dsa-shake.js';
import { runtimeOf } from '../runtime/runtime.js';
import { type Verify, verifyOn } from '../runtime/verify.js';
import { wasmVerifier } from '../runtime/wasm/verifier.js';
import { family } from '../schemes/slh-dsa/family.js';
import { keyFacts } from '../schemes/slh-dsa/keys.js';

export * from './shared/verifying.js';

const verifier = /* @__PURE__ */ wasmVerifier([family], [sha2, shake]);
const runtime = /* @__PURE__ */ runtimeOf(verifier, [keyFacts]);
export const verify: Verify = (input, ...stray) => verifyOn(verifier, input, stray);
export const verifyFirmware: VerifyFirmware = (input, ...stray) => verifyFirmwareOn(runtime, input, stray);
export const verifyEmbedded: VerifyEmbedded = (input, ...stray) => verifyEmbeddedOn(runtime, input, stray);
export const verifyManifest: VerifyManifest = (input, ...stray) => verifyManifestOn(runtime, input, stray);
