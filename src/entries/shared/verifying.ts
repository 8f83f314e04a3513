// What every verifying entry exports beside its own two functions.

export type { Input } from '../../base/source.js';
export type { NamedFile, NamedFiles } from '../../containers/manifest/files.js';
export type { ListedFile } from '../../containers/manifest/manifest-file.js';
export type {
  VerifiedFile,
  VerifiedManifest,
  VerifyManifest,
  VerifyManifestInput,
} from '../../containers/manifest/verify-manifest.js';
export type { VerifyEmbedded, VerifyEmbeddedInput } from '../../containers/statement/embedded.js';
export type { ReleaseFacts, ReleaseStatement } from '../../containers/statement/release-statement.js';
export type {
  Requirements,
  VerifiedRelease,
  VerifiedStatement,
  VerifyFirmware,
  VerifyFirmwareInput,
} from '../../containers/statement/verify-firmware.js';
export {
  type AddressMap,
  type FirmwareDigest,
  formatAddress,
  type Segment,
} from '../../image/address-map.js';
export type { CheckedFirmware, CheckOptions, ReadProgress } from '../../image/check-firmware.js';
export type { Digests } from '../../image/digest.js';
export type { Firmware } from '../../image/firmware.js';
export { formatIntelHex, formatSRecords } from '../../image/record-writer.js';
export type { RawSignature, Verify, VerifyInput } from '../../runtime/verify.js';
export { provideModule } from '../../runtime/wasm/instance.js';
export type { MessageOptions } from '../../schemes/scheme.js';
export type { KeyReading } from '../../trust/forms/foreign-key.js';
export type { KeyObject, KeySource, Trust } from '../../trust/keyring.js';
export type { Policy } from '../../trust/policy.js';
export type { PublicKey } from '../../trust/public-key.js';
export type { Signers, SignersInput, VerifiedSigner } from '../../trust/signers.js';
export type { Heading } from '../../trust/statement.js';
export type { TrustInput } from '../../trust/trust.js';
export * from './errors.js';
