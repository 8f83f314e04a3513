// An incremental build that needs only a compiler: no make, Python or downloaded headers.
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { CORE_FLAGS, hostSources, listSuites, setFlags, suitesFlag } from './native-sources.mjs';
import { inParallel, ROOT, run } from './process.mjs';

export const COMPILER = process.env.CXX ?? (process.platform === 'win32' ? 'clang++' : 'c++');

/** @param {string} path @returns {number} */
const modified = (path) => statSync(resolve(ROOT, path), { throwIfNoEntry: false })?.mtimeMs ?? Infinity;

/**
 * Runs the command that makes `output`, unless it was made by the same command from these inputs.
 * @param {string} output @param {() => string[]} inputs @param {string[]} command
 * @returns {Promise<void>}
 */
export async function make(output, inputs, command) {
  const stamp = resolve(ROOT, `${output}.command`);
  const text = JSON.stringify(command);
  const isFresh =
    existsSync(resolve(ROOT, output)) &&
    existsSync(stamp) &&
    readFileSync(stamp, 'utf8') === text &&
    inputs().every((input) => modified(input) <= modified(output));
  if (isFresh) return;
  await run(/** @type {string} */ (command[0]), command.slice(1));
  writeFileSync(stamp, text);
}

/** @param {string} file a compiler's dependency list @returns {string[]} */
function readDependencies(file) {
  const text = readFileSync(resolve(ROOT, file), 'utf8').replace(/^.*?: /, '');
  return (text.match(/(?:\\ |\S)+/g) ?? [])
    .filter((word) => word !== '\\')
    .map((path) => path.replaceAll('\\ ', ' '));
}

/**
 * @param {string} directory where the objects go
 * @param {string[]} sources each a path, or PATH@SET for a kernel
 * @param {(source: string) => string[]} flagsFor @param {string} [compiler]
 * @returns {Promise<string[]>} the objects
 */
export async function compileAll(directory, sources, flagsFor, compiler = COMPILER) {
  mkdirSync(join(ROOT, directory), { recursive: true });
  /** @param {string} source */
  const objectOf = (source) => `${directory}/${source.replaceAll('/', '-')}.o`;
  await inParallel(sources, (source) => {
    const object = objectOf(source);
    const [path = source, set] = source.split('@');
    const flags = [...flagsFor(source), ...(set ? setFlags(set) : []), '-MMD', '-MF', `${object}.d`];
    const command = [compiler, '-x', path.endsWith('.c') ? 'c' : 'c++', ...flags, '-c', path, '-o', object];
    return make(object, () => readDependencies(`${object}.d`), command);
  });
  return sources.map(objectOf);
}

/**
 * Compiles the core with its kernels and their dispatch.
 * @param {string} directory @param {string[]} flags
 * @param {{ compiler?: string, arch?: string }} [target]
 * @returns {Promise<string[]>} the objects
 */
export function compileLibrary(directory, flags, { compiler, arch } = {}) {
  /** @param {string} source */
  const flagsFor = (source) => [
    ...CORE_FLAGS,
    '-DLS_DISPATCH',
    ...(/\/dispatch\/(signers|verifiers)\.c$/.test(source) ? [suitesFlag(listSuites())] : []),
    ...flags,
  ];
  return compileAll(directory, hostSources(arch), flagsFor, compiler);
}

/** The flags of the library inside the addon. Warnings stop the project's CI, but never an install. */
export const RELEASE_FLAGS = [
  '-O3',
  '-fvisibility=hidden',
  ...(process.platform === 'win32' ? [] : ['-fPIC']),
  ...(process.env.LEAFSIGN_WERROR ? ['-Werror'] : []),
];
