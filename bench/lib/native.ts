import { execFile, execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { COMPILER, compileAll, make } from '../../scripts/lib/compile.mjs';
import { ROOT } from '../../scripts/lib/process.mjs';
import type { Contender } from './run.js';

/** A program that times itself, and prints its nanoseconds per operation. */
export function selfTimed(program: string, args: readonly string[] = [], scale = 1): Contender {
  return { nanoseconds: () => scale * Number(execFileSync(program, args, { encoding: 'utf8' })) };
}

/** Builds bench/native/NAME.c for this very CPU, and gives the program's path. */
export async function buildProgram(name: string): Promise<string> {
  const program = `build/bench/${name}`;
  const objects = await compileAll('build/bench', [`bench/native/${name}.c`], () => [
    '-O3',
    '-march=native',
    '-Inative/core/include',
    '-Wall',
    '-Wextra',
    '-Werror',
  ]);
  await make(program, () => objects, [COMPILER, ...objects, '-o', program]);
  return join(ROOT, program);
}

/** The time of this many AES rounds, on one block each, in a fully pipelined AES-NI loop. */
export async function aesLimit(rounds: number): Promise<Contender> {
  return selfTimed(await buildProgram('aes_limit'), [], rounds);
}

/** The same rounds shared by two such loops, which shows how much a second core is worth here. */
export async function aesLimitOnTwoCores(rounds: number): Promise<Contender> {
  const program = await buildProgram('aes_limit');
  const rate = async (core: string): Promise<number> =>
    1 / Number((await promisify(execFile)('taskset', ['-c', core, program])).stdout);
  return {
    nanoseconds: async () => rounds / (await Promise.all(['0', '1'].map(rate))).reduce((a, b) => a + b),
  };
}
