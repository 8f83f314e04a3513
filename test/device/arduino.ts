import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { startBoard } from '../../avr-firmware/sim/simavr.js';
import { scratchDirectory } from '../support/scratch.js';
import { hasSimavr } from './workbench.js';

export const hasArduinos = hasSimavr && existsSync('/usr/share/arduino/hardware/arduino/avr/bootloaders');

export const MODELS = {
  mega: { mcu: 'atmega2560', bootloader: true, avrdude: '-c wiring -b 115200' },
  uno: { mcu: 'atmega328p', bootloader: 'optiboot', avrdude: '-c arduino -b 115200' },
  'nano-old': { mcu: 'atmega328p', bootloader: true, avrdude: '-c arduino -b 57600' },
};

/** An Arduino in simavr with Debian's bootloader, which keeps its memories when it is plugged in again. */
export async function arduino(model, { image = undefined, link = undefined } = {}) {
  const directory = scratchDirectory();
  const [flash, eeprom] = ['flash', 'eeprom'].map((name) => join(directory, name));
  const { mcu, bootloader } = MODELS[model];
  const board = {
    link: link ?? join(directory, 'port'),
    flashFile: flash,
    flash: () => readFileSync(flash),
    eeprom: () => readFileSync(eeprom),
    async plugIn() {
      const { unplug } = await startBoard({ mcu, bootloader, image, flash, eeprom, link: board.link });
      onTestFinished(unplug);
      return Object.assign(board, { unplug });
    },
  };
  return board.plugIn();
}

/** The whole flash of a new board after avrdude has written a HEX file to it. */
export async function flashByAvrdude(model, path) {
  const board = await arduino(model);
  const { mcu, avrdude } = MODELS[model];
  await promisify(execFile)('avrdude', [
    '-p',
    mcu,
    ...avrdude.split(' '),
    '-P',
    board.link,
    '-D',
    '-V',
    '-U',
    `flash:w:${path}:i`,
  ]);
  await board.unplug();
  return board.flash();
}
