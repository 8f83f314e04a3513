// Picks the one token that a URI names. A PIN is never tried on several, as wrong tries lock a token.
import { invalid, LeafsignError } from '../../base/errors.js';
import { CKF, type Cryptoki, type Handle, unpackUlongs } from './cryptoki.js';
import { tolerating } from './failures.js';
import { TOKEN_ATTRIBUTES, type TokenUri } from './uri.js';

/** CKR_DEVICE_REMOVED, CKR_TOKEN_NOT_PRESENT and CKR_TOKEN_NOT_RECOGNIZED, of a reader that may be another's. */
const NO_USABLE_TOKEN = [0x32, 0xe0, 0xe1];

export interface Slot {
  readonly handle: Handle;
  readonly flags: number;
  readonly attributes: Record<(typeof TOKEN_ATTRIBUTES)[number], string>;
}

const unpadded = (text: string): string => text.replace(/[ \0]+$/, '');

function slotsOf(api: Cryptoki): Slot[] {
  const library = api.C_GetInfo();
  return api.C_GetSlotList(true).flatMap((handle) => {
    const token = tolerating(NO_USABLE_TOKEN, () => api.C_GetTokenInfo(handle));
    if (!token || !(token.flags & CKF.TOKEN_INITIALIZED)) return [];
    const slot = api.C_GetSlotInfo(handle);
    const attributes = {
      token: unpadded(token.label),
      serial: unpadded(token.serialNumber),
      manufacturer: unpadded(token.manufacturerID),
      model: unpadded(token.model),
      'slot-id': String(unpackUlongs(handle)[0]),
      'slot-description': unpadded(slot.slotDescription),
      'slot-manufacturer': unpadded(slot.manufacturerID),
      'library-manufacturer': unpadded(library.manufacturerID),
      'library-description': unpadded(library.libraryDescription),
      'library-version': `${library.libraryVersion.major}.${library.libraryVersion.minor}`,
    };
    return [{ handle, flags: token.flags, attributes }];
  });
}

function matches(uri: TokenUri, { attributes }: Slot): boolean {
  return TOKEN_ATTRIBUTES.every((name) => {
    const wanted = uri[name];
    if (wanted === undefined) return true;
    if (name === 'slot-id') return BigInt(wanted) === BigInt(attributes[name]);
    // A version without its minor number means that number to be 0.
    return [unpadded(wanted), name === 'library-version' && `${wanted}.0`].includes(attributes[name]);
  });
}

const listed = (slots: readonly Slot[]): string =>
  slots
    .map(({ attributes }) =>
      (['token', 'serial', 'slot-id'] as const)
        .map((name) => `${name}=${encodeURIComponent(attributes[name])}`)
        .join(';'),
    )
    .join(', ');

export function findSlot(api: Cryptoki, uri: TokenUri): Slot {
  const present = slotsOf(api);
  const found = present.filter((slot) => matches(uri, slot));
  if (found.length > 1) invalid(`${uri.shown} matches ${found.length} tokens; name one of: ${listed(found)}`);
  if (found[0]) return found[0];
  const others = present.length
    ? `the module has: ${listed(present)}`
    : 'the module sees no initialised token; is it plugged in?';
  throw new LeafsignError('TOKEN_ABSENT', `no token matches ${uri.shown}; ${others}`);
}
