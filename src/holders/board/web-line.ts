import { asLeafsignError, LeafsignError } from '../../base/errors.js';
import { BAUD_RATE, type Line, type LineListener, succeeds } from './line.js';

/** The part of Web Serial's `SerialPort` that the client uses. */
export interface WebSerialPort {
  readonly readable: ReadableStream<Uint8Array> | null;
  readonly writable: WritableStream<Uint8Array> | null;
  open(options: { baudRate: number; bufferSize: number }): Promise<void>;
  setSignals?(signals: { dataTerminalReady: boolean; requestToSend?: boolean }): Promise<void>;
  close(): Promise<void>;
}

/** The default of 255 bytes drops part of a signature when the page is slow. */
const BUFFER_BYTES = 65536;

const REOPENING = { tries: 10, pauseMs: 200 };
const closedAt = new WeakMap<WebSerialPort, number>();

/** The system may hold a port for a moment after the browser has said that it is closed. */
async function open(port: WebSerialPort, baudRate: number): Promise<void> {
  const { tries, pauseMs } = REOPENING;
  const options = { baudRate, bufferSize: BUFFER_BYTES };
  const isJustClosed = performance.now() - (closedAt.get(port) ?? -Infinity) < tries * pauseMs;
  for (let left = isJustClosed ? tries : 0; left; left--) {
    if (await succeeds(() => port.open(options))) return;
    await new Promise((resolve) => setTimeout(resolve, pauseMs));
  }
  await port.open(options);
}

export async function openWebLine(
  port: WebSerialPort,
  listener: LineListener,
  baudRate = BAUD_RATE,
): Promise<Line> {
  try {
    if (!port.readable) await open(port, baudRate);
  } catch (error) {
    // Browsers give one error for a port that another program holds and one that they may not open.
    throw asLeafsignError(error, 'PORT_BUSY', 'cannot open the port, which another program may be using');
  }
  if (!port.writable || port.writable.locked || port.readable?.locked)
    throw new LeafsignError('PORT_BUSY', 'the port is already in use');
  const writer = port.writable.getWriter();
  let reader: ReadableStreamDefaultReader<Uint8Array> | undefined;
  let isClosing = false;

  async function readUntilLost(): Promise<void> {
    let cause: unknown;
    // After a framing error or an overrun, the port offers a new stream. After unplugging it has none.
    for (let stream = port.readable; stream && !isClosing; ) {
      reader = stream.getReader();
      try {
        for (let next = await reader.read(); !next.done; next = await reader.read())
          listener.onBytes(next.value);
        stream = null;
      } catch (error) {
        cause = error;
        stream = port.readable === stream ? null : port.readable;
      }
      reader.releaseLock();
    }
    listener.onLost(cause);
  }
  const reading = readUntilLost();

  return {
    hasModemLines:
      !!port.setSignals && (await succeeds(() => port.setSignals?.({ dataTerminalReady: true }))),
    setModemLines: (isAsserted) =>
      succeeds(() => port.setSignals?.({ dataTerminalReady: isAsserted, requestToSend: isAsserted })),
    write: (bytes) => writer.write(bytes),
    async close() {
      isClosing = true;
      // A port refuses to close while either stream is locked.
      await succeeds(() => reader?.cancel());
      await reading;
      await succeeds(() => writer.abort());
      writer.releaseLock();
      await succeeds(() => port.close());
      closedAt.set(port, performance.now());
    },
  };
}
