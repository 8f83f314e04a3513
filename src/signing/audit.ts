// Looks through published signatures for a one-time key that was used twice.
import { closeSync, fstatSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { refuseStray } from '../base/arguments.js';
import { unarmour } from '../base/armour.js';
import { toHex } from '../base/bytes.js';
import { asLeafsignError, invalid, LeafsignError } from '../base/errors.js';
import { MAX_BOOT_IMAGE_BYTES } from '../containers/foreign/bytes.js';
import { type FoundSignature, signaturesInContainer } from '../containers/foreign/signatures.js';
import { containerOf } from '../containers/identify.js';
import { MAX_MANIFEST_BYTES } from '../containers/manifest/manifest-file.js';
import { signaturesOf } from '../containers/signatures.js';
import { readIfPresent } from '../disk/files.js';
import { sha256 } from '../runtime/hashing.js';
import { nativeVerifier } from '../runtime/node/verifier.js';
import { describe, findScheme, profileOf } from '../schemes/catalogue.js';
import type { GivenKey } from '../trust/forms/foreign-key.js';
import { keysNamedIn, readKeyring, type Trust } from '../trust/keyring.js';
import { decodeRotation, ROTATION_LABEL } from '../trust/keyring-blocks.js';
import type { PublicKey } from '../trust/public-key.js';
import { MAX_SIGNATURE_FILE_BYTES } from '../trust/signature-file.js';
import { signerOf } from '../trust/signers.js';
import { completed, isSignedBy } from '../trust/trust.js';
import type { Provenance, SignedMessage } from './forgery.js';

const MAX_RAW_MESSAGE_BYTES = 1 << 30;

/** The signer of a PRUNE-HORST key. */
export interface Owner {
  readonly keyId: string;
  detectForgery(input: SignedMessage): Promise<Provenance>;
}

export interface Reuse {
  readonly keyId: string;
  /** 0 is the level that signs messages. */
  readonly level: number;
  readonly index: bigint;
  /** One file for each different thing that the one-time key signed. */
  readonly files: string[];
}

export interface Audit {
  /** How many signatures verified and were compared. */
  checked: number;
  readonly reuses: Reuse[];
  /** Few-time keys that have signed more messages than their limit. */
  readonly overused: { keyId: string; messages: number; limit: bigint }[];
  /** Signatures that verify, but that the owner's PRUNE-HORST key did not make. */
  readonly forged: string[];
  /** Files that are, or are named like, signatures but could not be checked. */
  readonly unchecked: { file: string; reason: string }[];
}

/** `keyId` is absent for a raw signature, which does not name its key. */
type Candidate = FoundSignature & { readonly keyId?: string };

/** Links to files are followed, and links to directories are not, so the walk always ends. */
function* filesUnder(directory: string, skip: (path: string, error: unknown) => void): Iterable<string> {
  const entries = readdirSync(directory, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  for (const entry of entries) {
    const path = join(directory, entry.name);
    try {
      if (entry.isDirectory()) yield* filesUnder(path, skip);
      else if (statSync(path).isFile()) yield path;
    } catch (error) {
      skip(path, error);
    }
  }
}

/** All of a manifest or a keyring, and the embedded signature of any image. */
function frontOf(path: string): Uint8Array {
  const fd = openSync(path, 'r');
  try {
    const { size } = fstatSync(fd);
    const front = Buffer.alloc(size > MAX_MANIFEST_BYTES ? MAX_SIGNATURE_FILE_BYTES : size);
    return front.subarray(0, readSync(fd, front));
  } finally {
    closeSync(fd);
  }
}

function rotationsIn(file: Uint8Array): Candidate[] {
  const blocks = unarmour(file, 'MALFORMED_KEY', 'the keyring');
  return blocks.filter(({ label }) => label === ROTATION_LABEL).map(({ bytes }) => decodeRotation(bytes));
}

function attempt<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof LeafsignError) return undefined;
    throw error;
  }
}

/** A release signature or a keyring's rotations under any name, or a raw FILE.sig beside its FILE. */
function signaturesIn(path: string, bytes: Uint8Array): Candidate[] {
  const isNamedSignature = /\.sig$/i.test(path);
  const found = attempt(() => signaturesOf(bytes));
  if (found) return found.map((signed) => ({ ...signed, keyId: signerOf(signed) }));
  if (!isNamedSignature) return attempt(() => rotationsIn(bytes)) ?? [];
  const message = readIfPresent(path.slice(0, -'.sig'.length), MAX_RAW_MESSAGE_BYTES)?.bytes;
  if (message) return [{ statement: message, signature: bytes }];
  throw new LeafsignError(
    'MALFORMED_SIGNATURE',
    'it is no release signature, and has no file beside it to check as a raw one',
  );
}

/** Other projects' containers are known by their content, under any name. */
async function candidatesIn(path: string): Promise<readonly Candidate[]> {
  const front = frontOf(path);
  const container = containerOf(front);
  if (!container) return signaturesIn(path, front);
  const bytes = readIfPresent(path, MAX_BOOT_IMAGE_BYTES)?.bytes ?? new Uint8Array(0);
  const found = await signaturesInContainer(container, bytes);
  // A keyring can start with a certificate.
  return container === 'x509' ? [...found, ...rotationsIn(bytes)] : found;
}

class Auditor {
  readonly audit: Audit = { checked: 0, reuses: [], overused: [], forged: [], unchecked: [] };
  /** For each one-time key, the first file with each distinct one-time signature. */
  readonly #uses = new Map<string, Omit<Reuse, 'files'> & { files: Map<string, string> }>();
  readonly #messages = new Map<string, Set<string>>();

  constructor(
    private readonly keys: ReadonlyMap<string, GivenKey>,
    private readonly owner: Owner | undefined,
  ) {}

  async add(file: string, candidate: Candidate): Promise<void> {
    const { keyId } = candidate;
    const known = keyId === undefined ? undefined : this.keys.get(keyId);
    const keys = (known ? [known] : [...this.keys.values()])
      .flatMap((key) => completed(nativeVerifier, key, [candidate.signature]))
      .filter(({ id }) => id === (keyId ?? id));
    for (const key of keys) {
      // Only what verifies is evidence: anyone can write a file that claims an index.
      if (!(await isSignedBy(nativeVerifier, key, candidate))) continue;
      const signed = { message: candidate.statement, signature: candidate.signature };
      if (this.owner?.keyId === key.id && (await this.owner.detectForgery(signed)) === 'forged') {
        this.audit.forged.push(file);
      }
      return this.#note(file, key, candidate);
    }
    if (candidate.isIncidental) return;
    const failure = candidate.fits ? 'it is by another key, or is damaged' : 'it does not verify';
    this.audit.unchecked.push({
      file,
      reason: keys.length ? failure : `it is by another key, ${keyId}`,
    });
  }

  finish(): Audit {
    for (const { files, ...use } of this.#uses.values()) {
      if (files.size > 1) this.audit.reuses.push({ ...use, files: [...files.values()] });
    }
    for (const [keyId, { size }] of this.#messages) {
      const limit = describe(findScheme((this.keys.get(keyId) as PublicKey).scheme)).capacity ?? 0n;
      if (size > limit) this.audit.overused.push({ keyId, messages: size, limit });
    }
    return this.audit;
  }

  #note(file: string, key: PublicKey, { statement, signature }: Candidate): void {
    const scheme = findScheme(key.scheme);
    const digest = (bytes: Uint8Array): string => toHex(sha256(bytes));
    this.audit.checked++;
    if (describe(scheme).kind === 'few-time') {
      this.#messages.set(key.id, (this.#messages.get(key.id) ?? new Set<string>()).add(digest(statement)));
    }
    const normal = scheme.normalise?.(key.bytes, signature)[1] ?? signature;
    for (const { level, index, bytes } of profileOf(scheme).oneTimeUses?.(scheme, normal) ?? []) {
      // By its bytes, as one HSS key can stand under several scheme names.
      const name = `${digest(key.bytes)} ${level} ${index}`;
      const use = this.#uses.get(name) ?? { keyId: key.id, level, index, files: new Map() };
      if (!use.files.has(digest(bytes))) use.files.set(digest(bytes), file);
      this.#uses.set(name, use);
    }
  }
}

/**
 * Compares every signature under a directory that was made by a key in `trust`, revoked or not.
 * With the `owner` of a PRUNE-HORST key, it also detects forgeries.
 */
export function auditSignatures(directory: string, trust: Trust, owner?: Owner): Promise<Audit>;
export async function auditSignatures(
  directory: string,
  trust: Trust,
  owner?: Owner,
  ...stray: unknown[]
): Promise<Audit> {
  refuseStray('auditSignatures', stray);
  const keyring = await readKeyring(nativeVerifier, trust);
  const keys = new Map(keysNamedIn(keyring).map((key) => [key.id, key]));
  if (owner !== undefined && !keys.has(owner.keyId))
    invalid('the private key is not one of the keys that are audited');
  const auditor = new Auditor(keys, owner);
  const skip = (file: string, error: unknown): void =>
    void auditor.audit.unchecked.push({ file, reason: (error as Error).message });
  for (const rotation of keyring.rotations) await auditor.add('the keyring', rotation);
  let files: string[];
  try {
    files = [...filesUnder(directory, skip)];
  } catch (error) {
    throw asLeafsignError(error, 'IO_ERROR', `cannot read ${directory}`);
  }
  for (const file of files) {
    let candidates: readonly Candidate[] = [];
    try {
      candidates = await candidatesIn(file);
    } catch (error) {
      skip(file, error);
    }
    for (const candidate of candidates) await auditor.add(file, candidate);
  }
  return auditor.finish();
}
