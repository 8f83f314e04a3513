// What the entries with every scheme export beside their calls.

export type { CmsFacts, CmsSignerFacts } from '../../containers/cms/read.js';
export { MAX_BOOT_IMAGE_BYTES } from '../../containers/foreign/bytes.js';
export type { InspectedContainer } from '../../containers/foreign/inspect.js';
export { containerOf, type ForeignContainer } from '../../containers/identify.js';
export type {
  Inspect,
  InspectedKey,
  InspectedKeyring,
  InspectedManifest,
  InspectedSignature,
  Inspection,
} from '../../containers/inspect.js';
export { MAX_MANIFEST_BYTES } from '../../containers/manifest/manifest-file.js';
export type { McubootFacts } from '../../containers/mcuboot/image.js';
export { combineSignatures } from '../../containers/signatures.js';
export type { WolfBootFacts } from '../../containers/wolfboot/image.js';
export type { X509Facts } from '../../containers/x509/facts.js';
export { intelHexPieces, sRecordPieces } from '../../image/record-writer.js';
export { describeScheme, type FamilyFacts, listFamilies, type SchemeFacts } from '../../schemes/catalogue.js';
export { toBareLms } from '../../schemes/lms/bare.js';
export type { Description, Fact, Traversal } from '../../schemes/profile.js';
export type { ReadPublicKey } from '../../trust/forms/convert.js';
export { MAX_KEYRING_BYTES } from '../../trust/keyring.js';
export type { Revocation } from '../../trust/keyring-blocks.js';
export type { ReadPublicKeyOptions } from '../../trust/one-key.js';
export { binarySignature, MAX_SIGNATURE_FILE_BYTES } from '../../trust/signature-file.js';
export type { VerifiedMessage, VerifyMessage, VerifyMessageInput } from '../../trust/verify-message.js';
