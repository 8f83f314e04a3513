// What the user has typed. An empty field is not given, and spaces at its ends are no part of it.
import { PageError } from './failure.js';
import { visible } from './text.js';

const MOST_NAME_BYTES = 255;

export function optionalName(label: string, typed: string): string | undefined {
  const name = typed.trim();
  if (/[\p{C}\p{Default_Ignorable_Code_Point}]|[^\S ]/u.test(name))
    throw new PageError(`the ${label} has an invisible character in it (${visible(name)}); type it afresh`);
  if (new TextEncoder().encode(name).length > MOST_NAME_BYTES)
    throw new PageError(`the ${label} is longer than ${MOST_NAME_BYTES} bytes`);
  return name || undefined;
}

export function optionalNumber(label: string, typed: string, least = 0): number | undefined {
  const digits = typed.trim();
  if (!digits) return undefined;
  if (/^\d+$/.test(digits) && Number.isSafeInteger(Number(digits)) && Number(digits) >= least)
    return Number(digits);
  throw new PageError(
    `the ${label} must be a whole number in digits, from ${least} to ${Number.MAX_SAFE_INTEGER}`,
  );
}
