import { execFileSync } from 'node:child_process';
import type { Contender } from './run.js';

/** A program that times itself, and prints its nanoseconds per operation. */
export function selfTimed(program: string, args: readonly string[] = [], scale = 1): Contender {
  return { nanoseconds: () => scale * Number(execFileSync(program, args, { encoding: 'utf8' })) };
}
