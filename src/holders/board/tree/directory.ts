// This machine's store of trees, for Node.
import { randomUUID } from 'node:crypto';
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { invalid } from '../../../base/errors.js';
import { discard, readIfPresent, writeNew } from '../../../disk/files.js';
import { makeRoomFor, stateDirectory } from '../../../disk/state-directory.js';
import { whenFree } from '../../../disk/windows.js';
import { MAX_TREE_BYTES, type TreeStore } from './store.js';

function pathOf(name: string): string {
  if (!/^[a-z0-9-]+$/.test(name)) invalid("a tree's name has only lower-case letters, digits and hyphens");
  return join(stateDirectory(), 'trees', `${name}.tree`);
}

/** Keeps the trees of boards' LMS keys in the state directory. */
export const boardTrees: TreeStore = {
  get: (name) => readIfPresent(pathOf(name), MAX_TREE_BYTES)?.bytes,

  async set(name, tree) {
    const path = pathOf(name);
    // The boards that hold the ranges of one key share its tree, and no lock.
    const temporary = `${path}.${randomUUID()}`;
    await writeNew(temporary, tree, 0o600, await makeRoomFor(path));
    try {
      await whenFree(() => renameSync(temporary, path));
    } finally {
      discard(temporary);
    }
  },
};
