// NAME.key.cache holds public tree nodes. A planted one cannot make a one-time key sign twice
// (native/core/engine/cached_key.template.h), but each signature from it would spend an index and not
// verify. So it is authenticated, and rebuilt if that fails.
import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { closeSync, existsSync, openSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { giveTo, readIfPresent } from '../../disk/files.js';
import type { CoreKey } from '../../runtime/node/core-key.js';
import type { KeyFile } from './key-file.js';
import { refuseOtherKeyAt } from './key-names.js';
import { subkey } from './sealing.js';

/** \x89LSC and the format version. A cache in any other version is rebuilt. */
const HEADER = [0x89, 0x4c, 0x53, 0x43, 1];
const TAG_BYTES = 32;
const MAX_CACHE_BYTES = 64 << 20;

export function cachePath(keyPath: string): string {
  return `${keyPath}.cache`;
}

function tagOf(file: KeyFile, body: Uint8Array): Buffer {
  const key = subkey(file.localSecret, 'node cache');
  const tag = createHmac('sha256', key).update(body).digest();
  key.fill(0);
  return tag;
}

export function loadCache(file: KeyFile, core: CoreKey): 'loaded' | 'missing' | 'damaged' {
  let bytes: Buffer | undefined;
  try {
    bytes = readIfPresent(cachePath(file.path), MAX_CACHE_BYTES)?.bytes;
  } catch {
    return 'damaged';
  }
  if (!bytes) return 'missing';
  const body = bytes.subarray(0, -TAG_BYTES);
  const isGood =
    HEADER.every((byte, i) => body[i] === byte) &&
    timingSafeEqual(tagOf(file, body), bytes.subarray(-TAG_BYTES));
  return isGood && core.loadCache(body.subarray(HEADER.length)) ? 'loaded' : 'damaged';
}

/** It is not synced, as losing it costs only time. */
function writeCache(file: KeyFile, keyPath: string, bytes: Uint8Array): void {
  const path = cachePath(keyPath);
  const temporary = `${path}.${randomBytes(4).toString('hex')}`;
  refuseOtherKeyAt(path, file.header);
  const fd = openSync(temporary, 'wx');
  try {
    try {
      giveTo(statSync(keyPath), fd);
      writeFileSync(fd, bytes);
    } finally {
      closeSync(fd);
    }
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** Stores the cache if it has changed. */
export function storeCache(file: KeyFile, core: CoreKey): Error | undefined {
  const cache = core.takeChangedCache();
  if (!cache) return undefined;
  const body = Buffer.concat([Buffer.from(HEADER), cache]);
  try {
    writeCache(file, file.path, Buffer.concat([body, tagOf(file, body)]));
    return undefined;
  } catch (error) {
    return error as Error;
  }
}

/** Saves a split-off key from building the top of the tree again. */
export function copyCache(file: KeyFile, toKeyPath: string): void {
  try {
    const cache = readIfPresent(cachePath(file.path), MAX_CACHE_BYTES);
    if (cache && !existsSync(cachePath(toKeyPath))) writeCache(file, toKeyPath, cache.bytes);
  } catch {
    // It will be rebuilt.
  }
}
