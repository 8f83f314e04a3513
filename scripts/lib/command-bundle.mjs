// Builds the command: dist/commands has all of it, and dist/cli has the launcher and a `verify` that starts quickly.
import { chmodSync, copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { build } from 'esbuild';

const ENTRY = 'src/cli/main.ts';
const BUNDLED_PACKAGES = ['commander', 'asn1js'];

/** @type {import('esbuild').BuildOptions} */
const COMMON_JS = { bundle: true, format: 'cjs', platform: 'node', target: 'node20', minify: true };

/** What `verify` gets in place of a module that would cost it time. */
const STAND_INS = {
  // Commander needs this only for subcommands that are programs.
  'node:child_process': '',
  // Finding the package by its own name would start Node's resolver for ES modules.
  'node:module': `export const createRequire = () =>
    Object.assign((path) => require(path), { resolve: () => __dirname + '/../../package.json' });`,
};

/** @type {import('esbuild').Plugin} */
const onlyVerify = {
  name: 'only-verify',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/commands\/|^node:(child_process|module)$/ }, ({ path }) =>
      path.endsWith('/verify.js') ? undefined : { path, namespace: 'stand-in' },
    );
    bundler.onLoad({ filter: /^/, namespace: 'stand-in' }, ({ path }) => ({
      contents: STAND_INS[/** @type {keyof typeof STAND_INS} */ (path)] ?? '',
    }));
    // The WebAssembly and asn1js are large and seldom needed, so they stay in files of their own.
    bundler.onLoad({ filter: /generated[/\\]wasm[/\\]/ }, ({ path }) => ({
      contents: `const name = '${basename(path, '.ts')}';
        const bytes = () => require('node:fs').readFileSync(__dirname + '/../../wasm/modules/' + name + '.wasm');
        export default { name, bytes };`,
    }));
    bundler.onResolve({ filter: /^asn1js$/ }, () => ({ path: './asn1js.js', external: true }));
  },
};

/** Compiles every function now. V8 accepts the result only under the flags that it is saved with. @param {string} filename */
function bytecodeOf(filename) {
  setFlagsFromString('--no-lazy');
  const script = new Script(readFileSync(filename, 'latin1'));
  setFlagsFromString('--lazy');
  return script.createCachedData();
}

/** @returns {Promise<void>} */
export async function buildCommand() {
  await build({
    entryPoints: [ENTRY],
    outdir: 'dist/commands',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'es2022',
    packages: 'external',
  });
  await build({ ...COMMON_JS, entryPoints: ['asn1js'], outfile: 'dist/cli/asn1js.js' });
  await build({
    ...COMMON_JS,
    entryPoints: [ENTRY],
    outfile: 'dist/cli/verify.cjs',
    define: { 'import.meta.url': '__dirname' },
    banner: { js: '(function (require, __dirname) {' },
    footer: { js: '})' },
    plugins: [onlyVerify],
  });
  writeFileSync(
    `dist/cli/verify-${process.version}-${process.arch}.bytecode`,
    bytecodeOf('dist/cli/verify.cjs'),
  );
  for (const name of BUNDLED_PACKAGES)
    copyFileSync(`node_modules/${name}/LICENSE`, `dist/cli/LICENSE-${name}`);
  writeFileSync('dist/cli/package.json', '{ "type": "commonjs" }\n');
  copyFileSync('src/cli/launch.cjs', 'dist/cli/main.js');
  chmodSync('dist/cli/main.js', 0o755);
}
