import { takeOptions } from '../../../base/arguments.js';
import type { LeafsignError } from '../../../base/errors.js';
import type { Board } from '../board.js';
import { CONNECT_OPTIONS, type ConnectOptions, connect } from '../connect.js';
import type { Port } from './wire.js';

/** A bootloader is left alone for two seconds, and then the firmware answers, or says that it is working. */
const ANSWER_MS = 4000;

/** Like `connect`, but soon gives undefined for a board that shows no sign of leafsign's firmware. */
export function findFirmware(port: Port, options?: ConnectOptions): Promise<Board | undefined>;
export async function findFirmware(
  port: Port,
  given?: ConnectOptions,
  ...stray: unknown[]
): Promise<Board | undefined> {
  const options = takeOptions('findFirmware', given, CONNECT_OPTIONS, stray);
  const silence = new AbortController();
  const giveUp = (): void => silence.abort();
  const timer = setTimeout(giveUp, ANSWER_MS);
  const onProgress: ConnectOptions['onProgress'] = (progress) => {
    clearTimeout(timer);
    options.onProgress?.(progress);
  };
  options.signal?.addEventListener('abort', giveUp);
  if (options.signal?.aborted) giveUp();
  try {
    return await connect(port, { ...options, onProgress, signal: silence.signal });
  } catch (error) {
    if (!silence.signal.aborted || options.signal?.aborted || (error as LeafsignError).code !== 'CANCELLED')
      throw error;
    return undefined;
  } finally {
    clearTimeout(timer);
    options.signal?.removeEventListener('abort', giveUp);
  }
}
