// Many files under one signature. Their names are relative to the manifest's folder.
import { existsSync, statSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import {
  combineSignatures,
  LeafsignError,
  MAX_MANIFEST_BYTES,
  manifestRelease,
  type NamedFile,
  verifyManifest,
} from '../../entries/node.js';
import { extracted } from '../extract.js';
import { readInput, refuseSharedStdin, streamInput } from '../io.js';
import { fields, notice } from '../output.js';
import { invalid } from '../refuse.js';
import { claimsLine, releaseRows, signerRows } from '../release-report.js';
import { writeOutput } from '../write.js';
import type { Format } from './format.js';

const nameIn = (manifest: string, file: string): string =>
  relative(dirname(manifest), file).replaceAll(sep, '/');

function opener(path: string): NamedFile {
  return () => {
    // A pipe in the folder would make the check wait for ever.
    if (statSync(path, { throwIfNoEntry: false })?.isFile() === false)
      throw new LeafsignError('IO_ERROR', 'it is not a regular file');
    return streamInput(path);
  };
}

function named(manifest: string, files: readonly string[]): Map<string, NamedFile> {
  if (files.includes('-')) invalid('a manifest lists files by name, so none can be standard input');
  return new Map(files.map((file) => [nameIn(manifest, file), opener(file)]));
}

/** A name may be stored composed or not, by the system that unpacked the release. */
function besides(manifest: string, names: readonly string[]): Map<string, NamedFile> {
  const pathsOf = (name: string): string[] =>
    [name, name.normalize('NFD')].map((form) => join(dirname(manifest), form));
  return new Map(
    names.flatMap((name) =>
      pathsOf(name)
        .filter(existsSync)
        .slice(0, 1)
        .map((path) => [name, opener(path)] as const),
    ),
  );
}

export const format: Format = {
  flags: ['time', 'board', 'role', 'release', 'counter', 'digest', 'bytes', 'add', 'manifest', 'extract'],
  takesManyFiles: true,

  defaultOut: (_, { manifest }) => manifest,

  async job(
    files,
    { manifest = '', board, role, release, counter, time, digest, bytes, add: isAdding },
    out,
  ) {
    if (out !== undefined && out !== manifest)
      invalid('the manifest is the output, so --out cannot name another');
    const listed = named(manifest, files);
    // A second run of `sign * --manifest M` finds M among the files.
    if (listed.delete(nameIn(manifest, manifest))) notice(`${manifest} is left out of its own list`);
    const add = isAdding ? await readInput(manifest, MAX_MANIFEST_BYTES) : undefined;
    return {
      content: manifestRelease(listed, {
        board,
        role,
        release,
        counter,
        time,
        digest,
        bytes,
        add,
        onWarning: notice,
      }),
      room: add?.length ?? [...listed.keys()].reduce((sum, name) => sum + 2 * name.length + 110, 0),
      lines: add ? [await claimsLine(add)] : [],
      finish: async (packed) =>
        add ? combineSignatures(await readInput(manifest, MAX_MANIFEST_BYTES), packed as string) : packed,
    };
  },

  async verify(files, { manifest = '', extract }, requirements, keyFiles) {
    if (extract !== undefined && files.length !== 1)
      invalid('--extract needs one file of the manifest to be named');
    const inputs = [manifest, ...files, ...keyFiles];
    refuseSharedStdin(manifest, ...keyFiles);
    const given = named(manifest, files);
    given.delete(nameIn(manifest, manifest));
    const good = await verifyManifest({
      ...requirements,
      manifest: await readInput(manifest, MAX_MANIFEST_BYTES),
      files: given.size ? given : (names) => besides(manifest, names),
      partial: given.size > 0,
    });
    for (const warning of good.warnings) notice(warning);
    const [only] = good.files;
    const listed = good.files.map(({ image, segments, ...file }) => file);
    const left = good.unchecked.length
      ? [`${good.unchecked.length} other listed files were not checked`]
      : [];
    return {
      json: { manifest, ...good, files: listed, extracted: extract },
      lines: [
        `Good signature on ${manifest}`,
        ...fields([...signerRows(good), ...releaseRows(good), ['Extracted to', extract]]),
        ...listed.map(({ name, size }) => `Good: ${name}, ${size} bytes`),
        ...left,
      ],
      stdout:
        only && extract !== undefined
          ? await writeOutput(extract, { inputs }, async () => extracted(only, extract))
          : undefined,
    };
  },
};
