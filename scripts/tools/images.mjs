// The programs to which the tests hold the reading of HEX and S-record files.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { debianPackages, TOOLS, toolDirectory } from '../lib/install.mjs';
import { run } from '../lib/process.mjs';

const VERSION = '20.1.1';
const NAME = `bincopy-${VERSION}`;

export const BINCOPY = join(TOOLS, NAME);

const hasPip = () => spawnSync('python3', ['-m', 'pip', '--version']).status === 0;

/** @param {string} target @returns {Promise<void>} */
export async function setUp(target) {
  if (target !== 'test') return;
  await debianPackages('avrdude', 'binutils', 'srecord');
  if (!hasPip()) await debianPackages('python3', 'python3-pip');
  if (!hasPip()) return;
  await toolDirectory(NAME, `bincopy ${VERSION}`, (directory) =>
    run('python3', ['-m', 'pip', 'install', '-q', '--upgrade', '--target', directory, `bincopy==${VERSION}`]),
  );
}
