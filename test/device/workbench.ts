import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { installImage, SimulatedPort } from '../../avr-firmware/sim/port.js';
import { startBoard } from '../../avr-firmware/sim/simavr.js';
import { Simulator } from '../../avr-firmware/sim/simulator.js';
import { connect } from '../../src/entries/device.js';
import { seeded, text } from '../support/bytes.js';
import { leafsign } from '../support/cli.js';
import { scratchDirectory } from '../support/scratch.js';

export const hasSimavr = existsSync('/usr/include/simavr/sim_avr.h');

/** A directory with firmware in it, where the command runs and simavr boards are plugged in. */
export function workbench(directory = scratchDirectory(), env = {}) {
  const path = (name) => join(directory, name);
  writeFileSync(path('app.bin'), seeded('firmware', 3000));
  const run = (command) => leafsign(directory, `${command} --json`, { env });
  return {
    directory,
    path,
    /** The board keeps its EEPROM from one plugging to the next, in PORT.eeprom. */
    async plugIn(port, options = {}) {
      const board = await startBoard({
        mcu: 'atmega2560',
        image: 'mss',
        link: path(port),
        eeprom: path(`${port}.eeprom`),
        ...options,
      });
      onTestFinished(board.unplug);
      return board;
    },
    async ok(command) {
      const result = await run(command);
      expect(result.code, result.stderr).toBe(0);
      return { ...result.json(), stderr: result.stderr };
    },
    /** Gives the error's message. */
    async fails(command, exitCode, code) {
      const result = await run(command);
      expect([result.code, result.json().error?.code], result.stderr).toEqual([exitCode, code]);
      return result.json().error.message;
    },
  };
}

/** Has an unplugged MSS board sign, and then cuts its power early in its work until it must have paused. */
export async function pauseByPowerCuts(eepromPath) {
  const memories = { ...installImage('atmega2560', 'mss'), eeprom: new Uint8Array(readFileSync(eepromPath)) };
  const simulator = new Simulator('atmega2560', memories);
  let first: bigint | undefined;
  // The check after a signature comes before the simulator's next turn, so the work is still undone.
  const checkIndex = (_, index) => {
    first ??= index;
    if (index > first) simulator.cutPower();
  };
  const board = await connect(new SimulatedPort(simulator), { checkIndex });
  const { attemptCap } = await board.status();
  await board.sign(text('before the cuts'));
  await board.close();
  // Short steps still get done, and each starts the count again.
  for (let cuts = 0; cuts < 4 * attemptCap; cuts++) {
    const attempt = new Simulator('atmega2560', memories);
    while (!attempt.writes && attempt.milliseconds < 1000) attempt.run(1000);
    if (!attempt.writes) break;
    for (let writes = 0; writes !== attempt.writes; attempt.run(64_000)) writes = attempt.writes;
    attempt.cutPower();
  }
  writeFileSync(eepromPath, memories.eeprom);
}
