// Holds a lock on a file, as a signer of the last release does, or just keeps the file open.
import { existsSync, openSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const [how, path] = process.argv.slice(2);
const fd = openSync(path, how === 'lock' ? 'a+' : 'r');
if (how === 'lock' && !createRequire(import.meta.url)('fs-native-extensions').tryLock(fd))
  throw new Error(`${path} is locked`);
writeFileSync(`${path}.held`, '');
// It ends without closing anything.
setInterval(() => existsSync(`${path}.held`) || process.kill(process.pid, 'SIGKILL'), 20);
