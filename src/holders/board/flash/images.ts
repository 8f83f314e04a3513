// leafsign's own firmware images, which the package has as avr-firmware/images/CHIP-IMAGE.hex.
import type { BoardStatus } from '../status.js';
import { holdsKey } from '../usable.js';

/** The best for a new user first: a standard scheme, then one whose keys the board can make. */
export const BOARD_IMAGES = ['lms', 'xmss-plus', 'mss'] as const;
export type BoardImage = (typeof BOARD_IMAGES)[number];

export function installedImage({ schemes }: BoardStatus): BoardImage | undefined {
  return BOARD_IMAGES.find((image) => schemes.some((start) => start.startsWith(image)));
}

/** Whether the board's key could no longer sign under this image, or without one, under any other program. */
export function strandsKey(status: BoardStatus, image?: BoardImage): boolean {
  if (!holdsKey(status)) return false;
  // A key that the present image can't use loses nothing to another of ours.
  return !image || (image !== installedImage(status) && status.condition !== 'foreign');
}
