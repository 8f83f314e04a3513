// The containers that `--format` chooses among, and their flags.
import { type Command, Option } from 'commander';
import { wholeNumber } from '../command.js';
import { invalid } from '../refuse.js';
import type { ContentFlags, Format, VerifyFlags } from './format.js';

/** Only the one in use is loaded. */
const FORMATS: Record<string, () => Promise<{ format: Format }>> = {
  leafsign: () => import('./statement.js'),
  cms: () => import('./cms.js'),
  wolfboot: () => import('./wolfboot.js'),
  mcuboot: () => import('./mcuboot.js'),
  x509: () => import('./x509.js'),
};

/** Every flag that some format does not obey. */
const OPTIONAL: readonly (keyof ContentFlags | keyof VerifyFlags)[] = [
  ...([
    'board',
    'role',
    'release',
    'counter',
    'digest',
    'bytes',
    'binary',
    'embed',
    'add',
    'manifest',
  ] as const),
  ...(['time', 'cert', 'attached', 'headerSize', 'headerReserved', 'partition', 'signatureTlv'] as const),
  ...(['sig', 'embedded', 'extract'] as const),
];

const LAST_SECOND = 253402300799;
const ISO_TIME = /^\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d))?$/;

function parseTime(name: string, text: string): Date {
  const time = /^\d+$/.test(text)
    ? new Date(1000 * Number(text))
    : new Date(ISO_TIME.test(text) ? text : Number.NaN);
  // Date takes the 30th of February for a day in March.
  const isDay = /^\d+$/.test(text) || new Date(text.slice(0, 10)).getUTCDate() === Number(text.slice(8, 10));
  if (isDay && time.getTime() >= 0 && time.getTime() <= 1000 * LAST_SECOND) return time;
  invalid(
    `${name} must be seconds since 1970, or a time with its zone such as 2027-03-01T12:00:00Z, not ${JSON.stringify(text)}`,
  );
}

/** SOURCE_DATE_EPOCH is the convention of reproducible-builds.org. */
export function givenTime({ time }: ContentFlags): Date | undefined {
  const { SOURCE_DATE_EPOCH } = process.env;
  return time ?? (SOURCE_DATE_EPOCH ? parseTime('SOURCE_DATE_EPOCH', SOURCE_DATE_EPOCH) : undefined);
}

/** Certificates are verified like the rest, but `cert` makes them. */
function formatOption(isSigning: boolean): Option {
  const names = Object.keys(FORMATS).filter((name) => !isSigning || name !== 'x509');
  return new Option('--format <format>', "the container; leafsign's own unless given").choices(names);
}

export const timeOption = (): Option =>
  new Option(
    '--time <time>',
    'seconds since 1970, or ISO 8601; SOURCE_DATE_EPOCH or now unless given',
  ).argParser((text) => parseTime('--time', text));

/** Bootloaders' documents give these in hexadecimal. */
const layoutNumber =
  (flag: string) =>
  (text: string): number =>
    /^0x[\da-f]{1,8}$/i.test(text) ? Number(text) : wholeNumber(flag)(text);

/** What signing and `verify` share. */
export function addFormatFlags(command: Command, isSigning = false): Command {
  return command
    .addOption(formatOption(isSigning))
    .option(
      '--header-size <n>',
      "wolfboot, mcuboot: the size of the image's header",
      layoutNumber('--header-size'),
    )
    .option(
      '--signature-tlv <n>',
      "mcuboot: the signature's type; 0x26 unless given",
      layoutNumber('--signature-tlv'),
    );
}

export function addContentFlags(command: Command): Command {
  command
    .option('--board <name>', 'the hardware that the image is for')
    .option('--role <name>', 'what the file is to that hardware, such as app or filesystem')
    .option('--release <name>', "the release's name or version")
    .option('--counter <n>', 'a rollback counter', wholeNumber('--counter'))
    .addOption(timeOption())
    .addOption(
      new Option('--digest <hash>', "the image's digest; sha256 unless given").choices(['sha256', 'sha512']),
    )
    .option('--bytes', 'sign a HEX or S-record file exactly as it is')
    .option('--binary', 'write the signature without its text armour, as a bootloader reads it')
    .option('--embed', 'write an update to --out: the binary signature, then the image')
    .option('--add', "add this key's signature to those that the release has")
    .option('--manifest <file>', 'list all the files in this one, under one signature');
  return addFormatFlags(command, true)
    .option('--header-reserved', 'mcuboot: the file starts with zeros for the header, as a Zephyr build does')
    .option('--partition <n>', 'wolfboot: 0 for wolfBoot itself; 1 unless given', wholeNumber('--partition'))
    .option('--cert <file>', "cms: the signing key's certificate")
    .option('--attached', 'cms: put the file inside the signature');
}

/** Refuses any flag that the chosen format would ignore. */
export async function formatFor(
  flags: ContentFlags & VerifyFlags,
  files: readonly string[],
): Promise<Format> {
  const isManifest = flags.manifest !== undefined && (flags.format ?? 'leafsign') === 'leafsign';
  const { format } = await (isManifest
    ? import('./manifest.js')
    : (FORMATS[flags.format ?? 'leafsign'] as (typeof FORMATS)[string])());
  const chosen = isManifest ? '--manifest' : `--format ${flags.format ?? 'leafsign'}`;
  for (const name of OPTIONAL) {
    if (flags[name] !== undefined && !format.flags.includes(name))
      invalid(`--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)} cannot go with ${chosen}`);
  }
  if (files.length !== 1 && !format.takesManyFiles) invalid('give one file; several need --manifest');
  return format;
}
