// Builds dist/: the library's entries, the command and, unless --no-types, the declarations and dist/cjs.
import './generate.mjs';
import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';
import { buildCommonJs } from './lib/commonjs.mjs';
import { listFiles } from './lib/native-sources.mjs';
import { ROOT, run } from './lib/process.mjs';

process.chdir(ROOT);
rmSync('dist', { recursive: true, force: true });

const entries = listFiles('src/entries', /entries\/[\w-]+\.ts$/).map((path) => ({
  in: path,
  out: basename(path, '.ts'),
}));
/** @type {import('esbuild').BuildOptions} */
const options = {
  chunkNames: 'chunks/[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'neutral',
  target: 'es2022',
};

await build({
  ...options,
  entryPoints: [...entries, { in: 'src/cli/main.ts', out: 'cli/main' }],
  outdir: 'dist',
  packages: 'external',
  external: ['node:*'],
});
const chunks = listFiles('dist/chunks', /\.js$/);
const withModule = chunks
  .filter((path) => readFileSync(path, 'utf8').includes('"0061736d'))
  .map((path) => basename(path));
for (const path of listFiles('dist', /\.js$/)) {
  const parts = readFileSync(path, 'utf8')
    // esbuild imports some chunks only to keep their order. None has side effects, so users' bundlers would warn.
    .replace(/^import "\.[.\w/]+\.js";\n/gm, '')
    .split(/^(import \{[^}]*\} from "\.\/chunks\/\w+\.js";\n)/m);
  // Modules that lie together in a user's bundle compress together, as they share constants.
  const isFirst = (/** @type {string} */ part) =>
    part.startsWith('import {') && withModule.some((name) => part.includes(name));
  writeFileSync(path, [...parts.filter(isFirst), ...parts.filter((part) => !isFirst(part))].join(''));
}
chmodSync('dist/cli/main.js', 0o755);
if (!process.argv.includes('--no-types')) {
  await run(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.json']);
  await buildCommonJs({ ...options, entryPoints: entries });
}
