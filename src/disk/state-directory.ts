// Where this machine keeps what it knows of keys: apart from them, so that no copy takes it along.
import { lchownSync, mkdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve, toNamespacedPath } from 'node:path';
import { asLeafsignError } from '../base/errors.js';
import { isRoot, type Owner, syncName } from './files.js';

export function stateDirectory(): string {
  const { LEAFSIGN_STATE_DIR, XDG_STATE_HOME, LOCALAPPDATA } = process.env;
  if (LEAFSIGN_STATE_DIR) return resolve(LEAFSIGN_STATE_DIR);
  if (process.platform === 'win32')
    return join(LOCALAPPDATA || join(homedir(), 'AppData', 'Local'), 'leafsign');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'leafsign');
  return join(XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'leafsign');
}

/** Makes the directory of a file of state, and gives the owner that the file has or should have. */
export async function makeRoomFor(path: string): Promise<Owner> {
  const directory = dirname(path);
  try {
    const firstMade = mkdirSync(directory, { recursive: true, mode: 0o700 });
    // On Windows, Node may give that path with the prefix of long names.
    for (
      let made = toNamespacedPath(directory);
      firstMade && made.length >= toNamespacedPath(firstMade).length;
      made = dirname(made)
    ) {
      const { uid, gid } = statSync(dirname(firstMade));
      // Root, in a user's home, must not make a directory that the user cannot enter.
      if (isRoot() && uid !== 0) lchownSync(made, uid, gid);
      await syncName(made);
    }
    return statSync(path, { throwIfNoEntry: false }) ?? statSync(directory);
  } catch (error) {
    throw asLeafsignError(
      error,
      'STATE_NOT_STORED',
      'cannot make the state directory; set LEAFSIGN_STATE_DIR',
    );
  }
}
