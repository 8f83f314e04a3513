// leafsign's own signature on one file: detached, or embedded before its image.
import { existsSync } from 'node:fs';
import {
  binarySignature,
  combineSignatures,
  containerOf,
  firmwareRelease,
  formatAddress,
  inspect,
  LeafsignError,
  MAX_SIGNATURE_FILE_BYTES,
  type VerifiedRelease,
  verifyEmbedded,
  verifyFirmware,
} from '../../entries/node.js';
import { extracted, noticeMisnamed } from '../extract.js';
import { readFront, readInput, readSignature, refuseSharedStdin, streamInput } from '../io.js';
import { fields, notice, type Report } from '../output.js';
import { invalid } from '../refuse.js';
import { claimsLine, firmwareRows, releaseRows, signerRows } from '../release-report.js';
import { writeOutput } from '../write.js';
import type { Format, VerifyFlags } from './format.js';

const MOST_SEGMENTS_SHOWN = 16;

function releaseReport(
  file: string,
  { image: _, ...release }: VerifiedRelease,
  extract: string | undefined,
): Report {
  const segments = release.segments?.map(({ address, data }) => ({ address, size: data.length }));
  const shown = segments?.slice(0, MOST_SEGMENTS_SHOWN) ?? [];
  return {
    json: { file, raw: false, ...release, segments, extracted: extract },
    lines: [
      `Good signature on ${file}`,
      ...fields([
        ...signerRows(release),
        ...releaseRows(release),
        ...firmwareRows(release),
        ['Start address', release.startAddress ? formatAddress(release.startAddress) : undefined],
        ...shown.map(({ address, size }) => ['Segment', `${formatAddress(address)}, ${size} bytes`] as const),
        ['More segments', (segments?.length ?? 0) - shown.length || undefined],
        ['Extracted to', extract],
      ]),
    ],
  };
}

async function signatureOf(file: string, { sig }: VerifyFlags): Promise<Uint8Array> {
  if (sig !== undefined) return readSignature(sig);
  if (file === '-') invalid('give --sig when the file is standard input');
  if (existsSync(`${file}.sig`) || !existsSync(file)) return readSignature(`${file}.sig`);
  const front = await readFront(file, () => MAX_SIGNATURE_FILE_BYTES).catch(() => new Uint8Array());
  const container = containerOf(front);
  if (container)
    throw new LeafsignError(
      'IO_ERROR',
      `there is no ${file}.sig, but ${file} may verify with --format ${container}`,
    );
  const found = await inspect(front).catch(() => undefined);
  const advice =
    found?.type === 'manifest'
      ? 'is a manifest; give it as --manifest'
      : 'has its signature embedded; add --embedded';
  if (found?.type !== 'manifest' && !(found?.type === 'signature' && found.embedded))
    return readSignature(`${file}.sig`);
  throw new LeafsignError('IO_ERROR', `there is no ${file}.sig, but ${file} ${advice}`);
}

function refuseCms(signature: Uint8Array): Uint8Array {
  if (containerOf(signature) !== 'cms') return signature;
  throw new LeafsignError('MALFORMED_SIGNATURE', 'this is a CMS signature; add --format cms');
}

export const format: Format = {
  flags: [
    'time',
    'board',
    'role',
    'release',
    'counter',
    'digest',
    'bytes',
    'binary',
    'embed',
    'add',
    'sig',
    'embedded',
    'extract',
  ],

  defaultOut: (file, { embed }) => (embed ? undefined : file === '-' ? '-' : `${file}.sig`),

  async job([file], flags, out) {
    const { board, role, release, counter, time, digest, bytes, embed } = flags;
    const options = { board, role, release, counter, time, digest, bytes, embed, onWarning: notice };
    const firmware = streamInput(file);
    const room = embed ? (firmware.size ?? 0) : 0;
    if (!flags.add) return { room, content: firmwareRelease(firmware, { ...options, binary: flags.binary }) };
    const path = out !== undefined && !embed && existsSync(out) ? out : `${file}.sig`;
    const add = await readSignature(path);
    const binary = flags.binary ?? add[0] === 0x89;
    return {
      room: room + add.length,
      content: firmwareRelease(firmware, { ...options, add, binary }),
      lines: [await claimsLine(add)],
      // Another signer may have added to the file meanwhile.
      async finish(packed) {
        if (path !== out) return packed;
        const all = combineSignatures(
          await readInput(path, MAX_SIGNATURE_FILE_BYTES),
          packed as string | Uint8Array,
        );
        return binary ? binarySignature(all) : all;
      },
    };
  },

  async verify([file = ''], flags, requirements, keyFiles) {
    const { embedded, extract, sig } = flags;
    if (embedded && sig !== undefined) invalid('an embedded signature needs no --sig');
    const inputs = [file, sig ?? `${file}.sig`, ...keyFiles];
    refuseSharedStdin(...inputs);
    const good = embedded
      ? await verifyEmbedded({ ...requirements, update: streamInput(file) })
      : await verifyFirmware({
          ...requirements,
          signature: refuseCms(await signatureOf(file, flags)),
          firmware: streamInput(file),
        });
    for (const warning of good.warnings) notice(warning);
    const report = releaseReport(file, good, extract);
    if (extract !== undefined)
      return {
        ...report,
        stdout: await writeOutput(extract, { inputs }, async () => extracted(good, extract)),
      };
    noticeMisnamed(good, file);
    return report;
  },
};
