import { join } from 'node:path';
import { condaPackages, npmPackages, TOOLS } from '../lib/install.mjs';

export const NEWEST_NODE = join(TOOLS, 'newest-node/bin/node');
export const TYPESCRIPT_5 = join(TOOLS, 'typescript-5/node_modules/typescript');

/** @param {string} target @returns {Promise<void>} */
export async function setUp(target) {
  if (target !== 'test' && target !== 'long') return;
  await condaPackages('newest-node', 'nodejs');
  await npmPackages('typescript-5', 'typescript@5.9.3');
}
