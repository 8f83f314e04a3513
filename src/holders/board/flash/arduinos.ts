// Speeds and limits are from the Arduino AVR core's boards.txt; signatures and pages from the data sheets.

export type ArduinoModel = 'uno' | 'nano' | 'nano-old' | 'mega';

export interface Arduino {
  readonly model: ArduinoModel;
  readonly name: string;
  readonly chip: 'ATmega328P' | 'ATmega2560';
  readonly protocol: 'stk500v1' | 'stk500v2';
  readonly baudRate: number;
  /** The bytes of flash below its bootloader. */
  readonly room: number;
}

export const CHIPS = {
  ATmega328P: { signature: '1e950f', pageBytes: 128 },
  ATmega2560: { signature: '1e9801', pageBytes: 256 },
} as const;

/**
 * An Uno and a Nano answer alike, but the Nano's fuses keep more flash for the bootloader. So the
 * Nano comes first, and stands for both unless the caller says which it is.
 */
export const ARDUINOS: readonly Arduino[] = [
  {
    model: 'mega',
    name: 'Arduino Mega 2560',
    chip: 'ATmega2560',
    protocol: 'stk500v2',
    baudRate: 115200,
    room: 253952,
  },
  {
    model: 'nano',
    name: 'Arduino Nano',
    chip: 'ATmega328P',
    protocol: 'stk500v1',
    baudRate: 115200,
    room: 30720,
  },
  {
    model: 'uno',
    name: 'Arduino Uno',
    chip: 'ATmega328P',
    protocol: 'stk500v1',
    baudRate: 115200,
    room: 32256,
  },
  {
    model: 'nano-old',
    name: 'Arduino Nano (old bootloader)',
    chip: 'ATmega328P',
    protocol: 'stk500v1',
    baudRate: 57600,
    room: 30720,
  },
];
