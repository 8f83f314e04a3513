// Builds the two addons for a platform: leafsign.node, which signs, and on Linux lock.node.
import { copyFileSync, mkdirSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { COMPILER, compileAll, compileLibrary, make, RELEASE_FLAGS } from './compile.mjs';
import { meetsLibraryFloor } from './library-floor.mjs';
import { CORE_FLAGS, listFiles } from './native-sources.mjs';
import { ROOT } from './process.mjs';

const load = createRequire(import.meta.url);
const { include_dir: NODE_HEADERS, def_paths: DEFINITIONS } = load('node-api-headers');

/**
 * @typedef {object} Target
 * @property {string} platform @property {string} arch both as in `process`
 * @property {string} compiler
 * @property {string} directory where it is built
 * @property {string} [dlltool] @property {string[]} [flags] @property {string[]} [linkFlags]
 */

/** @type {Target} */
export const HOST = {
  platform: process.platform,
  arch: process.arch,
  compiler: COMPILER,
  directory: 'build',
};

/** What the package carries. @type {Target[]} */
export const PACKAGED = [
  { platform: 'linux', arch: 'x64', compiler: 'x86_64-linux-gnu-g++', directory: 'build/linux-x64' },
  { platform: 'linux', arch: 'arm64', compiler: 'aarch64-linux-gnu-g++', directory: 'build/linux-arm64' },
  {
    platform: 'win32',
    arch: 'x64',
    compiler: 'x86_64-w64-mingw32-g++-posix',
    directory: 'build/win32-x64',
    dlltool: 'x86_64-w64-mingw32-dlltool',
    // For Windows, GCC spills AVX registers with aligned moves to a stack that it has not aligned (bug 54412).
    flags: ['-Wa,-muse-unaligned-vector-move'],
    linkFlags: ['-static', '-s'],
  },
].map((target) => (nameOf(target) === nameOf(HOST) ? HOST : target));

/** @param {Target} target @returns {string} */
export function nameOf({ platform, arch }) {
  return `${platform}-${arch}`;
}

const ADDON_FLAGS = [
  ...['-std=c++17', '-Wall', '-Wextra', '-Inative/core/include', ...RELEASE_FLAGS, '-O2'],
  ...['-DNAPI_VERSION=8', '-DNAPI_CPP_EXCEPTIONS', '-DNODE_ADDON_API_CPP_EXCEPTIONS_ALL'],
  // A Worker that is being terminated can take no exception.
  '-DNODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS',
  // See native/addon/old_glibc.cc.
  '-D__libc_single_threaded=leafsign_single_threaded',
  ...['-isystem', NODE_HEADERS],
  ...['-isystem', dirname(load.resolve('node-addon-api'))],
];

/** Node itself supplies the Node-API symbols when it loads the addon. @param {Target} target @returns {Promise<string[]>} */
async function nodeLinkFlags({ platform, arch, directory, dlltool = 'llvm-dlltool' }) {
  if (platform === 'darwin') return ['-undefined', 'dynamic_lookup'];
  // Binding at once makes the wrong C library fail the load, and not a later call.
  if (platform !== 'win32') return ['-pthread', '-Wl,-z,now'];
  const [definitions, library] = [DEFINITIONS.node_api_def, `${directory}/node_api.lib`];
  const machine = arch === 'arm64' ? 'arm64' : 'i386:x86-64';
  await make(library, () => [definitions], [dlltool, '-m', machine, '-d', definitions, '-l', library]);
  return [library];
}

/** @param {Target} target @returns {Promise<string>} */
async function buildSigner(target) {
  const { compiler, directory, flags = [], linkFlags = [] } = target;
  const [folder, output] = [`${directory}/objects`, `${directory}/leafsign.node`];
  const sources = listFiles('native/addon', /\.cc$/);
  const objects = [
    ...(await compileLibrary(folder, [...RELEASE_FLAGS, ...flags], target)),
    ...(await compileAll(folder, sources, () => [...ADDON_FLAGS, ...flags], compiler)),
  ];
  const link = [compiler, '-shared', ...objects, ...(await nodeLinkFlags(target)), ...linkFlags];
  await make(output, () => objects, [...link, '-o', output]);
  return output;
}

/** @param {Target} target @returns {Promise<string>} */
async function buildLock({ compiler, directory }) {
  const [source, output] = ['native/lock/lock.c', `${directory}/lock.node`];
  const flags = [...CORE_FLAGS, ...RELEASE_FLAGS, '-DNAPI_VERSION=8', '-isystem', NODE_HEADERS];
  const link = ['-shared', '-nostdlib', '-Wl,-z,now'];
  mkdirSync(join(ROOT, directory), { recursive: true });
  await make(output, () => [source], [compiler, '-x', 'c', ...flags, ...link, source, '-o', output]);
  return output;
}

/** @param {Target} target @returns {string} */
export const prebuiltFolder = (target) => join(ROOT, 'prebuilds', nameOf(target));

/** Builds the addons, and copies those that the package may carry to prebuilds/. @param {Target} target */
export async function buildAddons(target) {
  const isPackaged = PACKAGED.includes(target);
  const isLinux = target.platform === 'linux';
  /** @param {string} built */
  const carry = (built) => {
    mkdirSync(prebuiltFolder(target), { recursive: true });
    copyFileSync(join(ROOT, built), join(prebuiltFolder(target), basename(built)));
  };
  rmSync(join(prebuiltFolder(target), 'leafsign.node'), { force: true });
  if (isPackaged && isLinux) carry(await buildLock(target));
  const signer = await buildSigner(target);
  // On Windows, clang's build needs a runtime that another machine may lack.
  if (isPackaged && (isLinux ? meetsLibraryFloor(join(ROOT, signer)) : target !== HOST)) carry(signer);
}
