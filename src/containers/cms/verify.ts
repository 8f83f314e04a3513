import { type OptionNames, takeOptions } from '../../base/arguments.js';
import { toHex } from '../../base/bytes.js';
import { invalid, LeafsignError } from '../../base/errors.js';
import { type Input, Source } from '../../base/source.js';
import { EMPTY_FIRMWARE } from '../../image/check-firmware.js';
import type { Runtime } from '../../runtime/runtime.js';
import { refuseChanged } from '../foreign/bytes.js';
import { FOREIGN_OPTIONS, type ForeignInput, signerCheck, type VerifiedSigner } from '../foreign/signer.js';
import { digestContent, digestFor } from './digests.js';
import { type CmsSignerFacts, parseCms } from './read.js';

export interface VerifyCmsInput extends ForeignInput {
  /** The CMS file, in DER, BER or PEM. */
  readonly signature: string | Uint8Array;
  /** Needed for a detached signature. Beside an attached one, it must be the same as what is inside. */
  readonly content?: Input | undefined;
}

export interface VerifiedCms extends CmsSignerFacts, VerifiedSigner {
  /** Of the content. */
  readonly size: number;
  /** For an attached signature: the very bytes that were hashed. */
  readonly content?: Uint8Array;
  /** A trusted key signed. No certificate's chain, dates or usage had any say. */
  readonly chainChecked: false;
}

/** Checks a CMS signature, and throws a LeafsignError unless a trusted key made it on this content. */
export type VerifyCms = (input: VerifyCmsInput) => Promise<VerifiedCms>;

const OPTIONS: OptionNames<VerifyCmsInput> = { ...FOREIGN_OPTIONS, signature: true, content: true };
const UNKNOWN =
  "no trusted key made this CMS signature; no chain is checked, so trust the signer's own key or certificate";

export function verifyCmsOn(
  runtime: Runtime,
  given: VerifyCmsInput,
  stray?: unknown[],
): Promise<VerifiedCms> {
  const source = new Source(given?.content, 'content');
  return source.during(async () => {
    const input = takeOptions('verifyCms', given, OPTIONS, stray);
    const { find, warn } = signerCheck(runtime, input);
    const { content, signers } = parseCms(input.signature);
    const sources = [
      ...(content ? [new Source(content, 'content')] : []),
      ...(input.content === undefined ? [] : [source]),
    ];
    if (!sources.length) invalid('the CMS signature is detached, so the content that it signs is needed too');
    source.hold();
    const [signer, { facts, hash }] = await find(signers, {}, UNKNOWN);
    // RFC 9814, 4: a shorter digest would give away the security of the larger sets.
    if (signer.scheme.startsWith('slh-dsa') && hash.bytes < (digestFor(signer.scheme)?.bytes ?? 0))
      throw new LeafsignError(
        'MALFORMED_SIGNATURE',
        `${hash.name} is too weak a digest for ${signer.scheme}`,
      );
    let size = 0;
    for (const each of sources) {
      const found = await digestContent(runtime, hash, each);
      if (toHex(found.value) !== facts.digest) refuseChanged();
      size = found.size;
    }
    if (!size) warn(EMPTY_FIRMWARE);
    return { ...facts, ...signer, size, ...(content && { content }), chainChecked: false };
  });
}
