import { backend } from 'leafsign/node';
import { buildProgram, selfTimed } from './native.js';
import type { Contender } from './run.js';

export const SHA256_LIMIT = 'SHA-256 limit';

const PROGRAMS = { shani: 'sha256_limit', avx2: 'sha256_lanes_limit' };

/**
 * The time of this many SHA-256 blocks in a fully interleaved SHA-NI loop, or in the widest vectors
 * where there is no SHA-NI. It is a contender to spread among others, and empty on a CPU with neither.
 */
export async function sha256Limit(blocks: number): Promise<Record<string, Contender>> {
  const [, program] = Object.entries(PROGRAMS).find(([kernel]) => backend().kernels.includes(kernel)) ?? [];
  return program ? { [SHA256_LIMIT]: selfTimed(await buildProgram(program), [], blocks) } : {};
}
