import { equal, toHex } from '../../base/bytes.js';
import { LeafsignError } from '../../base/errors.js';
import type { Runtime } from '../../runtime/runtime.js';
import { everyScheme } from '../../runtime/wasm/every-scheme.js';
import { describe, findScheme, PROFILES, profileOf, signingCode } from '../../schemes/catalogue.js';
import type { Traversal } from '../../schemes/profile.js';
import type { Scheme } from '../../schemes/scheme.js';

/** How the names start of the schemes in these suites. A suite's number is its bit. */
export function schemesIn(suites: number): string[] {
  const rows = PROFILES.flatMap(({ onBoards = {} }) => Object.entries(onBoards));
  return rows
    .sort(([a], [b]) => Number(a) - Number(b))
    .flatMap(([suite, starts]) => (suites & (1 << Number(suite)) ? starts : []));
}

/** Any key can succeed a board's, so it needs every scheme. */
export const boardRuntime: Runtime = everyScheme;

/** The life of a taller LMS key would wear the EEPROM out. */
const maxLmsHeight = (chip?: string): number => (chip === 'ATmega328P' ? 10 : 15);

function refusalOf({ name, family, code }: Scheme, chip?: string): string | undefined {
  if (!schemesIn(-1).some((start) => name.startsWith(start)))
    return `boards have one-level LMS on SHA-256, MSS and XMSS+, but not ${name}`;
  const isTooTall = family === 'lms' && (code[3] as number) > maxLmsHeight(chip);
  return isTooTall
    ? `${name} is too tall: H is at most ${maxLmsHeight(chip)} on ${chip ? `an ${chip}` : 'a board'}`
    : undefined;
}

export function boardCode(name: string, traversal?: Traversal): Uint8Array {
  const scheme = findScheme(name);
  const reason = refusalOf(scheme);
  if (reason) throw new LeafsignError('DEVICE_UNSUPPORTED', reason);
  return signingCode(scheme, traversal);
}

function codeOrNothing(name: string, traversal?: Traversal): Uint8Array | undefined {
  try {
    return boardCode(name, traversal);
  } catch {
    return undefined;
  }
}

export const isBoardScheme = (name: string): boolean => codeOrNothing(name) !== undefined;

/** Throws DEVICE_UNSUPPORTED unless this board's image can hold a key of the scheme. */
export function requireScheme(
  { schemes, chip }: { readonly schemes: readonly string[]; readonly chip: string },
  name: string,
): void {
  const scheme = findScheme(name).name;
  const reason = refusalOf(findScheme(name), chip);
  if (reason) throw new LeafsignError('DEVICE_UNSUPPORTED', reason);
  if (schemes.some((start) => scheme.startsWith(start))) return;
  const image = /^(lms|mss|xmss-plus)/.exec(scheme)?.[0];
  throw new LeafsignError(
    'DEVICE_UNSUPPORTED',
    `the firmware image on this ${chip} has ${schemes.join(', ')}, but not ${scheme}, which needs the ${image} image`,
  );
}

/** The reverse of `boardCode`. A name is believed only if it gives the same code again. */
function guessFrom(code: Uint8Array): { name: string; traversal?: Traversal } | undefined {
  const guess = PROFILES.find(({ onBoards }) => onBoards?.[code[0] as number])?.fromCode?.(code);
  const again = guess && codeOrNothing(guess.name, guess.traversal);
  return again && equal(again, code) ? { ...guess, name: findScheme(guess.name).name } : undefined;
}

export const nameOfCode = (code: Uint8Array): string | undefined => guessFrom(code)?.name;

export function schemeOfCode(code: Uint8Array): {
  name: string;
  traversal?: Traversal;
  capacity: bigint;
  publicKeyBytes: number;
} {
  const found = guessFrom(code);
  if (!found)
    throw new LeafsignError(
      'DEVICE_UNSUPPORTED',
      `the board's key has the unknown scheme code ${toHex(code)}`,
    );
  const { capacity = 0n, publicKeyBytes } = describe(findScheme(found.name));
  return { ...found, capacity, publicKeyBytes };
}

export function indexIn(name: string, signature: Uint8Array): bigint | undefined {
  const scheme = findScheme(name);
  return profileOf(scheme).oneTimeUses?.(scheme, signature)[0]?.index;
}
