import { setTimeout as sleep } from 'node:timers/promises';

export const IS_WINDOWS: boolean = process.platform === 'win32';

const PATIENCE_MS = 5000;

/**
 * Windows will not replace a file that anyone has open, be it a virus scanner or a signer that is
 * only reading, nor open one that is being deleted. That passes, so there `call` is tried again.
 */
export async function whenFree<Result>(call: () => Result): Promise<Result> {
  for (let waited = 0, pause = 1; ; waited += pause, pause = Math.min(2 * pause, 50)) {
    try {
      return call();
    } catch (error) {
      const { code = '' } = error as NodeJS.ErrnoException;
      if (!IS_WINDOWS || waited > PATIENCE_MS || !['EPERM', 'EACCES', 'EBUSY'].includes(code)) throw error;
    }
    await sleep(pause);
  }
}
