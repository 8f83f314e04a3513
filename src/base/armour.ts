import { fromBase64, fromHex, toBase64 } from './bytes.js';
import { type ErrorCode, LeafsignError } from './errors.js';

export interface Block {
  readonly label: string;
  readonly bytes: Uint8Array;
}

const LINE_LENGTH = 64;

export function armour(label: string, bytes: Uint8Array): string {
  const base64 = toBase64(bytes);
  let text = `-----BEGIN ${label}-----\n`;
  for (let at = 0; at < base64.length; at += LINE_LENGTH) text += `${base64.slice(at, at + LINE_LENGTH)}\n`;
  return `${text}-----END ${label}-----\n`;
}

/** Armour is ASCII, so one character for each byte shows it in any encoding, among noise. */
export function asText(input: string | Uint8Array): string {
  return typeof input === 'string' ? input : new TextDecoder('latin1').decode(input);
}

/** Editors turn two or three hyphens into a long dash: these are its bytes in UTF-8, UTF-16 and Windows-1252. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are the low bytes of the dashes in UTF-16
const LONG_DASH = /â[\x80€\x88ˆ][\x90-\x95‘’“”•]|[\x10-\x15\x96\x97\u2010-\u2015\u2212]/g;
/** What mail, chat, editors and string literals put between characters. None of it is base64. */
const NOISE = /\\[nrt]|&(?:gt|nbsp|quot);|<br\/?>|[>|`"']{1,256}/g;
const NOT_PRINTABLE = /[^!-~]{1,256}/g;
/** OpenTitan's labels start with RAW and the algorithm. */
const MARKER = /--(BEGIN|END)(RAW:[\w+]{1,64}|[A-Z\d]{1,64})(?=--)/g;
/** What is left of a marker, or how each of leafsign's formats starts in base64. */
const REMNANT = /--BEGIN|(?:BEGIN|END|-[Bb]egin|-[Ee]nd)(?:LEAFSIGN|[Ll]eafsign)|iUx[FT]/;

function fromExactBase64(text: string): Uint8Array | undefined {
  // The unused bits of the last character are zero (RFC 4648, section 3.5).
  const isExact =
    text.length % 4 === 0 && /^[A-Za-z\d+/]+((?<=[AQgw])==|(?<=[AEIMQUYcgkosw048])=)?$/.test(text);
  return isExact ? fromBase64(text) : undefined;
}

/**
 * Finds every armoured block, however its lines were quoted, joined or wrapped. Text between blocks
 * is a comment. A damaged block is an error, even if both of its markers are gone.
 */
export function unarmour(input: string | Uint8Array, code: ErrorCode, subject: string): Block[] {
  const blocks: Block[] = [];
  const fail = (reason: string): never => {
    throw new LeafsignError(code, `${subject} is malformed: block ${blocks.length + 1} ${reason}`);
  };
  // Splitting gives: a comment, BEGIN, the label, the base64, END, the label, a comment, and so on.
  const parts = asText(input)
    .replace(LONG_DASH, '--')
    .replace(NOT_PRINTABLE, '')
    .replace(NOISE, '')
    .split(MARKER);
  for (let at = 0; ; at += 6) {
    const [comment = '', begin, label = '', body = '', end, endLabel] = parts.slice(at, at + 6);
    if (REMNANT.test(comment) || begin === 'END') fail('has a damaged or missing BEGIN line');
    if (!begin) return blocks;
    if (end !== 'END' || endLabel !== label) fail('has a damaged or missing END line');
    const bytes = fromExactBase64(/^-+([^-]+)-*$/.exec(body)?.[1] ?? '') ?? fail('is not valid base64');
    blocks.push({ label: label.replace(/LEAFSIGN|ENCRYPTED|PUBLIC|PRIVATE|SECRET/g, '$& ').trim(), bytes });
  }
}

/** Names what a file is when it is a common mistake for a key or a signature. */
export function describeMistake(file: string | Uint8Array): string | undefined {
  if (!file.length) return 'it is empty';
  const start = asText(file.slice(0, 200)).replace(NOT_PRINTABLE, '');
  if (/^(<(!doctype|html|head|\?xml)|\{"|40[134]\W?[a-z]{5}|NotFound)/i.test(start))
    return "it is a web page or a server's error, so its download may have failed";
  return start.startsWith('versionhttps://git-lfs')
    ? 'it is a Git LFS pointer; run `git lfs pull`'
    : undefined;
}

/** Decodes a file that is nothing but hexadecimal or base64, as Botan writes its signatures. */
export function fromBareText(file: string | Uint8Array): Uint8Array | undefined {
  const text = asText(file).replace(/^(ï»¿|ÿþ|þÿ)|[\s\0]{1,256}/g, '');
  if (text.length < 32) return undefined;
  return text.length % 2 === 0 && !/[^\da-f]/i.test(text) ? fromHex(text) : fromExactBase64(text);
}
