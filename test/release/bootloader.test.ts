import { spawnSync } from 'node:child_process';
import { cpSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { boot, make } from '../../bench/lib/bootloader.js';
import { flipBit, seeded } from '../support/bytes.js';
import { execute, ROOT } from '../support/native.js';
import { scratchDirectory } from '../support/scratch.js';
import { binaryOf, owner } from './support.js';

// The example is copied out of the packed package, and sees nothing of the checkout but the npm dependencies.
const directory = scratchDirectory();
const [{ filename }] = JSON.parse(
  execute('npm', ['pack', '--json', '--ignore-scripts', '--pack-destination', directory]),
);
execute('tar', ['-xzf', filename], { cwd: directory });
symlinkSync(join(ROOT, 'node_modules'), join(directory, 'node_modules'));
const cwd = join(directory, 'mine');
cpSync(join(directory, 'package/examples/bootloader'), cwd, { recursive: true });

const key = await owner('bootloader', 'lms-sha256-n24-h5-w4');
writeFileSync(join(cwd, 'release.pub'), key.pub);
const image = seeded('application', 1000);
const updateFor = async (options) => Buffer.concat([binaryOf(await key.sign(image, options)), image]);
const good = await updateFor({ board: 'example', release: 'é€𝄞', counter: 70000 });
const stage = (update) => writeFileSync(join(cwd, 'update.bin'), update);

it('builds and runs on the host', async () => {
  make(cwd, 'LEAFSIGN=../package');
  const check = (update, minCounter = 0) => {
    stage(update);
    const { status, stdout } = spawnSync('./boot', ['update.bin', String(minCounter)], {
      cwd,
      encoding: 'utf8',
    });
    return [status, stdout];
  };
  expect(check(good, 70000)).toEqual([0, 'good\n']);
  expect(check(Buffer.alloc(100, 0xff))).toEqual([1, 'refused 1\n']);
  expect(check(good.subarray(0, 500))).toEqual([1, 'refused 4\n']);
  expect(check(await updateFor({ board: 'other', counter: 1 }))).toEqual([1, 'refused 5\n']);
  expect(check(good, 70001)).toEqual([1, 'refused 6\n']);
  expect(check(good.subarray(0, -1))).toEqual([1, 'refused 7\n']);
});

it.each([
  ['good\n', good, 70000],
  ['refused 4\n', flipBit(good, 8 * 500), 0],
  ['refused 6\n', good, 70001],
  ['refused 7\n', flipBit(good, 8 * good.length - 1), 0],
])('says %j on a simulated ATmega2560', (expected, update, minCounter) => {
  stage(update);
  make(cwd, 'LEAFSIGN=../package', `MIN_COUNTER=${minCounter}`, 'flash.hex');
  expect(boot(cwd).said).toBe(expected);
});
