// The figures are only as good as the simulator, so its own timing and faults are checked here.
import { expect, test } from 'vitest';
import { Library } from '../../avr-firmware/sim/library.js';
import { installImage } from '../../avr-firmware/sim/port.js';
import { Simulator } from '../../avr-firmware/sim/simulator.js';
import { compile } from '../../avr-firmware/toolchain.mjs';
import { createSigner } from '../../src/entries/hazmat.js';
import { encodeFrame, PROTOCOL_VERSION } from '../../src/holders/board/frames.js';

/** From the AVR Instruction Set Manual: the ATmega128, then the ATxmega, with data in RAM. */
const CYCLES = {
  load: [2, 2],
  load_decrement: [2, 3],
  load_displaced: [2, 3],
  store: [2, 1],
  store_displaced: [2, 2],
  set_bit: [2, 1],
  clear_bit: [2, 1],
  test_bit: [1, 2],
  call_return_and_nop: [3 + 4 + 1, 3 + 5 + 1],
};

test.for([
  ['atmega128', 0, 4],
  ['atxmega128a1', 1, 5],
])("instructions on the %s take the manual's cycles", async ([chip, column, returning]) => {
  const library = new Library(chip, await compile(`timing-${chip}`, chip, ['test/avr/timing.S']));
  const { ramStart, ram } = library.simulator.chip;
  const time = (name) => library.call(name, ramStart + ram / 2).cycles - 3 - returning;
  expect(time('nothing')).toBe(0);
  for (const [name, cycles] of Object.entries(CYCLES))
    expect([name, time(name)]).toEqual([name, cycles[column]]);
  expect(() => library.call('store', ramStart + ram)).toThrow('past RAM');
});

function powerOn(chip, memories = installImage(chip, 'mss')) {
  const simulator = new Simulator(chip, memories);
  simulator.run(simulator.chip.hertz / 10);
  return simulator;
}

const STATE_BYTES = (await (await createSigner('mss-mmo128-h4-w2-k2', new Uint8Array(16))).exportState())
  .length;

/** A LOAD of mss-mmo128-h4-w2-k2, which makes a blank board write before it asks for the key. */
function startWriting(simulator) {
  const payload = new Uint8Array(57);
  payload.set([2, 16, 4, 2, 2, 1]);
  const fields = new DataView(payload.buffer);
  for (const [i, value] of [STATE_BYTES, 16, 16].entries()) fields.setUint32(41 + 4 * i, value);
  simulator.write(encodeFrame({ version: PROTOCOL_VERSION, type: 0x04, sequence: 1, payload }));
}

test.for(['atmega328p', 'atmega128', 'atmega2560', 'atxmega128a1'])('an %s sends at 115,200 baud', (chip) => {
  const simulator = powerOn(chip);
  const times = [];
  simulator.onByte = () => times.push(simulator.milliseconds);
  simulator.write(
    encodeFrame({ version: PROTOCOL_VERSION, type: 0x01, sequence: 1, payload: new Uint8Array() }),
  );
  simulator.run(simulator.chip.hertz / 10);
  expect(times.length).toBeGreaterThan(60);
  const baud = (10_000 * (times.length - 1)) / (times.at(-1) - times[0]);
  expect(Math.abs(baud / 115_200 - 1)).toBeLessThan(0.025);
});

test.for([
  ['atmega2560', 1.8],
  ['atmega128', 8.5],
  ['atxmega128a1', 6],
])(
  'a write to blank EEPROM on an %s lands after %s ms, or is torn by a power cut',
  ([chip, milliseconds]) => {
    const changed = ({ memories }) => memories.eeprom.filter((byte) => byte !== 0xff);
    const whole = powerOn(chip);
    startWriting(whole);
    while (!whole.writes && whole.milliseconds < 1000) whole.run(100);
    const began = whole.milliseconds;
    while (!changed(whole).length && whole.milliseconds < 1000) whole.run(500);
    expect(whole.milliseconds - began).toBeCloseTo(milliseconds, 1);

    const torn = powerOn(chip);
    torn.cutPowerAtWrite(1, (_, after) => after ^ 0x10);
    startWriting(torn);
    torn.run(torn.chip.hertz);
    expect(torn.isPowered).toBe(false);
    expect(changed(torn)).toEqual(changed(whole).map((byte) => byte ^ 0x10));
  },
);

test('a waiting board is idle at every phase of its timer tick', () => {
  const simulator = powerOn('atmega2560');
  const states = new Set();
  for (const end = simulator.milliseconds + 3; simulator.milliseconds < end; simulator.run(7)) {
    states.add(simulator.isIdle);
  }
  expect(states).toEqual(new Set([true]));
});
