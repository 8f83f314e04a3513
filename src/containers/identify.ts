import { asText } from '../base/armour.js';
import { requireBytes, startsWith, toHex } from '../base/bytes.js';

/** The containers that other projects define, by their names under `--format`. */
export type ForeignContainer = 'cms' | 'mcuboot' | 'wolfboot' | 'x509';

export const WOLFBOOT_MAGIC = [0x57, 0x4f, 0x4c, 0x46]; // WOLF
export const MCUBOOT_MAGIC = [0x3d, 0xb8, 0xf3, 0x96];
/** `containerOf` looks no further. `openssl x509 -text` puts a whole signature in hexadecimal before its PEM. */
const CONTAINER_PREFIX_BYTES = 1 << 18;

const SEQUENCE = '30(?:[0-7].|80|81..|82.{4}|83.{6}|84.{8})';
/** A ContentInfo of the type signedData. */
const CMS = `^${SEQUENCE}06092a864886f70d010702`;
/** A certificate starts with its version or serial number, and a request with its version. */
const X509 = `^${SEQUENCE}${SEQUENCE}(?:a00302|02)`;

/** Tells which of other projects' containers a file claims to be, from its start. It checks nothing. */
export function containerOf(file: string | Uint8Array): ForeignContainer | undefined {
  if (typeof file !== 'string') {
    const start = requireBytes(file, 'file').subarray(0, 32);
    if (startsWith(start, WOLFBOOT_MAGIC)) return 'wolfboot';
    if (startsWith(start, MCUBOOT_MAGIC)) return 'mcuboot';
    if (toHex(start).match(CMS)) return 'cms';
    if (toHex(start).match(X509)) return 'x509';
  }
  // Passing over NUL reads UTF-16. Other control characters show a binary, which may well hold a PEM.
  const text = asText(file.slice(0, CONTAINER_PREFIX_BYTES)).replaceAll('\0', '');
  const begin = /--BEGIN ([A-Z\d ]{1,32})--/.exec(text);
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what shows that a file is binary
  if (!begin?.[1] || /[\x01-\x08\x0e-\x1a]/.test(text.slice(0, begin.index))) return undefined;
  if (/^(CMS|PKCS7)$/.test(begin[1])) return 'cms';
  return /^(NEW )?CERTIFICATE( REQUEST)?$/.test(begin[1]) ? 'x509' : undefined;
}
