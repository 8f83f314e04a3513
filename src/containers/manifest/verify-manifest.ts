import { takeOptions } from '../../base/arguments.js';
import { asLeafsignError, type ErrorCode, LeafsignError } from '../../base/errors.js';
import { ignore, Source, unlessAborted } from '../../base/source.js';
import { type CheckedFirmware, firmwareCheck } from '../../image/check-firmware.js';
import { digestFirmware } from '../../image/firmware.js';
import type { Runtime } from '../../runtime/runtime.js';
import {
  type Requirements,
  requirementNames,
  StatementCheck,
  type VerifiedStatement,
} from '../statement/verify-firmware.js';
import { HeldFiles, type NamedFiles } from './files.js';
import { decodeList, type ListedFile, readManifest } from './manifest-file.js';

export interface VerifyManifestInput extends Requirements {
  readonly manifest: string | Uint8Array;
  /** By the names in the manifest. A function gets those names, once they are known to be genuine. */
  readonly files: NamedFiles | ((names: readonly string[]) => NamedFiles | Promise<NamedFiles>);
  /** Checks only the files that are given, where otherwise every listed one must be. */
  readonly partial?: boolean | undefined;
}

/** `image` and `segments` are there only with `extract`. */
export interface VerifiedFile extends Omit<ListedFile, 'sha256' | 'sha512'>, CheckedFirmware {}

export interface VerifiedManifest extends Omit<VerifiedStatement, 'reading' | 'size' | 'sha256' | 'sha512'> {
  readonly files: readonly VerifiedFile[];
  /** The listed files that were not given, with `partial`. */
  readonly unchecked: readonly string[];
}

export type VerifyManifest = (input: VerifyManifestInput) => Promise<VerifiedManifest>;

const MOST_PROBLEMS_SHOWN = 20;
/** Records take up to this many characters for each byte. */
const TEXT_GROWTH = 3;

/** The listed file that this one is instead, if that is cheap to find. */
async function swappedWith(
  files: HeldFiles,
  name: string,
  byDigest: Map<string | undefined, ListedFile>,
  largest: number,
): Promise<string> {
  const digest = byDigest.values().next().value?.sha512 ? 'sha512' : 'sha256';
  const read = async (source: Source) =>
    (source.size ?? Infinity) > TEXT_GROWTH * largest + 4096
      ? undefined
      : digestFirmware(source, { digest, onWarning: ignore });
  const found = files.canReread(name) ? await files.use(name, read).catch(ignore) : undefined;
  const twin = found && byDigest.get(found[digest]);
  return twin ? `; it is what was signed as ${twin.name}` : '';
}

async function checkFiles(
  runtime: Runtime,
  files: HeldFiles,
  listed: ListedFile[],
  input: VerifyManifestInput,
  warn: (message: string) => void,
) {
  const byDigest = new Map(listed.map((file) => [file.sha512 ?? file.sha256, file]));
  const largest = listed.reduce((most, { size }) => Math.max(most, size), 0);
  const byName = new Map(listed.map((file) => [file.name.normalize(), file]));
  const unchecked = new Set(listed);
  const problems: [ErrorCode, string][] = [];
  const verified: VerifiedFile[] = [];
  const names = files.names(input.partial !== true);
  let bytesBefore = 0;
  for (const [i, name] of names.entries()) {
    const entry = byName.get(name.normalize());
    if (!entry) {
      problems.push(['FILE_NOT_LISTED', `${name} is not listed`]);
      continue;
    }
    unchecked.delete(entry);
    const start = bytesBefore;
    const onProgress: Requirements['onProgress'] = ({ bytesRead, fraction = 0 }) => {
      bytesBefore = start + bytesRead;
      input.onProgress?.({ bytesRead: bytesBefore, fraction: (i + fraction) / names.length });
    };
    try {
      const check = (source: Source) =>
        firmwareCheck(runtime, source, entry, { extract: input.extract, onProgress }, (text) =>
          warn(`${name}: ${text}`),
        )();
      const { sha256, ...content } = await files.use(name, check);
      verified.push({ ...entry, sha256, ...(input.extract && content) });
    } catch (error) {
      const { code, message } = asLeafsignError(error, 'IO_ERROR', 'cannot read it');
      if (!code.startsWith('FIRMWARE_'))
        throw new LeafsignError(code, `${name}: ${message}`, { cause: error });
      const isShown = code === 'FIRMWARE_CHANGED' && problems.length < MOST_PROBLEMS_SHOWN;
      problems.push([
        code,
        `${name}: ${message}${isShown ? await swappedWith(files, name, byDigest, largest) : ''}`,
      ]);
    }
  }
  if (!input.partial) for (const { name } of unchecked) problems.push(['FILE_MISSING', `${name} is missing`]);
  const [first] = problems;
  if (!first) return { files: verified, unchecked: [...unchecked].map(({ name }) => name) };
  const more =
    problems.length > MOST_PROBLEMS_SHOWN ? [`and ${problems.length - MOST_PROBLEMS_SHOWN} more`] : [];
  throw new LeafsignError(
    first[0],
    [...problems.slice(0, MOST_PROBLEMS_SHOWN).map(([, text]) => text), ...more].join('. '),
  );
}

/** Throws unless the manifest and every file are good. The error names each file that is not. */
export async function verifyManifestOn(
  runtime: Runtime,
  given: VerifyManifestInput,
  stray?: unknown[],
): Promise<VerifiedManifest> {
  let files = new HeldFiles(typeof given?.files === 'function' ? undefined : given?.files);
  const work = async (): Promise<VerifiedManifest> => {
    const input = takeOptions(
      'verifyManifest',
      given,
      { ...requirementNames(), manifest: true, files: true, partial: true },
      stray,
    );
    const check = new StatementCheck(runtime, input);
    const { list, signatures } = readManifest(input.manifest);
    const statement = await check.statement(signatures, 'manifest');
    await firmwareCheck(runtime, new Source(list, 'list'), statement, {}, ignore)().catch(() => {
      throw new LeafsignError('BAD_SIGNATURE', "the manifest's list of files is not the one that was signed");
    });
    const listed = decodeList(list, statement.sha512 ? 'sha512' : 'sha256');
    if (typeof input.files === 'function')
      files = new HeldFiles(await input.files(listed.map(({ name }) => name)));
    const { reading, size, sha256, sha512, ...facts } = statement;
    return { ...facts, ...(await checkFiles(runtime, files, listed, input, check.warn)) };
  };
  return unlessAborted(work, given?.signal).finally(() => files.close());
}
