// Key files and large images, as a release job uses them.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateKey, openSigner } from 'leafsign/node';
import { ROOT } from '../../scripts/lib/process.mjs';
import { type Run, ratio } from '../lib/run.js';
import { withScratch } from '../lib/scratch.js';

const TOGETHER = 1000;
const REPORT_PEAK = `process.on('exit', () => require('fs').writeFileSync('peak', String(process.resourceUsage().maxRSS)));`;
const HASH_ALONE = `const fs = require('fs'), hash = require('crypto').createHash('sha256'), piece = Buffer.alloc(1 << 20), fd = fs.openSync('image');
  for (let size; (size = fs.readSync(fd, piece)); ) hash.update(piece.subarray(0, size));
  hash.digest();`;

async function durableSigning(run: Run, directory: string): Promise<void> {
  const signer = await openSigner(join(directory, 'k.key'));
  const image = randomBytes(1024);
  const times = await run.compare('Durable release signatures from one mss-mjh256-h16-w2-k2 key file, each', {
    [`${TOGETHER} calls at once`]: {
      async nanoseconds() {
        const began = performance.now();
        await Promise.all(Array.from({ length: TOGETHER }, () => signer.signFirmware(image)));
        return ((performance.now() - began) * 1e6) / TOGETHER;
      },
    },
    'one call at a time': () => signer.signFirmware(image),
  });
  await signer.close();
  run.goal(
    'Durable signatures from concurrent calls',
    1e9 / (times[`${TOGETHER} calls at once`]?.median ?? Number.NaN),
    'at least',
    5000,
    'a second',
  );
}

async function largeImage(run: Run, cwd: string): Promise<void> {
  const piece = randomBytes(16 << 20);
  for (let i = 0; i < 64; i++) appendFileSync(join(cwd, 'image'), piece);
  writeFileSync(join(cwd, 'peak.cjs'), REPORT_PEAK);
  let peak = 0;
  const command = (line: string) => (): void => {
    execFileSync(process.execPath, ['-r', './peak.cjs', join(ROOT, 'dist/cli/main.js'), ...line.split(' ')], {
      cwd,
    });
    peak = Math.max(peak, Number(readFileSync(join(cwd, 'peak'), 'utf8')));
  };
  const times = await run.compare(
    'A 1 GiB image, as whole processes',
    {
      "node:crypto's SHA-256 alone": () => execFileSync(process.execPath, ['-e', HASH_ALONE], { cwd }),
      sign: command('sign image --key k.key'),
      verify: command('verify image --pub k.pub'),
    },
    5,
  );
  run.goal(
    '1 GiB signed or verified, over SHA-256 alone',
    Math.max(...[times.sign, times.verify].map((ours) => ratio(ours, times["node:crypto's SHA-256 alone"]))),
    'at most',
    1.3,
  );
  run.goal('1 GiB signed or verified, peak memory', (peak * 1024) / 1e6, 'at most', 150, 'MB');
}

export default function suite(run: Run): Promise<void> {
  return withScratch(async (directory) => {
    await generateKey(join(directory, 'k'), { scheme: 'mss-mjh256-h16-w2-k2' });
    await durableSigning(run, directory);
    await largeImage(run, directory);
  });
}
