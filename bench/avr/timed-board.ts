// A shipped image behind the real client, timed on the simulated clock.
import { setTimeout } from 'node:timers/promises';
import { type ImageFamily, installImage, SimulatedPort } from '../../avr-firmware/sim/port.js';
import { type ChipName, Simulator } from '../../avr-firmware/sim/simulator.js';
import { connect } from '../../src/entries/device.js';
import { createSigner } from '../../src/entries/hazmat.js';
import type { Board } from '../../src/holders/board/board.js';
import { FrameParser } from '../../src/holders/board/frames.js';
import type { Traversal } from '../../src/schemes/profile.js';

const [SIGN, GENERATE, REPLY] = [0x02, 0x06, 0x80];

/** In milliseconds. The first two count from the request's first byte. */
export interface Times {
  readonly reply: number;
  readonly ready: number;
  readonly writing: number;
}

export class TimedBoard {
  #askedAt = 0;
  #repliedAt: number | undefined;

  private constructor(
    readonly simulator: Simulator,
    readonly board: Board,
  ) {
    const [requests, replies] = [new FrameParser(), new FrameParser()];
    const [write, onByte] = [simulator.write.bind(simulator), simulator.onByte];
    simulator.write = (bytes) => {
      if ([...requests.push(bytes)].some(({ type }) => type === SIGN || type === GENERATE)) {
        [this.#askedAt, this.#repliedAt] = [simulator.milliseconds, undefined];
      }
      write(bytes);
    };
    simulator.onByte = (byte) => {
      const frames = [...replies.push(Uint8Array.of(byte))];
      if (frames.some(({ type }) => type === REPLY)) this.#repliedAt ??= simulator.milliseconds;
      onByte(byte);
    };
  }

  static async powerOn(chip: ChipName, family: ImageFamily): Promise<TimedBoard> {
    const simulator = new Simulator(chip, installImage(chip, family));
    return new TimedBoard(simulator, await connect(new SimulatedPort(simulator), { timeout: 60_000 }));
  }

  /** Loads a key that is a third of the way through its life. */
  async load(scheme: string, capacity: number, traversal?: Traversal): Promise<void> {
    const host = await createSigner(scheme, new Uint8Array(16).fill(1), { traversal });
    const [{ publicKey }, from] = [host, BigInt(capacity) / 3n];
    await host.seek(from);
    const state = await host.exportState();
    await this.board.stageKey({ scheme, traversal, publicKey, state, endIndex: BigInt(capacity) });
    await this.board.activateKey(publicKey, from);
  }

  /** The board is ready once its last write, which records just that, has ended. */
  async time(request: (board: Board) => Promise<unknown>): Promise<Times> {
    const { simulator } = this;
    const writingBefore = simulator.writeMilliseconds;
    await request(this.board);
    // Asking whether it is ready would slow it down.
    while (!simulator.isIdle && !simulator.isStopped) await setTimeout(5);
    await this.board.idle();
    return {
      reply: (this.#repliedAt as number) - this.#askedAt,
      ready: simulator.writtenAt - this.#askedAt,
      writing: simulator.writeMilliseconds - writingBefore,
    };
  }
}
