import { LeafsignError } from '../../base/errors.js';
import { BAUD_RATE, type Line, type LineListener, succeeds } from './line.js';

export type PortCallback = (error?: Error | null) => void;
// biome-ignore lint/suspicious/noExplicitAny: Node types its listeners so, and nothing else matches
export type PortListener = (...values: any[]) => void;

/** The part of the `serialport` package's `SerialPort` that the client uses. Give it 115,200 baud. */
export interface NodeSerialPort {
  readonly path: string;
  readonly isOpen: boolean;
  readonly opening: boolean;
  open(done: PortCallback): void;
  set(signals: { dtr: boolean; rts?: boolean }, done: PortCallback): void;
  update?(settings: { baudRate: number }, done: PortCallback): void;
  write(bytes: Uint8Array, done: PortCallback): unknown;
  close(done: PortCallback): void;
  listenerCount(event: string): number;
  on(event: string, listener: PortListener): unknown;
  off(event: string, listener: PortListener): unknown;
}

const promised = (start: (done: PortCallback) => unknown): Promise<void> =>
  new Promise((resolve, reject) => start((error) => (error ? reject(error) : resolve())));

function finishOpening(port: NodeSerialPort, done: PortCallback): void {
  const settle: PortCallback = (error) => {
    port.off('open', settle);
    port.off('error', settle);
    done(error);
  };
  port.on('open', settle);
  port.on('error', settle);
}

export async function openNodeLine(
  port: NodeSerialPort,
  { onBytes, onLost }: LineListener,
  baudRate = BAUD_RATE,
): Promise<Line> {
  try {
    if (!port.isOpen) await promised((done) => (port.opening ? finishOpening(port, done) : port.open(done)));
  } catch (cause) {
    const reason = (cause as Error).message.replace(/^Error:? |, cannot open .*/g, '');
    throw /cannot lock|resource busy|access denied/i.test(reason)
      ? new LeafsignError('PORT_BUSY', `another program is using ${port.path}`, { cause })
      : new LeafsignError('PORT_UNAVAILABLE', `cannot open ${port.path}: ${reason}`, { cause });
  }
  if (port.listenerCount('data')) throw new LeafsignError('PORT_BUSY', `${port.path} is already in use`);
  port.on('data', onBytes);
  for (const event of ['error', 'close', 'end']) port.on(event, onLost);
  const changeSpeed = async (to: number): Promise<unknown> =>
    baudRate !== BAUD_RATE &&
    succeeds(() => promised((done) => (port.update ? port.update({ baudRate: to }, done) : done())));
  await changeSpeed(baudRate);
  return {
    hasModemLines: await succeeds(() => promised((done) => port.set({ dtr: true }, done))),
    setModemLines: (isAsserted) =>
      succeeds(() => promised((done) => port.set({ dtr: isAsserted, rts: isAsserted }, done))),
    write: (bytes) => promised((done) => port.write(bytes, done)),
    async close() {
      await changeSpeed(BAUD_RATE);
      await succeeds(() => promised((done) => port.close(done)));
      port.off('data', onBytes);
      // The listener for errors stays: a write that was under way can still fail, and would end the process.
      for (const event of ['close', 'end']) port.off(event, onLost);
    },
  };
}
