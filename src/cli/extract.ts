// Programmers go by a file's name, so the name of what is extracted must be true of its content.

import type { CheckedFirmware } from '../entries/node.js';
import { type AddressMap, formatAddress, intelHexPieces, sRecordPieces } from '../entries/node.js';
import { notice } from './output.js';
import { invalid } from './refuse.js';
import type { Content } from './write.js';

const [HEX, S_RECORDS, BINARY] = ['Intel HEX', 'S-records', 'raw binary'];

const KINDS = [
  { kind: HEX, name: /\.(i?hex|ihx|eep|mcs|a43|a90|h86)$/i, start: /^:[\da-f]{10}/im },
  { kind: S_RECORDS, name: /\.(srec|s19|s28|s37|mot|sx|mhx)$/i, start: /^S\d[\da-f]{8}/im },
  { kind: 'UF2', name: /\.uf2$/i, start: /^UF2\n/ },
  { kind: 'ELF', name: /\.(elf|axf)$/i, start: /^.ELF/ },
  { kind: 'DFU', name: /\.dfu$/i, start: /^DfuSe/ },
  { kind: BINARY, name: /\.(bin|img|rom|raw)$/i, start: /^/ },
];

const kindNamed = (path: string): string | undefined => KINDS.find(({ name }) => name.test(path))?.kind;

function copied(image: Uint8Array, out: string): Content {
  const start = Buffer.from(image.subarray(0, 4096)).toString('latin1');
  // Binary can hold a line like a record, but text holds no NUL.
  const kind = KINDS.find((row, i) => row.start.test(start) && (i > 1 || !start.includes('\0')))?.kind;
  const named = kindNamed(out) ?? kind;
  // A DFU file may be plain bytes with a suffix.
  if (named === kind || (named === 'DFU' && kind === BINARY)) return image;
  invalid(`the firmware is ${kind}, and is extracted unchanged, but ${out} would be taken for ${named}`);
}

function written(map: AddressMap, out: string): Content {
  const named = kindNamed(out) ?? HEX;
  if (named === HEX) return intelHexPieces(map);
  if (named === S_RECORDS) return sRecordPieces(map);
  if (named !== BINARY) invalid(`leafsign does not write ${named}; extract to .hex, .srec or .bin`);
  const [segment, ...others] = map.segments;
  if (!segment || others.length)
    invalid(
      `the firmware has ${map.segments.length} segments, and a .bin file would fill the gaps with unsigned bytes; extract to .hex or .srec`,
    );
  if (segment.address) notice(`${out} holds no address; flash it at ${formatAddress(segment.address)}`);
  return segment.data;
}

export function extracted(firmware: CheckedFirmware, out: string): Content {
  return firmware.image ? copied(firmware.image, out) : written(firmware as AddressMap, out);
}

/** For a file that is flashed as it stands. */
export function noticeMisnamed({ segments }: CheckedFirmware, path: string): void {
  const named = kindNamed(path) ?? HEX;
  if (segments && named !== HEX && named !== S_RECORDS)
    notice(`${path} holds text records, but its name says ${named}; rename it, or use --extract`);
}
