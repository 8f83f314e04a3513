// STK500 version 2 (Atmel's AVR068), as the Mega's bootloader speaks it.
import { concat, toBigEndian } from '../../../base/bytes.js';
import { type Bootloader, refuseAnswer, type Wire } from './wire.js';

const MESSAGE_START = 0x1b;
const TOKEN = 0x0e;
const HEADER_BYTES = 5;
const SIGN_ON = 0x01;
const LOAD_ADDRESS = 0x06;
const LEAVE_PROGMODE = [0x11, 1, 1];
const CHIP_ERASE = [0x12, 9, 0, 0xac, 0x80, 0, 0];
const PROGRAM_FLASH = 0x13;
const READ_FLASH = 0x14;
const READ_SIGNATURE = 0x1b;
const STATUS_OK = 0;
/** The mode, delay, instructions and poll values with which a real programmer would write a page. */
const PAGE_MODE = [0xc1, 10, 0x40, 0x4c, 0x20, 0, 0];
const READ_INSTRUCTION = 0x20;
/** Set in the address of a chip with more than 128 KiB. */
const EXTENDED_ADDRESS = 2 ** 31;

const checksum = (bytes: Iterable<number>): number => [...bytes].reduce((sum, byte) => sum ^ byte, 0);

function frame(sequence: number, body: ArrayLike<number>): Uint8Array {
  const message = concat([MESSAGE_START, sequence], toBigEndian(body.length, 2), [TOKEN], body);
  return concat(message, [checksum(message)]);
}

/** The body of the answer with this number, once it is all there. */
function bodyIn(heard: readonly number[], sequence: number): Uint8Array | undefined {
  const start = heard.findIndex(
    (byte, at) => byte === MESSAGE_START && heard[at + 1] === sequence && heard[at + 4] === TOKEN,
  );
  if (start < 0) return undefined;
  const end = start + HEADER_BYTES + 256 * (heard[start + 2] as number) + (heard[start + 3] as number);
  if (heard.length <= end) return undefined;
  if (checksum(heard.slice(start, end + 1))) refuseAnswer('is damaged');
  return Uint8Array.from(heard.slice(start + HEADER_BYTES, end));
}

export async function greetVersion2(wire: Wire, milliseconds: number): Promise<Bootloader | undefined> {
  let sequence = 1;
  const greeting = await wire.offer(
    frame(sequence, [SIGN_ON]),
    (heard) => bodyIn(heard, sequence),
    milliseconds,
  );
  if (greeting?.[0] !== SIGN_ON || greeting[1] !== STATUS_OK) return undefined;

  const send = (body: ArrayLike<number>): Promise<Uint8Array> => {
    sequence = (sequence + 1) & 0xff;
    return wire.ask(frame(sequence, body), (heard) => bodyIn(heard, sequence));
  };
  const ask = async (body: ArrayLike<number>, length = 0): Promise<Uint8Array> => {
    const answer = await send(body);
    if (answer[0] !== body[0] || answer[1] !== STATUS_OK || answer.length < 2 + length)
      refuseAnswer(`refuses command ${body[0]}`);
    return answer.subarray(2, 2 + length);
  };
  const seek = (address: number): Promise<unknown> =>
    ask(concat([LOAD_ADDRESS], toBigEndian(EXTENDED_ADDRESS + address / 2, 4)));
  return {
    async signature() {
      const bytes: Uint8Array[] = [];
      for (const at of [0, 1, 2]) bytes.push(await ask([READ_SIGNATURE, 4, 0x30, 0, at, 0], 1));
      return concat(...bytes);
    },
    async writePage(address, page) {
      // Each write erases the next page by the bootloader's own count, whatever the address. This command
      // only sets that count to 0: it erases nothing, and so reports failure.
      if (!address) await send(CHIP_ERASE);
      await seek(address);
      await ask(concat([PROGRAM_FLASH], toBigEndian(page.length, 2), PAGE_MODE, page));
    },
    async readPage(address, length) {
      await seek(address);
      return ask(concat([READ_FLASH], toBigEndian(length, 2), [READ_INSTRUCTION]), length);
    },
    leave: async () => void (await ask(LEAVE_PROGMODE)),
  };
}
