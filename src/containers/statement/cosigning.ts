// A further signature on a release that is signed already.

import { concat } from '../../base/bytes.js';
import { invalid, LeafsignError } from '../../base/errors.js';
import type { FirmwareDigest } from '../../image/address-map.js';
import type { DigestName } from '../../image/digest.js';
import { describe, findScheme } from '../../schemes/catalogue.js';
import type { PublicKey } from '../../trust/public-key.js';
import {
  encodeSignatures,
  MAX_SIGNATURE_FILE_BYTES,
  MAX_SIGNERS,
  type Signatures,
  type SignedStatement,
} from '../../trust/signature-file.js';
import { signerOf } from '../../trust/signers.js';
import { encodeHeading, saySame } from '../../trust/statement.js';
import {
  decodeRelease,
  encodeRelease,
  type ReleaseOptions,
  type ReleaseStatement,
  type Subject,
} from './release-statement.js';

export interface StatementOptions extends ReleaseOptions {
  /** SHA-256, the default, caps a release at 128 bits against collisions. */
  readonly digest?: DigestName | undefined;
}

export const STATEMENT_OPTIONS = {
  board: true,
  role: true,
  release: true,
  counter: true,
  time: true,
  digest: true,
} as const;

/** The options as they are now. Those of `earlier` signatures fill them in, and may not be contradicted. */
export function settledOptions(
  given: StatementOptions,
  earlier: ReleaseStatement | undefined,
): StatementOptions {
  const { board, role, release, counter, digest, time = new Date() } = given;
  const options = {
    board,
    role,
    release,
    counter,
    digest,
    time: time instanceof Date ? new Date(time) : time,
  };
  if (!earlier) return options;
  const signed = { ...earlier, digest: earlier.sha512 ? ('sha512' as const) : ('sha256' as const) };
  for (const name of ['board', 'role', 'release', 'counter', 'digest'] as const) {
    if (options[name] !== undefined && options[name] !== signed[name])
      invalid(
        `the release is signed with ${signed[name] === undefined ? `no ${name}` : `the ${name} ${JSON.stringify(signed[name])}`}, and a further signature must say the same`,
      );
  }
  return { ...options, digest: signed.digest };
}

/** The statement that `key` must sign, and all the signatures once it has. */
export function draftStatement(
  key: PublicKey,
  found: FirmwareDigest,
  options: ReleaseOptions,
  type: Subject,
  earlier: Signatures | undefined,
): { message: Uint8Array; sign(signature: Uint8Array): Signatures } {
  if (!earlier) {
    const statement = encodeRelease(key.id, found, options, type);
    return { message: statement, sign: (signature) => [{ statement, signature }] };
  }
  const first = earlier[0].statement;
  const signed = decodeRelease(first, type);
  if ((['reading', 'size', 'sha256', 'sha512'] as const).some((name) => signed[name] !== found[name]))
    throw new LeafsignError(
      'FIRMWARE_CHANGED',
      `this is not the ${type === 'release' ? 'firmware' : 'list of files'} that is signed already`,
    );
  if (earlier.some((one) => signerOf(one) === key.id))
    invalid(`the key ${key.id} has signed this release already`);
  if (earlier.length >= MAX_SIGNERS) invalid(`a release can have at most ${MAX_SIGNERS} signers`);
  // Armour adds a third.
  if (
    1.4 * (encodeSignatures(earlier).length + describe(findScheme(key.scheme)).signatureBytes + 4096) >
    MAX_SIGNATURE_FILE_BYTES
  )
    throw new LeafsignError(
      'TOO_LARGE',
      `the signatures would pass the limit of ${MAX_SIGNATURE_FILE_BYTES} bytes`,
    );
  const heading = encodeHeading(type, key.id, options.time, first[9]);
  const statement = concat(heading, first.subarray(heading.length));
  return { message: statement, sign: (signature) => [...earlier, { statement, signature }] };
}

/** Every signer of any of these, once. */
export function mergeSignatures(lists: readonly Signatures[]): Signatures {
  const all = [
    ...new Map(lists.flat().map((one): [string, SignedStatement] => [signerOf(one), one])).values(),
  ];
  const [first] = all;
  if (!first || all.length > MAX_SIGNERS) invalid(`a release has from 1 to ${MAX_SIGNERS} signers`);
  if (!lists.flat().every(({ statement }) => saySame(statement, first.statement)))
    invalid('the signatures are not on the same release');
  return all as unknown as Signatures;
}
