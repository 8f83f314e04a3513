// Builds wasm/modules/NAME.wasm from wasm/recipes/NAME.json with Emscripten.
//   node wasm/build.mjs [--check] [NAME…]
// With --check nothing is written, and a committed module that differs from its source is an error.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { CORE_FLAGS, listFiles, listSuites, suitesFlag } from '../scripts/lib/native-sources.mjs';
import { inParallel, ROOT, run } from '../scripts/lib/process.mjs';

/**
 * @typedef {object} Recipe
 * @property {string[]} [suites] makes a verifier module for these suites
 * @property {boolean} [signs] adds every suite's signer, on the portable core
 * @property {string[]} sources paths from the project's root
 * @property {string[]} flags
 * @property {string[]} [passes] of wasm-opt, after linking
 * @property {number} [pages] memory, in pages of 64 KiB
 */

const PAGE = 65536;

/** Emscripten exports these for its own JavaScript, which is not used. */
const UNUSED_EXPORTS = /^(_|stack)/;

/**
 * Drops the unused exports, and the code that only they reach.
 * @param {string} path @param {string[]} passes further ones for wasm-opt
 */
async function prune(path, passes) {
  const graph = WebAssembly.Module.exports(new WebAssembly.Module(readFileSync(path)))
    .filter(({ name }) => !UNUSED_EXPORTS.test(name))
    .map(({ name }) => ({ name, export: name, root: true }));
  writeFileSync(`${path}.json`, JSON.stringify(graph));
  const features = ['--enable-simd', '--enable-bulk-memory', '--enable-sign-ext'];
  await run('wasm-metadce', [path, ...features, '--graph-file', `${path}.json`, '-o', path], {
    stdio: ['ignore', 'ignore', 2],
  });
  if (passes.length) await run('wasm-opt', [path, ...features, ...passes, '-o', path]);
}

/** @param {string} name @returns {Promise<Buffer>} */
async function compile(name) {
  /** @type {Recipe} */
  const recipe = JSON.parse(readFileSync(`wasm/recipes/${name}.json`, 'utf8'));
  const suites = listSuites().filter((suite) => recipe.suites?.includes(suite.name));
  const verifier = suites.length
    ? [
        'wasm/verify.c',
        'native/arch/dispatch/verifiers.c',
        'native/core/support/stream.c',
        suitesFlag(suites),
      ]
    : [];
  const signer = recipe.signs
    ? [
        'native/arch/dispatch/signers.c',
        suitesFlag(listSuites()),
        ...listFiles('native/core', /\/(?!secret\.c)\w+\.c$/),
      ]
    : [];
  const output = `build/wasm/${name}.wasm`;
  await run('emcc', [
    ...CORE_FLAGS,
    ...['-Werror', '-flto', '-msimd128', '-mbulk-memory', '-msign-ext', '--no-entry', '-sSTANDALONE_WASM'],
    ...[`-sINITIAL_MEMORY=${(recipe.pages ?? 6) * PAGE}`, `-sTOTAL_STACK=${2 * PAGE}`],
    ...recipe.flags,
    ...verifier,
    ...signer,
    ...suites.map((suite) => suite.verify),
    ...recipe.sources,
    ...['native/core/support/secret.c', 'build/wasm/memory.o', '-o', output],
  ]);
  await prune(output, recipe.passes ?? []);
  return readFileSync(output);
}

process.chdir(ROOT);
const checking = process.argv.includes('--check');
const asked = process.argv.slice(2).filter((argument) => argument !== '--check');
const names = asked.length ? asked : readdirSync('wasm/recipes').map((file) => basename(file, '.json'));

mkdirSync('build/wasm', { recursive: true });
await run('emcc', ['-O2', '-mbulk-memory', '-c', 'wasm/memory.c', '-o', 'build/wasm/memory.o']);
await inParallel(names, async (name) => {
  const path = `wasm/modules/${name}.wasm`;
  const built = await compile(name);
  if (!checking) writeFileSync(path, built);
  if (built.equals(readFileSync(path))) {
    console.log(`${path}: ${built.length} bytes`);
  } else {
    console.error(`${path} does not match its source; run npm run build:wasm`);
    process.exitCode = 1;
  }
});
