// STK500 version 1 (Atmel's AVR061), as Optiboot and ATmegaBOOT speak it.
import { concat, toBigEndian } from '../../../base/bytes.js';
import { type Bootloader, refuseAnswer, type Wire } from './wire.js';

const GET_SYNC = 0x30;
const LEAVE_PROGMODE = 0x51;
const LOAD_ADDRESS = 0x55;
const PROG_PAGE = 0x64;
const READ_PAGE = 0x74;
const READ_SIGN = 0x75;
const CRC_EOP = 0x20;
const INSYNC = 0x14;
const OK = 0x10;
const FLASH = 0x46;

/** It asks only once: Optiboot holds two bytes while it blinks, and leaves at once if it loses a third. */
export async function greetVersion1(wire: Wire, milliseconds: number): Promise<Bootloader | undefined> {
  const isInSync = (heard: readonly number[]): true | undefined =>
    (heard.at(-2) === INSYNC && heard.at(-1) === OK) || undefined;
  if (!(await wire.offer(Uint8Array.of(GET_SYNC, CRC_EOP), isInSync, milliseconds))) return undefined;

  const ask = (request: ArrayLike<number>, length = 0): Promise<Uint8Array> =>
    wire.ask(concat(request, [CRC_EOP]), (heard) => {
      if (heard.length < length + 2) return undefined;
      if (heard[0] !== INSYNC || heard[length + 1] !== OK) refuseAnswer('is out of step');
      return Uint8Array.from(heard.slice(1, length + 1));
    });
  // In words, with the low byte first.
  const seek = (address: number): Promise<unknown> =>
    ask([LOAD_ADDRESS, (address >> 1) & 0xff, address >> 9]);
  return {
    signature: () => ask([READ_SIGN], 3),
    async writePage(address, page) {
      await seek(address);
      await ask(concat([PROG_PAGE], toBigEndian(page.length, 2), [FLASH], page));
    },
    async readPage(address, length) {
      await seek(address);
      return ask(concat([READ_PAGE], toBigEndian(length, 2), [FLASH]), length);
    },
    leave: async () => void (await ask([LEAVE_PROGMODE])),
  };
}
