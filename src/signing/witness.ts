// This machine's record of the one-time keys that it has seen an outside holder use.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { concat, equal, toHex } from '../base/bytes.js';
import { LeafsignError } from '../base/errors.js';
import type { Owner } from '../disk/files.js';
import { withLock } from '../disk/lock.js';
import { makeRoomFor, stateDirectory } from '../disk/state-directory.js';
import { describe, findScheme, profileOf } from '../schemes/catalogue.js';
import type { PublicKey } from '../trust/public-key.js';
import type { Witness } from './signer.js';
import { ENTRY_BYTES, PLACE_BYTES, pageName, readPage, writePage } from './witness-page.js';

const digest = (data: Uint8Array | string, bytes: number): Uint8Array =>
  createHash('sha256').update(data).digest().subarray(0, bytes);

const isStateful = (key: PublicKey): boolean => describe(findScheme(key.scheme)).kind === 'stateful';

/** Runs `work` in the key's folder, which is the same under every name and form of the key. */
async function withFolder(
  key: PublicKey,
  work: (folder: string, owner: Owner) => Promise<void>,
): Promise<void> {
  const scheme = findScheme(key.scheme);
  const whole = scheme.normalise?.(key.bytes, new Uint8Array(0))[0] ?? key.bytes;
  // An HSS key's first word only counts the levels: under any count, its top tree has the same leaves.
  const tree = scheme.family === 'lms' ? whole.subarray(4) : whole;
  const folder = join(stateDirectory(), 'seen', toHex(digest(tree, 16)));
  const lock = join(folder, 'lock');
  const owner = await makeRoomFor(lock);
  return withLock(lock, () => work(folder, owner), { owner });
}

/**
 * Durably notes each one-time key in a raw signature, which must have verified. Throws INDEX_REUSED
 * if one of them has signed other bytes. The same signature may be shown any number of times.
 */
export async function witness(key: PublicKey, signature: Uint8Array): Promise<void> {
  if (!isStateful(key)) return;
  const scheme = findScheme(key.scheme);
  const normal = scheme.normalise?.(key.bytes, signature)[1] ?? signature;
  // From the top down, since the names of one HSS key differ in what lies below its top tree.
  const fromTop = (profileOf(scheme).oneTimeUses?.(scheme, normal) ?? []).reverse();
  const uses = fromTop.map(({ level, index, bytes }, depth) => {
    const path = fromTop.slice(0, depth + 1).map((use) => use.index);
    const entry = concat(digest(path.join(' '), PLACE_BYTES), digest(bytes, ENTRY_BYTES - PLACE_BYTES));
    return { level, index, entry, page: pageName(depth, index) };
  });
  await withFolder(key, async (folder, owner) => {
    const unseen = uses.flatMap(({ level, index, entry, page }) => {
      const path = join(folder, page);
      const entries = readPage(path);
      const place = entry.subarray(0, PLACE_BYTES);
      const seen = entries.find((other) => equal(other.subarray(0, PLACE_BYTES), place));
      if (!seen) return [{ path, entries: [...entries, entry] }];
      if (equal(seen, entry)) return [];
      throw new LeafsignError(
        'INDEX_REUSED',
        `the key ${key.id} is compromised: its holder used index ${index}${level ? ` of level ${level}` : ''} again, on other bytes than this machine saw before. The signature was withheld; stop signing with this key, and revoke it`,
      );
    });
    for (const { path, entries } of unseen) await writePage(path, entries, owner);
  });
}

/** For a signer. It fails now, before an index is spent, if the record cannot be kept. */
export async function witnessFor(key: PublicKey): Promise<Witness | undefined> {
  if (!isStateful(key)) return undefined;
  await withFolder(key, async () => {});
  return (signature) => witness(key, signature);
}
