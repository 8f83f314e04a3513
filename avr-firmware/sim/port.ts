import { readFileSync } from 'node:fs';
import { type ChipName, install, type Memories, type Simulator } from './simulator.js';

export const IMAGE_FAMILIES = ['lms', 'mss', 'xmss-plus'] as const;
export type ImageFamily = (typeof IMAGE_FAMILIES)[number];

/** A blank chip with one of the images that the package ships. */
export function installImage(chip: ChipName, family: ImageFamily): Memories {
  return install(chip, readFileSync(new URL(`../images/${chip}-${family}.hex`, import.meta.url), 'utf8'));
}

/** The longest stretch of simulated time before the host gets a turn, and between looks at an idle board. */
const SLICE_MS = { working: 50, idle: 5 };

/**
 * A simulator as a Web Serial port, for `connect`. While the port is open the board works as fast as
 * the host can simulate it, but waits in real time. A power cut unplugs it.
 */
export class SimulatedPort {
  readable: ReadableStream<Uint8Array> | null = null;
  writable: WritableStream<Uint8Array> | null = null;
  #isOpen = false;
  #pumping: Promise<void> | undefined;
  #stopWaiting = (): void => {};

  constructor(readonly simulator: Simulator) {}

  async open(): Promise<void> {
    this.#isOpen = true;
    this.#runMilliseconds(10);
    this.readable = new ReadableStream({
      start: (controller) => {
        this.#pumping = this.#pump(controller).catch((error) => controller.error(error));
      },
      cancel: () => this.close(),
    });
    this.writable = new WritableStream({
      write: (bytes) => {
        this.simulator.write(bytes);
        this.#stopWaiting();
      },
    });
  }

  async close(): Promise<void> {
    this.#isOpen = false;
    this.#stopWaiting();
    await this.#pumping;
  }

  #runMilliseconds(count: number): void {
    this.simulator.run((count * this.simulator.chip.hertz) / 1000);
  }

  async #pump(host: ReadableStreamDefaultController<Uint8Array>): Promise<void> {
    const { simulator } = this;
    const heard: number[] = [];
    simulator.onByte = (byte) => heard.push(byte);
    while (this.#isOpen) {
      // Steps of a millisecond stand in for the latency of a USB bridge.
      for (let i = 0; i < (simulator.isIdle ? SLICE_MS.idle : SLICE_MS.working); i++) {
        this.#runMilliseconds(1);
        if (heard.length) break;
      }
      if (heard.length) host.enqueue(Uint8Array.from(heard.splice(0)));
      if (simulator.isStopped) throw new Error('the simulated board has stopped');
      await new Promise<void>((resolve) => {
        this.#stopWaiting = resolve;
        if (simulator.isIdle) setTimeout(resolve, SLICE_MS.idle);
        else setImmediate(resolve);
      });
    }
  }
}
