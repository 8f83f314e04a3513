// The bootloaders of Debian's arduino-core-avr.
import { readFileSync } from 'node:fs';

const DIRECTORY = '/usr/share/arduino/hardware/arduino/avr/bootloaders';
/** Debian's Optiboot is 20 bytes too long for its place. Its jumps are all relative, so it runs a page lower. */
const OPTIBOOT = { file: 'optiboot/optiboot_atmega328.hex', address: 0x7d80 };
const USUAL: Record<string, typeof OPTIBOOT> = {
  atmega2560: { file: 'stk500v2/stk500boot_v2_mega2560.hex', address: 0x3e000 },
  atmega328p: { file: 'atmega/ATmegaBOOT_168_atmega328.hex', address: 0x7800 },
};

export function bootloaderOf(mcu: string, isOptiboot: boolean): { code: Uint8Array; address: number } {
  const found = isOptiboot ? mcu === 'atmega328p' && OPTIBOOT : USUAL[mcu];
  if (!found) throw new Error(`no Arduino has the ${mcu} with such a bootloader`);
  // The code is one run of records. Optiboot's version follows it, at an address in the middle of it.
  const records = readFileSync(`${DIRECTORY}/${found.file}`, 'utf8').matchAll(
    /^:..(?!7FFE)....00(\w*)\w\w/gm,
  );
  return { code: Buffer.from([...records].map(([, data]) => data).join(''), 'hex'), address: found.address };
}
