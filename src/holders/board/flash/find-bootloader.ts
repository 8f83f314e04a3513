import { toHex } from '../../../base/bytes.js';
import { invalid, LeafsignError } from '../../../base/errors.js';
import { ARDUINOS, type Arduino, type ArduinoModel, CHIPS } from './arduinos.js';
import { greetVersion1 } from './stk500v1.js';
import { greetVersion2 } from './stk500v2.js';
import { type Bootloader, type Port, Wire } from './wire.js';

export interface IdentifyOptions {
  /** The board that is expected; any other is refused. Only this tells an Uno from a Nano. */
  readonly model?: ArduinoModel | undefined;
  readonly signal?: AbortSignal | undefined;
}

/** Version 1 goes first, since the Mega passes over its bytes while Optiboot leaves at those of version 2. */
const GREETINGS = [
  ['stk500v1', greetVersion1],
  ['stk500v2', greetVersion2],
] as const;

/** Each try starts with a reset. Optiboot blinks for 375 ms before it answers. */
const TRIES = [450, 1100].flatMap((milliseconds) =>
  [115200, 57600].map((baudRate) => ({ baudRate, milliseconds })),
);

function choose(candidates: readonly Arduino[], signature: string, model: ArduinoModel | undefined): Arduino {
  const [first, ...others] = candidates.filter(({ chip }) => CHIPS[chip].signature === signature);
  if (!first)
    throw new LeafsignError(
      'DEVICE_UNSUPPORTED',
      `a bootloader answers, for the chip with the signature ${signature}, but it is not an Uno's, a Nano's or a Mega 2560's`,
    );
  const found = others.length ? { ...first, name: 'Arduino Uno or Nano' } : first;
  const chosen = model ? [first, ...others].find((arduino) => arduino.model === model) : found;
  if (chosen) return chosen;
  const expected = ARDUINOS.find((arduino) => arduino.model === model)?.name;
  throw new LeafsignError('DEVICE_UNSUPPORTED', `this is an ${found.name}, not an ${expected}`);
}

/** Resets the board into its bootloader and lends that. The port is closed afterwards. */
export async function withBootloader<Result>(
  port: Port,
  { model, signal }: IdentifyOptions,
  work: (bootloader: Bootloader, arduino: Arduino) => Promise<Result>,
): Promise<Result> {
  const models = ARDUINOS.map((arduino) => arduino.model);
  if (model !== undefined && !models.includes(model)) invalid(`model must be one of: ${models.join(', ')}`);
  for (const { baudRate, milliseconds } of TRIES) {
    const wire = await Wire.open(port, baudRate, signal);
    try {
      await wire.reset();
      for (const [protocol, greet] of GREETINGS) {
        const candidates = ARDUINOS.filter((one) => one.baudRate === baudRate && one.protocol === protocol);
        const bootloader = candidates.length ? await greet(wire, milliseconds) : undefined;
        if (bootloader)
          return await work(bootloader, choose(candidates, toHex(await bootloader.signature()), model));
      }
    } finally {
      await wire.close();
    }
  }
  throw new LeafsignError(
    'DEVICE_TIMEOUT',
    "no bootloader answers: the port is not an Arduino Uno's, Nano's or Mega 2560's, or the board has none and needs a programmer",
  );
}
