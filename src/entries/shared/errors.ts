// What every entry exports.

export {
  type ErrorCode,
  LeafsignError,
  type RefusalCode,
  type RejectionCode,
  type UsageCode,
} from '../../base/errors.js';
export type { MessageOptions } from '../../schemes/scheme.js';
