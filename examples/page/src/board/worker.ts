// The virtual board: the shipped firmware image on a simulated chip.
import { install, type Memories, Simulator } from '../../../../avr-firmware/sim/simulator.js';

export type BoardCommand =
  { readonly powerOn: string } | { readonly powerOff: true } | { readonly bytes: Uint8Array };

const CHIP = 'atmega2560';
const SLICE_MS = 10;

let memories: Memories | undefined;
let chip: Simulator | undefined;

/** Unlike a timer, a message lets others in without any delay. */
function nextTurn(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(undefined);
  return new Promise((resolve) => {
    port1.onmessage = resolve;
  }).finally(() => port1.close());
}

/** Works as fast as it can, but waits in real time, or the firmware's timeouts would cut the page short. */
async function run(simulator: Simulator): Promise<void> {
  const output: number[] = [];
  simulator.onByte = (byte) => output.push(byte);
  while (!simulator.isStopped) {
    simulator.run((simulator.chip.hertz * SLICE_MS) / 1000);
    if (output.length) postMessage(Uint8Array.from(output.splice(0)));
    await (simulator.isIdle ? new Promise((resolve) => setTimeout(resolve, SLICE_MS)) : nextTurn());
  }
}

addEventListener('message', ({ data: command }: MessageEvent<BoardCommand>) => {
  if ('bytes' in command) return chip?.write(command.bytes);
  // A write to the EEPROM that is under way is torn.
  chip?.cutPower();
  chip = undefined;
  if ('powerOff' in command) return;
  // Another image leaves the EEPROM as it is, as a bootloader does.
  memories = { ...install(CHIP, command.powerOn), ...(memories && { eeprom: memories.eeprom }) };
  chip = new Simulator(CHIP, memories);
  run(chip).catch(reportError);
});
postMessage(new Uint8Array(0));
