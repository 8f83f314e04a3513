import { existsSync } from 'node:fs';
import { cmsSignature, MAX_CMS_BYTES, verifyCms } from '../../entries/cms.js';
import { containerOf, LeafsignError } from '../../entries/node.js';
import { MAX_CERTIFICATE_FILE_BYTES } from '../../entries/x509.js';
import { readInput, readSignature, refuseSharedStdin, shownName, streamInput } from '../io.js';
import { notice } from '../output.js';
import { invalid } from '../refuse.js';
import { timeText } from '../release-report.js';
import { keysAndPolicy, verdictReport } from './foreign.js';
import type { Format, VerifyFlags } from './format.js';

/** A FILE.sig comes first, so that FILE cannot be swapped for a CMS file that merely holds it. */
function signaturePath(file: string, { sig, embedded }: VerifyFlags): string | undefined {
  if (embedded && sig !== undefined) invalid('an attached signature needs no --sig');
  return sig ?? (!embedded && existsSync(`${file}.sig`) ? `${file}.sig` : undefined);
}

async function readAttached(file: string, { embedded }: VerifyFlags): Promise<Uint8Array> {
  const limit = (start: Uint8Array): number => {
    if (embedded || containerOf(start) === 'cms') return MAX_CMS_BYTES;
    const reason = `${shownName(file)} is not CMS, and has no .sig file beside it; give a detached signature as --sig`;
    throw new LeafsignError('MALFORMED_SIGNATURE', reason);
  };
  return readSignature(file, limit);
}

export const format: Format = {
  // CMS always signs a file's bytes.
  flags: ['time', 'cert', 'attached', 'bytes', 'sig', 'embedded', 'extract'],

  defaultOut: (file, { attached }) => (attached || file === '-' ? undefined : `${file}.sig`),

  async job([file], { cert, attached, time }) {
    if (cert === undefined) invalid("give --cert, the key's certificate; `leafsign cert` makes one");
    refuseSharedStdin(file, cert);
    const certificate = await readInput(cert, MAX_CERTIFICATE_FILE_BYTES);
    const content = streamInput(file);
    return {
      content: cmsSignature(content, { certificate, attached, time, onWarning: notice }),
      inputs: [cert],
      room: certificate.length + (attached ? (content.size ?? 0) : 0),
    };
  },

  async verify([file = ''], flags, requirements, keyFiles) {
    const sig = signaturePath(file, flags);
    const parts =
      sig === undefined
        ? { signature: await readAttached(file, flags) }
        : { signature: await readSignature(sig, MAX_CMS_BYTES), content: streamInput(file) };
    const { content, ...good } = await verifyCms({ ...keysAndPolicy(requirements), ...parts });
    if (!content && flags.extract !== undefined) invalid('a detached signature holds nothing for --extract');
    return verdictReport({
      heading: `Good CMS signature on ${sig === undefined ? 'the content inside ' : ''}${file}`,
      json: { file, format: 'cms', attached: content !== undefined, ...good },
      rows: [
        ['Time', good.time && timeText(good.time)],
        ['Content', `${good.size} bytes`],
        ['Digest', `${good.digestAlgorithm} ${good.digest}`],
        ['Certificates', 'no chain, date or usage is checked; only that this key signed'],
      ],
      ...(content && {
        extraction: { to: flags.extract, bytes: content, inputs: [file, sig ?? file, ...keyFiles] },
      }),
    });
  },
};
