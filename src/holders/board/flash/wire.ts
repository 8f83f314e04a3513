import { LeafsignError } from '../../../base/errors.js';
import { openLine } from '../connect.js';
import type { Line } from '../line.js';
import type { NodeSerialPort } from '../node-line.js';
import type { WebSerialPort } from '../web-line.js';

export type Port = WebSerialPort | NodeSerialPort;

/** What both protocols offer. Addresses are in bytes. */
export interface Bootloader {
  signature(): Promise<Uint8Array>;
  /** Pages must come in order, from address 0. Going back to 0 starts another such run. */
  writePage(address: number, page: Uint8Array): Promise<void>;
  readPage(address: number, length: number): Promise<Uint8Array>;
  /** Starts the program. */
  leave(): Promise<void>;
}

const TICK_MS = 50;
const REPLY_MS = 5000;
const RESET_MS = 50;
/** A chip starts 65 ms after its reset, and some USB bridges are slower. */
const START_MS = 250;
/** More than any reply, so that a chattering program can't fill memory. */
const MOST_HEARD_BYTES = 1024;

export function refuseAnswer(reason: string): never {
  throw new LeafsignError('DEVICE_PROTOCOL', `the bootloader's answer ${reason}`);
}

/** A line on which each request gets one reply. */
export class Wire {
  #line!: Line;
  #heard: number[] = [];
  #isLost = false;
  #wake = (): void => {};

  private constructor(private readonly signal: AbortSignal | undefined) {}

  static async open(port: Port, baudRate: number, signal: AbortSignal | undefined): Promise<Wire> {
    const wire = new Wire(signal);
    const onBytes = (bytes: Uint8Array): void => {
      wire.#heard = [...wire.#heard, ...bytes].slice(-MOST_HEARD_BYTES);
      wire.#wake();
    };
    wire.#line = await openLine(port, { onBytes, onLost: () => wire.#lose() }, baudRate);
    return wire;
  }

  async reset(): Promise<void> {
    await this.#line.setModemLines(false);
    await this.#wait(RESET_MS, () => undefined);
    await this.#line.setModemLines(true);
    await this.#wait(START_MS, () => undefined);
  }

  /** Sends a request, and gives what `find` makes of the bytes heard since, or nothing if time runs out. */
  offer<Reply>(
    request: Uint8Array,
    find: (heard: readonly number[]) => Reply | undefined,
    milliseconds: number,
  ): Promise<Reply | undefined> {
    this.#refuseEnded();
    this.#heard = [];
    this.#line.write(request).catch(() => this.#lose());
    return this.#wait(milliseconds, () => find(this.#heard));
  }

  async ask<Reply>(
    request: Uint8Array,
    find: (heard: readonly number[]) => Reply | undefined,
  ): Promise<Reply> {
    const reply = await this.offer(request, find, REPLY_MS);
    if (reply === undefined) throw new LeafsignError('DEVICE_TIMEOUT', 'the bootloader stopped answering');
    return reply;
  }

  close(): Promise<void> {
    return this.#line.close();
  }

  /** Counts ticks rather than reading a clock, so a host that stalls does not blame the board. */
  async #wait<Found>(milliseconds: number, look: () => Found | undefined): Promise<Found | undefined> {
    let ticksLeft = milliseconds / TICK_MS;
    const timer = setInterval(() => {
      ticksLeft--;
      this.#wake();
    }, TICK_MS);
    try {
      for (;;) {
        const found = look();
        if (found !== undefined) return found;
        this.#refuseEnded();
        if (ticksLeft <= 0) return undefined;
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
      }
    } finally {
      clearInterval(timer);
    }
  }

  #refuseEnded(): void {
    if (this.signal?.aborted) throw new LeafsignError('CANCELLED', 'the work was cancelled');
    if (this.#isLost) throw new LeafsignError('DEVICE_DISCONNECTED', 'the board was disconnected');
  }

  #lose(): void {
    this.#isLost = true;
    this.#wake();
  }
}
