// What the page says about a board, always with what to do next.
import {
  type BoardProgress,
  type BoardStatus,
  type ErrorCode,
  installedImage,
  signingRefusal,
} from 'leafsign/device';
import { type Failure, failureOf } from '../common/failure.js';
import type { Message } from '../common/parts.js';
import { sentence } from '../common/text.js';
import { BOARD_LIST } from '../flash/images.js';
import { hasSerial, portRefusalMessage } from './ports.js';
import type { Connected, Link, Task } from './session.js';

export const ACTIVITIES: Record<BoardProgress['activity'], string> = {
  preparing: 'Preparing the next signature',
  generating: 'Making the key',
  erasing: 'Erasing the old key',
  loading: 'Loading a key',
  building: "Building the key's tree",
};

const TASKS: Record<Task, string> = {
  waiting: 'Working',
  making: 'Making a key on the board',
  replacing: 'Making a key on the board',
  signing: 'Signing',
  resuming: 'Trying again',
  tree: "Getting the key's tree",
  closing: 'Disconnecting',
};

const TROUBLES: Partial<Record<ErrorCode, readonly [headline: string, advice: string]>> = {
  DEVICE_DISCONNECTED: ['Board unplugged', 'Plug it back in and connect again.'],
  PORT_BUSY: [
    'Port busy',
    'Close the serial monitor, flasher or other tab that has it, and try again. On Linux, you may need to join the dialout group.',
  ],
  DEVICE_TIMEOUT: ['No answer', 'Check the cable, and try again.'],
  KEY_TOO_LARGE: ['Key too large', 'Choose a key with fewer signatures.'],
  SELF_CHECK_FAILED: [
    'Bad signature from the board',
    'The board may be faulty. Check its power, or replace it.',
  ],
  STATE_NOT_STORED: ['No record of indices', "Allow this site to use the browser's storage, then try again."],
  FLASH_MISMATCH: ['Flash failed', "Check the board's power. If it fails again, the chip may be worn out."],
};

export function troubleMessage({ code, message }: Failure, ...more: (string | undefined)[]): Message {
  const [headline, advice] = (code && TROUBLES[code]) ?? ['That did not work'];
  return ['bad', headline, sentence(message), ...more, advice];
}

/** Says no more of the key than the page can know. */
function fateOfKey({ task, status }: Connected): string | undefined {
  if (task === 'replacing')
    return 'Its old key may be erased already. If it had begun the new one, it finishes that once it has power.';
  if (task === 'making') return 'If it had begun its key, it finishes that once it has power.';
  if (task === 'signing')
    return 'Its key is safe. A signature under way is lost, and its index is not reused.';
  return status.key && 'Its key is safe.';
}

function welcome(): Message {
  const virtual = 'The virtual board runs the same firmware on a simulated ATmega2560.';
  if (hasSerial)
    return [
      'idle',
      'No board connected',
      `Connect ${BOARD_LIST}. The page installs the firmware on a new one.`,
      virtual,
    ];
  const advice =
    'For a real board, open this page in Chrome or Edge on a computer, from localhost or over HTTPS, or run: leafsign sign FILE --port PORT';
  return ['warning', 'This browser has no Web Serial', advice, virtual];
}

function conditionMessage(status: BoardStatus): Message {
  const { condition, key, attempts } = status;
  const newKey =
    installedImage(status) === 'mss'
      ? 'This firmware takes keys from a computer: leafsign device load NAME.key --port PORT'
      : 'Make a new key on the board, below.';
  if (key?.objection?.code === 'KEY_ROLLED_BACK')
    return [
      'bad',
      'Key rolled back',
      `${sentence(key.objection.message)} Signing would use a one-time key twice.`,
      newKey,
    ];
  if (key?.objection) return troubleMessage(failureOf(key.objection));
  switch (condition) {
    case 'ready':
      return signingRefusal(status)
        ? ['warning', 'Key exhausted', 'It has made all its signatures, which stay valid.', newKey]
        : ['good', 'Ready to sign'];
    case 'busy':
    case 'generating':
      return ['idle', 'Working', 'The board carries on by itself, even after a power cut.'];
    case 'blank':
      return ['warning', 'No key', newKey];
    case 'paused':
      return [
        'warning',
        'Paused',
        `It lost power ${attempts} times in a row at one step, which is also how an attacker would gather traces of a secret.`,
        'If you know the cause, let it try again.',
      ];
    case 'staged':
      return ['warning', 'Key half loaded', 'Run leafsign device load again, with the same key file.'];
    case 'damaged':
      return ['bad', 'No key: memory damaged', newKey];
    case 'newer':
    case 'foreign':
      return ['warning', 'Key of other firmware', 'Install the image that stored it, or replace it.', newKey];
  }
}

export function linkMessage(link: Link): Message {
  switch (link.phase) {
    case 'none':
      if (link.portRefusal) return portRefusalMessage(link.portRefusal);
      return link.failure ? troubleMessage(link.failure, link.lost && fateOfKey(link.lost)) : welcome();
    case 'connecting':
      return ['idle', 'Connecting'];
    case 'silent':
      return [
        'warning',
        "No answer from leafsign's firmware",
        `A new board does not have it yet. The page can install it on ${BOARD_LIST}.`,
      ];
    case 'connected': {
      const { task, failure, status } = link;
      const isMaking = task === 'making' || task === 'replacing';
      if (task) return ['idle', TASKS[task], isMaking && 'After a cut it carries on where it stopped.'];
      return failure ? troubleMessage(failure) : conditionMessage(status);
    }
  }
}
