import type { VNode } from 'preact';
import { Button } from '../common/controls.js';
import type { Message } from '../common/parts.js';
import { Store, useStore } from '../common/store.js';

export const hasSerial = 'serial' in navigator;

/** The ports that the user has allowed before, which need no chooser. */
const known = new Store<{ ports: readonly SerialPort[] }>({ ports: [] });
const refresh = async (): Promise<void> =>
  known.set({ ports: await navigator.serial.getPorts().catch(() => []) });

if (hasSerial) {
  for (const type of ['connect', 'disconnect']) navigator.serial.addEventListener(type, refresh);
  void refresh();
}

export type PortRefusal = 'dismissed' | 'blocked';

export async function choosePort(): Promise<SerialPort | PortRefusal> {
  const chosen = await navigator.serial
    .requestPort()
    .catch(({ name }): PortRefusal => (name === 'NotFoundError' ? 'dismissed' : 'blocked'));
  void refresh();
  return chosen;
}

export function portRefusalMessage(refusal: PortRefusal): Message {
  const advice =
    refusal === 'dismissed'
      ? 'If your board was not in the list, check its cable and its USB driver.'
      : "Allow serial ports for this site in the browser's settings.";
  return ['warning', 'No port chosen', advice];
}

export function KnownPorts({ verb, onChoose }: { verb: string; onChoose(port: SerialPort): unknown }): VNode {
  const hex = (id: number): string => id.toString(16).padStart(4, '0');
  return (
    <>
      {useStore(known).ports.map((port, i) => {
        const { usbVendorId, usbProductId = 0 } = port.getInfo();
        const name =
          usbVendorId === undefined ? `port ${i + 1}` : `USB ${hex(usbVendorId)}:${hex(usbProductId)}`;
        return (
          <Button onPress={() => onChoose(port)}>
            {verb} {name}
          </Button>
        );
      })}
    </>
  );
}
