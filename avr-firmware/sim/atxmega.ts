// A model of the ATxmega128A1, written from the XMEGA A manual: no simulator has this chip. It runs
// at 32 MHz from the start, and has one interrupt level.
import { addAesUnit } from './atxmega-aes.js';
import { addNvmController } from './atxmega-nvm.js';
import type { Hardware } from './hardware.js';
import { Ticker } from './ticker.js';
import { Usart } from './usart.js';

const OSC_CTRL = 0x50;
const OSC_STATUS = 0x51;
const DFLL_CTRLS = [0x60, 0x68];
const PMIC_CTRL = 0xa2;
const RTC_CNT = 0x408;
const TCC0 = { control: 0x800, interrupts: 0x806, flags: 0x80c, count: 0x820, top: 0x826, vector: 14 };
const USARTC0 = { data: 0x8a0, status: 0x8a1, interruptControl: 0x8a3, control: 0x8a4, vector: 25 };
const USARTC0_FORMAT = 0x8a5;
const USARTC0_BAUD = 0x8a6;

export function addAtxmega(hardware: Hardware): Usart {
  const { cpu, chip, noise } = hardware;
  addAesUnit(cpu);
  addNvmController(hardware);
  cpu.register(OSC_STATUS, { read: () => cpu.peek(OSC_CTRL) });

  // The real-time counter, on its own 1 kHz oscillator.
  let ticks = 0;
  let nextTick = 0;
  cpu.register(RTC_CNT, {
    read: () => {
      for (; nextTick <= cpu.cycles; ticks++) nextTick += chip.hertz / 1000 + 256 * noise();
      return ticks & 0xff;
    },
  });

  const ticker = new Ticker(
    cpu,
    TCC0.vector,
    () => (cpu.peek(TCC0.control) === 1 ? cpu.peek16(TCC0.top) + 1 : 0),
    () => (cpu.peek(TCC0.interrupts) & cpu.peek(PMIC_CTRL) & 1) !== 0,
  );
  cpu.register(TCC0.control, { write: () => ticker.restart() });
  cpu.register(TCC0.count, { read: () => ticker.count & 0xff });
  cpu.register(TCC0.flags, {
    read: () => +ticker.hasTicked,
    write: (value) => {
      if (value & 1) ticker.hasTicked = false;
    },
  });

  return new Usart(cpu, chip.hertz, {
    ...USARTC0,
    receiveInterrupt: 0x30,
    emptyInterrupt: 0x03,
    cyclesPerBit: () => {
      if (cpu.peek(USARTC0_FORMAT) !== 0x03) throw new Error('the USART is not set to 8N1');
      // An erratum of the A1: without all of these, the clock is not trimmed.
      if ((cpu.peek(OSC_CTRL) & 0x03) !== 0x03 || DFLL_CTRLS.some((at) => !(cpu.peek(at) & 1)))
        throw new Error('the baud rate needs both DFLLs and both of their oscillators');
      const select = cpu.peek16(USARTC0_BAUD) & 0xfff;
      const scale = (cpu.peek16(USARTC0_BAUD) << 16) >> 28;
      return 16 * (scale < 0 ? 2 ** scale * select + 1 : 2 ** scale * (select + 1));
    },
  });
}
