// Waits that say so, can be cancelled, and may have an end.
import { LeafsignError } from '../base/errors.js';

const QUIET_MS = 2000;

export interface Patience {
  readonly signal?: AbortSignal | undefined;
  readonly onNotice?: ((notice: { code: 'WAITING'; message: string }) => void) | undefined;
  /** Without it, the wait has no end. */
  readonly timeoutMs?: number | undefined;
}

/** Settles as `start` does, unless patience runs out first. Then `start` is told so, and abandoned. */
export async function waitFor<Result>(
  what: string,
  { signal, onNotice, timeoutMs }: Patience,
  start: (isAbandoned: () => boolean) => Promise<Result>,
): Promise<Result> {
  let isAbandoned = false;
  let giveUp: (error: unknown) => void = () => {};
  const givenUp = new Promise<never>((_, reject) => {
    giveUp = (error) => {
      isAbandoned = true;
      reject(error);
    };
  });
  const cancel = (): void => giveUp(new LeafsignError('CANCELLED', `the wait for ${what} was cancelled`));
  const tell = (): void => {
    try {
      onNotice?.({ code: 'WAITING', message: `waiting for ${what}` });
    } catch (error) {
      giveUp(error);
    }
  };
  const expire = (ms: number): void =>
    giveUp(new LeafsignError('STATE_NOT_STORED', `gave up after ${ms / 1000} s of waiting for ${what}`));
  signal?.addEventListener('abort', cancel);
  const timers = [setTimeout(tell, QUIET_MS), timeoutMs && setTimeout(expire, timeoutMs, timeoutMs)];
  try {
    if (signal?.aborted) cancel();
    return await (isAbandoned ? givenUp : Promise.race([start(() => isAbandoned), givenUp]));
  } finally {
    for (const timer of timers) clearTimeout(timer);
    signal?.removeEventListener('abort', cancel);
  }
}
