// Preloaded: prints each flush and rename. FAIL_FLUSH names a file that cannot be flushed.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { basename } from 'node:path';

const { openSync, fsync, renameSync } = fs;
const names = new Map();
const note = (line) => fs.writeSync(2, `trace: ${line}\n`);

fs.openSync = (path, ...rest) => {
  const fd = openSync(path, ...rest);
  names.set(fd, basename(String(path)));
  return fd;
};
fs.fsync = (fd, done) => {
  if (names.get(fd) === process.env.FAIL_FLUSH) return done(Object.assign(new Error('EIO'), { code: 'EIO' }));
  fsync(fd, (error) => {
    note(`flush ${names.get(fd)}${error ? ' failed' : ''}`);
    done(error);
  });
};
fs.renameSync = (from, to) => {
  try {
    renameSync(from, to);
  } catch (error) {
    note(`rename ${basename(to)} failed`);
    throw error;
  }
  note(`rename ${basename(to)}`);
};
syncBuiltinESMExports();
