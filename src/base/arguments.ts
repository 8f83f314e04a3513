// What every public call does first, so that no check is lost to a misspelt option.
import { invalid } from './errors.js';

/** Every option of a call. The compiler holds this to the options' type. */
export type OptionNames<Options> = { readonly [Name in keyof Options]-?: true };

/** The name that shares the most pairs of letters with a wrong one. */
export function nearest(wrong: string, names: readonly string[]): string | undefined {
  const pairs = (name: string): string[] =>
    [...` ${name.toLowerCase()} `].map((_, i, all) => `${all[i - 1]}${all[i]}`);
  const wanted = new Set(pairs(wrong));
  const score = (name: string): number =>
    pairs(name).filter((pair) => wanted.has(pair)).length - name.length / 99;
  return [...names].sort((a, b) => score(b) - score(a))[0];
}

/** `stray` is whatever the caller gave after the last parameter. */
export function refuseStray(call: string, stray: readonly unknown[]): void {
  if (stray.some((value) => value !== undefined)) invalid(`${call} was given more arguments than it takes`);
}

/**
 * Gives the options as they are now, since the caller may reuse the object, and refuses any that
 * `call` would ignore. Bytes in them are not copied. No message quotes a value, which may be secret.
 */
export function takeOptions<Options extends object>(
  call: string,
  given: Options | undefined,
  known: OptionNames<Options>,
  stray: readonly unknown[] = [],
): Options {
  refuseStray(call, stray);
  const names = Object.keys(known) as (keyof Options & string)[];
  const options = given ?? ({} as Options);
  if (Object.prototype.toString.call(options) !== '[object Object]')
    invalid(`${call} takes its options as an object, with any of: ${names.join(', ')}`);
  for (const name in options) {
    if (!Object.hasOwn(known, name))
      invalid(`${call} has no option "${name.slice(0, 40)}"; the nearest is "${nearest(name, names)}"`);
  }
  const taken = {} as Options;
  for (const name of names) {
    const value = options[name];
    if (value !== undefined) taken[name] = value;
  }
  return taken;
}

export function requireCounter(name: string, counter: number | undefined): void {
  if (counter !== undefined && !(Number.isSafeInteger(counter) && counter >= 0)) {
    invalid(`${name} must be a whole number from 0 to ${Number.MAX_SAFE_INTEGER}`);
  }
}

export function requireIndex(value: unknown, name: string): bigint {
  if ((typeof value === 'bigint' || Number.isSafeInteger(value)) && (value as number) >= 0)
    return BigInt(value as number);
  invalid(`${name} must be a whole number, zero or more`);
}
