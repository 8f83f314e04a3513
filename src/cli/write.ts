// The files that commands write. `-` is standard output.
import { randomBytes } from 'node:crypto';
import {
  accessSync,
  constants,
  fstatSync,
  lstatSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
} from 'node:fs';
import { open, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Inspection } from '../entries/node.js';
import {
  asLeafsignError,
  isKeyFile,
  isTokenUri,
  LeafsignError,
  MAX_KEYRING_BYTES,
  whenFree,
} from '../entries/node.js';
import { inspect } from '../entries/shared/node-verify.js';
import { notice } from './output.js';

export type Content = Uint8Array | string | Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

export interface OutputRules {
  /** What the command reads. */
  readonly inputs: readonly (string | undefined)[];
  /** The key that is about to sign. Replacing another's signature gives a notice. */
  readonly keyId?: string;
  /** The output is a public key, so it may replace one. */
  readonly isPublicKey?: boolean;
  /** The output is a certificate, so it may replace one. */
  readonly isCertificate?: boolean;
  /** There must be room for this much before anything is spent. */
  readonly room?: number;
}

/** What the file holds, if it is one of leafsign's. Firmware can be large, so its start is read first. */
async function contentOf(path: string, { size }: Stats): Promise<Inspection | 'private key' | undefined> {
  const file = await open(path);
  const { buffer: start } = await file.read().finally(() => file.close());
  const isPrivate =
    isKeyFile(start) || start.includes('PRIVATE KEY-----\n') || start.includes('PRIVATE KEY-----\r');
  start.fill(0);
  if (isPrivate) return 'private key';
  return size > MAX_KEYRING_BYTES ? undefined : inspect(readFileSync(path)).catch(() => undefined);
}

/** Gives what must be said once the file has been replaced, if anything. */
async function refuseToClobber(
  path: string,
  target: Stats,
  { inputs, keyId, isPublicKey, isCertificate }: OutputRules,
): Promise<string | undefined> {
  const refuse = (what: string): never => {
    throw new LeafsignError('FILE_EXISTS', `refusing to overwrite ${path}: it is ${what}`);
  };
  const isInput = inputs.some((input) => {
    if (isTokenUri(input)) return false;
    const source = input === '-' ? fstatSync(0) : input && statSync(input, { throwIfNoEntry: false });
    return source && source.ino === target.ino && source.dev === target.dev;
  });
  if (isInput) refuse('an input of this command');
  const found = await contentOf(path, target);
  if (found === 'private key') return refuse('a private key');
  if (found?.type === 'keyring') refuse('a keyring');
  if (found?.type === 'public-key' && !isPublicKey && !(isCertificate && found.certificate))
    refuse(found.certificate ? 'a certificate' : 'a public key');
  const signers = found?.type === 'signature' || found?.type === 'manifest' ? found.keyIds : [];
  const other = keyId && signers.find((id) => id !== keyId);
  return (
    other &&
    `${path} held a signature by another key, ${other}, which this replaces; --add would have kept it`
  );
}

/** The temporary name is short, so that it fits wherever the final one does. */
async function viaTemporary(
  directory: string,
  content: Content,
  finish?: (temporary: string) => void,
): Promise<void> {
  const temporary = join(directory, `.leafsign-${randomBytes(4).toString('hex')}`);
  try {
    await writeFile(temporary, content, { flag: 'wx', flush: true });
    await whenFree(() => finish?.(temporary));
  } finally {
    rmSync(temporary, { force: true });
  }
}

/**
 * Checks that `path` can be written, and is no input or key, before `produce` spends anything. Then
 * puts the content there whole. For `-` it gives the content, for `Report.stdout`.
 */
export async function writeOutput(
  path: string,
  rules: OutputRules,
  produce: () => Promise<Content>,
): Promise<Content | undefined> {
  if (path === '-') return produce();
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory() || /(^|[/\\])$/.test(path)) throw new Error('it is a directory');
    // A pipe or a device is written in place, as renaming would replace it.
    if (existing && !existing.isFile()) {
      accessSync(path, constants.W_OK);
      await writeFile(path, await produce());
      return undefined;
    }
    const loss = existing && (await refuseToClobber(path, existing, rules));
    const target = existing ? realpathSync(path) : path;
    await viaTemporary(dirname(target), new Uint8Array(rules.room ?? 0));
    await viaTemporary(dirname(target), await produce(), (temporary) => renameSync(temporary, target));
    if (loss) notice(loss);
    return undefined;
  } catch (error) {
    throw asLeafsignError(error, 'IO_ERROR', `cannot write ${path}`);
  }
}

/** Checks that a file can be made, and gives the function that makes it. It never overwrites. */
export function newFile(path: string, mode: number): (content: Uint8Array | string) => Promise<void> {
  const fail = (error: unknown): never => {
    throw asLeafsignError(error, 'IO_ERROR', `cannot create ${path}`);
  };
  try {
    if (lstatSync(path, { throwIfNoEntry: false }))
      throw new LeafsignError('FILE_EXISTS', `${path} already exists, and is never overwritten`);
    accessSync(dirname(path), constants.W_OK);
  } catch (error) {
    fail(error);
  }
  return (content) =>
    writeFile(path, content, { flag: 'wx', mode, flush: true }).catch((error) => {
      if (error.code !== 'EEXIST') rmSync(path, { force: true });
      fail(error);
    });
}
