// leafsign's own firmware, which the build copies beside the page.
import { type Arduino, BOARD_IMAGES, type BoardImage } from 'leafsign/device';
import { download } from '../common/download.js';

/** The build fills this in. */
declare const IMAGE_FILES: string;

export const BOARD_LIST = 'an Arduino Uno, Nano or Mega 2560';
export const BOOTLOADER_CAUTION =
  'This board has a bootloader, through which anyone with the cable can read the key or wind it back. For real keys, install the firmware over ISP, without one.';

export const IMAGE_NAMES: Record<BoardImage, string> = {
  lms: 'LMS, a standard',
  'xmss-plus': 'XMSS+, a research scheme',
  mss: 'MSS, a research scheme, with keys from a computer',
};

const fileOf = (chip: Arduino['chip'], image: BoardImage): string => `${chip.toLowerCase()}-${image}.hex`;

export const imagesFor = (chip: Arduino['chip']): BoardImage[] =>
  BOARD_IMAGES.filter((image) => IMAGE_FILES.includes(fileOf(chip, image)));

export async function imageText(chip: Arduino['chip'], image: BoardImage): Promise<string> {
  return (await download(`images/${fileOf(chip, image)}`)).text();
}
