import { expect, it } from 'vitest';
import { Run, ratio } from '../../bench/lib/run.js';

const replaying = (...times) => ({ nanoseconds: () => times.shift() });

it('does not credit a contender for a round in which only its peer was disturbed', async () => {
  // The peer takes three times as long, and a busy machine doubles both. The first round warms up.
  const { ours, peer } = await new Run().time(
    { ours: replaying(99, 1, 1, 1, 2, 2), peer: replaying(99, 3, 3, 6, 6, 6) },
    5,
  );
  expect(peer.median / ours.median).toBe(6);
  expect(ratio(peer, ours)).toBe(3);
});
