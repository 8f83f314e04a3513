import { type IndexCheck, LeafsignError } from 'leafsign/device';

/** How far this browser has seen each key go. It shares nothing with the command's record. */
export const checkIndex: IndexCheck = (keyId, nextIndex, endIndex, hasJustSigned) => {
  const name = `leafsign/v1/next-index/${keyId}/${endIndex}`;
  const stored = localStorage.getItem(name) ?? '0';
  if (!/^\d+$/.test(stored)) throw new Error(`the browser's entry ${name} is damaged`);
  if (BigInt(stored) > (hasJustSigned ? nextIndex - 1n : nextIndex)) {
    throw new LeafsignError(
      'KEY_ROLLED_BACK',
      `this browser saw the key at index ${stored}, but the board is back at ${nextIndex}`,
    );
  }
  localStorage.setItem(name, String(nextIndex));
};
