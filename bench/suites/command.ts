// The command as a whole process, beside a Node that does nothing.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { ROOT } from '../../scripts/lib/process.mjs';
import type { Suite } from '../lib/run.js';

const suite: Suite = async (run) => {
  const cwd = mkdtempSync(join(tmpdir(), 'leafsign-'));
  // Options such as NODE_EXTRA_CA_CERTS slow every start alike, which would hide our share.
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('NODE_'));
  const env = { ...Object.fromEntries(inherited), LEAFSIGN_STATE_DIR: cwd };
  const node = (...args: string[]): unknown => execFileSync(process.execPath, args, { cwd, env });
  const leafsign = (line: string): unknown => node(join(ROOT, manifest.bin.leafsign), ...line.split(' '));
  try {
    writeFileSync(join(cwd, 'image.bin'), randomBytes(1 << 20));
    leafsign('keygen release --scheme slh-dsa-sha2-128s');
    leafsign('sign image.bin --key release.key');
    await run.compare(
      'leafsign verify on 1 MiB with slh-dsa-sha2-128s, beside node -e 0',
      { idle: () => node('-e', '0'), verify: () => leafsign('verify image.bin --pub release.pub') },
      41,
    );
  } finally {
    rmSync(cwd, { recursive: true });
  }
};

export default suite;
