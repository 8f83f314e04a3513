import { backend } from 'leafsign/node';
import { buildProgram, selfTimed } from './native.js';
import { type Contender, type Run, ratio, type Timing } from './run.js';

const SHA256_LIMIT = 'SHA-256 limit';

const PROGRAMS = { shani: 'sha256_limit', avx2: 'sha256_lanes_limit' };

/**
 * The time of this many SHA-256 blocks in a fully interleaved SHA-NI loop, or in the widest vectors
 * where there is no SHA-NI. It is a contender to spread among others, and empty on a CPU with neither.
 */
export async function sha256Limit(blocks: number): Promise<Record<string, Contender>> {
  const [, program] = Object.entries(PROGRAMS).find(([kernel]) => backend().kernels.includes(kernel)) ?? [];
  return program ? { [SHA256_LIMIT]: selfTimed(await buildProgram(program), [], blocks) } : {};
}

/** Judges the row `leafsign` of a comparison that took in `sha256Limit`. */
export function goalOverLimit(run: Run, title: string, times: Record<string, Timing>, target: number): void {
  const { leafsign, [SHA256_LIMIT]: limit } = times;
  if (leafsign && limit)
    run.goal(`${title}, over the ${SHA256_LIMIT}`, ratio(leafsign, limit), 'at most', target);
  else run.skip(`${title} against the limit, as this CPU has neither SHA-NI nor AVX2`);
}
