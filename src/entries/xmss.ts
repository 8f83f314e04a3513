import { type VerifyManifest, verifyManifestOn } from '../containers/manifest/verify-manifest.js';
import { type VerifyEmbedded, verifyEmbeddedOn } from '../containers/statement/embedded.js';
import { type VerifyFirmware, verifyFirmwareOn } from '../containers/statement/verify-firmware.js';
import module from '../generated/wasm/xmss.js';
import { runtimeOf } from '../runtime/runtime.js';
import { type Verify, verifyOn } from '../runtime/verify.js';
import { wasmVerifier } from '../runtime/wasm/verifier.js';
import { family } from '../schemes/xmss/family.js';
import { keyFacts } from '../schemes/xmss/keys.js';

export * from './shared/verifying.js';

const verifier = /* @__PURE__ */ wasmVerifier([family], [module]);
const runtime = /* @__PURE__ */ runtimeOf(verifier, [keyFacts]);
export const verify: Verify = (input, ...stray) => verifyOn(verifier, input, stray);
export const verifyFirmware: VerifyFirmware = (input, ...stray) => verifyFirmwareOn(runtime, input, stray);
export const verifyEmbedded: VerifyEmbedded = (input, ...stray) => verifyEmbeddedOn(runtime, input, stray);
export const verifyManifest: VerifyManifest = (input, ...stray) => verifyManifestOn(runtime, input, stray);
