// A simulated board on a pseudo-terminal, which any serial program can open.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { make } from '../../scripts/lib/compile.mjs';
import { ROOT } from '../../scripts/lib/process.mjs';
import { bootloaderOf } from './bootloaders.js';
import { type ImageFamily, installImage } from './port.js';
import { CHIPS, install } from './simulator.js';

export const SIMAVR_CHIPS = ['atmega2560', 'atmega128', 'atmega328p'] as const;
export type SimavrChip = (typeof SIMAVR_CHIPS)[number];

export interface BoardOptions {
  readonly mcu: SimavrChip;
  /** Without one, flash is empty but for the bootloader. */
  readonly image?: ImageFamily | undefined;
  /** Where to make a symbolic link to the terminal. */
  readonly link: string;
  /** Adds the Mega's or old Nano's bootloader, or the Uno's, and a reset whenever the port is opened. */
  readonly bootloader?: boolean | 'optiboot' | undefined;
  /** A file that holds the flash from run to run. It is filled as above if it is missing. */
  readonly flash?: string | undefined;
  /** A file that holds the EEPROM from run to run. It is made blank if it is missing. */
  readonly eeprom?: string | undefined;
}

export interface RunningBoard {
  /** Gives the exit code once the simulator is gone and the link is removed. */
  readonly ended: Promise<number | null>;
  /** Cuts the power, which tears any EEPROM write that is under way. */
  unplug(): Promise<void>;
}

async function buildSimulator(): Promise<string> {
  const [source, program] = ['avr-firmware/sim/simavr_board.c', 'build/avr/simavr_board'];
  fs.mkdirSync(join(ROOT, 'build/avr'), { recursive: true });
  // The rename keeps another process, which may be starting a board too, from running half a file.
  const script = 'cc -O2 -Wall -Wextra -Werror "$0" -o "$1.$$" -lsimavr -lutil && mv "$1.$$" "$1"';
  await make(program, () => [source], ['sh', '-c', script, source, program]);
  return join(ROOT, program);
}

function layOutFlash({ mcu, image, bootloader }: BoardOptions): { flash: Uint8Array; resetAt: number } {
  const { flash } = image ? installImage(mcu, image) : install(mcu, '');
  if (!bootloader) return { flash, resetAt: 0 };
  const { code, address: resetAt } = bootloaderOf(mcu, bootloader === 'optiboot');
  flash.set(code, resetAt);
  return { flash, resetAt };
}

function prepareEeprom(path: string, mcu: SimavrChip): void {
  const bytes = CHIPS[mcu].eeprom;
  if (!fs.existsSync(path)) fs.writeFileSync(path, new Uint8Array(bytes).fill(0xff), { mode: 0o600 });
  if (fs.statSync(path).size !== bytes)
    throw new Error(`${path} is not an ${mcu}'s ${bytes} bytes of EEPROM`);
}

/** Resolves once the link is there. It replaces nothing but a link whose terminal is gone. */
export async function startBoard(options: BoardOptions): Promise<RunningBoard> {
  const { mcu, link } = options;
  if (fs.existsSync(link)) throw new Error(`${link} already exists`);
  if (fs.lstatSync(link, { throwIfNoEntry: false }) && fs.readlinkSync(link).startsWith('/dev/pts/')) {
    fs.rmSync(link);
  }
  const { flash, resetAt } = layOutFlash(options);
  const program = await buildSimulator();
  const directory = fs.mkdtempSync(join(tmpdir(), 'leafsign-board-'));
  try {
    const files = [
      options.flash ?? join(directory, 'flash'),
      options.eeprom ?? join(directory, 'eeprom'),
    ] as const;
    if (!fs.existsSync(files[0])) fs.writeFileSync(files[0], flash);
    prepareEeprom(files[1], mcu);
    const child = spawn(program, [mcu, ...files, String(resetAt)], { stdio: ['pipe', 'pipe', 'inherit'] });
    const exited = once(child, 'exit');
    // simavr prints notes of its own.
    for await (const terminal of createInterface({ input: child.stdout })) {
      if (!terminal.startsWith('/dev/')) continue;
      try {
        fs.symlinkSync(terminal, link);
      } catch (error) {
        child.kill();
        throw error;
      }
      const ended = exited.then(([code]) => {
        fs.rmSync(link, { force: true });
        return code as number | null;
      });
      setImmediate(() => child.stdout.resume());
      const unplug = async (): Promise<void> => {
        child.kill('SIGKILL');
        await ended;
      };
      return { ended, unplug };
    }
    throw new Error('simavr did not start');
  } finally {
    fs.rmSync(directory, { recursive: true });
  }
}
