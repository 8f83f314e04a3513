// What can be signed, for the entries that sign.

export { type ManifestOptions, manifestRelease } from '../../containers/manifest/manifest.js';
export { describeRequest, MAX_REQUEST_BYTES, type Request, type Row } from '../../containers/request.js';
export type { Draft, Signable } from '../../containers/signable.js';
export type { StatementOptions } from '../../containers/statement/cosigning.js';
export {
  type FirmwareOptions,
  firmwareRelease,
  type PackedRelease,
} from '../../containers/statement/release.js';
export {
  type ApproveOptions,
  type Attach,
  type AttachInput,
  approve,
  type Prepare,
} from '../../signing/requests.js';
export type * from './signer-types.js';
